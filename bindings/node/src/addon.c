/* The addon's exports. It keeps no state of its own, so any number of threads may load it. */
#include "call.h"
#include "operations.h"
#include "values.h"
#include "watch.h"

#define CONSTANT(name)                                                                             \
    {                                                                                              \
        (#name), CUBBY_##name                                                                      \
    }

static const struct {
    const char *name;
    int64_t value;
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
    CONSTANT(VERDICT_ALLOW),
    CONSTANT(VERDICT_REJECT_EMPTY),
    CONSTANT(VERDICT_REJECT_NUL),
    CONSTANT(VERDICT_REJECT_ESCAPES),
};

static const struct operation *const tables[] = {
    option_operations, root_operations, file_operations, policy_operations, NULL,
};

static napi_value new_function(napi_env env, const char *name, napi_callback body, const void *data)
{
    napi_value value;
    napi_status status =
        napi_create_function(env, name, NAPI_AUTO_LENGTH, body, (void *)data, &value);

    return status == napi_ok ? value : NULL;
}

static napi_value all_operations(napi_env env, napi_callback form)
{
    napi_value object = new_object(env);

    for (const struct operation *const *table = tables; *table != NULL; table++) {
        for (const struct operation *each = *table; each->name != NULL; each++) {
            if (!set_field(env, object, each->name, new_function(env, each->name, form, each)))
                return NULL;
        }
    }
    return object;
}

static napi_value all_constants(napi_env env)
{
    napi_value object = new_object(env);

    for (size_t i = 0; i < sizeof(constants) / sizeof(*constants); i++) {
        if (!set_field(env, object, constants[i].name, new_number(env, constants[i].value)))
            return NULL;
    }
    return object;
}

NAPI_MODULE_INIT()
{
    bool done = set_field(env, exports, "version", new_string(env, cubby_version())) &&
                set_field(env, exports, "constants", all_constants(env)) &&
                set_field(env, exports, "here", all_operations(env, call_here)) &&
                set_field(env, exports, "onPool", all_operations(env, call_on_pool)) &&
                set_field(env, exports, "watch", new_function(env, "watch", watch_start, NULL));

    return done ? exports : throw_failure(env, "cubby: the addon could not be set up");
}
