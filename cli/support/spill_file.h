/* Makes the file that `cubby spill` hands to CMD. */
#ifndef CLI_SPILL_FILE_H
#define CLI_SPILL_FILE_H

#include <cubby.h>

#define SPILL_PATH_SIZE 32

/*
 * Opens a file without a name, which CMD inherits and can open by path. *fd is -1 after a failure,
 * and where the system has no such path. Returns an exit status.
 */
int spill_file_open_nameless(cubby_root *root, int *fd, char path[static SPILL_PATH_SIZE]);

/* Makes a private file. Failure sets errno, and may leave *fd open. */
bool spill_file_create(const char *path, int *fd);

#endif
