/* Directory handles: opening and narrowing them. */
#include "resolve/dir.h"

#include "os/fd.h"
#include "os/file.h"
#include "resolve/lookup.h"
#include "resolve/resolver.h"

#include <stdlib.h>
#include <string.h>

/* On Windows, a message shows forward slashes, since it would double every backslash. */
static char *label_for(const char *path)
{
    char *label = strdup(path);

    for (char *at = label; at != NULL && CBY_WINDOWS && (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    return label;
}

static int open_at(int start, const char *path, const char *label, const cubby_options *options,
                   cubby_dir **dir, cubby_error **error)
{
    int fd = cby_open_at(start, path, CBY_O_SEARCH | O_DIRECTORY, 0);

    if (fd < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, label, "cannot open the directory");
    return cby_dir_new(fd, label_for(label), options, dir, error);
}

static int bind_policy(cubby_dir *dir, const char *root, const cubby_policy *policy,
                       cubby_error **error)
{
    bool follows = (dir->flags & CUBBY_OPTION_FOLLOW_ALLOWED) != 0;
    struct cby_binding *binding = NULL;

    if (!follows && cby_rules_are_empty(&policy->denied) && cby_rules_are_empty(&policy->read_only))
        return 0;

    char *real = cby_realpath(root);

    if (real == NULL)
        return cby_fail(error, errno == ENOENT || errno == ENOTDIR ? ESTALE : errno,
                        CUBBY_REASON_SYSTEM, root,
                        "cannot tell where it is, and so which rules apply");

    int result = cby_binding_new(policy, root, real, follows, &binding, error);

    if (result == 0)
        result = cby_dir_bind(dir, binding, strdup(real), strlen(real), error);
    cby_binding_release(&binding);
    free(real);
    return result;
}

int cby_dir_open_root(const char *root, const cubby_policy *policy, const cubby_options *options,
                      cubby_dir **dir, cubby_error **error)
{
    *dir = NULL;

    int result = open_at(AT_FDCWD, root, root, options, dir, error);

    if (*dir != NULL)
        result = bind_policy(*dir, root, policy, error);
    if (result < 0)
        cubby_dir_close(dir);
    return result;
}

/* Without a policy, the directory is the one allowed root. */
int cby_dir_open(const char *path, const cubby_options *options, cubby_dir **dir,
                 cubby_error **error)
{
    static const cubby_policy no_rules;

    if (*path == '\0')
        return cby_fail_invalid(error, "the directory's path is empty");
    return cby_dir_open_root(path, &no_rules, options, dir, error);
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

int cby_dir_new_sub(const cubby_dir *dir, const char *path, int fd, cubby_dir **sub,
                    cubby_error **error)
{
    cubby_options options = cby_dir_options(dir);
    int result = cby_dir_new(fd, cby_join(dir->label, path), &options, sub, error);

    if (result < 0)
        return result;
    atomic_store(&(*sub)->lacks, atomic_load(&dir->lacks));
    if (dir->binding != NULL)
        result =
            cby_dir_bind(*sub, dir->binding, cby_join(dir->place, path), dir->top_length, error);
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
