/* The directories that cubby fs and cubby copy stay beneath. */
#ifndef CLI_FS_ROOTS_H
#define CLI_FS_ROOTS_H

#include "support/command.h"

/*
 * Opens the directory that each option in codes names, with every rule applied. Returns 0, or the
 * status to exit with.
 */
int fs_open_roots(const struct cli *cli, const int *codes, size_t count, cubby_dir **dirs);

#endif
