/* Runs Python code from the library's callbacks. */
#include "callbacks.h"

#include "convert.h"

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

/* Releases the GIL. Returns whether no callback of this call has raised. */
static bool callback_end(struct callback *callback, PyObject *returned)
{
    Py_DecRef(returned);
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

    (void)callback_end(&callback, error_to_warning(error));
}

void raise_in_python(void *context, cubby_severity severity, const cubby_error *error)
{
    if (severity != CUBBY_SEVERITY_ERROR) {
        report_to_python(context, severity, error);
        return;
    }

    struct callback callback = callback_begin();

    error_raise(error);
    (void)callback_end(&callback, NULL);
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
