/* Places in a queue: making one, finding the one ahead, and removing those that hold others up. */
#include "sync/queue.h"

#include "os/attributes.h"
#include "os/bsd.h"
#include "os/fd.h"
#include "os/fifo.h"
#include "os/file.h"
#include "os/owned.h"
#include "root/domain.h"
#include "sync/subdir.h"

#include <inttypes.h>
#include <stdio.h>

/* A place that has not been touched for this long is a stopped waiter's. */
#define STOPPED_AFTER (3 * CBY_QUEUE_TICK)
/* Some file systems keep times only to one or two seconds. */
#define COARSEST_TIME (2 * CBY_SECOND)

#define PATH_SIZE (CBY_ENTRY_SIZE + CBY_PLACE_SIZE)
#define RANDOM_AT (CBY_TICKET_DIGITS + 1)
#define ROLE_AT (CBY_PLACE_SIZE - 2)

enum place_state {
    GONE,
    WAITING,
    STOPPED,
    DEAD,
    ELSEWHERE, /* in another lock domain, where its FIFO tells us nothing */
};

void cby_queue_init(struct cby_queue *queue, const cubby_root *root, const char *lock, char role)
{
    queue->root = root;
    queue->role = role;
    queue->last[0] = queue->place[0] = queue->ahead[0] = '\0';
    queue->fifo = queue->ahead_fifo = -1;
    queue->is_first = false;
    cby_name_sibling(queue->entry, lock, CBY_SUFFIX_QUEUE);
}

static const char *path_of(const struct cby_queue *queue, const char *place,
                           char path[static PATH_SIZE])
{
    (void)strlcpy(stpcpy(stpcpy(path, queue->entry), "/"), place, CBY_PLACE_SIZE);
    return path;
}

static bool is_place(const char *name)
{
    return strlen(name) == CBY_PLACE_SIZE - 1 && name[RANDOM_AT - 1] == '-' &&
           name[ROLE_AT - 1] == '.';
}

static uint64_t ticket_of(const char *place)
{
    return strtoull(place, NULL, 16);
}

static int fail_errno(const struct cby_queue *queue, const char *doing, cubby_error **error)
{
    return cby_root_fail_errno(queue->root, queue->entry, doing, error);
}

/* For a call within the queue that has failed. If it is not to be made again, that is an error. */
static bool should_retry(const struct cby_queue *queue, const char *doing, int *tries,
                         cubby_error **error)
{
    bool is_first_error = *error == NULL;

    (void)fail_errno(queue, doing, error);
    return is_first_error && cby_subdir_should_retry(queue->root, queue->entry, tries, error);
}

/*
 * A time in the future is stale too, or a clock that was set back would keep a place for hours.
 * asked_at is from before the fstat, so that a pause of our own does not age the place.
 */
static bool is_stale(const struct cby_stat *status, int64_t asked_at)
{
    int64_t touched_at = status->mtime_seconds * CBY_SECOND + status->mtime_nanoseconds / 1000;
    int64_t limit = STOPPED_AFTER + (status->mtime_nanoseconds == 0 ? COARSEST_TIME : 0);

    return asked_at - touched_at > limit || touched_at - cby_wall_now() > limit;
}

/* fd is the place's FIFO, or -1 for another domain's that cannot be opened. */
static int judge_place(const struct cby_queue *queue, const char *place, const char *path, int fd,
                       cubby_error **error)
{
    int64_t asked_at = cby_wall_now();
    struct cby_stat status;

    if ((fd >= 0 ? cby_stat_fd(fd, &status) : cby_stat_at(queue->root->fd, path, &status)) < 0) {
        /* Early gVisor hides even the time. Nobody here follows the place, so it can stay. */
        if (fd < 0 && errno == EPERM)
            return ELSEWHERE;
        return cby_is_gone_errno(errno) ? GONE : fail_errno(queue, "examine a waiter", error);
    }
    if (cby_root_check_entry(queue->root, path, &status, CBY_FIFO_TYPE, error) < 0)
        return cby_error_result(error);
    if (cby_domain_is_others(queue->root, place + RANDOM_AT))
        return is_stale(&status, asked_at) ? STOPPED : ELSEWHERE;

    int state = cby_fifo_probe(fd, false);

    if (state < 0)
        return fail_errno(queue, "read a waiter's FIFO", error);
    return state != CBY_FIFO_HAS_WRITER ? DEAD : is_stale(&status, asked_at) ? STOPPED : WAITING;
}

