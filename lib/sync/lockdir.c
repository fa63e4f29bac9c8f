/* Taking and releasing a lock directory. */
#include "sync/lockdir.h"

#include "os/bsd.h"
#include "os/byte_list.h"
#include "os/byte_lock.h"
#include "os/fd.h"
#include "os/fifo.h"
#include "os/file.h"
#include "os/flock.h"
#include "os/owned.h"
#include "root/domain.h"
#include "root/spelling.h"

#include <stdio.h>

void cby_lockdir_init(struct cby_lockdir *lockdir, const cubby_root *root, const char *entry,
                      bool shared)
{
    lockdir->root = root;
    lockdir->shared = shared;
    lockdir->dir = lockdir->fifo = lockdir->token_fifo = lockdir->in_use_fifo = -1;
    lockdir->owner_died = false;
    (void)strlcpy(lockdir->entry, entry, sizeof(lockdir->entry));
}

void cby_lockdir_close(struct cby_lockdir *lockdir)
{
    cby_close(&lockdir->dir);
    cby_close(&lockdir->fifo);
    cby_close(&lockdir->token_fifo);
    cby_close(&lockdir->in_use_fifo);
}

static int fail_errno(const struct cby_lockdir *lockdir, const char *doing, cubby_error **error)
{
    return cby_root_fail_errno(lockdir->root, lockdir->entry, doing, error);
}

static int fail_removed(const struct cby_lockdir *lockdir, cubby_error **error)
{
    return cby_fail_at(
        error, ESTALE, CUBBY_REASON_STALE, lockdir->root->path, lockdir->entry,
        "the lock was removed while it was held, so it may have had a second holder");
}

/* A directory without the sticky bit is a script's, unless it names a lock domain. */
static int examine_plain(const struct cby_lockdir *lockdir, cubby_error **error)
{
    int domain = cby_domain_of(lockdir->root, lockdir->dir);

    if (domain < 0)
        return fail_errno(lockdir, "examine the lock", error);
    return domain == CBY_DOMAIN_OURS    ? 0
           : domain == CBY_DOMAIN_OTHER ? CBY_LOCKDIR_ELSEWHERE
                                        : CBY_LOCKDIR_SCRIPT;
}

static mode_t mode_of(const struct cby_lockdir *lockdir)
{
    mode_t mode = lockdir->status.mode;

    return lockdir->root->volume.private_counts_as_sticky && mode == 0700 ? CBY_LOCK_MODE : mode;
}

int cby_lockdir_open(struct cby_lockdir *lockdir, cubby_error **error)
{
    const cubby_root *root = lockdir->root;

    cby_lockdir_close(lockdir);
    lockdir->dir = cby_open_owned(root->fd, lockdir->entry, O_RDONLY | O_DIRECTORY);
    if (lockdir->dir < 0)
        return cby_is_gone_errno(errno)
                   ? CBY_LOCKDIR_ABSENT
                   : cby_root_fail_open(root, lockdir->entry, CUBBY_TYPE_DIRECTORY, "open the lock",
                                        error);
    if (cby_stat_fd(lockdir->dir, &lockdir->status) < 0)
        return cby_is_gone_errno(errno) ? CBY_LOCKDIR_ABSENT
                                        : fail_errno(lockdir, "examine the lock", error);
    if (cby_root_check_entry(root, lockdir->entry, &lockdir->status, CUBBY_TYPE_DIRECTORY, error) <
        0)
        return cby_error_result(error);

    mode_t mode = mode_of(lockdir);
    int found = cby_spelling_check(root->fd, root->path, lockdir->entry, error);

    if (found <= 0)
        return found < 0 ? found : CBY_LOCKDIR_ABSENT;
    /*
     * The winner of the mkdir must check the mode too: a script's directory may have replaced its
     * own.
     */
    if ((mode & S_ISVTX) == 0 && (root->volume.mkdir_sets_sticky || (mode & S_IWUSR) != 0))
        return examine_plain(lockdir, error);
    if (cby_root_has_domain(root))
        return CBY_LOCKDIR_ELSEWHERE;
    if ((mode & CBY_LOCK_MODE) != CBY_LOCK_MODE && cby_chmod_fd(lockdir->dir, CBY_LOCK_MODE) < 0)
        return fail_errno(lockdir, "set the mode of the lock", error);
    return 0;
}

