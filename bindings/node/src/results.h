/* The common ways to turn a call's result into a JavaScript value. */
#ifndef CUBBY_NODE_RESULTS_H
#define CUBBY_NODE_RESULTS_H

#include "call.h"

/* Each converts the field of struct result that it is named for. */
napi_value flag_to_js(napi_env env, struct call *call);
napi_value number_to_js(napi_env env, struct call *call);
napi_value fd_to_js(napi_env env, struct call *call);
napi_value text_to_js(napi_env env, struct call *call);
napi_value bytes_to_js(napi_env env, struct call *call);
napi_value borrowed_to_js(napi_env env, struct call *call);
napi_value status_to_js(napi_env env, struct call *call);
/* Returns undefined when there is no object. */
napi_value handle_to_js(napi_env env, struct call *call);

#endif
