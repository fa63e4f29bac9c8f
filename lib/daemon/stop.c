/* cubby_socket_stop. It takes no lock and signals nobody. */
#include "daemon/stop.h"

#include "daemon/record.h"
#include "daemon/socket.h"
#include "os/byte_lock.h"
#include "os/fd.h"

#define ENDING "the server has not ended yet"
/* The record and the lock are not read in one step, so a server may come or go between them. */
#define LOOKS_TO_BE_SURE 15

struct stop_wait {
    struct cby_request request; /* its token is 0 until a supervisor is found */
    struct cby_doubt doubt;
};

/* Opens NAME.server, and returns its cby_holder_state. *fd is as for cby_lockdir_holder_state. */
static int look_at_lock(cubby_wait *wait, struct cby_lockdir *lockdir, int *fd, cubby_error **error)
{
    char lock[CBY_ENTRY_SIZE];

    cby_name_sibling(lock, wait->entry, CBY_SUFFIX_SERVER);
    cby_lockdir_init(lockdir, wait->root, lock, false);

    int result = cby_lockdir_open(lockdir, error);

    if (result == CBY_LOCKDIR_SCRIPT || result == CBY_LOCKDIR_ELSEWHERE)
        return cby_fail_at(error, ENOTSUP, CUBBY_REASON_SYSTEM, wait->root->path, lock,
                           "cannot reach the server: %s",
                           result == CBY_LOCKDIR_SCRIPT ? CBY_SCRIPT_ADVICE : CBY_ELSEWHERE_ADVICE);
    if (result != 0)
        return result < 0 ? result : CBY_HOLDER_ABSENT;
    return cby_lockdir_holder_state(lockdir, CBY_HELD, false, fd, error);
}

/* The token is tested after the FIFO is opened, or we could sleep on a successor's. */
int cby_stop_attempt(cubby_wait *wait, const struct cby_request *request, cubby_error **error)
{
    struct cby_lockdir lockdir;
    int fd = -1;
    int result = look_at_lock(wait, &lockdir, &fd, error);

    if (result >= 0)
        result = lockdir.dir >= 0 ? cby_byte_lock_test(lockdir.dir, request->token) : 0;
    if (result < 0 && *error == NULL)
        result = cby_root_fail_errno(wait->root, lockdir.entry, "tell whether it is in use", error);
    cby_lockdir_close(&lockdir);
    if (result > 0 && cby_control_send(wait->root, wait->entry, request, error) < 0)
        result = cby_error_result(error);
    if (result > 0)
        return fd >= 0 ? cby_wait_on(wait, fd, ENDING) : cby_wait_backoff(wait, ENDING);
    cby_close(&fd);
    return result;
}

static int refuse_once_sure(cubby_wait *wait, struct cby_doubt *doubt, const char *doing,
                            cubby_error **error)
{
    if (doubt->looks == 0 || doubt->last_attempt + 1 != wait->attempts) {
        doubt->looks = 0;
        wait->backoff = 0;
    }
    doubt->last_attempt = wait->attempts;
    if (++doubt->looks < LOOKS_TO_BE_SURE)
        return cby_wait_transient(wait, "the server has no supervisor that takes requests");
    return cby_fail_at(error, ENOTSUP, CUBBY_REASON_SYSTEM, wait->root->path, wait->entry,
                       "cannot %s: it was not started by ensure, or was by cubby 0.1, or its "
                       "supervisors were killed; end it another way, such as by signalling the "
                       "process that 'cubby status' names",
                       doing);
}

int cby_stop_without_record(cubby_wait *wait, struct cby_doubt *doubt, const char *doing,
                            cubby_error **error)
{
    struct cby_lockdir lockdir;
    int holder = look_at_lock(wait, &lockdir, NULL, error);

    cby_lockdir_close(&lockdir);
    if (holder < 0)
        return holder;

    bool is_held = holder == CBY_HOLDER_LIVE;
    int found = is_held ? cby_socket_is_served(wait->root, wait->entry, error)
                        : cby_socket_probe(wait->root, wait->entry, error);

    if (found < 0)
        return found;
    if (is_held ? found > 0 : found == CBY_SOCKET_TAKEN)
        return refuse_once_sure(wait, doubt, doing, error);
    return is_held
               ? cby_wait_transient(wait, "a server is starting or ending, and takes no requests")
               : 0;
}

/* A supervisor that leaves its record behind was killed, and its server may have outlived it. */
static int check_ending(cubby_wait *wait, struct stop_wait *state, cubby_error **error)
{
    struct cby_record record;
    int found = cby_record_read(wait->root, wait->entry, &record, error);

    if (found <= 0 || record.token != state->request.token)
        return found < 0 ? found : 0;
    state->request.token = 0;
    return cby_wait_transient(wait, ENDING);
}

static int attempt(cubby_wait *wait, cubby_error **error)
{
    struct stop_wait *state = cby_wait_state(wait);
    struct cby_record record;

    if (state->request.token == 0) {
        int live = cby_record_read_live(wait->root, wait->entry, &record, error);

        if (live <= 0)
            return live < 0
                       ? live
                       : cby_stop_without_record(wait, &state->doubt, "stop the server", error);
        state->request.token = record.token;
    }

    int result = cby_stop_attempt(wait, &state->request, error);

    return result == 0 ? check_ending(wait, state, error) : result;
}

static const struct cby_wait_ops stop_ops = {
    .suffix = CBY_SUFFIX_SOCKET,
    .state_size = sizeof(struct stop_wait),
    .attempt = attempt,
};

static int new_wait(cubby_root *root, const char *name, int64_t grace_ms, int64_t timeout_ms,
                    cubby_wait **wait, cubby_error **error)
{
    if (cby_wait_new(wait, &stop_ops, root, name, 0, timeout_ms, error) < 0)
        return cby_error_result(error);
    if (grace_ms < -1) {
        (void)cby_fail_invalid(error, "the grace is %lld; give milliseconds, or -1 for no limit",
                               (long long)grace_ms);
        cby_wait_free(wait, error);
        return cby_error_result(error);
    }
    ((struct stop_wait *)cby_wait_state(*wait))->request =
        (struct cby_request){.kind = CBY_REQUEST_STOP, .grace_ms = grace_ms};
    return 0;
}

int cubby_socket_stop(cubby_root *root, const char *name, int64_t grace_ms, int64_t timeout_ms,
                      cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_wait *wait;

    if (new_wait(root, name, grace_ms, timeout_ms, &wait, &failure) == 0)
        (void)cby_wait_run(wait, &failure);
    cby_wait_free(&wait, &failure);
    return cby_root_return(root, failure, error);
}

int cubby_wait_for_stop(cubby_root *root, const char *name, int64_t grace_ms, int64_t timeout_ms,
                        cubby_wait **wait, cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)new_wait(root, name, grace_ms, timeout_ms, wait, &failure);
    return cby_root_return(root, failure, error);
}
