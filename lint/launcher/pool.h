/* Runs numbered tasks in child processes, several at once. */
#ifndef LINT_POOL_H
#define LINT_POOL_H

#include "process.h"

#include <stddef.h>

struct pool {
    size_t task_count;
    size_t jobs;
    const char *label; /* follows "DONE/ALL" in the progress line */
    /* Returns true if it started the process. Otherwise the task is over. */
    bool (*start)(void *context, size_t task, struct process *process);
    /* Is called when the process has ended. Returns true to have the task started again. */
    bool (*finish)(void *context, size_t task, struct process *process);
    void *context;
};

void pool_run(const struct pool *pool);

#endif
