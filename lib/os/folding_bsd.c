/* Even the case-sensitive forms of APFS and HFS+ fold Unicode, and ZFS does not tell. */
#include "os/folding.h"

#if CBY_BSD

#include "os/volume.h"

#include <string.h>

int cby_directory_may_fold(int dir, bool *may_fold)
{
    struct cby_volume volume;

    *may_fold = true;
    if (cby_volume_examine(dir, &volume) < 0)
        return -1;
    *may_fold = strcmp(volume.name, "ufs") != 0 && strcmp(volume.name, "tmpfs") != 0;
    return 0;
}

#endif
