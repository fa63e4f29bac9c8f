/* Runs a command, then writes its exit status, peak memory (KiB) and CPU time (ms) to a file. */
#include "support/child.h"

#include "os/system.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define RSS_PER_KIB (CBY_DARWIN ? 1024 : 1)

static long milliseconds(struct timeval time)
{
    return (long)time.tv_sec * 1000 + (long)time.tv_usec / 1000;
}

int main(int argc, char **argv)
{
    struct rusage usage;
    int status;

    if (argc < 3) {
        (void)fputs("usage: policy_measure FILE COMMAND...\n", stderr);
        return 2;
    }

    pid_t child = fork_child();

    if (child == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }

    FILE *report = wait4(child, &status, 0, &usage) > 0 ? fopen(argv[1], "w") : NULL;

    if (report == NULL) {
        perror("policy_measure");
        return 1;
    }
    (void)fprintf(
        report, "%d %ld %ld\n", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        usage.ru_maxrss / RSS_PER_KIB, milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime));
    return fclose(report) != 0;
}
