/* What macOS and FreeBSD have in common. Neither has mount namespaces, so no test mounts there. */
#include "support/system.h"

#include "os/system.h"

#include <fcntl.h>

/* More than any test opens. */
#define MOST_DESCRIPTORS 4096

int make_mounts_private(void)
{
    return cby_unsupported();
}

int bind_mount(const char *source, const char *target)
{
    (void)source, (void)target;
    return cby_unsupported();
}

int mount_tmpfs(const char *target, const char *settings)
{
    (void)target, (void)settings;
    return cby_unsupported();
}

int remove_mount(const char *target)
{
    (void)target;
    return cby_unsupported();
}

int allow_inspection(void)
{
    return 0;
}

int open_descriptors(void)
{
    int count = 0;

    for (int fd = 0; fd < MOST_DESCRIPTORS; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}
