/* Conversions between C's values and Python's. */
#ifndef CUBBY_PYTHON_CONVERT_H
#define CUBBY_PYTHON_CONVERT_H

#include "binding.h"

/* Looks up what the extension calls in cubby._errors. */
bool import_errors(void);
/* An "O&" builder: a cubby_error as an exception. */
PyObject *error_to_python(void *error);
/* Sets a cubby_error as the current exception. */
void error_raise(const cubby_error *error);
/* Issues a cubby_error as a warning. Returns None, or NULL if that raised. */
PyObject *error_to_warning(const cubby_error *error);

/* Takes fd over, even on failure. */
PyObject *fd_to_python(int fd);
/* An "O&" builder: a const char * as the file system encodes it, or None for NULL. */
PyObject *text_to_python(void *text);
/* An "O&" converter: bytes without a NUL, or None for NULL. */
int as_optional_text(PyObject *object, void *address);

struct bytes {
    char *data;
    Py_ssize_t size;
};

/* An "O&" converter: any bytes, borrowed as a struct bytes. */
int as_bytes(PyObject *object, void *address);

#endif
