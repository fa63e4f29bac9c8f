/* The operations of cubby fs. Each returns the status to exit with. */
#ifndef CLI_FS_H
#define CLI_FS_H

#include "support/audit.h"
#include "support/command.h"

struct fs {
    const struct cli *cli;
    cubby_dir *dir;
    struct audit audit;
    uint64_t max_bytes;
    uint32_t mode;
};

/* fs_content.c */
int fs_read(struct fs *fs, const char *path);
int fs_write(struct fs *fs, const char *path);

/* fs_describe.c */
int fs_ls(struct fs *fs, const char *path);
int fs_find(struct fs *fs, const char *path);
int fs_stat(struct fs *fs, const char *path);
int fs_readlink(struct fs *fs, const char *path);

#endif
