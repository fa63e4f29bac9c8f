/* Making JavaScript values. Each function gives NULL or false on failure, and passes NULL on. */
#ifndef CUBBY_NODE_VALUES_H
#define CUBBY_NODE_VALUES_H

#include <cubby.h>
#include <node_api.h>

napi_value new_object(napi_env env);
napi_value new_array(napi_env env);
napi_value new_number(napi_env env, int64_t number);
/* undefined when text is NULL. */
napi_value new_string(napi_env env, const char *text);
napi_value new_buffer(napi_env env, const void *data, size_t size);
napi_value new_status(napi_env env, const cubby_stat *status);

bool set_field(napi_env env, napi_value object, const char *name, napi_value value);
bool set_element(napi_env env, napi_value array, uint32_t index, napi_value value);

/* Leaves an exception pending, if none is, and returns NULL. */
napi_value throw_failure(napi_env env, const char *message);

#endif
