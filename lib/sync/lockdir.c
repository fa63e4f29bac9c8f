/* Taking and leaving a lock directory. */
#include "sync/lockdir.h"

#include "os/bsd.h"
#include "os/fd.h"
#include "os/owned.h"

#include <stdio.h>
#include <sys/file.h>
#include <sys/ioctl.h>

/* The sticky bit tells cubby's directories from a script's. */
#define LOCK_MODE (S_ISVTX | 0700)

/* A latecomer's probe eats a byte, and must leave some for the waiters that are asleep. */
#define WAKE_BYTES 512

void cby_claim_init(struct cby_claim *claim, const cubby_root *root, const char *entry, bool shared)
{
    claim->root = root;
    claim->shared = shared;
    claim->dir = claim->fifo = -1;
    claim->owner_died = false;
    (void)strlcpy(claim->entry, entry, sizeof(claim->entry));
}

void cby_claim_close(struct cby_claim *claim)
{
    cby_close(&claim->dir);
    cby_close(&claim->fifo);
}

static int fault(const struct cby_claim *claim, const char *doing, cubby_error **error)
{
    return cby_root_fault(claim->root, claim->entry, doing, error);
}

static int fail_removed(const struct cby_claim *claim, cubby_error **error)
{
    return cby_fail_at(
        error, ESTALE, CUBBY_REASON_STALE, claim->root->path, claim->entry,
        "the lock was removed while it was held, so it may have had a second holder");
}

int cby_claim_open(struct cby_claim *claim, cubby_error **error)
{
    const cubby_root *root = claim->root;

    cby_claim_close(claim);
    claim->dir = cby_open_owned(root->fd, claim->entry, O_RDONLY | O_DIRECTORY);
    if (claim->dir < 0)
        return errno == ENOENT
                   ? CBY_CLAIM_ABSENT
                   : cby_root_explain(root, claim->entry, S_IFDIR, "open the lock", error);
    if (CBY_RETRY(fstat(claim->dir, &claim->status)) < 0)
        return fault(claim, "examine the lock", error);
    if (cby_root_judge(root, claim->entry, &claim->status, S_IFDIR, error) < 0)
        return cby_recorded(error);

    mode_t mode = claim->status.st_mode;

    /* Even whoever won the mkdir must look: a script's directory may have replaced that one. */
    if ((mode & S_ISVTX) == 0 && (cby_mkdir_sets_sticky(&root->volume) || (mode & S_IWUSR) != 0))
        return CBY_CLAIM_SCRIPT;
    if ((mode & LOCK_MODE) != LOCK_MODE && CBY_RETRY(fchmod(claim->dir, LOCK_MODE)) < 0)
        return fault(claim, "set the mode of the lock", error);
    return 0;
}

/* The descriptor must be open meanwhile, because ext4 reuses an inode number at once. */
static int still_named(const struct cby_claim *claim, cubby_error **error)
{
    struct stat named;

    if (CBY_RETRY(fstatat(claim->root->fd, claim->entry, &named, AT_SYMLINK_NOFOLLOW)) < 0)
        return errno == ENOENT ? CBY_CLAIM_ABSENT : fault(claim, "examine the lock", error);
    return cby_same_inode(&named, &claim->status) ? 0 : CBY_CLAIM_ABSENT;
}

static int lock_directory(const struct cby_claim *claim, int operation, cubby_error **error)
{
    if (CBY_RETRY(flock(claim->dir, operation | LOCK_NB)) < 0)
        return errno == EWOULDBLOCK ? CBY_CLAIM_TAKEN : fault(claim, "flock the lock", error);
    return still_named(claim, error);
}

static int look_for_death(struct cby_claim *claim, cubby_error **error)
{
    struct stat status;

    claim->owner_died = CBY_RETRY(fstatat(claim->dir, CBY_HELD, &status, AT_SYMLINK_NOFOLLOW)) == 0;
    return claim->owner_died || errno == ENOENT ? 0 : fault(claim, "examine the lock", error);
}

/* Gives CBY_CLAIM_ABSENT if it is missing. trusted says that we made it ourselves. */
static int open_fifo(const struct cby_claim *claim, const char *name, int access, bool trusted,
                     int *fd, cubby_error **error)
{
    char entry[CBY_ENTRY_SIZE + sizeof(CBY_SHARED)];
    struct stat status;

    *fd = cby_open_owned(claim->dir, name, access | O_NONBLOCK | O_NOCTTY);
    if (*fd < 0 && errno == ENOENT)
        return CBY_CLAIM_ABSENT;
    if (*fd >= 0 && (trusted || (CBY_RETRY(fstat(*fd, &status)) == 0 && S_ISFIFO(status.st_mode))))
        return 0;

    int code = errno;

    cby_close(fd);
    (void)snprintf(entry, sizeof(entry), "%s/%s", claim->entry, name);
    errno = code;
    return cby_root_explain(claim->root, entry, S_IFIFO, "open the lock's FIFO", error);
}