/*
 * Checks that the name still leads to dir. dir stays open, since ext4 reuses inode numbers at once.
 */
static int still_named(const struct cby_lockdir *lockdir, cubby_error **error)
{
    struct cby_stat named;

    if (cby_stat_at(lockdir->root->fd, lockdir->entry, &named) < 0)
        return cby_is_gone_errno(errno) ? CBY_LOCKDIR_ABSENT
                                        : fail_errno(lockdir, "examine the lock", error);
    return cby_same_inode(&named, &lockdir->status) ? 0 : CBY_LOCKDIR_ABSENT;
}

/* 1 if a command has the lock that its dead parent took. A reader's command has only its token. */
static int is_inherited(const struct cby_lockdir *lockdir, enum cby_flock_mode mode,
                        cubby_error **error)
{
    int state = cby_lockdir_holder_state(lockdir, CBY_HELD, false, NULL, error);
    struct cby_byte_list tokens = {0};

    if (state < 0 || state == CBY_HOLDER_LIVE)
        return state < 0 ? state : 1;
    if (mode == CBY_FLOCK_EXCLUSIVE &&
        cby_byte_list(lockdir->dir, CBY_BYTE_IN_USE + 1, INT64_MAX - 1, 0, &tokens) < 0 &&
        !cby_is_gone_errno(errno))
        return fail_errno(lockdir, "examine the lock", error);
    return tokens.count > 0;
}

static int unlock(const struct cby_lockdir *lockdir, cubby_error **error)
{
    return cby_flock_release(lockdir->dir) < 0 ? fail_errno(lockdir, "unlock the lock", error) : 0;
}

/* Where a flock ends with its taker, the FIFOs that its command inherited keep the lock taken. */
static int yield_to_heirs(const struct cby_lockdir *lockdir, enum cby_flock_mode mode,
                          cubby_error **error)
{
    int inherited = CBY_FLOCK_IS_INHERITED ? 0 : is_inherited(lockdir, mode, error);

    if (inherited <= 0)
        return inherited;
    return unlock(lockdir, error) < 0 ? cby_error_result(error) : CBY_LOCKDIR_TAKEN;
}

static int lock_directory(const struct cby_lockdir *lockdir, enum cby_flock_mode mode,
                          cubby_error **error)
{
    if (cby_flock_in(lockdir->root->fd, lockdir->dir, mode) < 0)
        return errno == EWOULDBLOCK ? CBY_LOCKDIR_TAKEN
                                    : fail_errno(lockdir, "flock the lock", error);

    int result = yield_to_heirs(lockdir, mode, error);

    return result != 0 ? result : still_named(lockdir, error);
}

static int check_owner_died(struct cby_lockdir *lockdir, cubby_error **error)
{
    struct cby_stat status;

    lockdir->owner_died = cby_stat_at(lockdir->dir, CBY_HELD, &status) == 0;
    return lockdir->owner_died || cby_is_gone_errno(errno)
               ? 0
               : fail_errno(lockdir, "examine the lock", error);
}

