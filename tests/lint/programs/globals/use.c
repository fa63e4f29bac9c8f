#include "system.h"

struct job {
    char *log;
};
extern const char *scratch;
static const char *hidden;

void run(struct job *job)
{
    char path[64];
    sprintf(path, "%s/run%d", scratch, getpid());
    fopen(path, "r"); // warn: '/var/tmp/run<number>'
    fopen(job->log, "r"); // warn: '/tmp/job.log'
    fopen(hidden, "r");
}
