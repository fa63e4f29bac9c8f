/* Tells JavaScript when a descriptor is readable or hung up, from the event loop's own poll. */
#include "watch.h"

#include "handle.h"
#include "values.h"

#include <stdlib.h>
#include <uv.h>

struct watch {
    uv_poll_t poll;
    napi_env env;
    napi_ref callback;
    /* Keeps a worker's loop from ending before libuv has closed the watch. */
    napi_async_cleanup_hook_handle hook;
    struct handle *handle; /* NULL once the watch is stopping */
};

static void on_closed(uv_handle_t *poll)
{
    struct watch *watch = poll->data;

    if (watch->hook != NULL)
        (void)napi_remove_async_cleanup_hook(watch->hook);
    free(watch);
}

/* The descriptor may be closed as soon as this returns. */
static void stop(void *object)
{
    struct watch *watch = object;

    if (watch->callback != NULL)
        (void)napi_delete_reference(watch->env, watch->callback);
    watch->handle = NULL;
    uv_close((uv_handle_t *)&watch->poll, on_closed);
}

static const struct kind watch_kind = {'e', "watch", stop, true};

static void on_thread_end(napi_async_cleanup_hook_handle hook, void *data)
{
    struct watch *watch = data;

    (void)hook;
    if (watch->handle != NULL)
        handle_close(watch->handle);
}

static void call_back(napi_env env, napi_ref reference)
{
    napi_value callback, receiver, exception;
    bool threw = false;

    if (napi_get_reference_value(env, reference, &callback) == napi_ok &&
        napi_get_global(env, &receiver) == napi_ok)
        (void)napi_make_callback(env, NULL, receiver, callback, 0, NULL, NULL);
    if (napi_is_exception_pending(env, &threw) == napi_ok && threw &&
        napi_get_and_clear_last_exception(env, &exception) == napi_ok)
        (void)napi_fatal_exception(env, exception);
}

/* A poll error counts as an event: the next call on the descriptor reports it. */
static void on_event(uv_poll_t *poll, int status, int events)
{
    struct watch *watch = poll->data;
    napi_handle_scope scope;

    (void)status;
    (void)events;
    if (napi_open_handle_scope(watch->env, &scope) != napi_ok)
        return;
    call_back(watch->env, watch->callback);
    (void)napi_close_handle_scope(watch->env, scope);
}

static struct watch *watch_new(napi_env env, int fd)
{
    struct watch *watch = calloc(1, sizeof(*watch));
    uv_loop_t *loop;

    if (watch == NULL || napi_get_uv_event_loop(env, &loop) != napi_ok ||
        uv_poll_init(loop, &watch->poll, fd) != 0) {
        free(watch);
        return NULL;
    }
    watch->poll.data = watch;
    watch->env = env;
    return watch;
}

static napi_value begin(napi_env env, struct watch *watch, napi_value callback, bool keeps_alive)
{
    if (napi_create_reference(env, callback, 1, &watch->callback) != napi_ok ||
        napi_add_async_cleanup_hook(env, on_thread_end, watch, &watch->hook) != napi_ok ||
        uv_poll_start(&watch->poll, UV_READABLE, on_event) != 0)
        return NULL;
    if (!keeps_alive)
        uv_unref((uv_handle_t *)&watch->poll);
    return handle_wrap(env, &watch_kind, watch);
}

/* watch(fd, callback, keepsAlive): calls back on every turn of the loop that finds fd ready. */
napi_value watch_start(napi_env env, napi_callback_info info)
{
    napi_value values[3];
    size_t count = 3;
    int32_t fd;
    bool keeps_alive;

    if (napi_get_cb_info(env, info, &count, values, NULL, NULL) != napi_ok ||
        napi_get_value_int32(env, values[0], &fd) != napi_ok || fd < 0 ||
        napi_get_value_bool(env, values[2], &keeps_alive) != napi_ok)
        return throw_failure(env, "cubby: the addon was given a bad argument");

    struct watch *watch = watch_new(env, fd);
    napi_value value = watch != NULL ? begin(env, watch, values[1], keeps_alive) : NULL;

    if (value != NULL) {
        watch->handle = handle_from(env, value);
        return value;
    }
    if (watch != NULL)
        stop(watch);
    return throw_failure(env, "cubby: the event loop could not watch a descriptor");
}
