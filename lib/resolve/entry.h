/* One name in one open directory: the step that the walk and every operation are made of. */
#ifndef CBY_RESOLVE_ENTRY_H
#define CBY_RESOLVE_ENTRY_H

#include "os/stream.h"
#include "resolve/handle.h"

/* It owns nothing. */
struct cby_entry {
    cubby_dir *dir;   /* whose rules apply */
    const char *path; /* from dir, for messages */
    int parent;
    const char *name; /* "." only for dir itself */
};

#define cby_entry_fail(error, code, reason, entry, ...)                                            \
    cby_dir_fail(error, code, reason, (entry)->dir, (entry)->path, __VA_ARGS__)
#define cby_entry_fail_errno(error, entry, ...)                                                    \
    cby_entry_fail(error, errno, CUBBY_REASON_SYSTEM, entry, __VA_ARGS__)

#define cby_refuse_symlink(error, dir, path)                                                       \
    cby_dir_fail(error, ELOOP, CUBBY_REASON_SYMLINK, dir, path,                                    \
                 "the path meets a symlink, which is not followed")
#define cby_refuse_mount(error, dir, path)                                                         \
    cby_dir_fail(error, EXDEV, CUBBY_REASON_MOUNT, dir, path, "the path crosses a mount")

/* Describes the entry itself, and refuses a mount. */
int cby_entry_status(const struct cby_entry *entry, struct cby_stat *status, cubby_error **error);
/* The same, but a missing entry is no failure and has CBY_TYPE_NONE. */
int cby_entry_probe(const struct cby_entry *entry, struct cby_stat *status, cubby_error **error);

/* Each fails, with the reason that fits, for any other type. */
int cby_entry_need_file(const struct cby_entry *entry, cubby_type type, cubby_error **error);
int cby_entry_need_directory(const struct cby_entry *entry, cubby_type type, cubby_error **error);

/* access is O_RDONLY or CBY_O_SEARCH. */
int cby_entry_open_directory(const struct cby_entry *entry, int access, int *fd,
                             cubby_error **error);

/*
 * Opens a regular file with open(2)'s flags, O_TRUNC excepted, and leaves it non-blocking.
 * sole_name refuses a file with hard links.
 */
int cby_entry_open_file(const struct cby_entry *entry, int flags, mode_t mode, bool sole_name,
                        int *fd, struct cby_stat *status, cubby_error **error);

/* *target is the caller's to free, and has room to be mapped. */
int cby_entry_readlink(const struct cby_entry *entry, char **target, cubby_error **error);

/* Opens the directory for reading its names. */
int cby_entry_open_stream(const struct cby_entry *entry, cby_stream **stream, cubby_error **error);

#endif
