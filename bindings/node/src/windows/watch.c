/* No watcher can start. None is needed: on Windows a wait has a delay, and no descriptor. */
#include "../watch.h"

#include "../operations.h"
#include "../values.h"

#include <errno.h>

napi_value watcher_new(napi_env env, napi_callback_info info)
{
    (void)info;
    return new_number(env, ENOTSUP);
}

const struct operation watch_operations[] = {{0}};