/* Returns a place_state. For WAITING, *fd is its FIFO, unless fd is NULL. */
static int examine(const struct cby_queue *queue, const char *place, int *fd, cubby_error **error)
{
    char path[PATH_SIZE];
    int opened, tries = 0;

    while ((opened = cby_open_owned(queue->root->fd, path_of(queue, place, path),
                                    O_RDONLY | O_NONBLOCK | O_NOCTTY)) < 0) {
        if (cby_is_gone_errno(errno))
            return GONE;
        /* gVisor opens no FIFO that its host has made, and only such a place's time counts. */
        if (errno == EPERM && cby_domain_is_others(queue->root, place + RANDOM_AT))
            break;
        (void)cby_root_fail_open(queue->root, path, CBY_FIFO_TYPE, "open a waiter's FIFO", error);
        if (!cby_subdir_should_retry(queue->root, queue->entry, &tries, error))
            return cby_error_result(error);
    }

    int state = judge_place(queue, place, path, opened, error);

    if (state == WAITING && fd != NULL)
        *fd = opened;
    else
        cby_close(&opened);
    return state;
}

static int remove_place(const struct cby_queue *queue, const char *place, cubby_error **error)
{
    char path[PATH_SIZE];
    int tries = 0;

    while (cby_root_unlink_open(queue->root, queue->root->fd, path_of(queue, place, path)) < 0 &&
           !cby_is_gone_errno(errno))
        if (!should_retry(queue, "remove a waiter's place", &tries, error))
            return cby_error_result(error);
    return 0;
}

/* Readers go in together, and so do a reader and the taker of a slot. */
static bool must_follow(char role, char earlier)
{
    if (role == CBY_ROLE_READER || earlier == CBY_ROLE_READER)
        return role != earlier && role != CBY_ROLE_SLOT && earlier != CBY_ROLE_SLOT;
    return true;
}

/* Keeps the nearest place ahead, by its name alone. */
static int consider(void *context, const char *name, cubby_error **error)
{
    struct cby_queue *queue = context;

    (void)error;
    if (!is_place(name))
        return 0;
    if (cby_queue_has_joined(queue)) {
        int order = strcmp(name, queue->place);

        if (order > 0)
            cby_streak_add(&queue->streak, ticket_of(name) - ticket_of(queue->place),
                           name[ROLE_AT] == queue->role);
        if (order >= 0)
            return 0;
    } else if (strcmp(name, queue->last) > 0) {
        memcpy(queue->last, name, CBY_PLACE_SIZE);
    }
    if (must_follow(queue->role, name[ROLE_AT]) && strcmp(name, queue->ahead) > 0)
        memcpy(queue->ahead, name, CBY_PLACE_SIZE);
    return 0;
}

/* The same among the places that are waiting. It removes those of the dead and the stopped. */
static int consider_if_waiting(void *context, const char *name, cubby_error **error)
{
    struct cby_queue *queue = context;
    int state = is_place(name) && strcmp(name, queue->place) != 0
                    ? examine(queue, name, NULL, error)
                    : GONE;

    if (state == DEAD || state == STOPPED)
        return remove_place(queue, name, error);
    return state == WAITING ? consider(queue, name, error) : state < 0 ? state : 0;
}

