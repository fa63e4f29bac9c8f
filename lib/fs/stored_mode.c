/* Warns before a mode is rounded, so that a strict caller changes nothing. */
#include "fs/stored_mode.h"

#include "fs/warn.h"

int cby_check_storable(const struct cby_entry *entry, cubby_type type, mode_t mode,
                       cubby_error **error)
{
    bool is_private = (mode & 077) == 0;
    mode_t stored = is_private ? 0700 : 0755;

    if (type != CUBBY_TYPE_DIRECTORY)
        stored &= (mode & S_IWUSR) != 0 ? 0644 : 0444;
    if (stored == mode || !CBY_WINDOWS)
        return 0;
    return cby_entry_warn(error, entry, "Windows cannot store the mode %04o, and gives %04o%s",
                          (unsigned)mode, (unsigned)stored,
                          is_private ? "" : ", where the ACL says who has access");
}
