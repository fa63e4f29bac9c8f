/* Watching a descriptor from Node's event loop. */
#ifndef CUBBY_NODE_WATCH_H
#define CUBBY_NODE_WATCH_H

#include <node_api.h>

napi_value watch_start(napi_env env, napi_callback_info info);

#endif
