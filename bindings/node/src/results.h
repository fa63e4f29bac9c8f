/* The common ways to turn a call's result into a JavaScript value. */
#ifndef CUBBY_NODE_RESULTS_H
#define CUBBY_NODE_RESULTS_H

#include "call.h"

/* The common ways to give a result, each named for its field. */
napi_value give_flag(napi_env env, struct call *call);
napi_value give_number(napi_env env, struct call *call);
napi_value give_fd(napi_env env, struct call *call);
napi_value give_text(napi_env env, struct call *call);
napi_value give_bytes(napi_env env, struct call *call);
napi_value give_borrowed(napi_env env, struct call *call);
napi_value give_status(napi_env env, struct call *call);
/* undefined when there is no object. */
napi_value give_handle(napi_env env, struct call *call);

#endif
