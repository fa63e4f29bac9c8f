/* Running a call, on the loop or on the thread pool. */
#ifndef CUBBY_NODE_RUN_H
#define CUBBY_NODE_RUN_H

#include "call.h"

/* The two ways to run an operation, which each finds in its callback data. */
napi_value call_sync(napi_env env, napi_callback_info info);
/*
 * Its `this` is a function, which gets the outcome or an Error. It makes no promise, because after
 * napi_resolve_deferred, Deno 2.8 can exit while timers are still pending.
 */
napi_value call_on_pool(napi_env env, napi_callback_info info);

/* Ends the calls that a thread which is ending left on the pool. It waits for those that run. */
void call_end_all(struct thread *thread);

#endif