static int remove_inside(const struct cby_claim *claim, const char *name, cubby_error **error)
{
    if (CBY_RETRY(unlinkat(claim->dir, name, 0)) == 0 || errno == ENOENT)
        return 0;
    return fault(claim, "empty the lock", error);
}

static int wake(const struct cby_claim *claim, int fifo, cubby_error **error)
{
    static const char bytes[WAKE_BYTES];

    if (fifo < 0 || CBY_RETRY(write(fifo, bytes, sizeof(bytes))) >= 0 || errno == EAGAIN)
        return 0;
    return fault(claim, "wake the lock's waiters", error);
}

/*
 * Needs LOCK_EX. A child of a reader that has left may keep this FIFO open, so a writer may have
 * taken us for readers and gone to sleep on it.
 */
static int retire_shared_fifo(const struct cby_claim *claim, cubby_error **error)
{
    int fifo;
    int opened = open_fifo(claim, CBY_SHARED, O_RDWR, false, &fifo, error);

    if (opened == CBY_CLAIM_ABSENT)
        return 0;

    int result = remove_inside(claim, CBY_SHARED, error);

    if (result == 0)
        result = wake(claim, fifo, error);
    cby_close(&fifo);
    return opened < 0 ? opened : result;
}

static int try_rmdir(const struct cby_claim *claim)
{
    return CBY_RETRY(unlinkat(claim->root->fd, claim->entry, AT_REMOVEDIR));
}

/* Needs LOCK_EX. The mark of a death keeps the directory, as it should. */
static int remove_directory(const struct cby_claim *claim, bool may_stay, cubby_error **error)
{
    if (try_rmdir(claim) == 0)
        return 0;
    if (errno == ENOTEMPTY || errno == EEXIST) {
        (void)retire_shared_fifo(claim, error);
        if (remove_inside(claim, CBY_STAGING, error) < 0)
            return cby_recorded(error);
        if (try_rmdir(claim) == 0 || (may_stay && (errno == ENOTEMPTY || errno == EEXIST)))
            return 0;
    }
    return errno == ENOENT ? fail_removed(claim, error) : fault(claim, "remove the lock", error);
}

static int announce(struct cby_claim *claim, cubby_error **error)
{
    const char *name = claim->shared ? CBY_SHARED : CBY_HELD;

    if (claim->shared && look_for_death(claim, error) < 0)
        return cby_recorded(error);

    bool made = cby_make_fifo(claim->dir, name) == 0;
    int result = made || errno == EEXIST ? open_fifo(claim, name, O_RDWR, made, &claim->fifo, error)
                 : errno == ENOENT       ? CBY_CLAIM_ABSENT
                                         : fault(claim, "make the lock's FIFO", error);

    if (claim->shared)
        return result;
    claim->owner_died = !made;
    /* A FIFO that stayed would tell of a death that did not happen. */
    if (result < 0 && (!made || remove_inside(claim, name, error) == 0))
        (void)remove_directory(claim, true, error);
    return result;
}

int cby_claim_try(struct cby_claim *claim, cubby_error **error)
{
    mode_t mode = cby_mkdir_sets_sticky(&claim->root->volume) ? LOCK_MODE : CBY_UNFINISHED_MODE;
    int result = CBY_CLAIM_ABSENT;

    if (cby_root_spans_hosts(claim->root))
        return cby_fail_at(error, ENOLCK, CUBBY_REASON_UNSAFE, claim->root->path, claim->entry,
                           "a lock on a network file system (%s) would not exclude other machines; "
                           "use scope boot, or a local place",
                           claim->root->volume.name);
    while (result == CBY_CLAIM_ABSENT) {
        if (CBY_RETRY(mkdirat(claim->root->fd, claim->entry, mode)) < 0 && errno != EEXIST)
            result = fault(claim, "make the lock", error);
        else
            result = cby_claim_open(claim, error);
        if (result == 0)
            result = lock_directory(claim, claim->shared ? LOCK_SH : LOCK_EX, error);
        if (result == 0)
            result = announce(claim, error);
    }
    if (result != 0 && result != CBY_CLAIM_TAKEN)
        cby_claim_close(claim);
    return result;
}

