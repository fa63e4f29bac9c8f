/* Converts text, descriptors and errors. */
#include "convert.h"

#include <unistd.h>

/* From cubby._errors. */
static PyObject *make_error, *warn;

bool import_errors(void)
{
    PyObject *errors = PyImport_ImportModule("cubby._errors");

    if (errors == NULL)
        return false;
    make_error = PyObject_GetAttrString(errors, "make_error");
    warn = make_error != NULL ? PyObject_GetAttrString(errors, "warn") : NULL;
    Py_DecRef(errors);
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

int as_bytes(PyObject *object, void *address)
{
    struct bytes *bytes = address;

    return PyBytes_AsStringAndSize(object, &bytes->data, &bytes->size) == 0;
}

PyObject *fd_to_python(int fd)
{
    PyObject *number = PyLong_FromLong(fd);

    if (number == NULL)
        (void)close(fd);
    return number;
}

PyObject *error_to_python(void *error)
{
    return PyObject_CallFunction(make_error, "isO&O&i", cubby_error_errno(error),
                                 cubby_reason_name(cubby_error_reason(error)), text_to_python,
                                 cubby_error_path(error), text_to_python,
                                 cubby_error_message(error), cubby_error_exit_status(error));
}

void error_raise(const cubby_error *error)
{
    PyObject *exception = error_to_python((void *)error);

    if (exception != NULL)
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_DecRef(exception);
}

PyObject *error_to_warning(const cubby_error *error)
{
    return PyObject_CallFunction(warn, "O&", error_to_python, error);
}
