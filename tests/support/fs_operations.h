/* Every operation of a cubby_dir behind one signature, for tests that must cover them all. */
#ifndef TESTS_FS_OPERATIONS_H
#define TESTS_FS_OPERATIONS_H

#include <cubby.h>

#define FS_SEEN_SIZE 128

enum fs_operation {
    FS_OPEN,
    FS_READ,
    FS_STAT,
    FS_READLINK,
    FS_LIST,
    FS_SUB,
    FS_FIND,
    FS_COPY_FROM,
    FS_KEEP_FROM, /* a copy with every option that makes it more faithful */
    FS_CREATE,    /* this and those after it change path */
    FS_TRUNCATE,
    FS_WRITE,
    FS_EDIT,
    FS_WRITE_IN_PLACE,
    FS_CHMOD,
    FS_MKDIR,
    FS_MKDIR_PARENTS,
    FS_UNLINK,
    FS_RMDIR,
    FS_REMOVE_TREE,
    FS_RENAME_FROM,
    FS_RENAME_TO,
    FS_COPY_TO,
    FS_KEEP_TO,
    FS_OPERATION_COUNT,
};

extern const char *const fs_operation_names[FS_OPERATION_COUNT];

/* other is the second path of a rename or a copy. seen is told what was learned about path. */
int fs_perform(enum fs_operation operation, cubby_dir *dir, const char *path, const char *other,
               char seen[static FS_SEEN_SIZE], cubby_error **error);

#endif
