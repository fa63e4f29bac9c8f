/* macOS and FreeBSD have no filters. They need none to lack Linux's calls, and always walk. */
#include "support/seccomp_filter.h"

bool refuse_call(const char *name, int code)
{
    (void)name, (void)code;
    return false;
}

bool refuse_nameless_files(void)
{
    return true;
}

bool refuse_linking_descriptors(void)
{
    return true;
}

bool use_resolver(enum resolver resolver)
{
    return resolver < RESOLVER_COUNT;
}