/* Gives CBY_LOCKDIR_ABSENT if it is missing. trusted says that we made it ourselves. */
static int open_fifo(const struct cby_lockdir *lockdir, const char *name, int access, bool trusted,
                     int *fd, cubby_error **error)
{
    char entry[CBY_ENTRY_SIZE + sizeof(CBY_SHARED)];
    struct cby_stat status;

    *fd = cby_open_owned(lockdir->dir, name, access | O_NONBLOCK | O_NOCTTY);

    int result = *fd < 0 ? -1 : trusted ? 0 : cby_stat_fd(*fd, &status);

    if (result == 0 && (trusted || status.type == CBY_FIFO_TYPE))
        return 0;

    int code = errno;

    cby_close(fd);
    /* On 9p and NFS, fstat fails too once the FIFO has been unlinked. */
    if (result < 0 && cby_is_gone_errno(code))
        return CBY_LOCKDIR_ABSENT;
    (void)snprintf(entry, sizeof(entry), "%s/%s", lockdir->entry, name);
    errno = code;
    return cby_root_fail_open(lockdir->root, entry, CBY_FIFO_TYPE, "open the lock's FIFO", error);
}

static int remove_inside(const struct cby_lockdir *lockdir, const char *name, cubby_error **error)
{
    if (cby_root_unlink_open(lockdir->root, lockdir->dir, name) == 0 || cby_is_gone_errno(errno))
        return 0;
    return fail_errno(lockdir, "empty the lock", error);
}

static int wake(const struct cby_lockdir *lockdir, int fifo, cubby_error **error)
{
    if (fifo < 0 || cby_fifo_wake(fifo) == 0)
        return 0;
    return fail_errno(lockdir, "wake the lock's waiters", error);
}

/*
 * Needs the exclusive flock. Removes the readers' FIFO and wakes whoever polls it: a child of a
 * former reader may keep it open, so a writer may have taken us for readers.
 */
static int remove_shared_fifo(const struct cby_lockdir *lockdir, cubby_error **error)
{
    int fifo;
    int opened = open_fifo(lockdir, CBY_SHARED, O_RDWR, false, &fifo, error);

    if (opened == CBY_LOCKDIR_ABSENT)
        return 0;

    int result = remove_inside(lockdir, CBY_SHARED, error);

    if (result == 0)
        result = wake(lockdir, fifo, error);
    cby_close(&fifo);
    return opened < 0 ? opened : result;
}

/* 0 when the directory is gone, 1 while something is in it, or a negative errno. */
static int try_rmdir(const struct cby_lockdir *lockdir, cubby_error **error)
{
    if (cby_rmdir_at(lockdir->root->fd, lockdir->entry) == 0)
        return 0;
    if (errno == ENOTEMPTY || errno == EEXIST)
        return 1;
    return cby_is_gone_errno(errno) ? fail_removed(lockdir, error)
                                    : fail_errno(lockdir, "remove the lock", error);
}

/* The link to the domain goes last, and stays with a dead holder's FIFO. */
static int remove_domain(const struct cby_lockdir *lockdir, cubby_error **error)
{
    struct cby_stat status;

    if (cby_stat_at(lockdir->dir, CBY_HELD, &status) == 0)
        return 1;
    if (!cby_is_gone_errno(errno))
        return fail_errno(lockdir, "examine the lock", error);
    if (cby_domain_rmdir(lockdir->root, lockdir->entry, lockdir->dir) < 0)
        return fail_errno(lockdir, "remove the lock", error);
    return 0;
}

/* Needs the exclusive flock. With may_stay, a dead holder's FIFO keeps the directory in place. */
static int remove_directory(const struct cby_lockdir *lockdir, bool may_stay, cubby_error **error)
{
    char temporary[CBY_RANDOM_NAME_SIZE];
    int result = try_rmdir(lockdir, error);

    if (result > 0) {
        (void)remove_shared_fifo(lockdir, error);
        result = remove_inside(lockdir, CBY_STAGING, error) < 0 ? cby_error_result(error)
                                                                : try_rmdir(lockdir, error);
    }
    if (result > 0)
        result = cby_byte_lock_remove_all(lockdir->dir) < 0
                     ? fail_errno(lockdir, "empty the lock", error)
                     : try_rmdir(lockdir, error);
    if (result > 0 && cby_root_has_domain(lockdir->root))
        result = remove_domain(lockdir, error);
    if (result <= 0 || may_stay)
        return result < 0 ? result : 0;
    /* NFS may still keep a FIFO here that was replaced while open, so free the name another way. */
    if (lockdir->root->volume.kind == CBY_VOLUME_NETWORK &&
        cby_root_move_aside(lockdir->root, lockdir->entry, temporary) == 0)
        return 0;
    return fail_errno(lockdir, "remove the lock", error);
}

