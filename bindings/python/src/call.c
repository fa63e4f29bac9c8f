/* Begins and ends a call into the library: the GIL, exceptions and results. */
#include "call.h"

#include "convert.h"

#include <unistd.h>

struct call call_begin_with_gil(struct handle *handle)
{
    if (handle != NULL)
        handle->users++;
    return (struct call){.pinned = {handle}};
}

struct call call_begin(struct handle *first, struct handle *second)
{
    struct call call = call_begin_with_gil(first);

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
    /* Keep a callback's exception: it is most often the cause of the failure. */
    if (result != 0 && !PyErr_Occurred())
        error_raise(call->error);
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
