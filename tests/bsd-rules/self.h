/* What the self-tests of the rules share. They are compiled as the product is. */
#ifndef BSD_RULES_SELF_H
#define BSD_RULES_SELF_H

#include "bsd-rules/rules.h"
#include "support/child.h"
#include "support/harness.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define assert_fails(call, code)                                                                   \
    do {                                                                                           \
        int found_ = (call) == -1 ? errno : 0;                                                     \
                                                                                                   \
        ck_assert_msg(found_ == (code), "%s: errno %d, not %s", #call, found_, #code);             \
    } while (0)

#define NOBODY 65534

/* Root passes every check of permissions. The working directory stays ours. */
static inline void drop_root(void)
{
    if (geteuid() != 0)
        return;
    assert_sys(chown(".", NOBODY, NOBODY));
    become_user(NOBODY);
}

static inline int open_or_fail(const char *path, int flags)
{
    int fd = open(path, flags, 0600);

    assert_sys(fd);
    return fd;
}

#endif
