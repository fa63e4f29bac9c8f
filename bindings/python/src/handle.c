/* The one Python type, which keeps a library handle safe from threads, fork and the collector. */
#include "binding.h"

#include <unistd.h>

static PyTypeObject *handle_type;

static bool is_inherited(const struct handle *handle)
{
    return handle->kind->owned && handle->owner != getpid();
}

/* Marks the handle closed, and gives its pointer unless that is not this process's to end. */
static void *take(struct handle *handle)
{
    void *pointer = is_inherited(handle) ? NULL : handle->pointer;

    handle->pointer = NULL;
    handle->closed = true;
    return pointer;
}

/* Ends a handle where nothing can be raised: a failure becomes a warning. */
static void discard(const struct kind *kind, void *pointer)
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

    /* An exception that is pending comes from the call that made pointer. */
    if (!PyErr_Occurred())
        handle = (struct handle *)PyType_GenericAlloc(handle_type, 0);
    if (handle == NULL) {
        discard(kind, pointer);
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
    if (!is_inherited(handle))
        return true;
    PyErr_Format(PyExc_RuntimeError, "cubby: the object belongs to process %ld, which forked",
                 (long)handle->owner);
    return false;
}

PyObject *handle_end(struct handle *handle, end_fn *end)
{
    void *pointer = take(handle);

    if (pointer == NULL)
        Py_RETURN_NONE;

    struct call call = call_begin(NULL, NULL);

    return call_end_none(&call, end(pointer, &call.error));
}

void handle_unpin(struct handle *handle)
{
    if (handle != NULL && --handle->users == 0 && handle->closed)
        discard(handle->kind, take(handle));
}

static PyObject *handle_close(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    struct handle *handle = (struct handle *)self;

    if (handle->users == 0)
        return handle_end(handle, handle->kind->close);
    /* The last call to return ends it. */
    handle->closed = true;
    Py_RETURN_NONE;
}

static PyObject *handle_closed(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(((struct handle *)self)->closed);
}

static PyObject *handle_inherited(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(is_inherited((struct handle *)self));
}

static int handle_traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((struct handle *)self)->callbacks);
    return 0;
}

static void handle_dealloc(PyObject *self)
{
    struct handle *handle = (struct handle *)self;

    PyObject_GC_UnTrack(self);
    discard(handle->kind, take(handle));
    Py_XDECREF(handle->callbacks);
    PyObject_GC_Del(self);
    Py_DECREF(handle_type);
}

bool handle_type_add(PyObject *module)
{
    static PyMethodDef methods[] = {{"close", handle_close, METH_NOARGS, NULL}, {0}};
    static PyGetSetDef properties[] = {
        {.name = "closed", .get = handle_closed},
        {.name = "inherited", .get = handle_inherited},
        {0},
    };
    static PyType_Slot slots[] = {
        {Py_tp_dealloc, handle_dealloc},
        {Py_tp_traverse, handle_traverse},
        {Py_tp_methods, methods},
        {Py_tp_getset, properties},
        {0},
    };
    static PyType_Spec spec = {
        .name = "cubby._native.Handle",
        .basicsize = sizeof(struct handle),
        .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION,
        .slots = slots,
    };

    handle_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return handle_type != NULL && PyModule_AddType(module, handle_type) == 0;
}
