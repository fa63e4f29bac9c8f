/* Operations on a root: locks, flags, run-once, sockets, waits and private files. */
#include "call.h"
#include "handle.h"
#include "operations.h"
#include "results.h"

#include <errno.h>

static void end_root(void *object)
{
    cubby_root *root = object;

    cubby_root_close(&root);
}

static void end_wait(void *object)
{
    cubby_wait *wait = object;

    cubby_wait_close(&wait);
}

/* A thread that ends while it holds a lock has died holding it. */
static void end_lock(void *object)
{
    cubby_lock *lock = object;
    int reported = cubby_lock_abandon(&lock, NULL);

    (void)reported;
}

static void end_server(void *object)
{
    cubby_server *server = object;
    int reported = cubby_server_close(&server, NULL);

    (void)reported;
}

static void end_scratch(void *object)
{
    cubby_scratch *scratch = object;
    int reported = cubby_scratch_close(&scratch, NULL);

    (void)reported;
}

static const struct kind root_kind = {'r', "root", end_root, false};
static const struct kind wait_kind = {'w', "wait", end_wait, false};
static const struct kind lock_kind = {'l', "lock", end_lock, true};
static const struct kind server_kind = {'a', "server", end_server, true};
static const struct kind scratch_kind = {'t', "scratch directory", end_scratch, true};

/* Makes one errno an answer instead of a failure. */
static int unless(int expected, struct call *call, int result)
{
    if (result != -expected)
        return result;
    cubby_error_free(ERROR);
    return 0;
}

static int root_open(struct call *call)
{
    cubby_root *root = NULL;
    int result = cubby_root_open(TEXT(0), OBJECT(1), &root, ERROR);

    return keep(call, result, root);
}

static int root_path(struct call *call)
{
    call->out.borrowed = cubby_root_path(OBJECT(0));
    return 0;
}

static int name_with_key(struct call *call)
{
    return cubby_name_with_key(TEXT(0), TEXT(1), &call->out.text, ERROR);
}

static int lock_acquire(struct call *call)
{
    cubby_lock *lock = NULL;
    int result = cubby_lock_acquire(OBJECT(0), TEXT(1), FLAGS(2), NUMBER(3), &lock, ERROR);

    return keep(call, result, lock);
}

/* Argument 3 is absent, so the timeout is 0. */
static int lock_try(struct call *call)
{
    return unless(EWOULDBLOCK, call, lock_acquire(call));
}

static int lock_owner_died(struct call *call)
{
    call->out.flag = cubby_lock_owner_died(OBJECT(0));
    return 0;
}

static int lock_check(struct call *call)
{
    return cubby_lock_check(OBJECT(0), ERROR);
}

static int lock_release(struct call *call)
{
    cubby_lock *lock = take(call, 0);

    return cubby_lock_release(&lock, ERROR);
}

static int lock_abandon(struct call *call)
{
    cubby_lock *lock = take(call, 0);

    return cubby_lock_abandon(&lock, ERROR);
}

static int once_commit(struct call *call)
{
    cubby_lock *lock = take(call, 0);

    return cubby_once_commit(&lock, ERROR);
}

static int flag_set(struct call *call)
{
    return cubby_flag_set(OBJECT(0), TEXT(1), &call->out.flag, ERROR);
}

static int flag_test(struct call *call)
{
    return cubby_flag_test(OBJECT(0), TEXT(1), &call->out.flag, ERROR);
}

static int flag_clear(struct call *call)
{
    return cubby_flag_clear(OBJECT(0), TEXT(1), ERROR);
}

static int socket_path(struct call *call)
{
    return cubby_socket_path(OBJECT(0), TEXT(1), &call->out.text, ERROR);
}

static int socket_listen(struct call *call)
{
    cubby_server *server = NULL;
    int result = cubby_socket_listen(OBJECT(0), TEXT(1), 0, 0, &server, ERROR);

    return keep(call, result, server);
}

static int server_fd(struct call *call)
{
    call->out.number = cubby_server_fd(OBJECT(0));
    return 0;
}

/* Gives -1 when no client is waiting. */
static int server_accept(struct call *call)
{
    return unless(EWOULDBLOCK, call, cubby_server_accept(OBJECT(0), 0, &call->out.fd, ERROR));
}

static int server_close(struct call *call)
{
    cubby_server *server = take(call, 0);

    return cubby_server_close(&server, ERROR);
}

static int wait_for_lock(struct call *call)
{
    cubby_wait *wait = NULL;
    int result = cubby_wait_for_lock(OBJECT(0), TEXT(1), FLAGS(2), NUMBER(3), &wait, ERROR);

    return keep(call, result, wait);
}

static int wait_for_flag(struct call *call)
{
    cubby_wait *wait = NULL;
    int result = cubby_wait_for_flag(OBJECT(0), TEXT(1), NUMBER(2), &wait, ERROR);

    return keep(call, result, wait);
}

static int wait_for_once(struct call *call)
{
    cubby_wait *wait = NULL;
    int result = cubby_wait_for_once(OBJECT(0), TEXT(1), NUMBER(2), &wait, ERROR);

    return keep(call, result, wait);
}

