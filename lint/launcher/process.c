/*
 * Runs a program with its output going to files in memory. They have no names, so nothing is left
 * to clean up however cubby-lint ends, and no pipe can fill while another job is being read.
 */
#include "process.h"

#include "alloc.h"
#include "exit_status.h"
#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The result is above the standard descriptors even if one of those is closed. */
static int open_memory_file(void)
{
    int fd = memfd_create("cubby-lint", MFD_CLOEXEC);

    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(fd);
    return moved;
}

bool process_open(struct process *process)
{
    bool opened = true;

    *process = (struct process){0};
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        process->fds[i] = opened ? open_memory_file() : -1;
        opened = process->fds[i] >= 0;
    }
    return opened;
}

static _Noreturn void exec_child(const struct process *process, pid_t parent, const char *directory,
                                 char *const argv[], char *setting)
{
    const char *failed_path = directory;

    /* Die with the parent: once cubby-lint is gone, nothing would read the result. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() != parent)
        _exit(EXIT_TROUBLE);
    if (dup2(process->fds[STREAM_OUT], STDOUT_FILENO) >= 0 &&
        dup2(process->fds[STREAM_ERR], STDERR_FILENO) >= 0 &&
        fcntl(process->fds[STREAM_EXPORT], F_SETFD, 0) == 0 && chdir(directory) == 0 &&
        (setting == NULL || putenv(setting) == 0)) {
        failed_path = argv[0];
        execv(argv[0], argv);
    }
    dprintf(STDERR_FILENO, "%s: %s\n", failed_path, strerror(errno));
    _exit(127);
}

bool process_start(struct process *process, const char *directory, char *const argv[],
                   char *setting)
{
    pid_t parent = getpid();
    pid_t child = fork();

    if (child < 0)
        return false;
    if (child == 0)
        exec_child(process, parent, directory, argv, setting);
    process->pid = child;
    return true;
}

bool process_collect(struct process *process)
{
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (lseek(process->fds[i], 0, SEEK_SET) < 0)
            return false;
        process->texts[i] = read_descriptor(process->fds[i], NULL);
        if (process->texts[i] == NULL)
            return false;
    }
    return true;
}

void process_close(struct process *process)
{
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (process->fds[i] >= 0)
            close(process->fds[i]);
        free(process->texts[i]);
    }
    *process = (struct process){0};
}
