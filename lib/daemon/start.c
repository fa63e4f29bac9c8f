/* What a started server and its supervisor get: arguments, an environment and descriptors. */
#include "daemon/start.h"

#include "base/advice.h"
#include "base/options.h"
#include "daemon/command.h"
#include "daemon/environment.h"
#include "daemon/launch.h"
#include "daemon/log.h"
#include "daemon/socket.h"
#include "os/bsd.h"
#include "os/byte_lock.h"
#include "os/cloexec.h"
#include "os/fd.h"
#include "os/file.h"

#include <limits.h>
#include <stdio.h>

/* A server that exits this often between listening and our connecting has not just been idle. */
#define MOST_MISSED 16
#define HEX_SIZE 17

/* ---- Settings ---- */

static size_t count_words(const char *const *words, size_t *size)
{
    size_t count = 0;

    for (; words != NULL && words[count] != NULL; count++)
        *size += strlen(words[count]) + 1;
    return count;
}

static char *copy_word(char **room, const char *word)
{
    char *copy = *room;

    *room = stpcpy(copy, word) + 1;
    return copy;
}

static void copy_words(char **copies, char **room, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        copies[i] = copy_word(room, words[i]);
    copies[count] = NULL;
}

static const char *or_empty(const char *setting)
{
    return setting != NULL ? setting : "";
}

/* All the pointers and strings share the allocation at start->argv. */
int cby_start_prepare(struct cby_start *start, const char *const *argv,
                      const cubby_options *options, cubby_error **error)
{
    const struct cby_server_options *given = &cby_options_or_defaults(options)->server;
    const char *const settings[] = {or_empty(given->version), or_empty(given->key),
                                    or_empty(given->directory), or_empty(given->supervisor), NULL};
    const char *const *variables = (const char *const *)given->variables;
    size_t size = 0, words = count_words(argv, &size), assignments = count_words(variables, &size);

    if (words == 0)
        return cby_fail_invalid(error, "the server's command is empty");
    (void)count_words(settings, &size);
    start->argv = (char **)malloc((words + assignments + 2) * sizeof(char *) + size);
    if (start->argv == NULL)
        return cby_fail_memory(error);
    start->variables = start->argv + words + 1;

    char *room = (char *)(start->variables + assignments + 1);

    copy_words(start->argv, &room, argv, words);
    copy_words(start->variables, &room, variables, assignments);
    start->version = copy_word(&room, settings[0]);
    start->key = copy_word(&room, settings[1]);
    start->directory = copy_word(&room, settings[2]);
    start->command = copy_word(&room, settings[3]);
    if (strlen(start->key) > CBY_LONGEST_SHOWN_KEY)
        start->key[CBY_LONGEST_SHOWN_KEY] = '\0';
    return cby_environment_check(start->variables, error);
}

void cby_start_forget(struct cby_start *start)
{
    cby_close(&start->status_fd);
    start->is_bound = false;
}

void cby_start_free(struct cby_start *start)
{
    cby_start_forget(start);
    free((void *)start->argv);
    start->argv = NULL;
}

/* ---- Starting ---- */

static bool has(const struct cby_start *start, uint64_t flag)
{
    return (start->flags & flag) != 0;
}

/* The starter joins the queue first, so its success does not depend on how soon the server ends. */
static int activate(struct cby_start *start, int *listener, cubby_error **error)
{
    int result = cby_socket_bind(start->root, start->entry, listener, error);

    if (result != 0)
        return result;
    result = cby_socket_connect(start->root, start->entry, &start->connection, error);
    return result < 0 ? result : 0;
}

static int open_descriptors(struct cby_start *start, int *fds, cubby_error **error)
{
    int ends[2];

    if (cby_log_open(start->root, start->entry, &fds[CBY_FD_OUTPUT], &fds[CBY_FD_LOG_EDITOR],
                     error) < 0)
        return cby_error_result(error);
    fds[CBY_FD_INPUT] = cby_open("/dev/null", O_RDONLY);
    if (fds[CBY_FD_INPUT] < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, "/dev/null", "cannot open it");
    if (cby_pipe(ends) < 0)
        return cby_root_fail_errno(start->root, start->entry, "make a pipe", error);
    start->status_fd = ends[0];
    fds[CBY_FD_STATUS] = ends[1];
    if (cby_set_blocking(start->status_fd, false) < 0)
        return cby_root_fail_errno(start->root, start->entry, "make a pipe", error);
    return has(start, CUBBY_SOCKET_ACTIVATE) ? activate(start, &fds[CBY_ACTIVATED_FD], error) : 0;
}

/* A server whose environment was cleared has no PATH, so it is looked for on the caller's. */
static char *find_program(const struct cby_start *start, char found[static PATH_MAX])
{
    const char *path = cby_getenv("PATH");
    char *name = start->argv[0];
    struct cby_stat status;

    if (!has(start, CUBBY_SOCKET_CLEAR_ENV) || strchr(name, '/') != NULL ||
        cby_environment_find(start->variables, "PATH") != NULL)
        return name;
    while (path != NULL && *path != '\0') {
        int length = (int)strcspn(path, ":");

        if (*path == '/' && snprintf(found, PATH_MAX, "%.*s/%s", length, path, name) < PATH_MAX &&
            cby_stat_path(found, &status) == 0 && status.type == CUBBY_TYPE_FILE &&
            (status.mode & 0111) != 0)
            return found;
        path += length + (path[length] == ':');
    }
    return name;
}

