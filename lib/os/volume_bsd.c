/* Classes file systems by the name and flags that statfs(2) gives. */
#include "os/volume.h"

#if CBY_BSD

#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/param.h>

static enum cby_volume_kind kind_of(const struct statfs *status)
{
    static const char *const foreign[] = {"fuse", "msdos", "exfat", "ntfs"};

    if ((status->f_flags & MNT_LOCAL) == 0)
        return CBY_VOLUME_NETWORK;
    for (size_t i = 0; i < sizeof(foreign) / sizeof(*foreign); i++) {
        if (strstr(status->f_fstypename, foreign[i]) != NULL)
            return CBY_VOLUME_FOREIGN;
    }
    return CBY_VOLUME_LOCAL;
}

int cby_volume_examine(int fd, struct cby_volume *volume)
{
    struct statfs status;

    if (CBY_RETRY(fstatfs(fd, &status)) < 0)
        return -1;
    *volume = (struct cby_volume){.kind = kind_of(&status),
                                  .read_only = (status.f_flags & MNT_RDONLY) != 0};
#if CBY_DARWIN
    volume->ignores_owners = (status.f_flags & MNT_IGNORE_OWNERSHIP) != 0;
#endif
    (void)snprintf(volume->name, sizeof(volume->name), "%s", status.f_fstypename);
    return 0;
}

#endif
