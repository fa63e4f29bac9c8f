/* Watching descriptors, for an event loop that Node-API gives no way to add one to. */
#ifndef CUBBY_NODE_WATCH_H
#define CUBBY_NODE_WATCH_H

#include <node_api.h>

/*
 * watcherNew(callback): gives a watcher, or the errno that kept it from starting. It calls
 * callback(id, errno) to end each watch, lives as long as its thread, and keeps no loop alive.
 */
napi_value watcher_new(napi_env env, napi_callback_info info);

#endif
