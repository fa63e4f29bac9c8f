/* The names that tests and scripts give the filters. */
#include "support/seccomp_filter.h"

#include <stdlib.h>
#include <string.h>

const char *const resolver_names[RESOLVER_COUNT] = {"kernel", "enosys", "eperm", "old"};

enum resolver resolver_named(const char *name)
{
    enum resolver resolver = RESOLVER_KERNEL;

    while (resolver < RESOLVER_COUNT && strcmp(resolver_names[resolver], name) != 0)
        resolver++;
    return resolver;
}

int resolvers_here(void)
{
    const char *system = getenv("CUBBY_TEST_SYSTEM");

    return system == NULL || *system == '\0' ? RESOLVER_COUNT : 1;
}
