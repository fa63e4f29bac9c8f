/* Windows has no path to a file without a name, so a spill for CMD always has one. */
#include "support/spill_file.h"

#include "os/file.h"
#include "support/exit_status.h"

int spill_file_open_nameless(cubby_root *root, int *fd, char path[static SPILL_PATH_SIZE])
{
    (void)root;
    *path = '\0';
    *fd = -1;
    return EXIT_YES;
}

bool spill_file_create(const char *path, int *fd)
{
    *fd = cby_open_at(AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    return *fd >= 0;
}