static int open_holder_fifo(struct cby_lockdir *lockdir, cubby_error **error)
{
    const char *name = lockdir->shared ? CBY_SHARED : CBY_HELD;

    if (lockdir->shared && check_owner_died(lockdir, error) < 0)
        return cby_error_result(error);

    bool made = cby_fifo_make(lockdir->dir, name) == 0;
    int result = made || errno == EEXIST
                     ? open_fifo(lockdir, name, O_RDWR, made, &lockdir->fifo, error)
                 : cby_is_gone_errno(errno) ? CBY_LOCKDIR_ABSENT
                                            : fail_errno(lockdir, "make the lock's FIFO", error);

    if (lockdir->shared)
        return result;
    lockdir->owner_died = !made;
    /*
     * Remove the FIFO that we made, or the next holder would be told of a death that did not
     * happen.
     */
    if (result < 0 && (!made || remove_inside(lockdir, name, error) == 0))
        (void)remove_directory(lockdir, true, error);
    return result;
}

static int make_directory(const cubby_root *root, const char *entry)
{
    if (cby_root_has_domain(root))
        return cby_domain_mkdir(root, entry);
    return cby_mkdir_at(root->fd, entry,
                        root->volume.mkdir_sets_sticky ? CBY_LOCK_MODE : CBY_UNFINISHED_MODE);
}

int cby_lockdir_try(struct cby_lockdir *lockdir, cubby_error **error)
{
    int result = CBY_LOCKDIR_ABSENT;

    if (cby_root_spans_hosts(lockdir->root))
        return cby_fail_at(error, ENOLCK, CUBBY_REASON_UNSAFE, lockdir->root->path, lockdir->entry,
                           "a lock on a network file system (%s) would not exclude other machines; "
                           "use scope boot, or a local place",
                           lockdir->root->volume.name);
    /* Without this, a lock that exists would be waited for, or taken and never released. */
    if (lockdir->root->volume.read_only)
        return cby_fail_at(
            error, EROFS, CUBBY_REASON_SYSTEM, lockdir->root->path, lockdir->entry,
            "your root is here, but cannot be written to; mount it writable, or pick "
            "another place with CUBBY_PARENT");
    while (result == CBY_LOCKDIR_ABSENT) {
        if (make_directory(lockdir->root, lockdir->entry) < 0 && errno != EEXIST)
            result = fail_errno(lockdir, "make the lock", error);
        else
            result = cby_lockdir_open(lockdir, error);
        if (result == 0)
            result = lock_directory(
                lockdir, lockdir->shared ? CBY_FLOCK_SHARED : CBY_FLOCK_EXCLUSIVE, error);
        if (result == 0)
            result = open_holder_fifo(lockdir, error);
    }
    if (result != 0 && result != CBY_LOCKDIR_TAKEN)
        cby_lockdir_close(lockdir);
    return result;
}

int cby_lockdir_lock_existing(struct cby_lockdir *lockdir, cubby_error **error)
{
    int result = cby_lockdir_open(lockdir, error);

    if (result == 0)
        result = lock_directory(lockdir, CBY_FLOCK_EXCLUSIVE, error);
    if (result == 0)
        result = check_owner_died(lockdir, error);
    if (result != 0 && result != CBY_LOCKDIR_TAKEN)
        cby_lockdir_close(lockdir);
    return result;
}

int cby_lockdir_check(const struct cby_lockdir *lockdir, cubby_error **error)
{
    int result = still_named(lockdir, error);

    return result == CBY_LOCKDIR_ABSENT ? fail_removed(lockdir, error) : result;
}

