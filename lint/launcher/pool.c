/* Starts tasks in order, keeps a number of them running, and shows progress on a terminal. */
#include "pool.h"

#include "alloc.h"
#include "exit_status.h"
#include "message.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

struct job {
    size_t task;
    struct process process; /* its pid is 0 while the slot is free */
};

/* Starts the task in a free slot. The caller makes sure that there is one. */
static bool launch(const struct pool *pool, struct job *jobs, size_t task)
{
    struct job *job = jobs;

    while (job->process.pid != 0)
        job++;
    job->task = task;
    return pool->start(pool->context, task, &job->process);
}

/* Waits for any child. True if that frees a slot. */
static bool reap(const struct pool *pool, struct job *jobs)
{
    int status;
    pid_t pid = wait(&status);

    if (pid < 0) {
        print_error("cannot wait for clang-tidy: %s", strerror(errno));
        exit(EXIT_TROUBLE);
    }
    for (struct job *job = jobs; job < jobs + pool->jobs; job++) {
        if (job->process.pid != pid)
            continue;
        job->process.status = status;
        bool again = pool->finish(pool->context, job->task, &job->process);
        process_close(&job->process);
        return !again || !launch(pool, jobs, job->task);
    }
    return false;
}

void pool_run(const struct pool *pool)
{
    struct job *jobs = must_alloc(calloc(pool->jobs, sizeof(*jobs)));
    size_t next = 0;
    size_t running = 0;

    while (next < pool->task_count || running > 0) {
        if (next < pool->task_count && running < pool->jobs) {
            running += launch(pool, jobs, next++);
            continue;
        }
        progress_show(next - running, pool->task_count, pool->label);
        running -= reap(pool, jobs);
    }
    progress_clear();
    free(jobs);
}