/* The quick listing is enough unless a waiter has died or stopped, when there may be many such. */
static int find_ahead(struct cby_queue *queue, cubby_error **error)
{
    for (cby_subdir_fn *visit = consider;; visit = consider_if_waiting) {
        queue->ahead[0] = '\0';
        queue->streak = (struct cby_streak){.listed_at = cby_wall_now()};

        int listed = cby_subdir_list(queue->root, queue->entry, visit, queue, error);

        if (listed <= 0)
            return listed;
        /* A waiter removes the queue as it leaves. A caller that may never join does so now. */
        if (queue->ahead[0] == '\0')
            return cby_queue_has_joined(queue) ||
                           cby_subdir_remove(queue->root, queue->entry, error) >= 0
                       ? 0
                       : cby_error_result(error);

        int state = examine(queue, queue->ahead, &queue->ahead_fifo, error);

        if (state < 0 || state == WAITING)
            return state < 0 ? state : 1;
    }
}

static int touch(struct cby_queue *queue, const char *path)
{
    queue->touched_at = cby_wall_now();

    struct cby_stat status = {.mtime_seconds = queue->touched_at / CBY_SECOND,
                              .mtime_nanoseconds = queue->touched_at % CBY_SECOND * 1000};

    return cby_set_mtime_at(queue->root->fd, path, &status);
}

/*
 * The FIFO gets its name only once it is open, since one without a writer is removed as dead. That
 * can still befall it under its first name, which gives ENOENT, as does a missing queue.
 */
static int try_make_place(struct cby_queue *queue, const char *unopened)
{
    char path[PATH_SIZE], first[PATH_SIZE];
    int dir = queue->root->fd;

    cby_close(&queue->fifo);
    if ((cby_fifo_make(dir, path_of(queue, unopened, first)) < 0 && errno != EEXIST) ||
        touch(queue, first) < 0)
        return -1;
    queue->fifo = cby_open_owned(dir, first, O_RDWR | O_NONBLOCK | O_NOCTTY);
    return queue->fifo < 0 ? -1
                           : cby_rename_at(dir, first, dir, path_of(queue, queue->place, path));
}

static int make_place(struct cby_queue *queue, cubby_error **error)
{
    char unopened[CBY_PLACE_SIZE];
    int tries = 0;

    memcpy(unopened, queue->place, sizeof(unopened));
    unopened[ROLE_AT] = CBY_ROLE_UNOPENED;
    while (try_make_place(queue, unopened) < 0) {
        if (!cby_is_gone_errno(errno) &&
            !should_retry(queue, "make a waiter's FIFO", &tries, error)) {
            (void)remove_place(queue, unopened, error);
            return cby_error_result(error);
        }
        if (cby_subdir_make(queue->root, queue->entry, error) < 0)
            return cby_error_result(error);
    }
    queue->joined_at = cby_wall_now();
    return 0;
}

int cby_queue_join(struct cby_queue *queue, cubby_error **error)
{
    uint64_t ticket = ticket_of(queue->last) + 1, random;

    arc4random_buf(&random, sizeof(random));
    (void)snprintf(queue->place, sizeof(queue->place), "%0*" PRIx64 "-%0*" PRIx64 ".%c",
                   CBY_TICKET_DIGITS, ticket, CBY_RANDOM_DIGITS, random, queue->role);
    cby_domain_stamp(queue->root, queue->place + RANDOM_AT);
    queue->is_first = queue->ahead[0] == '\0';
    return make_place(queue, error);
}

/* A waiter that was taken for stopped comes back with its old ticket, and so loses little. */
static int keep_place(struct cby_queue *queue, cubby_error **error)
{
    char path[PATH_SIZE];
    int tries = 0;

    do {
        if ((tries == 0 && llabs(cby_wall_now() - queue->touched_at) < CBY_QUEUE_TICK / 4) ||
            touch(queue, path_of(queue, queue->place, path)) == 0)
            return 0;
    } while (!cby_is_gone_errno(errno) &&
             should_retry(queue, "keep a place in the queue", &tries, error));
    if (*error != NULL)
        return cby_error_result(error);
    queue->is_first = false;
    queue->ahead[0] = '\0';
    cby_close(&queue->ahead_fifo);
    return make_place(queue, error);
}

