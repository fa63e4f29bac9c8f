/* The version of the running library. */
#include <cubby.h>

const char *cubby_version(void)
{
    return CUBBY_VERSION;
}
