/* Starts CMD and waits for it to end. */
#include "support/child.h"

#include "base/advice.h"
#include "os/vfork.h"
#include "support/exec.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>

#define LOWEST_INHERITED_FD 10

/* Memory that the child shares until it execs. A pipe could fail for lack of descriptors. */
struct launch {
    int exec_errno;
    char *words[]; /* for exec_command */
};

static struct launch *map_launch(char **argv, size_t *size)
{
    size_t count = 0;

    while (argv[count] != NULL)
        count++;
    *size = sizeof(struct launch) + (EXEC_SPARE_WORDS + count + 1) * sizeof(*argv);

    struct launch *launch = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);

    if (launch == MAP_FAILED)
        return NULL;
    memcpy(launch->words + EXEC_SPARE_WORDS, argv, count * sizeof(*argv));
    return launch;
}

_Noreturn static void become_command(struct launch *launch)
{
    signals_reset_in_child();
    launch->exec_errno = exec_command(launch->words);
    _exit(EXIT_CANNOT_RUN);
}

/* posix_spawn(3) blocks signals meanwhile, which could lose a Ctrl-C: see signals.c. */
static pid_t start(struct launch *launch)
{
    signals_catch();

    pid_t pid = CBY_VFORK(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */

    if (pid == 0)
        become_command(launch); /* NOLINT(clang-analyzer-unix.Vfork) */
    return pid;
}

static struct child_result fail_to_run(const char *name, int code)
{
    errno = code;
    if (code == EAGAIN)
        (void)cli_fail_errno("cannot run '%s': " CBY_OUT_OF_PROCESSES, name);
    else
        (void)cli_fail_errno("cannot run '%s'", name);
    return (struct child_result){code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN,
                                 CHILD_NEVER_RAN};
}

static struct child_result wait_for(pid_t pid, const char *name)
{
    int status;

    signals_forward_to(pid);

    pid_t waited = CBY_RETRY(waitpid(pid, &status, 0));

    signals_stop_forwarding();
    if (waited < 0)
        return (struct child_result){cli_fail_errno("cannot wait for '%s'", name), CHILD_DIED};
    return WIFSIGNALED(status)
               ? (struct child_result){EXIT_SIGNAL_BASE + WTERMSIG(status), CHILD_DIED}
               : (struct child_result){WEXITSTATUS(status), CHILD_EXITED};
}

/* fcntl says EINVAL when the limit on descriptors is not above the lowest number asked for. */
int child_dup(int fd)
{
    int copy = fcntl(fd, F_DUPFD, LOWEST_INHERITED_FD);

    if (copy < 0 && errno == EINVAL)
        errno = EMFILE;
    return copy;
}

int child_prepare(void)
{
    return EXIT_YES;
}

int child_setenv(const char *name, const char *value)
{
    return value != NULL ? setenv(name, value, 1) : unsetenv(name);
}

struct child_result child_run(char **argv)
{
    size_t size;
    struct launch *launch = map_launch(argv, &size);

    if (launch == NULL)
        return fail_to_run(argv[0], errno);

    pid_t pid = start(launch);
    struct child_result result = pid < 0 ? fail_to_run(argv[0], errno) : wait_for(pid, argv[0]);

    if (launch->exec_errno != 0)
        result = fail_to_run(argv[0], launch->exec_errno);
    (void)munmap(launch, size);
    return result;
}
