/* Flags. O_EXCL picks the one winner. */
#include "sync/flag.h"

#include "os/clock.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/watch.h"
#include "sync/wait.h"

/* Cleaners such as systemd-tmpfiles spare a sticky file. */
#define MARK_MODE (CBY_STICKY_FILE | 0600)

/* A user gets only 128 notifiers for all programs, so further waiters on one root look instead. */
#define MOST_WATCHERS 4
/* How long to ignore a root in which other entries come and go. */
#define BUSY_ROOT_BACKOFF (10 * CBY_MILLISECOND)

#define NOT_SET "the flag is not set"

static int undo_umask(const cubby_root *root, const char *entry, int fd, cubby_error **error)
{
    if (cby_chmod_fd(fd, MARK_MODE) == 0)
        return 1;

    int result = cby_root_fail_errno(root, entry, "set its mode", error);

    /* Otherwise it would be set with nobody told of winning. */
    (void)cby_unlink_at(root->fd, entry);
    return result;
}

int cby_flag_file_exists(const cubby_root *root, const char *entry, cubby_error **error)
{
    struct cby_stat status;

    return cby_root_find(root, entry, CUBBY_TYPE_FILE, &status, error);
}

int cby_flag_file_create(const cubby_root *root, const char *entry, cubby_error **error)
{
    for (;;) {
        int fd = cby_open_at(root->fd, entry, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW, MARK_MODE);

        if (fd >= 0) {
            int result = undo_umask(root, entry, fd, error);

            cby_close(&fd);
            return result;
        }
        if (errno != EEXIST)
            return cby_root_fail_open(root, entry, CUBBY_TYPE_FILE, "make it", error);

        int found = cby_flag_file_exists(root, entry, error);

        if (found != 0)
            return found < 0 ? found : 0;
    }
}

static int flag_call(int (*operation)(const cubby_root *, const char *, cubby_error **),
                     cubby_root *root, const char *name, bool *answer, cubby_error **error)
{
    cubby_error *failure = NULL;
    char entry[CBY_ENTRY_SIZE];

    if (cby_require(&failure, answer) == 0)
        *answer = cby_require(&failure, root) == 0 &&
                  cby_name_entry(entry, name, CBY_SUFFIX_FLAG, &failure) == 0 &&
                  operation(root, entry, &failure) > 0;
    return cby_root_return(root, failure, error);
}

int cubby_flag_set(cubby_root *root, const char *name, bool *won, cubby_error **error)
{
    return flag_call(cby_flag_file_create, root, name, won, error);
}

int cubby_flag_test(cubby_root *root, const char *name, bool *is_set, cubby_error **error)
{
    return flag_call(cby_flag_file_exists, root, name, is_set, error);
}

int cubby_flag_clear(cubby_root *root, const char *name, cubby_error **error)
{
    cubby_error *failure = NULL;
    char entry[CBY_ENTRY_SIZE];

    if (cby_require(&failure, root) == 0 &&
        cby_name_entry(entry, name, CBY_SUFFIX_FLAG, &failure) == 0)
        (void)cby_root_remove(root, entry, CUBBY_TYPE_FILE, &failure);
    return cby_root_return(root, failure, error);
}

static void start_watching(cubby_wait *wait)
{
    wait->is_watcher = atomic_fetch_add(&wait->root->watchers, 1) < MOST_WATCHERS;
    if (wait->is_watcher)
        wait->kept_fd = cby_watch_open(wait->root->fd);
    else
        atomic_fetch_sub(&wait->root->watchers, 1);
}

static int attempt(cubby_wait *wait, cubby_error **error)
{
    bool woken = wait->kept_fd >= 0 && cby_watch_drain(wait->kept_fd);
    int found = cby_flag_file_exists(wait->root, wait->entry, error);

    if (found == 0 && wait->attempts == 0 && wait->timeout_ms != 0) {
        start_watching(wait);
        found = cby_flag_file_exists(wait->root, wait->entry, error);
    }
    if (found != 0)
        return found < 0 ? found : 0;
    if (woken)
        wait->backoff = BUSY_ROOT_BACKOFF;
    return wait->kept_fd < 0 || woken ? cby_wait_backoff(wait, NOT_SET)
                                      : cby_wait_on(wait, wait->kept_fd, NOT_SET);
}

static const struct cby_wait_ops ops = {CBY_SUFFIX_FLAG, 0, attempt};

int cubby_flag_wait(cubby_root *root, const char *name, int64_t timeout_ms, cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_wait wait;

    if (cby_wait_init(&wait, &ops, root, name, 0, timeout_ms, &failure) == 0)
        (void)cby_wait_run(&wait, &failure);
    cby_wait_end(&wait, &failure);
    return cby_root_return(root, failure, error);
}

int cubby_wait_for_flag(cubby_root *root, const char *name, int64_t timeout_ms, cubby_wait **wait,
                        cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)cby_wait_new(wait, &ops, root, name, 0, timeout_ms, &failure);
    return cby_root_return(root, failure, error);
}
