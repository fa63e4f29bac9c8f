/* Operations on a root: locks, flags, run-once, sockets, waits and private files. */
#include "call.h"
#include "handle.h"
#include "notes.h"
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

/* Abandons the lock: a thread that ends while holding it counts as a holder that died. */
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

/* Treats the expected errno as success. */
static int ignore_errno(int expected, struct call *call, int result)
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

    return store_object(call, result, root);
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

/* Argument 3 is the number of slots, or 0 for a lock that has none. */
static int acquire(struct call *call, int64_t timeout_ms, cubby_error **error)
{
    cubby_lock *lock = NULL;
    uint32_t slots = (uint32_t)NUMBER(3);
    int result = slots == 0
                     ? cubby_lock_acquire(OBJECT(0), TEXT(1), FLAGS(2), timeout_ms, &lock, error)
                     : cubby_lock_slot(OBJECT(0), TEXT(1), slots, 0, timeout_ms, &lock, error);

    return store_object(call, result, lock);
}

static int lock_acquire(struct call *call)
{
    return acquire(call, NUMBER(4), ERROR);
}

/* Given no error argument, the library spends no time on finding a busy lock's holder. */
static int lock_try(struct call *call)
{
    int result = acquire(call, 0, NULL);

    if (result == 0 || result == -EWOULDBLOCK)
        return 0;
    notes_fail_with_last(call);
    return result;
}

static int lock_file(struct call *call)
{
    cubby_lock *lock = NULL;
    int result = cubby_lock_file(TEXT(0), FLAGS(1), OBJECT(2), NUMBER(3), &lock, ERROR);

    return store_object(call, result, lock);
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
    cubby_lock *lock = take_object(call, 0);

    return cubby_lock_release(&lock, ERROR);
}

static int lock_abandon(struct call *call)
{
    cubby_lock *lock = take_object(call, 0);

    return cubby_lock_abandon(&lock, ERROR);
}

