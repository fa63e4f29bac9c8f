/* Crossing into the library and back: the GIL, exceptions, results and callbacks. */
#include "binding.h"

#include <unistd.h>

/* From cubby._errors. */
static PyObject *make_error, *warn;

bool call_import_errors(void)
{
    PyObject *errors = PyImport_ImportModule("cubby._errors");

    if (errors == NULL)
        return false;
    make_error = PyObject_GetAttrString(errors, "make_error");
    warn = make_error != NULL ? PyObject_GetAttrString(errors, "warn") : NULL;
    Py_DECREF(errors);
    return warn != NULL;
}

PyObject *text_to_python(void *text)
{
    return text != NULL ? PyUnicode_DecodeFSDefault(text) : Py_NewRef(Py_None);
}

int as_optional_text(PyObject *object, void *address)
{
    *(char **)address = NULL;
    return object == Py_None || PyBytes_AsStringAndSize(object, address, NULL) == 0;
}

PyObject *fd_to_python(int fd)
{
    PyObject *number = PyLong_FromLong(fd);

    if (number == NULL)
        (void)close(fd);
    return number;
}

static PyObject *error_to_python(void *error)
{
    return PyObject_CallFunction(make_error, "isO&O&i", cubby_error_errno(error),
                                 cubby_reason_name(cubby_error_reason(error)), text_to_python,
                                 cubby_error_path(error), text_to_python,
                                 cubby_error_message(error), cubby_error_exit_status(error));
}

struct call call_begin_brief(struct handle *handle)
{
    if (handle != NULL)
        handle->users++;
    return (struct call){.pinned = {handle}};
}

struct call call_begin(struct handle *first, struct handle *second)
{
    struct call call = call_begin_brief(first);

    if (second != NULL)
        second->users++;
    call.pinned[1] = second;
    call.thread = PyEval_SaveThread();
    return call;
}

bool call_end(struct call *call, int result)
{
    if (call->thread != NULL)
        PyEval_RestoreThread(call->thread);
    /* A callback's exception comes first: the failure is most often its consequence. */
    if (result != 0 && !PyErr_Occurred()) {
        PyObject *exception = error_to_python(call->error);

        if (exception != NULL)
            PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
        Py_XDECREF(exception);
    }
    cubby_error_free(&call->error);
    handle_unpin(call->pinned[0]);
    handle_unpin(call->pinned[1]);
    return !PyErr_Occurred();
}

PyObject *call_end_none(struct call *call, int result)
{
    return call_end(call, result) ? Py_NewRef(Py_None) : NULL;
}

PyObject *call_end_fd(struct call *call, int result, int fd)
{
    if (call_end(call, result))
        return fd_to_python(fd);
    if (result == 0)
        (void)close(fd);
    return NULL;
}

PyObject *call_end_text(struct call *call, int result, char *text)
{
    PyObject *string = call_end(call, result) ? text_to_python(text) : NULL;

    free(text);
    return string;
}

PyObject *call_end_handle(struct call *call, int result, const struct kind *kind, void *pointer)
{
    (void)call_end(call, result);
    return result == 0 ? handle_new(kind, pointer, call->pinned[0]) : NULL;
}

/*
 * Python code run from inside the library. An exception cannot unwind through C, so the first one
 * stays set in the thread for call_end to find, and any later one is printed.
 */
struct callback {
    PyGILState_STATE gil;
    PyObject *type, *value, *traceback;
};

static struct callback callback_begin(void)
{
    struct callback callback = {.gil = PyGILState_Ensure()};

    PyErr_Fetch(&callback.type, &callback.value, &callback.traceback);
    return callback;
}

/* Whether no callback of this call has raised. */
static bool callback_end(struct callback *callback, PyObject *returned)
{
    Py_XDECREF(returned);
    if (callback->type != NULL) {
        if (PyErr_Occurred())
            PyErr_WriteUnraisable(NULL);
        PyErr_Restore(callback->type, callback->value, callback->traceback);
    }

    bool succeeded = !PyErr_Occurred();

    PyGILState_Release(callback->gil);
    return succeeded;
}

void report_to_python(void *Py_UNUSED(context), cubby_severity Py_UNUSED(severity),
                      const cubby_error *error)
{
    struct callback callback = callback_begin();

    (void)callback_end(&callback, PyObject_CallFunction(warn, "O&", error_to_python, error));
}

void audit_to_python(void *context, const char *operation, const cubby_error *refusal)
{
    struct callback callback = callback_begin();

    (void)callback_end(&callback,
                       PyObject_CallFunction(context, "sO&", operation, error_to_python, refusal));
}

/* Signal handlers run here too, which is how Ctrl-C ends a long copy. */
bool progress_to_python(void *context, uint64_t entries, uint64_t bytes)
{
    struct callback callback = callback_begin();
    PyObject *returned = NULL;

    if (callback.type == NULL && PyErr_CheckSignals() == 0 && context != Py_None)
        returned = PyObject_CallFunction(context, "KK", (unsigned long long)entries,
                                         (unsigned long long)bytes);
    return callback_end(&callback, returned);
}