/* Makes us first if the waiter ahead has left us its streak. Readers never wait for their own role.
 */
static int inherit_streak(struct cby_queue *queue, cubby_error **error)
{
    char note[CBY_STREAK_NOTE_SIZE] = "";

    if (queue->ahead_fifo < 0 || queue->ahead[ROLE_AT] != queue->role ||
        ticket_of(queue->ahead) + 1 != ticket_of(queue->place))
        return 0;
    if (cby_read(queue->ahead_fifo, note, sizeof(note) - 1) < 0 && errno != EAGAIN)
        return fail_errno(queue, "read a waiter's FIFO", error);
    queue->is_first = cby_streak_inherit(&queue->streak, note, queue->joined_at);
    return 0;
}

/* Most locks have no queue, and a failed stat costs less than the listing's failed open. */
static int look_as_newcomer(struct cby_queue *queue, cubby_error **error)
{
    struct cby_stat status;

    cby_close(&queue->ahead_fifo);
    queue->ahead[0] = '\0';
    if (cby_stat_at(queue->root->fd, queue->entry, &status) == 0)
        return find_ahead(queue, error);
    return cby_is_gone_errno(errno) ? 0 : fail_errno(queue, "examine it", error);
}

int cby_queue_look(struct cby_queue *queue, cubby_error **error)
{
    if (!cby_queue_has_joined(queue))
        return look_as_newcomer(queue, error);
    if (keep_place(queue, error) < 0 || inherit_streak(queue, error) < 0)
        return cby_error_result(error);
    cby_close(&queue->ahead_fifo);
    if (queue->is_first)
        return 0;

    int state =
        queue->ahead[0] != '\0' ? examine(queue, queue->ahead, &queue->ahead_fifo, error) : GONE;

    if (state < 0 || state == WAITING)
        return state < 0 ? state : 1;

    int result = find_ahead(queue, error);

    queue->is_first = result == 0;
    return result;
}

/* Closing alone would wake nobody on macOS, or while a forked child still has the FIFO. */
int cby_queue_leave(struct cby_queue *queue, cubby_error **error)
{
    char note[CBY_STREAK_NOTE_SIZE] = "";

    cby_close(&queue->ahead_fifo);
    if (!cby_queue_has_joined(queue))
        return 0;
    if (queue->is_first)
        cby_streak_write_note(&queue->streak, note);
    (void)remove_place(queue, queue->place, error);
    (void)cby_subdir_remove(queue->root, queue->entry, error);
    if (queue->fifo >= 0 && cby_fifo_wake_with(queue->fifo, note) < 0)
        (void)fail_errno(queue, "wake the next waiter", error);
    cby_close(&queue->fifo);
    queue->place[0] = '\0';
    return *error != NULL ? cby_error_result(error) : 0;
}

struct counting {
    struct cby_queue queue;
    struct cby_queue_census *census;
};

static int count_place(void *context, const char *name, cubby_error **error)
{
    struct counting *counting = context;
    int state = is_place(name) ? examine(&counting->queue, name, NULL, error) : GONE;

    counting->census->waiting += state == WAITING || state == ELSEWHERE;
    counting->census->stopped += state == STOPPED;
    return state < 0 ? state : 0;
}

int cby_queue_count(const cubby_root *root, const char *entry, struct cby_queue_census *census,
                    cubby_error **error)
{
    struct counting counting = {.census = census};

    *census = (struct cby_queue_census){0};
    cby_queue_init(&counting.queue, root, entry, CBY_ROLE_WRITER);
    return cby_subdir_list(root, entry, count_place, &counting, error);
}

int cby_queue_clean(const cubby_root *root, const char *entry, cubby_error **error)
{
    struct cby_queue queue;

    cby_queue_init(&queue, root, entry, CBY_ROLE_WRITER);

    int listed = cby_subdir_list(root, entry, consider_if_waiting, &queue, error);

    return listed <= 0 ? listed : cby_subdir_remove(root, entry, error);
}
