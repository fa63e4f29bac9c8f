/*
 * Finds Node-API in the host as the addon is loaded. An import library would name node.exe, and
 * Windows would then load that file into Bun, Electron or a renamed Node.
 */
#include "host.h"

#include <stddef.h>
#include <windows.h>

/* A function that is missing here is an error when the addon is linked. */
#define EACH_FUNCTION(DO)                                                                          \
    DO(napi_call_function)                                                                         \
    DO(napi_create_array_with_length)                                                              \
    DO(napi_create_async_work)                                                                     \
    DO(napi_create_bigint_uint64)                                                                  \
    DO(napi_create_buffer_copy)                                                                    \
    DO(napi_create_external)                                                                       \
    DO(napi_create_external_buffer)                                                                \
    DO(napi_create_function)                                                                       \
    DO(napi_create_int64)                                                                          \
    DO(napi_create_object)                                                                         \
    DO(napi_create_reference)                                                                      \
    DO(napi_create_string_utf8)                                                                    \
    DO(napi_delete_async_work)                                                                     \
    DO(napi_delete_reference)                                                                      \
    DO(napi_get_and_clear_last_exception)                                                          \
    DO(napi_get_array_length)                                                                      \
    DO(napi_get_boolean)                                                                           \
    DO(napi_get_cb_info)                                                                           \
    DO(napi_get_element)                                                                           \
    DO(napi_get_instance_data)                                                                     \
    DO(napi_get_reference_value)                                                                   \
    DO(napi_get_typedarray_info)                                                                   \
    DO(napi_get_undefined)                                                                         \
    DO(napi_get_value_external)                                                                    \
    DO(napi_get_value_int64)                                                                       \
    DO(napi_get_value_string_utf8)                                                                 \
    DO(napi_is_exception_pending)                                                                  \
    DO(napi_queue_async_work)                                                                      \
    DO(napi_set_element)                                                                           \
    DO(napi_set_instance_data)                                                                     \
    DO(napi_set_named_property)                                                                    \
    DO(napi_throw_error)                                                                           \
    DO(napi_typeof)

/* The compiler calls an imported function through the pointer of this name. */
#define POINTER(name) host_fn *__imp_##name;
#define IMPORT(name) {#name, &__imp_##name},

EACH_FUNCTION(POINTER)

static const struct {
    const char *name;
    host_fn **pointer;
} imports[] = {EACH_FUNCTION(IMPORT)};

/* A program that embeds Node has it in libnode.dll. */
host_fn *host_function(const char *name)
{
    HMODULE library = GetModuleHandleW(L"libnode.dll");

    return (host_fn *)GetProcAddress(library != NULL ? library : GetModuleHandleW(NULL), name);
}

/* Node unloads an addon with its last worker, while the addon's code may still run. */
static BOOL stay_loaded(void)
{
    HMODULE self;

    return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN |
                                  GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                              (const void *)imports, &self);
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved);

/* FALSE makes the loading fail. */
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved)
{
    (void)self;
    (void)reserved;
    if (reason != DLL_PROCESS_ATTACH)
        return TRUE;
    for (size_t i = 0; i < sizeof(imports) / sizeof(*imports); i++) {
        *imports[i].pointer = host_function(imports[i].name);
        if (*imports[i].pointer == NULL)
            return FALSE;
    }
    return stay_loaded();
}
