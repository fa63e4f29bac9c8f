/* with_resolver kernel|enosys|eperm|old COMMAND...: runs a command under that seccomp filter. */
#include "support/seccomp_filter.h"

#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 3 || !use_resolver(resolver_named(argv[1]))) {
        (void)fputs("usage: with_resolver kernel|enosys|eperm|old COMMAND...\n", stderr);
        return 125;
    }
    execvp(argv[2], argv + 2);
    perror(argv[2]);
    return 127;
}
