/* cubby._native: gathers the functions, and the header's constants without their prefix. */
#include "convert.h"
#include "functions.h"
#include "handle_type.h"

#define CONSTANT(constant)                                                                         \
    {                                                                                              \
        .name = #constant, .value = CUBBY_##constant                                               \
    }

static const struct {
    const char *name;
    long value;
} constants[] = {
    CONSTANT(SCOPE_AUTO),
    CONSTANT(SCOPE_BOOT),
    CONSTANT(SCOPE_PERSISTENT),
    CONSTANT(OPTION_STRICT),
    CONSTANT(OPTION_CROSS_MOUNTS),
    CONSTANT(OPTION_FOLLOW_SYMLINKS),
    CONSTANT(OPTION_PORTABLE_NAMES),
    CONSTANT(LIMIT_BYTES),
    CONSTANT(LIMIT_ENTRIES),
    CONSTANT(LIMIT_DEPTH),
    CONSTANT(LOCK_SHARED),
    CONSTANT(SOCKET_ACTIVATE),
    CONSTANT(GUARANTEE_KERNEL),
    CONSTANT(GUARANTEE_BIND_MOUNTS),
    CONSTANT(OPEN_READ),
    CONSTANT(OPEN_WRITE),
    CONSTANT(OPEN_CREATE),
    CONSTANT(OPEN_EXCLUSIVE),
    CONSTANT(OPEN_TRUNCATE),
    CONSTANT(OPEN_APPEND),
    CONSTANT(WRITE_NO_REPLACE),
    CONSTANT(WRITE_NO_SYNC),
    CONSTANT(TYPE_FILE),
    CONSTANT(TYPE_DIRECTORY),
    CONSTANT(TYPE_SYMLINK),
    CONSTANT(TYPE_FIFO),
    CONSTANT(TYPE_SOCKET),
    CONSTANT(TYPE_DEVICE),
    CONSTANT(MKDIR_PARENTS),
    CONSTANT(RENAME_NO_REPLACE),
    CONSTANT(COPY_NO_REPLACE),
    CONSTANT(COPY_NO_SYNC),
    CONSTANT(COPY_SKIP_UNSAFE),
    CONSTANT(REVIEW_DISK),
    CONSTANT(VERDICT_DENY),
    CONSTANT(VERDICT_ALLOW),
    CONSTANT(VERDICT_REJECT_EMPTY),
    CONSTANT(VERDICT_REJECT_NUL),
    CONSTANT(VERDICT_REJECT_ESCAPES),
    {0},
};

static bool fill(PyObject *module)
{
    PyMethodDef *const tables[] = {options_functions,
                                   root_functions,
                                   wait_functions,
                                   dir_functions,
                                   file_functions,
                                   policy_functions,
                                   NULL};

    for (size_t i = 0; tables[i] != NULL; i++)
        if (PyModule_AddFunctions(module, tables[i]) != 0)
            return false;
    for (size_t i = 0; constants[i].name != NULL; i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) != 0)
            return false;
    return PyModule_AddStringConstant(module, "VERSION", cubby_version()) == 0 &&
           handle_type_add(module) && import_errors();
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "cubby._native",
                                     .m_size = -1};
    PyObject *module = PyModule_Create(&definition);

    if (module != NULL && !fill(module))
        Py_CLEAR(module);
    return module;
}
