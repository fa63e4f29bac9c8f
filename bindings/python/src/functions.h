/* The module's functions, and the handle kinds that more than one of their files uses. */
#ifndef CUBBY_PYTHON_FUNCTIONS_H
#define CUBBY_PYTHON_FUNCTIONS_H

#include "handle.h"

extern const struct kind dir_kind, lock_kind, writer_kind;
int as_options(PyObject *object, void *address);
int as_root(PyObject *object, void *address);
int as_dir(PyObject *object, void *address);

extern PyMethodDef options_functions[], root_functions[], report_functions[], wait_functions[],
    lock_functions[], dir_functions[], file_functions[], policy_functions[];

#define FUNCTION(name)                                                                             \
    {                                                                                              \
        .ml_name = #name, .ml_meth = (name), .ml_flags = METH_VARARGS                              \
    }

#endif