int cby_claim_seize(struct cby_claim *claim, cubby_error **error)
{
    int result = cby_claim_open(claim, error);

    if (result == 0)
        result = lock_directory(claim, LOCK_EX, error);
    if (result == 0)
        result = look_for_death(claim, error);
    if (result != 0 && result != CBY_CLAIM_TAKEN)
        cby_claim_close(claim);
    return result;
}

int cby_claim_check(const struct cby_claim *claim, cubby_error **error)
{
    int result = still_named(claim, error);

    return result == CBY_CLAIM_ABSENT ? fail_removed(claim, error) : result;
}

static int unlock(const struct cby_claim *claim, cubby_error **error)
{
    return CBY_RETRY(flock(claim->dir, LOCK_UN)) < 0 ? fault(claim, "unlock the lock", error) : 0;
}

/* Closing would do both, were it not for a forked child that still has the descriptors. */
static int unlock_and_wake(struct cby_claim *claim, cubby_error **error)
{
    (void)unlock(claim, error);
    (void)wake(claim, claim->fifo, error);
    cby_claim_close(claim);
    return *error != NULL ? cby_recorded(error) : 0;
}

int cby_claim_discard(struct cby_claim *claim, cubby_error **error)
{
    if (remove_inside(claim, CBY_HELD, error) == 0)
        (void)remove_directory(claim, false, error);
    return unlock_and_wake(claim, error);
}

static int leave_as_writer(const struct cby_claim *claim, cubby_error **error)
{
    if (CBY_RETRY(unlinkat(claim->dir, CBY_HELD, 0)) == 0)
        return remove_directory(claim, false, error);
    return errno == ENOENT ? fail_removed(claim, error) : fault(claim, "empty the lock", error);
}

/* Whoever can then lock it exclusively is the last one out. */
static int leave_as_reader(const struct cby_claim *claim, cubby_error **error)
{
    int result = unlock(claim, error);

    if (result == 0)
        result = lock_directory(claim, LOCK_EX, error);
    return result == 0 ? remove_directory(claim, true, error) : result;
}

int cby_claim_release(struct cby_claim *claim, cubby_error **error)
{
    if (cby_claim_check(claim, error) == 0)
        (void)(claim->shared ? leave_as_reader(claim, error) : leave_as_writer(claim, error));
    return unlock_and_wake(claim, error);
}

/* A child may keep the old FIFO open, and would pass for a live holder. */
static int renew_fifo(const struct cby_claim *claim, cubby_error **error)
{
    if (remove_inside(claim, CBY_STAGING, error) < 0)
        return cby_recorded(error);
    if (cby_make_fifo(claim->dir, CBY_STAGING) < 0 ||
        CBY_RETRY(renameat(claim->dir, CBY_STAGING, claim->dir, CBY_HELD)) < 0)
        return fault(claim, "renew the lock's FIFO", error);
    return 0;
}

int cby_claim_abandon(struct cby_claim *claim, cubby_error **error)
{
    if (claim->shared)
        return cby_claim_release(claim, error);
    if (cby_claim_check(claim, error) == 0) {
        (void)retire_shared_fifo(claim, error);
        (void)renew_fifo(claim, error);
    }
    return unlock_and_wake(claim, error);
}

int cby_claim_decline(struct cby_claim *claim, cubby_error **error)
{
    return claim->owner_died ? cby_claim_abandon(claim, error) : cby_claim_release(claim, error);
}

/* Only a read proves a writer: poll would sleep on a FIFO whose writer left before it was opened.
 */
static int feel(int fifo, bool drain)
{
    char bytes[4096];
    int pending = 0;

    if (!drain && CBY_RETRY(ioctl(fifo, FIONREAD, &pending)) < 0)
        return -1;
    if (pending > 0)
        return CBY_PULSE_STIRRED;

    ssize_t count = CBY_RETRY(read(fifo, bytes, drain ? sizeof(bytes) : 1));

    while (count == (ssize_t)sizeof(bytes) && read(fifo, bytes, sizeof(bytes)) == count)
        continue;
    if (count < 0)
        return errno == EAGAIN ? CBY_PULSE_LIVE : -1;
    return count > 0 ? CBY_PULSE_STIRRED : CBY_PULSE_DEAD;
}

int cby_claim_pulse(const struct cby_claim *claim, const char *fifo, bool drain, int *fd,
                    cubby_error **error)
{
    int opened;
    int result = open_fifo(claim, fifo, O_RDONLY, false, &opened, error);

    if (result != 0)
        return result < 0 ? result : CBY_PULSE_ABSENT;
    result = feel(opened, drain);
    if (result == CBY_PULSE_LIVE && fd != NULL)
        *fd = opened;
    else
        cby_close(&opened);
    return result < 0 ? fault(claim, "read the lock's FIFO", error) : result;
}
