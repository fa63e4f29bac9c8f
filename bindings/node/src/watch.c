/* Carries what a poller's thread finds to the event loop, through a thread-safe function. */
#include "watch.h"

#include "handle.h"
#include "notes.h"
#include "operations.h"
#include "poller.h"
#include "values.h"

#include <errno.h>
#include <stdlib.h>

/* An event travels as one word, so that reporting it cannot fail for lack of memory. */
#define CODE_BITS 8
#define CODE_MASK ((1U << CODE_BITS) - 1)

struct watcher {
    struct poller *poller; /* NULL if it could not start */
    napi_threadsafe_function function;
};

/* The queue has no limit, so the call fails only once the thread is ending, and nobody listens. */
static void on_ready(void *context, uint32_t id, int code)
{
    struct watcher *watcher = context;
    uintptr_t event = (uintptr_t)id << CODE_BITS | ((unsigned)code & CODE_MASK);

    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    (void)napi_call_threadsafe_function(watcher->function, (void *)event, napi_tsfn_nonblocking);
}

/* env is NULL when the queue is being emptied at the thread's end. The callback never throws. */
static void call_back(napi_env env, napi_value callback, void *context, void *data)
{
    uintptr_t event = (uintptr_t)data;
    napi_value receiver;

    (void)context;
    if (env == NULL || napi_get_undefined(env, &receiver) != napi_ok)
        return;

    napi_value values[] = {new_number(env, (int64_t)(event >> CODE_BITS)),
                           new_number(env, (int64_t)(event & CODE_MASK))};

    if (values[0] != NULL && values[1] != NULL)
        (void)napi_call_function(env, receiver, callback, 2, values, NULL);
}

static void end_watcher(void *object)
{
    struct watcher *watcher = object;

    if (watcher->poller != NULL)
        poller_stop(watcher->poller);
    (void)napi_release_threadsafe_function(watcher->function, napi_tsfn_abort);
    free(watcher);
}

static const struct kind watcher_kind = {'e', "watcher", end_watcher, true};

static void on_thread_end(void *handle)
{
    handle_close(handle);
    handle_release(handle);
}

/*
 * The poller must stop before the runtime frees the function. Hooks run last first, so this one
 * comes before the function's own. It counts as a user, in case the handle is finalised earlier.
 */
static bool end_with_thread(napi_env env, struct handle *handle)
{
    handle_use(handle);
    if (napi_add_env_cleanup_hook(env, on_thread_end, handle) == napi_ok)
        return true;
    on_thread_end(handle);
    return false;
}

static struct watcher *new_watcher(napi_env env, napi_value callback)
{
    struct watcher *watcher = calloc(1, sizeof(*watcher));

    if (watcher == NULL ||
        napi_create_threadsafe_function(env, callback, NULL, new_string(env, "cubby"), 0, 1, NULL,
                                        NULL, NULL, call_back, &watcher->function) != napi_ok) {
        free(watcher);
        return NULL;
    }
    if (napi_unref_threadsafe_function(env, watcher->function) == napi_ok)
        return watcher;
    end_watcher(watcher);
    return NULL;
}

napi_value watcher_new(napi_env env, napi_callback_info info)
{
    napi_value callback;
    size_t count = 1;
    bool has_callback = napi_get_cb_info(env, info, &count, &callback, NULL, NULL) == napi_ok;
    struct watcher *watcher = has_callback ? new_watcher(env, callback) : NULL;

    if (watcher == NULL)
        return new_number(env, ENOMEM);

    int code = poller_start(on_ready, watcher, &watcher->poller);
    napi_value value = code == 0 ? handle_wrap(env, &watcher_kind, watcher) : NULL;

    if (value == NULL) {
        end_watcher(watcher);
        return new_number(env, code != 0 ? code : ENOMEM);
    }
    return end_with_thread(env, handle_from(env, value)) ? value : new_number(env, ENOMEM);
}

static int watch_add(struct call *call)
{
    struct watcher *watcher = OBJECT(0);
    int code = poller_add(watcher->poller, (int)NUMBER(1), (uint32_t)NUMBER(2));

    return code == 0 ? 0 : call_fail_errno(call, code, "cannot watch a descriptor");
}

static int watch_remove(struct call *call)
{
    struct watcher *watcher = OBJECT(0);

    poller_remove(watcher->poller, (uint32_t)NUMBER(1));
    return 0;
}

const struct operation watch_operations[] = {
    {"watchAdd", "enn", watch_add, NULL, NULL},
    {"watchRemove", "en", watch_remove, NULL, NULL},
    {0},
};
