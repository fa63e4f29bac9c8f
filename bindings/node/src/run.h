/* Running a call, on the loop or on the thread pool. */
#ifndef CUBBY_NODE_RUN_H
#define CUBBY_NODE_RUN_H

#include "call.h"

/* The two ways to run an operation, which each finds in its callback data. */
napi_value call_sync(napi_env env, napi_callback_info info);
napi_value call_on_pool(napi_env env, napi_callback_info info);

#endif
