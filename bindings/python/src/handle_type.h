/* The Python type Handle, and closing a handle. */
#ifndef CUBBY_PYTHON_HANDLE_TYPE_H
#define CUBBY_PYTHON_HANDLE_TYPE_H

#include "handle.h"

bool handle_type_add(PyObject *module);
/* Ends the handle in a way other than its kind's close. */
PyObject *handle_end(struct handle *handle, end_fn *end);

#endif
