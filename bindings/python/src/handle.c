/* Keeps a library handle safe from other threads, from fork and from the collector. */
#include "handle.h"

#include <unistd.h>

PyTypeObject *handle_type;

bool handle_is_inherited(const struct handle *handle)
{
    return handle->kind->owned && handle->owner != getpid();
}

void *handle_take(struct handle *handle)
{
    void *pointer = handle_is_inherited(handle) ? NULL : handle->pointer;

    handle->pointer = NULL;
    handle->closed = true;
    return pointer;
}

void handle_discard(const struct kind *kind, void *pointer)
{
    PyObject *type, *value, *traceback;

    if (pointer == NULL)
        return;
    PyErr_Fetch(&type, &value, &traceback);
    (void)(kind->discard != NULL ? kind->discard : kind->close)(pointer, NULL);
    if (PyErr_Occurred())
        PyErr_WriteUnraisable(NULL);
    PyErr_Restore(type, value, traceback);
}

PyObject *handle_new(const struct kind *kind, void *pointer, const struct handle *parent)
{
    struct handle *handle = NULL;

    /* A pending exception means that the call that made pointer failed, so discard pointer. */
    if (!PyErr_Occurred())
        handle = (struct handle *)PyType_GenericAlloc(handle_type, 0);
    if (handle == NULL) {
        handle_discard(kind, pointer);
        return NULL;
    }
    handle->kind = kind;
    handle->pointer = pointer;
    handle->callbacks = parent != NULL ? Py_XNewRef(parent->callbacks) : NULL;
    handle->owner = kind->owned ? getpid() : 0;
    return &handle->base;
}

static bool require_idle(const struct handle *handle)
{
    if (handle->users > 0)
        PyErr_SetString(PyExc_RuntimeError, "cubby: the object is in use by another call");
    return handle->users == 0;
}

int handle_convert(PyObject *object, const struct kind *kind, void *address)
{
    struct handle *handle = (struct handle *)object;

    if (Py_TYPE(object) != handle_type || handle->kind != kind) {
        PyErr_SetString(PyExc_TypeError, "cubby: the wrong kind of handle");
        return 0;
    }
    if (handle->closed) {
        PyErr_SetString(PyExc_ValueError, kind->closed_message);
        return 0;
    }
    *(struct handle **)address = handle;
    return kind->shared || require_idle(handle);
}

bool handle_require_owner(const struct handle *handle)
{
    if (!handle_is_inherited(handle))
        return true;
    PyErr_Format(PyExc_RuntimeError, "cubby: the object belongs to process %ld, which forked",
                 (long)handle->owner);
    return false;
}

void handle_unpin(struct handle *handle)
{
    if (handle != NULL && --handle->users == 0 && handle->closed)
        handle_discard(handle->kind, handle_take(handle));
}
