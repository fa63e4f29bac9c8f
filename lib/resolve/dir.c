/* Directory handles: opening, narrowing and closing them. */
#include "resolve/dir.h"

#include "os/fd.h"
#include "os/file.h"
#include "resolve/deny.h"
#include "resolve/lookup.h"
#include "resolve/resolver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Takes over fd and label, which is NULL if there was no memory for it. */
static int assemble(int fd, char *label, const cubby_options *options, cubby_dir **dir,
                    cubby_error **error)
{
    cubby_dir *made = label != NULL ? calloc(1, sizeof(*made)) : NULL;

    if (made == NULL) {
        free(label);
        cby_close(&fd);
        return cby_fail_memory(error);
    }
    made->fd = fd;
    made->label = label;
    made->flags = options->flags;
    made->reporter = options->reporter;
    made->audit = options->audit;
    made->audit_context = options->audit_context;
    atomic_init(&made->lacks, 0);
    if (cby_stat_with_mount(fd, "", &made->status) < 0) {
        int result = cby_dir_fail_errno(error, made, ".", "cannot examine the directory");

        cubby_dir_close(&made);
        return result;
    }
    *dir = made;
    return 0;
}

static int open_at(int start, const char *path, const char *label, const cubby_options *options,
                   cubby_dir **dir, cubby_error **error)
{
    int fd = cby_open_at(start, path, CBY_O_SEARCH | O_DIRECTORY, 0);

    if (fd < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, label, "cannot open the directory");
    return assemble(fd, strdup(label), options, dir, error);
}

int cby_dir_open(const char *path, const cubby_options *options, cubby_dir **dir,
                 cubby_error **error)
{
    if (*path == '\0')
        return cby_fail_invalid(error, "the directory's path is empty");
    return open_at(AT_FDCWD, path, path, options, dir, error);
}

/* Opened afresh, because a dup would keep the caller's flock alive for as long as the handle. */
static int reopen(int fd, const char *label, const cubby_options *options, cubby_dir **dir,
                  cubby_error **error)
{
    if (fd < 0)
        return cby_fail(error, EBADF, CUBBY_REASON_SYSTEM, label, "%d is not a descriptor", fd);
    return open_at(fd, ".", label, options, dir, error);
}

int cby_dir_adopt(int fd, const char *label, const struct cby_reporter *reporter, cubby_dir **dir,
                  cubby_error **error)
{
    cubby_options options = {0};

    if (reporter != NULL)
        options.reporter = *reporter;
    return reopen(fd, label, &options, dir, error);
}

static char *join_label(const cubby_dir *dir, const char *path)
{
    const char *name = strcmp(path, ".") == 0 ? "" : path;
    size_t length = strlen(dir->label);
    bool joined = length == 0 || dir->label[length - 1] == '/' || *name == '\0';
    char *label;

    return asprintf(&label, "%s%s%s", dir->label, joined ? "" : "/", name) < 0 ? NULL : label;
}

int cby_dir_new_sub(const cubby_dir *dir, const char *path, int fd, cubby_dir **sub,
                    cubby_error **error)
{
    cubby_options options = {.reporter = dir->reporter,
                             .flags = dir->flags,
                             .audit = dir->audit,
                             .audit_context = dir->audit_context};
    int result = assemble(fd, join_label(dir, path), &options, sub, error);

    if (result < 0)
        return result;
    atomic_store(&(*sub)->lacks, atomic_load(&dir->lacks));
    result = cby_deny_inherit(dir, path, *sub, error);
    if (result < 0)
        cubby_dir_close(sub);
    return result;
}

int cby_dir_open_sub(cubby_dir *dir, const char *path, cubby_dir **sub, cubby_error **error)
{
    struct cby_lookup lookup;
    int fd = -1;
    int result = cby_lookup_parse(&lookup, dir, path, CBY_FOLLOW_ALL, error);

    if (result == 0)
        result = cby_resolve_directory(lookup.entry.dir, lookup.path, CBY_O_SEARCH, &fd, error);
    if (result == 0)
        result = cby_dir_new_sub(lookup.entry.dir, lookup.path, fd, sub, error);
    cby_lookup_close(&lookup);
    return result;
}

int cubby_dir_open(const char *path, const cubby_options *options, cubby_dir **dir,
                   cubby_error **error)
{
    cubby_error *failure = NULL;

    options = cby_options_or_defaults(options);
    if (cby_require(&failure, dir) == 0) {
        *dir = NULL;
        if (cby_require(&failure, path) == 0)
            (void)cby_dir_open(path, options, dir, &failure);
    }
    return cby_api_return(&options->reporter, failure, error);
}

int cubby_dir_open_fd(int fd, const cubby_options *options, cubby_dir **dir, cubby_error **error)
{
    cubby_error *failure = NULL;

    options = cby_options_or_defaults(options);
    if (cby_require(&failure, dir) == 0) {
        *dir = NULL;
        (void)reopen(fd, "", options, dir, &failure);
    }
    return cby_api_return(&options->reporter, failure, error);
}

int cubby_dir_open_sub(cubby_dir *dir, const char *path, cubby_dir **sub, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, sub) == 0) {
        *sub = NULL;
        (void)cby_dir_open_sub(dir, path, sub, &failure);
    }
    return cby_dir_return(dir, "open", failure, error);
}

void cubby_dir_close(cubby_dir **dir)
{
    if (dir == NULL || *dir == NULL)
        return;
    cby_close(&(*dir)->fd);
    cby_roots_free(&(*dir)->denied);
    free((*dir)->label);
    free(*dir);
    *dir = NULL;
}

uint64_t cubby_dir_guarantees(cubby_dir *dir)
{
    struct cby_stat now;
    uint64_t guarantees = 0;

    if (dir == NULL)
        return 0;
    if (cby_kernel_confines(dir))
        guarantees |= CUBBY_GUARANTEE_KERNEL;
    if (dir->status.has_mount_id && cby_stat_with_mount(dir->fd, "", &now) == 0 &&
        now.has_mount_id && !now.is_mount_by_path)
        guarantees |= CUBBY_GUARANTEE_BIND_MOUNTS;
    return guarantees;
}
