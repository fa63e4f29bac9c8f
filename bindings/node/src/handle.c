/* Handles: an object ends once it is closed or collected, and no call is using it. */
#include "handle.h"

#include <stdlib.h>

static void unpin(struct handle *handle)
{
    if (handle->pin != NULL)
        (void)napi_delete_reference(handle->env, handle->pin);
    handle->pin = NULL;
}

void *handle_take(struct handle *handle)
{
    void *object = handle->object;

    handle->object = NULL;
    handle->closed = true;
    link_remove(&handle->link);
    unpin(handle);
    return object;
}

static void end_if_unused(struct handle *handle)
{
    if (!handle->closed || handle->users > 0)
        return;

    void *object = handle_take(handle);

    if (object != NULL)
        handle->kind->end(object);
    if (handle->collected)
        free(handle);
}

void handle_close(struct handle *handle)
{
    handle->closed = true;
    end_if_unused(handle);
}

void handle_close_all(struct thread *thread)
{
    for (struct link *link = thread->handles.next, *next; link != &thread->handles; link = next) {
        next = link->next;
        link_remove(link);
        handle_close((struct handle *)link);
    }
}

void handle_use(struct handle *handle)
{
    handle->users++;
}

void handle_release(struct handle *handle)
{
    handle->users--;
    end_if_unused(handle);
}

/* For a pinned handle that is still open, this runs only when its thread ends, if then. */
static void finalize(napi_env env, void *data, void *hint)
{
    struct handle *handle = data;

    (void)env;
    (void)hint;
    handle->collected = true;
    handle_close(handle);
}

napi_value handle_wrap(napi_env env, const struct kind *kind, void *object)
{
    struct thread *thread = thread_of(env);
    struct handle *handle = thread != NULL ? calloc(1, sizeof(*handle)) : NULL;
    napi_value value;

    if (handle == NULL)
        return NULL;
    link_init(&handle->link);
    handle->kind = kind;
    handle->env = env;
    if (napi_create_external(env, handle, finalize, NULL, &value) != napi_ok) {
        free(handle);
        return NULL;
    }
    if (kind->pinned && napi_create_reference(env, value, 1, &handle->pin) != napi_ok)
        return NULL;
    handle->object = object;
    link_add(&thread->handles, &handle->link);
    return value;
}

struct handle *handle_from(napi_env env, napi_value value)
{
    void *handle;

    return napi_get_value_external(env, value, &handle) == napi_ok ? handle : NULL;
}
