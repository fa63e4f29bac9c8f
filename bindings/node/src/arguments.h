/* A call's arguments, copied out of JavaScript. */
#ifndef CUBBY_NODE_ARGUMENTS_H
#define CUBBY_NODE_ARGUMENTS_H

#include "call.h"

/* False means that an exception is pending; a closed handle fails the call instead. */
bool arguments_read(napi_env env, napi_callback_info info, struct call *call);
void arguments_release(struct call *call);

#endif
