/* cubby._native: gathers the functions, and the header's constants without their prefix. */
#include "convert.h"
#include "fork.h"
#include "functions.h"
#include "handle_type.h"

/* After the others, because Python.h must come before any system header. */
#include "constants.h"

static bool fill(PyObject *module)
{
    PyMethodDef *const tables[] = {options_functions, root_functions,   report_functions,
                                   wait_functions,    lock_functions,   dir_functions,
                                   file_functions,    policy_functions, NULL};

    for (size_t i = 0; tables[i] != NULL; i++)
        if (PyModule_AddFunctions(module, tables[i]) != 0)
            return false;
    for (size_t i = 0; constants[i].name != NULL; i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) != 0)
            return false;
    return PyModule_AddStringConstant(module, "VERSION", cubby_version()) == 0 && follow_forks() &&
           handle_type_add(module) && import_errors();
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "cubby._native",
                                     .m_size = -1};
    PyObject *module = PyModule_Create(&definition);

    if (module == NULL || fill(module))
        return module;
    Py_DecRef(module);
    return NULL;
}
