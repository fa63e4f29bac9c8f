/*
 * Creates and opens the root. A root that is wrong is an error here and never a reason to try the
 * next step: a process that fell through could hold "the same" lock as one that did not.
 */
#include "root/create.h"

#include "os/clock.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/flock.h"
#include "os/in_use.h"
#include "os/owned.h"
#include "root/spelling.h"

#include <string.h>

#define ELSEWHERE "or pick another place with CUBBY_PARENT"
/* A cleaner locks a directory exclusively while it works there. */
#define CLEANER_TIMEOUT (10 * CBY_SECOND)
#define MOST_TRIES 100
#define TRY_AGAIN 1

/* The permissions that nobody else may have. A DACL that lets others read is not tightened. */
#define ABOVE_ROOT 002
#define IN_ROOT (CBY_WINDOWS ? 077 : 022)

/* forbidden is one of those two. */
static int check_directory(const char *path, const struct cby_stat *status, uid_t user,
                           mode_t forbidden, cubby_error **error)
{
    unsigned long owner = status->uid, you = user;

    if (status->type != CUBBY_TYPE_DIRECTORY)
        return cby_fail(error, EACCES, CUBBY_REASON_SQUATTED, path,
                        "%s owned by uid %lu stands where a directory of yours (uid %lu) belongs; "
                        "have its owner remove it, " ELSEWHERE,
                        cby_type_name(status->type), owner, you);
    if (forbidden == ABOVE_ROOT ? !cby_may_own_state(status->uid, user) : owner != you)
        return cby_fail(
            error, EACCES, CUBBY_REASON_SQUATTED, path,
            "owned by uid %lu, not by you (uid %lu); have its owner remove it, " ELSEWHERE, owner,
            you);
    if (CBY_WINDOWS && (status->mode & forbidden) != 0)
        return cby_fail(error, EACCES, CUBBY_REASON_UNSAFE, path,
                        "its DACL %s, so nothing in it can be trusted; remove it, " ELSEWHERE,
                        forbidden == ABOVE_ROOT ? "lets everyone replace what it holds"
                                                : "is inherited, or lets in others than you");
    if ((status->mode & forbidden) != 0)
        return cby_fail(error, EACCES, CUBBY_REASON_UNSAFE, path,
                        "writable by others than you (uid %lu), with mode %04o, so nothing in it "
                        "can be trusted; remove it, " ELSEWHERE,
                        you, (unsigned)status->mode);
    return 0;
}

static int fail_errno(const char *path, const char *doing, cubby_error **error)
{
    return cby_fail(error, errno, CUBBY_REASON_SYSTEM, path, "cannot %s the directory%s", doing,
                    errno == EACCES ? "; mend the permissions above it, " ELSEWHERE : "");
}

/* Says what stands in the way, if that is why the last name of path did not open. */
static int fail_open(int parent, const char *path, uid_t user, mode_t forbidden,
                     cubby_error **error)
{
    int code = errno;
    struct cby_stat status;

    if (cby_stat_at(parent, strrchr(path, '/') + 1, &status) == 0 &&
        check_directory(path, &status, user, forbidden, error) < 0)
        return cby_error_result(error);
    errno = code;
    return fail_errno(path, "open", error);
}

/* Moves base->fd down to the last name of path, making it if need be. */
static int descend(struct cby_base_dir *base, const char *path, bool is_last, uid_t user,
                   cubby_error **error)
{
    const char *name = strrchr(path, '/') + 1;
    int flags = CBY_O_SEARCH | O_DIRECTORY | (is_last ? O_NOFOLLOW : 0);
    int fd = cby_open_at(base->fd, name, flags, 0);
    struct cby_stat status;

    if (fd < 0 && errno == ENOENT) {
        if (cby_mkdir_atomic(base->fd, name) < 0)
            return fail_errno(path, "make", error);
        fd = cby_open_at(base->fd, name, flags, 0);
    }
    if (fd < 0)
        return fail_open(base->fd, path, user, ABOVE_ROOT, error);

    int spelled = is_last ? cby_spelling_check(base->fd, base->path, name, error) : 1;

    cby_close(&base->fd);
    base->fd = fd;
    if (spelled < 0)
        return spelled;
    if (cby_stat_fd(fd, &status) < 0)
        return fail_errno(path, "examine", error);
    return check_directory(path, &status, user, ABOVE_ROOT, error);
}

int cby_make_state_directory(struct cby_base_dir *base, char *path, uid_t user, cubby_error **error)
{
    char *end = path + strlen(path), *at = path + base->existing;
    int result = 0;

    while (result == 0 && at < end) {
        at += strspn(at, "/");
        at += strcspn(at, "/");

        char cut = *at;

        *at = '\0';
        result = descend(base, path, at == end, user, error);
        *at = cut;
    }
    return result;
}

/* Opens or makes the missing state directories, and then BASE/APP. */
static int descend_to_app(struct cby_base_dir *base, uid_t user, cubby_error **error)
{
    char *last = strrchr(base->root, '/');

    *last = '\0';

    int result = cby_make_state_directory(base, base->root, user, error);

    *last = '/';
    return result;
}

