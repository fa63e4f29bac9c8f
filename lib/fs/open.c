/* Opens regular files. */
#include "fs/open.h"

#include "fs/stored_mode.h"
#include "os/fd.h"
#include "os/file.h"
#include "resolve/entry.h"
#include "resolve/lookup.h"
#include "resolve/resolver.h"

#define CREATING (CUBBY_OPEN_CREATE | CUBBY_OPEN_EXCLUSIVE)
#define CHANGING (CUBBY_OPEN_TRUNCATE | CUBBY_OPEN_APPEND)

int cby_file_check_request(uint64_t flags, uint32_t mode, cubby_error **error)
{
    if (cby_check_flags(flags, CUBBY_OPEN_READ | CUBBY_OPEN_WRITE | CREATING | CHANGING, error) < 0)
        return cby_error_result(error);
    if ((flags & CHANGING) != 0 && (flags & CUBBY_OPEN_WRITE) == 0)
        return cby_fail_invalid(error, "truncating and appending need CUBBY_OPEN_WRITE");
    return cby_check_mode(mode, error);
}

static int system_flags(uint64_t flags)
{
    int access = (flags & CUBBY_OPEN_READ) != 0 ? O_RDWR : O_WRONLY;

    return ((flags & CUBBY_OPEN_WRITE) != 0 ? access : O_RDONLY) |
           ((flags & CREATING) != 0 ? O_CREAT : 0) |
           ((flags & CUBBY_OPEN_EXCLUSIVE) != 0 ? O_EXCL : 0) |
           ((flags & CUBBY_OPEN_APPEND) != 0 ? O_APPEND : 0);
}

/* Truncation comes last: O_TRUNC would empty a hard-linked file before it could be refused. */
static int open_in_parent(struct cby_lookup *lookup, uint64_t flags, mode_t mode, int *fd,
                          cubby_error **error)
{
    const struct cby_entry *entry = &lookup->entry;
    bool writing = (flags & CUBBY_OPEN_WRITE) != 0;
    struct cby_stat status;
    int result = cby_lookup_open_parent(lookup, error);

    if (result == 0 && lookup->must_be_directory) {
        if ((flags & CREATING) == 0)
            result = cby_entry_status(entry, &status, error);
        return result < 0 ? result : cby_entry_need_file(entry, CUBBY_TYPE_DIRECTORY, error);
    }
    if (result == 0)
        result = cby_entry_open_file(entry, system_flags(flags), mode, writing, fd, &status, error);
    if (result < 0)
        return result;
    if (cby_set_open_flags(*fd, system_flags(flags) & O_APPEND) < 0 ||
        ((flags & CUBBY_OPEN_TRUNCATE) != 0 && cby_truncate(*fd, 0) < 0)) {
        cby_close(fd);
        return cby_entry_fail_errno(error, entry, "cannot prepare the file");
    }
    return 0;
}

int cby_file_open(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode, int *fd,
                  cubby_error **error)
{
    bool exclusive = (flags & CUBBY_OPEN_EXCLUSIVE) != 0;
    struct cby_lookup lookup;
    int result = cby_lookup_parse(&lookup, dir, path,
                                  exclusive ? CBY_FOLLOW_PARENTS : CBY_FOLLOW_ALL, error);

    *fd = -1;
    if (result == 0 && (flags & ~CUBBY_OPEN_READ) != 0)
        result = cby_lookup_check_write(
            &lookup, (flags & CREATING) != 0 ? CUBBY_TYPE_FILE : CBY_TYPE_NONE, error);
    if (result == 0 && (flags & CREATING) != 0 && mode != 0)
        result = cby_check_storable(&lookup.entry, CUBBY_TYPE_FILE,
                                    (mode_t)(mode & ~(uint32_t)CBY_USUAL_UMASK), error);
    if (result == 0 && (flags & ~CUBBY_OPEN_READ) == 0 && !lookup.must_be_directory)
        result = cby_resolve_file(lookup.entry.dir, lookup.path, fd, error);
    if (result == 0 && *fd < 0)
        result = open_in_parent(&lookup, flags, mode != 0 ? (mode_t)mode : 0600, fd, error);
    cby_lookup_close(&lookup);
    return result;
}

int cubby_file_open(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode, int *fd,
                    cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, fd) == 0) {
        *fd = -1;
        if (cby_file_check_request(flags, mode, &failure) == 0)
            (void)cby_file_open(dir, path, flags, mode, fd, &failure);
    }
    return cby_dir_return(dir, "open", failure, error);
}
