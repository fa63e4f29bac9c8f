/* Makes JavaScript values from C's. */
#include "values.h"

napi_value new_object(napi_env env)
{
    napi_value value;

    return napi_create_object(env, &value) == napi_ok ? value : NULL;
}

napi_value new_array(napi_env env)
{
    napi_value value;

    return napi_create_array_with_length(env, 0, &value) == napi_ok ? value : NULL;
}

napi_value new_number(napi_env env, int64_t number)
{
    napi_value value;

    return napi_create_int64(env, number, &value) == napi_ok ? value : NULL;
}

static napi_value new_bigint(napi_env env, uint64_t number)
{
    napi_value value;

    return napi_create_bigint_uint64(env, number, &value) == napi_ok ? value : NULL;
}

napi_value new_string(napi_env env, const char *text)
{
    napi_value value;
    napi_status status = text != NULL ? napi_create_string_utf8(env, text, NAPI_AUTO_LENGTH, &value)
                                      : napi_get_undefined(env, &value);

    return status == napi_ok ? value : NULL;
}

napi_value new_buffer(napi_env env, const void *data, size_t size)
{
    napi_value value;

    return napi_create_buffer_copy(env, size, data, NULL, &value) == napi_ok ? value : NULL;
}

napi_value new_status(napi_env env, const cubby_stat *status)
{
    napi_value value = new_object(env);
    bool done = set_field(env, value, "type", new_number(env, status->type)) &&
                set_field(env, value, "mode", new_number(env, status->mode)) &&
                set_field(env, value, "uid", new_number(env, status->uid)) &&
                set_field(env, value, "gid", new_number(env, status->gid)) &&
                set_field(env, value, "size", new_number(env, (int64_t)status->size)) &&
                set_field(env, value, "nlink", new_number(env, (int64_t)status->links)) &&
                set_field(env, value, "dev", new_bigint(env, status->device)) &&
                set_field(env, value, "ino", new_bigint(env, status->inode)) &&
                set_field(env, value, "seconds", new_number(env, status->mtime_seconds)) &&
                set_field(env, value, "nanoseconds", new_number(env, status->mtime_nanoseconds));

    return done ? value : NULL;
}

bool set_field(napi_env env, napi_value object, const char *name, napi_value value)
{
    return object != NULL && value != NULL &&
           napi_set_named_property(env, object, name, value) == napi_ok;
}

bool set_element(napi_env env, napi_value array, uint32_t index, napi_value value)
{
    return array != NULL && value != NULL && napi_set_element(env, array, index, value) == napi_ok;
}

napi_value throw_failure(napi_env env, const char *message)
{
    bool pending = false;

    if (napi_is_exception_pending(env, &pending) == napi_ok && !pending)
        (void)napi_throw_error(env, "ERR_CUBBY_ADDON", message);
    return NULL;
}
