/* Keeps a library handle safe from other threads, from fork and from the collector. */
#include "handle.h"

#include "fork.h"

PyTypeObject *handle_type;

/* The first of the open handles that a forked child closes. */
static struct handle *closed_on_fork;

void handle_close_on_fork(struct handle *handle)
{
    if (handle->link != NULL)
        return;
    handle->next = closed_on_fork;
    if (handle->next != NULL)
        handle->next->link = &handle->next;
    handle->link = &closed_on_fork;
    closed_on_fork = handle;
}

static void unlist(struct handle *handle)
{
    if (handle->link == NULL)
        return;
    *handle->link = handle->next;
    if (handle->next != NULL)
        handle->next->link = handle->link;
    handle->link = NULL;
}

void handle_after_fork(void)
{
    for (struct handle *handle = closed_on_fork, *next; handle != NULL; handle = next) {
        next = handle->next;
        /* A warning's handler forked in the middle of a call, which still needs the pointer. */
        if (handle->users > 0)
            continue;
        (void)handle->kind->forget(handle->pointer, NULL);
        (void)handle_take(handle);
    }
}

bool handle_is_inherited(const struct handle *handle)
{
    return handle->kind->owned && handle->owner != own_pid();
}

void *handle_take(struct handle *handle)
{
    void *pointer = handle_is_inherited(handle) ? NULL : handle->pointer;

    handle->pointer = NULL;
    handle->closed = true;
    unlist(handle);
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
    handle->owner = kind->owned ? own_pid() : 0;
    if (parent != NULL && parent->link != NULL)
        handle_close_on_fork(handle);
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
                 handle->owner);
    return false;
}

void handle_unpin(struct handle *handle)
{
    if (handle != NULL && --handle->users == 0 && handle->closed)
        handle_discard(handle->kind, handle_take(handle));
}
