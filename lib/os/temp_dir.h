/* The temporary directory that macOS gives each user, and its cleaner. Elsewhere these do nothing.
 */
#ifndef CBY_OS_TEMP_DIR_H
#define CBY_OS_TEMP_DIR_H

#include "os/system.h"

#include <stdbool.h>
#include <stddef.h>

/* Writes the directory that TMPDIR names in a login session, whatever it names in this process. */
bool cby_user_temp_dir(char *path, size_t size);

/* Keeps the cleaner from deleting a regular file that nobody reads. */
int cby_keep_from_cleaner(int fd);

#endif