/* Unlocks and wakes explicitly. Closing is not enough while a forked child has the descriptors. */
static int unlock_and_wake(struct cby_lockdir *lockdir, cubby_error **error)
{
    (void)unlock(lockdir, error);
    (void)wake(lockdir, lockdir->fifo, error);
    cby_lockdir_close(lockdir);
    return *error != NULL ? cby_error_result(error) : 0;
}

int cby_lockdir_remove(struct cby_lockdir *lockdir, cubby_error **error)
{
    if (remove_inside(lockdir, CBY_HELD, error) == 0)
        (void)remove_directory(lockdir, false, error);
    return unlock_and_wake(lockdir, error);
}

static int release_as_writer(const struct cby_lockdir *lockdir, cubby_error **error)
{
    if (cby_root_unlink_open(lockdir->root, lockdir->dir, CBY_HELD) == 0)
        return remove_directory(lockdir, false, error);
    return cby_is_gone_errno(errno) ? fail_removed(lockdir, error)
                                    : fail_errno(lockdir, "empty the lock", error);
}

/*
 * A reader unlocks, and if it can then lock exclusively, it was the last and removes the directory.
 */
static int release_as_reader(const struct cby_lockdir *lockdir, cubby_error **error)
{
    int result = unlock(lockdir, error);

    if (result == 0)
        result = lock_directory(lockdir, CBY_FLOCK_EXCLUSIVE, error);
    return result == 0 ? remove_directory(lockdir, true, error) : result;
}

int cby_lockdir_release(struct cby_lockdir *lockdir, cubby_error **error)
{
    if (cby_lockdir_check(lockdir, error) == 0)
        (void)(lockdir->shared ? release_as_reader(lockdir, error)
                               : release_as_writer(lockdir, error));
    return unlock_and_wake(lockdir, error);
}

/*
 * Replaces the holder's FIFO. A child may keep the old one open, and would look like a live holder.
 */
static int renew_fifo(const struct cby_lockdir *lockdir, cubby_error **error)
{
    if (remove_inside(lockdir, CBY_STAGING, error) < 0)
        return cby_error_result(error);
    if (cby_fifo_make(lockdir->dir, CBY_STAGING) < 0 ||
        cby_fifo_replace(lockdir->dir, CBY_STAGING, CBY_HELD) < 0)
        return fail_errno(lockdir, "renew the lock's FIFO", error);
    return 0;
}

int cby_lockdir_abandon(struct cby_lockdir *lockdir, cubby_error **error)
{
    if (lockdir->shared)
        return cby_lockdir_release(lockdir, error);
    if (cby_lockdir_check(lockdir, error) == 0) {
        (void)remove_shared_fifo(lockdir, error);
        (void)renew_fifo(lockdir, error);
    }
    return unlock_and_wake(lockdir, error);
}

int cby_lockdir_release_unused(struct cby_lockdir *lockdir, cubby_error **error)
{
    return lockdir->owner_died ? cby_lockdir_abandon(lockdir, error)
                               : cby_lockdir_release(lockdir, error);
}

int cby_lockdir_holder_state(const struct cby_lockdir *lockdir, const char *fifo, bool drain,
                             int *fd, cubby_error **error)
{
    int opened;
    int result = open_fifo(lockdir, fifo, O_RDONLY, false, &opened, error);

    if (result != 0)
        return result < 0 ? result : CBY_HOLDER_ABSENT;
    result = cby_fifo_probe(opened, drain);
    if (result == CBY_FIFO_HAS_WRITER && fd != NULL)
        *fd = opened;
    else
        cby_close(&opened);
    if (result < 0)
        return fail_errno(lockdir, "read the lock's FIFO", error);
    return result == CBY_FIFO_HAS_WRITER ? CBY_HOLDER_LIVE
           : result == CBY_FIFO_HAS_DATA ? CBY_HOLDER_RELEASED
                                         : CBY_HOLDER_DEAD;
}
