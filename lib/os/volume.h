/* What kind of file system a descriptor is on. */
#ifndef CBY_OS_VOLUME_H
#define CBY_OS_VOLUME_H

#include "os/system.h"

#include <stdbool.h>

enum cby_volume_kind {
    CBY_VOLUME_LOCAL,
    CBY_VOLUME_FOREIGN, /* may ignore modes, or be another machine's: FUSE, FAT, a VM's share */
    CBY_VOLUME_NETWORK,
};

struct cby_volume {
    enum cby_volume_kind kind;
    bool read_only;
    bool ignores_owners; /* every user seems to own every file, as on many disks under macOS */
    /* The BSDs drop the sticky bit from the mode given to mkdir(2), and so may a file server. */
    bool mkdir_sets_sticky;
    bool private_counts_as_sticky; /* Wine keeps no more of a mode than that */
    char name[24];
};

int cby_volume_examine(int fd, struct cby_volume *volume);

#endif