static int make_private(int fd, const char *path, const struct cby_stat *status,
                        const struct cby_reporter *reporter, cubby_error **error)
{
    if ((status->mode & 077) != 0 &&
        cby_warn(reporter, error, CUBBY_REASON_UNSAFE, path, "others can read it (mode %04o); %s",
                 (unsigned)status->mode,
                 reporter->strict ? "chmod it to 0700" : "tightening it to 0700") < 0)
        return cby_error_result(error);
    return cby_make_private(fd, status) < 0 ? fail_errno(path, "set the mode of", error) : 0;
}

int cby_flock_shared_patiently(int fd)
{
    int64_t deadline = cby_now() + CLEANER_TIMEOUT;

    while (cby_flock_in(fd, fd, CBY_FLOCK_SHARED) < 0) {
        if (errno != EWOULDBLOCK || cby_sleep(-1, 5 * CBY_MILLISECOND) < 0)
            return -1;
        if (cby_now() > deadline) {
            errno = EBUSY;
            return -1;
        }
    }
    return 0;
}

/* systemd-tmpfiles leaves alone a directory that is locked, and all beneath it. */
static int mark_in_use(int fd, const char *path, cubby_error **error)
{
    if (cby_flock_shared_patiently(fd) == 0 && cby_in_use_set(fd) == 0)
        return 0;
    return errno == EBUSY ? cby_fail(error, EBUSY, CUBBY_REASON_SYSTEM, path,
                                     "another process keeps the root itself locked with flock(2)")
                          : fail_errno(path, "lock", error);
}

static int try_create(const struct cby_base_dir *base, uid_t user,
                      const struct cby_reporter *reporter, int *fd, struct cby_stat *status,
                      cubby_error **error)
{
    const char *path = base->root, *name = strrchr(path, '/') + 1;
    struct cby_stat named;

    *fd = cby_open_owned(base->fd, name, O_RDONLY | O_DIRECTORY);
    if (*fd < 0 && errno != ENOENT)
        return fail_open(base->fd, path, user, IN_ROOT, error);
    if (*fd < 0)
        return cby_mkdir_at(base->fd, name, 0700) == 0 || errno == EEXIST
                   ? TRY_AGAIN
                   : fail_errno(path, "make", error);
    if (cby_stat_fd(*fd, status) < 0)
        return fail_errno(path, "examine", error);
    if (check_directory(path, status, user, IN_ROOT, error) < 0 ||
        cby_spelling_check(base->fd, base->path, name, error) < 0 ||
        make_private(*fd, path, status, reporter, error) < 0 || mark_in_use(*fd, path, error) < 0)
        return cby_error_result(error);
    /* The cleaner that was waited for may have removed it. */
    if (cby_stat_at(base->fd, name, &named) < 0)
        return errno == ENOENT ? TRY_AGAIN : fail_errno(path, "examine", error);
    return cby_same_inode(status, &named) ? 0 : TRY_AGAIN;
}

int cby_root_create(struct cby_base_dir *base, const struct cby_candidates *candidates,
                    const struct cby_reporter *reporter, int *fd, struct cby_stat *status,
                    cubby_error **error)
{
    uid_t user = candidates->user.effective;

    *fd = -1;
    if (cby_step_is_state(base->step) && descend_to_app(base, user, error) < 0)
        return cby_error_result(error);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        int result = try_create(base, user, reporter, fd, status, error);

        if (result != 0)
            cby_close(fd);
        if (result != TRY_AGAIN)
            return result;
    }
    return cby_fail(error, ESTALE, CUBBY_REASON_STALE, base->root,
                    "the root is removed as fast as it is made");
}

static int check_if_present(const char *path, uid_t user, mode_t forbidden, struct cby_stat *status,
                            cubby_error **error)
{
    if (cby_lstat_path(path, status) == 0)
        return check_directory(path, status, user, forbidden, error);
    status->type = CBY_TYPE_NONE;
    return errno == ENOENT ? 0 : fail_errno(path, "examine", error);
}

int cby_root_check_creatable(const struct cby_base_dir *base,
                             const struct cby_candidates *candidates, struct cby_stat *root,
                             cubby_error **error)
{
    char *last = strrchr(base->root, '/');
    uid_t user = candidates->user.effective;
    struct cby_stat app = {0};
    int result = 0;

    root->type = CBY_TYPE_NONE;
    *last = '\0';
    if (cby_step_is_state(base->step))
        result = check_if_present(base->root, user, ABOVE_ROOT, &app, error);
    if (result == 0 && app.type != CBY_TYPE_NONE)
        result = cby_access_directory(AT_FDCWD, base->root, true);
    else if (result == 0)
        result = cby_access_directory(base->fd, ".", true);
    *last = '/';

    int code = errno;

    if (*error != NULL || check_if_present(base->root, user, IN_ROOT, root, error) < 0)
        return cby_error_result(error);
    errno = code;
    return result < 0 && root->type == CBY_TYPE_NONE ? fail_errno(base->root, "make", error) : 0;
}
