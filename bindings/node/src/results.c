/* Turns the fields of struct result into JavaScript values. */
#include "results.h"

#include "handle.h"
#include "values.h"

#include <stdlib.h>

/* Below this size, copying costs less than tracking memory of our own. */
#define LARGEST_COPY 65536

napi_value flag_to_js(napi_env env, struct call *call)
{
    napi_value value;

    return napi_get_boolean(env, call->out.flag, &value) == napi_ok ? value : NULL;
}

napi_value number_to_js(napi_env env, struct call *call)
{
    return new_number(env, call->out.number);
}

napi_value fd_to_js(napi_env env, struct call *call)
{
    return new_number(env, call->out.fd);
}

napi_value text_to_js(napi_env env, struct call *call)
{
    return new_string(env, call->out.text);
}

static void free_bytes(napi_env env, void *data, void *hint)
{
    (void)env;
    (void)hint;
    free(data);
}

napi_value bytes_to_js(napi_env env, struct call *call)
{
    struct result *out = &call->out;
    napi_value value;

    if (out->size <= LARGEST_COPY)
        return new_buffer(env, out->text, out->size);

    napi_status status =
        napi_create_external_buffer(env, out->size, out->text, free_bytes, NULL, &value);

    if (status == napi_no_external_buffers_allowed)
        return new_buffer(env, out->text, out->size);
    /* Node owns the memory now even if the call failed, unless an exception was pending. */
    if (status != napi_pending_exception)
        out->text = NULL;
    return status == napi_ok ? value : NULL;
}

napi_value borrowed_to_js(napi_env env, struct call *call)
{
    return new_string(env, call->out.borrowed);
}

napi_value status_to_js(napi_env env, struct call *call)
{
    return new_status(env, &call->out.status);
}

napi_value handle_to_js(napi_env env, struct call *call)
{
    if (call->out.object == NULL)
        return new_string(env, NULL);

    napi_value value = handle_wrap(env, call->operation->kind, call->out.object);

    if (value != NULL)
        call->out.object = NULL;
    return value;
}