static char **new_arguments(const struct cby_start *start, char *flags, char *token, char *program)
{
    size_t size = 0, words = count_words((const char *const *)start->argv, &size);
    char **arguments = (char **)calloc(CBY_ARG_COMMAND + words + 1, sizeof(*arguments));

    if (arguments == NULL)
        return NULL;
    arguments[CBY_ARG_NAME] = (char *)CBY_SUPERVISOR_NAME;
    arguments[CBY_ARG_OPTION] = (char *)CBY_SUPERVISE_OPTION;
    arguments[CBY_ARG_ROOT] = start->root->path;
    arguments[CBY_ARG_DOMAIN] = start->root->domain;
    arguments[CBY_ARG_SOCKET] = (char *)start->entry;
    arguments[CBY_ARG_FLAGS] = flags;
    arguments[CBY_ARG_TOKEN] = token;
    arguments[CBY_ARG_VERSION] = start->version;
    arguments[CBY_ARG_KEY] = start->key;
    arguments[CBY_ARG_DIRECTORY] = start->directory;
    arguments[CBY_ARG_PROGRAM] = program;
    memcpy((void *)(arguments + CBY_ARG_COMMAND), (void *)start->argv, words * sizeof(*arguments));
    return arguments;
}

static int launch_supervisor(const struct cby_start *start, struct cby_launch *launch,
                             cubby_error **error)
{
    char listen_fds[] = "LISTEN_FDS=1", listen_pid[] = CBY_LISTEN_PID_ROOM, *socket;
    char held[sizeof(CBY_HELD_VARIABLE) + HEX_SIZE], flags[HEX_SIZE], program[PATH_MAX];

    (void)snprintf(held, sizeof(held), CBY_HELD_VARIABLE "=%llx",
                   (unsigned long long)cby_byte_lock_random());
    (void)snprintf(flags, sizeof(flags), "%llx", (unsigned long long)start->flags);
    if (asprintf(&socket, "CUBBY_SOCKET=%s/%s", start->root->path, start->entry) < 0)
        return cby_fail_memory(error);

    char *own[] = {socket, held, has(start, CUBBY_SOCKET_ACTIVATE) ? listen_fds : NULL, listen_pid,
                   NULL};

    launch->environment = cby_environment_new(has(start, CUBBY_SOCKET_CLEAR_ENV),
                                              *start->directory != '\0', start->variables, own);
    launch->arguments =
        new_arguments(start, flags, held + sizeof(CBY_HELD_VARIABLE), find_program(start, program));

    int result = launch->environment != NULL && launch->arguments != NULL
                     ? cby_launch(start->root, launch, error)
                     : cby_fail_memory(error);

    free((void *)launch->arguments);
    free((void *)launch->environment);
    free(socket);
    return result;
}

static int hand_over(const struct cby_start *start, const cubby_lock *lock, const int *opened,
                     cubby_error **error)
{
    struct cby_launch launch = {.command = start->command};

    memcpy(launch.fds, opened, sizeof(launch.fds));
    launch.fds[CBY_FD_ERRORS] = opened[CBY_FD_OUTPUT];
    if (opened[CBY_ACTIVATED_FD] < 0)
        launch.fds[CBY_ACTIVATED_FD] = opened[CBY_FD_INPUT];
    launch.fds[CBY_FD_ROOT] = start->root->fd;
    launch.fds[CBY_FD_ANNOUNCEMENT] =
        start->root->announcement >= 0 ? start->root->announcement : start->root->fd;
    launch.fds[CBY_FD_LOCK] = lock->lockdir.dir;
    launch.fds[CBY_FD_LOCK_FIFO] = lock->lockdir.fifo;
    return launch_supervisor(start, &launch, error);
}

static int leave_to_supervisor(struct cby_lockdir *lockdir, cubby_error **error)
{
    (void)error;
    cby_lockdir_close(lockdir);
    return 0;
}

int cby_start_server(struct cby_start *start, cubby_lock *lock, cubby_error **error)
{
    int fds[CBY_FD_COUNT];
    int result = cby_socket_remove_stale(start->root, start->entry, error);

    for (int i = 0; i < CBY_FD_COUNT; i++)
        fds[i] = -1;
    if (result == 0)
        result = open_descriptors(start, fds, error);
    if (result == 0)
        result = hand_over(start, lock, fds, error);
    if (result != 0 && fds[CBY_ACTIVATED_FD] >= 0)
        (void)cby_root_remove(start->root, start->entry, CUBBY_TYPE_SOCKET, error);
    if (result != 0)
        cby_start_forget(start);
    for (int i = 0; i < CBY_FD_COUNT; i++)
        cby_close(&fds[i]);
    if (cby_lock_end(&lock, result == 0 ? leave_to_supervisor : cby_lockdir_release, error) < 0)
        return cby_error_result(error);
    return result;
}

/* ---- The supervisor's reports ---- */

static int fail_with(const struct cby_start *start, struct cby_start_status report,
                     cubby_error **error)
{
    const char *root = start->root->path, *program = start->argv[0];
    char log[CBY_ENTRY_SIZE];

    cby_name_sibling(log, start->entry, CBY_SUFFIX_LOG);
    if (report.kind == CBY_START_FAULT)
        return cby_fail_at(error, report.value, CUBBY_REASON_SYSTEM, root, start->entry,
                           "cannot start the server '%s'%s", program,
                           report.value == EAGAIN ? ": " CBY_OUT_OF_PROCESSES : "");
    if (report.kind == CBY_START_CANNOT_ENTER)
        return cby_fail(error, report.value, CUBBY_REASON_SYSTEM, start->directory,
                        "cannot make it the directory of the server '%s'", program);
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
    if (report.kind == CBY_START_STOPPED ||
        (report.kind == CBY_START_LEFT && ++start->missed < MOST_MISSED))
        return CBY_START_AGAIN;
    if (report.kind != CBY_START_BOUND)
        return fail_with(start, report, error);
    start->is_bound = true;
    return 0;
}
