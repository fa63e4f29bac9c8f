/* What Node does for us and Bun or Deno does not: closing a descriptor, and the environment. */
#include "call.h"
#include "notes.h"
#include "operations.h"
#include "values.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some headers have it */

static int descriptor_close(struct call *call)
{
    (void)close((int)NUMBER(0));
    return 0;
}

static int do_nothing(struct call *call)
{
    (void)call;
    return 0;
}

static napi_value environment_to_js(napi_env env, struct call *call)
{
    napi_value array = new_array(env);

    (void)call;
    for (uint32_t i = 0; environ[i] != NULL; i++) {
        if (!set_element(env, array, i, new_string(env, environ[i])))
            return NULL;
    }
    return array;
}

/* unsetenv shortens the array in place, and Bun keeps the length of the one it started with. */
static bool leave_first_environment(void)
{
    static char **copy;
    size_t count = 1;

    if (copy != NULL)
        return true;
    while (environ[count - 1] != NULL)
        count++;
    copy = calloc(count, sizeof(*copy));
    if (copy != NULL)
        environ = memcpy(copy, environ, count * sizeof(*copy));
    return copy != NULL;
}

/* Only the main thread calls this. */
static int environment_set(struct call *call)
{
    if (!leave_first_environment() ||
        (TEXT(1) != NULL ? setenv(TEXT(0), TEXT(1), 1) : unsetenv(TEXT(0))) < 0)
        return call_fail_errno(call, errno, "cannot pass process.env to the library");
    return 0;
}

const struct operation system_operations[] = {
    {"descriptorClose", "n", descriptor_close, NULL, NULL},
    {"environmentList", "", do_nothing, environment_to_js, NULL},
    {"environmentSet", "sz", environment_set, NULL, NULL},
    {0},
};