static int wait_for_socket(struct call *call)
{
    cubby_wait *wait = NULL;
    int result = cubby_wait_for_socket(OBJECT(0), TEXT(1), (const char *const *)call->in[2].words,
                                       FLAGS(3), NUMBER(4), &wait, ERROR);

    return keep(call, result, wait);
}

/* Gives whether the wait is over. */
static int wait_step(struct call *call)
{
    int result = cubby_wait_step(OBJECT(0), ERROR);

    call->out.flag = result == 0;
    return unless(EINPROGRESS, call, result);
}

static int wait_fd(struct call *call)
{
    call->out.number = cubby_wait_fd(OBJECT(0));
    return 0;
}

static int wait_delay(struct call *call)
{
    call->out.number = cubby_wait_delay_ms(OBJECT(0));
    return 0;
}

static int wait_take_lock(struct call *call)
{
    return keep(call, 0, cubby_wait_take_lock(OBJECT(0)));
}

static int wait_take_connection(struct call *call)
{
    call->out.fd = cubby_wait_take_connection(OBJECT(0));
    return 0;
}

static int wait_close(struct call *call)
{
    end_wait(take(call, 0));
    return 0;
}

static int spill_open(struct call *call)
{
    return cubby_spill_open(OBJECT(0), &call->out.fd, ERROR);
}

static int spill_begin(struct call *call)
{
    cubby_writer *writer = NULL;
    int result = cubby_spill_begin(OBJECT(0), TEXT(1), &writer, ERROR);

    return keep(call, result, writer);
}

static int spill_path(struct call *call)
{
    return cubby_spill_path(OBJECT(0), TEXT(1), &call->out.text, ERROR);
}

static int spill_remove(struct call *call)
{
    return cubby_spill_remove(OBJECT(0), TEXT(1), ERROR);
}

static int scratch_open(struct call *call)
{
    cubby_scratch *scratch = NULL;
    int result = cubby_scratch_open(OBJECT(0), &scratch, ERROR);

    return keep(call, result, scratch);
}

static int scratch_path(struct call *call)
{
    call->out.borrowed = cubby_scratch_path(OBJECT(0));
    return 0;
}

static int scratch_close(struct call *call)
{
    cubby_scratch *scratch = take(call, 0);

    return cubby_scratch_close(&scratch, ERROR);
}

const struct operation root_operations[] = {
    {"rootOpen", "so", root_open, give_handle, &root_kind},
    {"rootPath", "r", root_path, give_borrowed, NULL},
    {"nameWithKey", "ss", name_with_key, give_text, NULL},
    {"lockAcquire", "rsnn", lock_acquire, give_handle, &lock_kind},
    {"lockTry", "rsn", lock_try, give_handle, &lock_kind},
    {"lockOwnerDied", "l", lock_owner_died, give_flag, NULL},
    {"lockCheck", "l", lock_check, NULL, NULL},
    {"lockRelease", "L", lock_release, NULL, NULL},
    {"lockAbandon", "L", lock_abandon, NULL, NULL},
    {"onceCommit", "L", once_commit, NULL, NULL},
    {"flagSet", "rs", flag_set, give_flag, NULL},
    {"flagTest", "rs", flag_test, give_flag, NULL},
    {"flagClear", "rs", flag_clear, NULL, NULL},
    {"socketPath", "rs", socket_path, give_text, NULL},
    {"socketListen", "rs", socket_listen, give_handle, &server_kind},
    {"serverFd", "a", server_fd, give_number, NULL},
    {"serverAccept", "a", server_accept, give_fd, NULL},
    {"serverClose", "A", server_close, NULL, NULL},
    {"waitForLock", "rsnn", wait_for_lock, give_handle, &wait_kind},
    {"waitForFlag", "rsn", wait_for_flag, give_handle, &wait_kind},
    {"waitForOnce", "rsn", wait_for_once, give_handle, &wait_kind},
    {"waitForSocket", "rsvnn", wait_for_socket, give_handle, &wait_kind},
    {"waitStep", "w", wait_step, give_flag, NULL},
    {"waitFd", "w", wait_fd, give_number, NULL},
    {"waitDelay", "w", wait_delay, give_number, NULL},
    {"waitTakeLock", "w", wait_take_lock, give_handle, &lock_kind},
    {"waitTakeConnection", "w", wait_take_connection, give_fd, NULL},
    {"waitClose", "W", wait_close, NULL, NULL},
    {"spillOpen", "r", spill_open, give_fd, NULL},
    {"spillBegin", "rs", spill_begin, give_handle, &writer_kind},
    {"spillPath", "rs", spill_path, give_text, NULL},
    {"spillRemove", "rs", spill_remove, NULL, NULL},
    {"scratchOpen", "r", scratch_open, give_handle, &scratch_kind},
    {"scratchPath", "t", scratch_path, give_borrowed, NULL},
    {"scratchClose", "T", scratch_close, NULL, NULL},
    {0},
};
