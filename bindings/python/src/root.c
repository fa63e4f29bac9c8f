/* The root, and what is done in it without waiting: flags and private files. */
#include "call.h"
#include "functions.h"
#include "handle.h"

static int close_root(void *pointer, cubby_error **Py_UNUSED(error))
{
    cubby_root_close(&(cubby_root *){pointer});
    return 0;
}

static int close_scratch(void *pointer, cubby_error **error)
{
    return cubby_scratch_close(&(cubby_scratch *){pointer}, error);
}

static const struct kind root_kind = {
    .closed_message = "cubby: the root is closed",
    .close = close_root,
    .shared = true,
};

static const struct kind scratch_kind = {
    .closed_message = "cubby: the scratch directory is closed",
    .close = close_scratch,
    .owned = true,
};

int as_root(PyObject *object, void *address)
{
    return handle_convert(object, &root_kind, address);
}

static int as_scratch(PyObject *object, void *address)
{
    return handle_convert(object, &scratch_kind, address);
}

static PyObject *root_open(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *app;
    struct handle *options;
    cubby_root *root = NULL;

    if (!PyArg_ParseTuple(args, "yO&", &app, as_options, &options))
        return NULL;

    struct call call = call_begin(options, NULL);
    int result = cubby_root_open(app, options->pointer, &root, &call.error);

    return call_end_handle(&call, result, &root_kind, root);
}

static PyObject *root_path(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root;

    if (!PyArg_ParseTuple(args, "O&", as_root, &root))
        return NULL;
    return PyBytes_FromString(cubby_root_path(root->pointer));
}

static PyObject *name_with_key(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *name, *key;
    char *keyed = NULL;

    if (!PyArg_ParseTuple(args, "yy", &name, &key))
        return NULL;

    struct call call = call_begin_with_gil(NULL);
    int result = cubby_name_with_key(name, key, &keyed, &call.error);

    return call_end_text(&call, result, keyed);
}

/* Most calls here take a root and a name, and differ only in what they give back. */

static PyObject *name_to_none(PyObject *args,
                              int (*act)(cubby_root *, const char *, cubby_error **))
{
    struct handle *root;
    const char *name;

    if (!PyArg_ParseTuple(args, "O&y", as_root, &root, &name))
        return NULL;

    struct call call = call_begin(root, NULL);

    return call_end_none(&call, act(root->pointer, name, &call.error));
}

static PyObject *name_to_bool(PyObject *args,
                              int (*ask)(cubby_root *, const char *, bool *, cubby_error **))
{
    struct handle *root;
    const char *name;
    bool answer = false;

    if (!PyArg_ParseTuple(args, "O&y", as_root, &root, &name))
        return NULL;

    struct call call = call_begin(root, NULL);
    int result = ask(root->pointer, name, &answer, &call.error);

    return call_end(&call, result) ? PyBool_FromLong(answer) : NULL;
}

static PyObject *name_to_path(PyObject *args,
                              int (*find)(cubby_root *, const char *, char **, cubby_error **))
{
    struct handle *root;
    const char *name;
    char *path = NULL;

    if (!PyArg_ParseTuple(args, "O&y", as_root, &root, &name))
        return NULL;

    struct call call = call_begin(root, NULL);
    int result = find(root->pointer, name, &path, &call.error);

    return call_end_text(&call, result, path);
}

static PyObject *flag_set(PyObject *Py_UNUSED(module), PyObject *args)
{
    return name_to_bool(args, cubby_flag_set);
}

static PyObject *flag_test(PyObject *Py_UNUSED(module), PyObject *args)
{
    return name_to_bool(args, cubby_flag_test);
}

static PyObject *flag_clear(PyObject *Py_UNUSED(module), PyObject *args)
{
    return name_to_none(args, cubby_flag_clear);
}

static PyObject *socket_path(PyObject *Py_UNUSED(module), PyObject *args)
{
    return name_to_path(args, cubby_socket_path);
}

static PyObject *socket_log_path(PyObject *Py_UNUSED(module), PyObject *args)
{
    return name_to_path(args, cubby_socket_log_path);
}

static PyObject *spill_path(PyObject *Py_UNUSED(module), PyObject *args)
{
    return name_to_path(args, cubby_spill_path);
}

static PyObject *spill_remove(PyObject *Py_UNUSED(module), PyObject *args)
{
    return name_to_none(args, cubby_spill_remove);
}

static PyObject *spill_open(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root;
    int fd = -1;

    if (!PyArg_ParseTuple(args, "O&", as_root, &root))
        return NULL;

    struct call call = call_begin(root, NULL);
    int result = cubby_spill_open(root->pointer, &fd, &call.error);

    return call_end_fd(&call, result, fd);
}

static PyObject *spill_begin(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root;
    const char *name;
    cubby_writer *writer = NULL;

    if (!PyArg_ParseTuple(args, "O&y", as_root, &root, &name))
        return NULL;

    struct call call = call_begin(root, NULL);
    int result = cubby_spill_begin(root->pointer, name, &writer, &call.error);

    return call_end_handle(&call, result, &writer_kind, writer);
}

static PyObject *scratch_open(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *root;
    cubby_scratch *scratch = NULL;

    if (!PyArg_ParseTuple(args, "O&", as_root, &root))
        return NULL;

    struct call call = call_begin(root, NULL);
    int result = cubby_scratch_open(root->pointer, &scratch, &call.error);

    return call_end_handle(&call, result, &scratch_kind, scratch);
}

static PyObject *scratch_path(PyObject *Py_UNUSED(module), PyObject *args)
{
    struct handle *scratch;

    if (!PyArg_ParseTuple(args, "O&", as_scratch, &scratch))
        return NULL;
    return PyBytes_FromString(cubby_scratch_path(scratch->pointer));
}

PyMethodDef root_functions[] = {
    FUNCTION(root_open),    FUNCTION(root_path),       FUNCTION(name_with_key),
    FUNCTION(flag_set),     FUNCTION(flag_test),       FUNCTION(flag_clear),
    FUNCTION(socket_path),  FUNCTION(socket_log_path), FUNCTION(spill_path),
    FUNCTION(spill_remove), FUNCTION(spill_open),      FUNCTION(spill_begin),
    FUNCTION(scratch_open), FUNCTION(scratch_path),    {0},
};