static int once_commit(struct call *call)
{
    cubby_lock *lock = take_object(call, 0);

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

static int socket_log_path(struct call *call)
{
    return cubby_socket_log_path(OBJECT(0), TEXT(1), &call->out.text, ERROR);
}

static int socket_listen(struct call *call)
{
    cubby_server *server = NULL;
    int result = cubby_socket_listen(OBJECT(0), TEXT(1), 0, 0, &server, ERROR);

    return store_object(call, result, server);
}

static int server_fd(struct call *call)
{
    call->out.number = cubby_server_fd(OBJECT(0));
    return 0;
}

/* Its result is -1 when no client is waiting. */
static int server_accept(struct call *call)
{
    return ignore_errno(EWOULDBLOCK, call, cubby_server_accept(OBJECT(0), 0, &call->out.fd, ERROR));
}

static int server_drain(struct call *call)
{
    return cubby_server_drain(OBJECT(0), ERROR);
}

static int server_close(struct call *call)
{
    cubby_server *server = take_object(call, 0);

    return cubby_server_close(&server, ERROR);
}

/* Its arguments are those of lock_acquire. */
static int wait_for_lock(struct call *call)
{
    cubby_wait *wait = NULL;
    uint32_t slots = (uint32_t)NUMBER(3);
    int result = slots == 0
                     ? cubby_wait_for_lock(OBJECT(0), TEXT(1), FLAGS(2), NUMBER(4), &wait, ERROR)
                     : cubby_wait_for_slot(OBJECT(0), TEXT(1), slots, 0, NUMBER(4), &wait, ERROR);

    return store_object(call, result, wait);
}

static int wait_for_file(struct call *call)
{
    cubby_wait *wait = NULL;
    int result = cubby_wait_for_file(TEXT(0), FLAGS(1), OBJECT(2), NUMBER(3), &wait, ERROR);

    return store_object(call, result, wait);
}

static int wait_for_flag(struct call *call)
{
    cubby_wait *wait = NULL;
    int result = cubby_wait_for_flag(OBJECT(0), TEXT(1), NUMBER(2), &wait, ERROR);

    return store_object(call, result, wait);
}

static int wait_for_once(struct call *call)
{
    cubby_wait *wait = NULL;
    int result = cubby_wait_for_once(OBJECT(0), TEXT(1), NUMBER(2), &wait, ERROR);

    return store_object(call, result, wait);
}

static int wait_for_reset(struct call *call)
{
    cubby_wait *wait = NULL;
    int result = cubby_wait_for_reset(OBJECT(0), TEXT(1), NUMBER(2), &wait, ERROR);

    return store_object(call, result, wait);
}

static int wait_for_socket(struct call *call)
{
    cubby_wait *wait = NULL;
    int result = cubby_wait_for_socket(OBJECT(0), TEXT(1), NULL, 0, NUMBER(2), &wait, ERROR);

    return store_object(call, result, wait);
}

static int wait_for_socket_with(struct call *call)
{
    cubby_wait *wait = NULL;
    int result =
        cubby_wait_for_socket_with(OBJECT(0), TEXT(1), (const char *const *)call->in[2].words,
                                   FLAGS(3), OBJECT(4), NUMBER(5), &wait, ERROR);

    return store_object(call, result, wait);
}

static int wait_for_stop(struct call *call)
{
    cubby_wait *wait = NULL;
    int result = cubby_wait_for_stop(OBJECT(0), TEXT(1), NUMBER(2), NUMBER(3), &wait, ERROR);

    return store_object(call, result, wait);
}

/* Its result is whether the wait is over. */
static int wait_step(struct call *call)
{
    int result = cubby_wait_step(OBJECT(0), ERROR);

    call->out.flag = result == 0;
    return ignore_errno(EINPROGRESS, call, result);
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
    return store_object(call, 0, cubby_wait_take_lock(OBJECT(0)));
}

static int wait_take_connection(struct call *call)
{
    call->out.fd = cubby_wait_take_connection(OBJECT(0));
    return 0;
}

static int wait_close(struct call *call)
{
    end_wait(take_object(call, 0));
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

    return store_object(call, result, writer);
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

    return store_object(call, result, scratch);
}

static int scratch_path(struct call *call)
{
    call->out.borrowed = cubby_scratch_path(OBJECT(0));
    return 0;
}

static int scratch_close(struct call *call)
{
    cubby_scratch *scratch = take_object(call, 0);

    return cubby_scratch_close(&scratch, ERROR);
}

const struct operation root_operations[] = {
    {"rootOpen", "so", root_open, handle_to_js, &root_kind},
    {"rootPath", "r", root_path, borrowed_to_js, NULL},
    {"nameWithKey", "ss", name_with_key, text_to_js, NULL},
    {"lockAcquire", "rsnnn", lock_acquire, handle_to_js, &lock_kind},
    {"lockTry", "rsnn", lock_try, handle_to_js, &lock_kind},
    {"lockFile", "snon", lock_file, handle_to_js, &lock_kind},
    {"lockOwnerDied", "l", lock_owner_died, flag_to_js, NULL},
    {"lockCheck", "l", lock_check, NULL, NULL},
    {"lockRelease", "L", lock_release, NULL, NULL},
    {"lockAbandon", "L", lock_abandon, NULL, NULL},
    {"onceCommit", "L", once_commit, NULL, NULL},
    {"flagSet", "rs", flag_set, flag_to_js, NULL},
    {"flagTest", "rs", flag_test, flag_to_js, NULL},
    {"flagClear", "rs", flag_clear, NULL, NULL},
    {"socketPath", "rs", socket_path, text_to_js, NULL},
    {"socketLogPath", "rs", socket_log_path, text_to_js, NULL},
    {"socketListen", "rs", socket_listen, handle_to_js, &server_kind},
    {"serverFd", "a", server_fd, number_to_js, NULL},
    {"serverAccept", "a", server_accept, fd_to_js, NULL},
    {"serverDrain", "a", server_drain, NULL, NULL},
    {"serverClose", "A", server_close, NULL, NULL},
    {"waitForLock", "rsnnn", wait_for_lock, handle_to_js, &wait_kind},
    {"waitForFile", "snon", wait_for_file, handle_to_js, &wait_kind},
    {"waitForFlag", "rsn", wait_for_flag, handle_to_js, &wait_kind},
    {"waitForOnce", "rsn", wait_for_once, handle_to_js, &wait_kind},
    {"waitForReset", "rsn", wait_for_reset, handle_to_js, &wait_kind},
    {"waitForSocket", "rsn", wait_for_socket, handle_to_js, &wait_kind},
    {"waitForSocketWith", "rsvnon", wait_for_socket_with, handle_to_js, &wait_kind},
    {"waitForStop", "rsnn", wait_for_stop, handle_to_js, &wait_kind},
    {"waitStep", "w", wait_step, flag_to_js, NULL},
    {"waitFd", "w", wait_fd, number_to_js, NULL},
    {"waitDelay", "w", wait_delay, number_to_js, NULL},
    {"waitTakeLock", "w", wait_take_lock, handle_to_js, &lock_kind},
    {"waitTakeConnection", "w", wait_take_connection, fd_to_js, NULL},
    {"waitClose", "W", wait_close, NULL, NULL},
    {"spillOpen", "r", spill_open, fd_to_js, NULL},
    {"spillBegin", "rs", spill_begin, handle_to_js, &writer_kind},
    {"spillPath", "rs", spill_path, text_to_js, NULL},
    {"spillRemove", "rs", spill_remove, NULL, NULL},
    {"scratchOpen", "r", scratch_open, handle_to_js, &scratch_kind},
    {"scratchPath", "t", scratch_path, borrowed_to_js, NULL},
    {"scratchClose", "T", scratch_close, NULL, NULL},
    {0},
};
