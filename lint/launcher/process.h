/* A child process whose output is captured. */
#ifndef LINT_PROCESS_H
#define LINT_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

enum stream {
    STREAM_OUT,
    STREAM_ERR,
    STREAM_EXPORT,
    STREAM_COUNT
};

struct process {
    pid_t pid;
    int status; /* set by whoever waits for it */
    int fds[STREAM_COUNT];
    char *texts[STREAM_COUNT]; /* set by process_collect */
};

/* On failure these three set errno and print nothing. `setting` is NAME=VALUE, or NULL. */
bool process_open(struct process *process);
bool process_start(struct process *process, const char *directory, char *const argv[],
                   char *setting);
bool process_collect(struct process *process);
void process_close(struct process *process);

#endif
