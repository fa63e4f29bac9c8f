/* Functions on cubby_options. One thread fills each in, before any call shares it. */
#include "call.h"
#include "callbacks.h"
#include "functions.h"
#include "handle.h"

static int close_options(void *pointer, cubby_error **Py_UNUSED(error))
{
    cubby_options_free(&(cubby_options *){pointer});
    return 0;
}

static const struct kind options_kind = {
    .closed_message = "cubby: the options are closed",
    .close = close_options,
    .shared = true,
};

int as_options(PyObject *object, void *address)
{
    return handle_convert(object, &options_kind, address);
}

static PyObject *options_new(PyObject *Py_UNUSED(module), PyObject *args)
{
    unsigned long long flags;
    PyObject *audit, *progress;
    cubby_options *options = NULL;

    if (!PyArg_ParseTuple(args, "KOO", &flags, &audit, &progress))
        return NULL;

    struct call call = call_begin_with_gil(NULL);
    int result = cubby_options_new(&options, &call.error);
    PyObject *handle = call_end_handle(&call, result, &options_kind, options);

    if (handle == NULL)
        return NULL;
    ((struct handle *)handle)->callbacks = Py_NewRef(args);
    cubby_options_set_reporter(options, report_to_python, NULL);
    cubby_options_set_audit(options, audit != Py_None ? audit_to_python : NULL, audit);
    cubby_options_set_progress(options, progress_to_python, progress);
    call = call_begin_with_gil(NULL);
    if (call_end(&call, cubby_options_set_flags(options, flags, &call.error)))
        return handle;
    Py_DecRef(handle);
    return NULL;
}

/* For calls that are given no error argument. */
static PyObject *options_raise_errors(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *options;

    if (!PyArg_ParseTuple(args, "O&", as_options, &options))
        return NULL;
    cubby_options_set_reporter(options->pointer, raise_in_python, NULL);
    return Py_NewRef(Py_None);
}

static PyObject *options_set_scope(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *options;
    int scope;

    if (!PyArg_ParseTuple(args, "O&i", as_options, &options, &scope))
        return NULL;

    struct call call = call_begin_with_gil(options);

    return call_end_none(&call, cubby_options_set_scope(options->pointer, scope, &call.error));
}

static PyObject *options_set_parent(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *options;
    const char *parent;

    if (!PyArg_ParseTuple(args, "O&y", as_options, &options, &parent))
        return NULL;

    struct call call = call_begin_with_gil(options);

    return call_end_none(&call, cubby_options_set_parent(options->pointer, parent, &call.error));
}

static PyObject *options_set_limit(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *options;
    int limit;
    unsigned long long value;

    if (!PyArg_ParseTuple(args, "O&iK", as_options, &options, &limit, &value))
        return NULL;

    struct call call = call_begin_with_gil(options);
    int result = cubby_options_set_limit(options->pointer, limit, value, &call.error);

    return call_end_none(&call, result);
}

static PyObject *options_set_owner(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *options;
    unsigned uid, gid;

    if (!PyArg_ParseTuple(args, "O&II", as_options, &options, &uid, &gid))
        return NULL;

    struct call call = call_begin_with_gil(options);

    cubby_options_set_owner(options->pointer, uid, gid);
    return call_end_none(&call, 0);
}

static PyObject *options_set_server(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *options;
    int setting;
    const char *value;

    if (!PyArg_ParseTuple(args, "O&iy", as_options, &options, &setting, &value))
        return NULL;

    struct call call = call_begin_with_gil(options);
    int result = cubby_options_set_server(options->pointer, setting, value, &call.error);

    return call_end_none(&call, result);
}

PyMethodDef options_functions[] = {
    FUNCTION(options_new),        FUNCTION(options_raise_errors),
    FUNCTION(options_set_scope),  FUNCTION(options_set_parent),
    FUNCTION(options_set_limit),  FUNCTION(options_set_owner),
    FUNCTION(options_set_server), {0},
};
