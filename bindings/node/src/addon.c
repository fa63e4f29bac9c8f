/* The addon's exports. Any number of threads may load it, and each gets a state of its own. */
#include "call.h"
#include "constants.h"
#include "operations.h"
#include "run.h"
#include "values.h"
#include "watch.h"

#include <stdlib.h>

static const struct operation *const tables[] = {
    option_operations, root_operations,  report_operations, file_operations,
    policy_operations, watch_operations, system_operations, NULL,
};

static napi_value new_function(napi_env env, const char *name, napi_callback body, const void *data)
{
    napi_value value;
    napi_status status =
        napi_create_function(env, name, NAPI_AUTO_LENGTH, body, (void *)data, &value);

    return status == napi_ok ? value : NULL;
}

static napi_value all_operations(napi_env env, napi_callback callback)
{
    napi_value object = new_object(env);

    for (const struct operation *const *table = tables; *table != NULL; table++) {
        for (const struct operation *each = *table; each->name != NULL; each++) {
            if (!set_field(env, object, each->name, new_function(env, each->name, callback, each)))
                return NULL;
        }
    }
    return object;
}

static napi_value all_constants(napi_env env)
{
    napi_value object = new_object(env);

    for (size_t i = 0; constants[i].name != NULL; i++) {
        if (!set_field(env, object, constants[i].name, new_number(env, constants[i].value)))
            return NULL;
    }
    return object;
}

/* Bun and Deno finalise no handle when a worker ends, which would leave its locks held for ever. */
static void end_thread(napi_env env, void *thread, void *hint)
{
    (void)env;
    (void)hint;
    call_end_all(thread);
    handle_close_all(thread);
    free(thread);
}

static bool begin_thread(napi_env env)
{
    struct thread *thread = malloc(sizeof(*thread));

    if (thread == NULL || napi_set_instance_data(env, thread, end_thread, NULL) != napi_ok) {
        free(thread);
        return false;
    }
    link_init(&thread->handles);
    link_init(&thread->calls);
    return true;
}

NAPI_MODULE_INIT()
{
    bool done =
        (thread_of(env) != NULL || begin_thread(env)) &&
        set_field(env, exports, "version", new_string(env, cubby_version())) &&
        set_field(env, exports, "constants", all_constants(env)) &&
        set_field(env, exports, "sync", all_operations(env, call_sync)) &&
        set_field(env, exports, "onPool", all_operations(env, call_on_pool)) &&
        set_field(env, exports, "watcherNew", new_function(env, "watcherNew", watcher_new, NULL));

    return done ? exports : throw_failure(env, "cubby: the addon could not be set up");
}
