/* What a started server gets: its environment, its log and perhaps its socket. */
#include "daemon/start.h"

#include "daemon/socket.h"
#include "daemon/supervisor.h"
#include "os/bsd.h"
#include "os/cloexec.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/temp_dir.h"
#include "sync/lock_inherit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The log is kept across starts up to this size: an error may just have pointed a user to it. */
#define LARGEST_KEPT_LOG (1 << 20)
#define MOST_ADDED_VARIABLES 4

/* These variables describe the caller's own locks and sockets, so the server must not get them. */
static bool is_callers_own(const char *assignment)
{
    static const char *const prefixes[] = {
        (CBY_HELD_VARIABLE "="), "CUBBY_OWNER_DIED=", "CUBBY_SOCKET=",
        "LISTEN_FDS=",           "LISTEN_PID=",       "LISTEN_FDNAMES="};

    for (size_t i = 0; i < sizeof(prefixes) / sizeof(*prefixes); i++) {
        if (strncmp(assignment, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    }
    return false;
}

/* added ends with NULL. The strings are borrowed. */
static char **new_environment(char *const *added)
{
    size_t inherited = 0, count = 0;

    while (environ != NULL && environ[inherited] != NULL)
        inherited++;

    char **environment = calloc(inherited + MOST_ADDED_VARIABLES + 1, sizeof(*environment));

    for (size_t i = 0; environment != NULL && i < inherited; i++) {
        if (!is_callers_own(environ[i]))
            environment[count++] = environ[i];
    }
    while (environment != NULL && *added != NULL)
        environment[count++] = *added++;
    return environment;
}

static int open_log(const struct cby_start *start, int *fd, cubby_error **error)
{
    const cubby_root *root = start->root;
    char entry[CBY_ENTRY_SIZE];
    struct cby_stat status;

    cby_name_sibling(entry, start->entry, CBY_SUFFIX_LOG);
    *fd =
        cby_open_at(root->fd, entry, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0600);
    if (*fd < 0 || cby_stat_fd(*fd, &status) < 0)
        return cby_root_fail_open(root, entry, CUBBY_TYPE_FILE, "open the server's log", error);
    if (cby_root_check_entry(root, entry, &status, CUBBY_TYPE_FILE, error) < 0)
        return cby_error_result(error);
    if (cby_chmod_fd(*fd, 0600) < 0 || cby_keep_from_cleaner(*fd) < 0 ||
        cby_set_blocking(*fd, true) < 0 ||
        (status.size > LARGEST_KEPT_LOG && cby_truncate(*fd, 0) < 0))
        return cby_root_fail_errno(root, entry, "prepare the server's log", error);
    return 0;
}

/* The starter joins the queue first, so its success does not depend on how soon the server ends. */
static int activate(struct cby_start *start, int *listener, cubby_error **error)
{
    int result = cby_socket_bind(start->root, start->entry, listener, error);

    if (result != 0)
        return result;
    if (cby_set_blocking(*listener, true) < 0)
        return cby_root_fail_errno(start->root, start->entry, "prepare the socket", error);
    result = cby_socket_connect(start->root, start->entry, &start->connection, error);
    return result < 0 ? result : 0;
}

static int open_descriptors(struct cby_start *start, struct cby_supervisor *supervisor,
                            cubby_error **error)
{
    int ends[2];

    if (open_log(start, &supervisor->log, error) < 0)
        return cby_error_result(error);
    supervisor->input = cby_open("/dev/null", O_RDONLY);
    if (supervisor->input < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, "/dev/null", "cannot open it");
    if (cby_pipe(ends) < 0)
        return cby_root_fail_errno(start->root, start->entry, "make a pipe", error);
    start->status_fd = ends[0];
    supervisor->status_fd = ends[1];
    if (cby_set_blocking(start->status_fd, false) < 0)
        return cby_root_fail_errno(start->root, start->entry, "make a pipe", error);
    return start->activate ? activate(start, &supervisor->listener, error) : 0;
}

static int fork_supervisor(struct cby_start *start, struct cby_supervisor supervisor,
                           cubby_error **error)
{
    char listen_pid[sizeof("LISTEN_PID=") + CBY_PID_DIGITS] = "LISTEN_PID=";
    char listen_fds[] = "LISTEN_FDS=1", *socket;

    if (cby_lock_set_token(supervisor.lock, NULL, error) < 0)
        return cby_error_result(error);
    if (asprintf(&socket, "CUBBY_SOCKET=%s/%s", start->root->path, start->entry) < 0)
        return cby_fail_memory(error);

    char *added[MOST_ADDED_VARIABLES + 1] = {socket, supervisor.lock->assignment,
                                             supervisor.listener >= 0 ? listen_fds : NULL,
                                             listen_pid};
    char **environment = new_environment(added);
    int result = environment != NULL ? 0 : cby_fail_memory(error);

    supervisor.environment = environment;
    supervisor.listen_pid = supervisor.listener >= 0 ? listen_pid + strlen(listen_pid) : NULL;
    if (result == 0 && cby_supervisor_start(&supervisor) < 0)
        result = cby_root_fail_errno(start->root, start->entry, "fork the server", error);
    free(environment);
    free(socket);
    return result;
}

static int leave_to_supervisor(struct cby_lockdir *lockdir, cubby_error **error)
{
    (void)error;
    cby_lockdir_close(lockdir);
    return 0;
}

int cby_start_server(struct cby_start *start, cubby_lock *lock, cubby_error **error)
{
    struct cby_supervisor supervisor = {lock, start->entry, start->argv, NULL, NULL,
                                        -1,   -1,           -1,          -1};
    int result = cby_socket_remove_stale(start->root, start->entry, error);

    if (result == 0)
        result = open_descriptors(start, &supervisor, error);
    if (result == 0)
        result = fork_supervisor(start, supervisor, error);
    if (result == 0)
        lock->token = 0;
    else if (supervisor.listener >= 0)
        (void)cby_root_remove(start->root, start->entry, CUBBY_TYPE_SOCKET, error);
    if (result != 0)
        cby_close(&start->status_fd);
    cby_close(&supervisor.listener);
    cby_close(&supervisor.input);
    cby_close(&supervisor.log);
    cby_close(&supervisor.status_fd);
    if (cby_lock_end(&lock, result == 0 ? leave_to_supervisor : cby_lockdir_release, error) < 0)
        return cby_error_result(error);
    return result;
}

static int fail_with(const struct cby_start *start, struct cby_start_status report,
                     cubby_error **error)
{
    const char *root = start->root->path, *program = start->argv[0];
    char log[CBY_ENTRY_SIZE];

    cby_name_sibling(log, start->entry, CBY_SUFFIX_LOG);
    if (report.kind == CBY_START_FAULT)
        return cby_fail_at(error, report.value, CUBBY_REASON_SYSTEM, root, start->entry,
                           "cannot start the server '%s'", program);
    if (report.kind == CBY_START_CANNOT_RUN) {
        cby_error_set_at(error, report.value, CUBBY_REASON_SERVER, root, start->entry,
                         "cannot run the server '%s'", program);
        report.value = report.value == ENOENT ? 127 : 126;
    } else {
        cby_error_set_at(
            error, ECONNREFUSED, CUBBY_REASON_SERVER, root, start->entry,
            "the server '%s' ended with status %d before it answered%s; its output is in "
            "%s/%s",
            program, report.value, report.value == 0 ? " (it must stay in the foreground)" : "",
            root, log);
    }
    cby_error_set_exit_status(*error, report.value);
    return cby_error_result(error);
}

int cby_start_read_status(struct cby_start *start, cubby_error **error)
{
    struct cby_start_status report;
    ssize_t count = cby_read(start->status_fd, &report, sizeof(report));

    if (count < 0)
        return errno == EAGAIN
                   ? 0
                   : cby_root_fail_errno(start->root, start->entry, "hear from the server", error);
    if (count != (ssize_t)sizeof(report))
        return cby_fail_at(error, ECHILD, CUBBY_REASON_SYSTEM, start->root->path, start->entry,
                           "the server's supervisor was killed while the server was starting");
    if (report.kind != CBY_START_BOUND)
        return fail_with(start, report, error);
    start->is_bound = true;
    return 0;
}
