/* The methods of Handle. Closing is a call into the library, so this lies above call.c. */
#include "handle_type.h"

#include "call.h"

PyObject *handle_end(struct handle *handle, end_fn *end)
{
    void *pointer = handle_take(handle);

    if (pointer == NULL)
        return Py_NewRef(Py_None);

    struct call call = call_begin(NULL, NULL);

    return call_end_none(&call, end(pointer, &call.error));
}

static PyObject *handle_close(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    struct handle *handle = (struct handle *)self;

    if (handle->users == 0)
        return handle_end(handle, handle->kind->close);
    /* The handle is in use, so handle_unpin ends it when the last call returns. */
    handle->closed = true;
    return Py_NewRef(Py_None);
}

static PyObject *close_on_fork(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    struct handle *handle = (struct handle *)self;

    if (handle->kind->forget == NULL)
        return PyErr_Format(PyExc_TypeError, "cubby: the wrong kind of handle");
    if (handle->closed)
        return PyErr_Format(PyExc_ValueError, "%s", handle->kind->closed_message);
    handle_close_on_fork(handle);
    return Py_NewRef(Py_None);
}

static PyObject *handle_closed(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(((struct handle *)self)->closed);
}

static PyObject *handle_inherited(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(handle_is_inherited((struct handle *)self));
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
    handle_discard(handle->kind, handle_take(handle));
    Py_DecRef(handle->callbacks);
    PyObject_GC_Del(self);
    Py_DecRef((PyObject *)handle_type);
}

bool handle_type_add(PyObject *module)
{
    static PyMethodDef methods[] = {
        {"close", handle_close, METH_NOARGS, NULL},
        {"close_on_fork", close_on_fork, METH_NOARGS, NULL},
        {0},
    };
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
