// A global and a member are set here, and used in use.c.
#include "system.h"

struct job {
    char *log;
};
const char *scratch = "/var/tmp"; // note: the shared temp directory comes from here
static const char *hidden = "/tmp/hidden";

const char *start(struct job *job)
{
    job->log = strdup("/tmp/job.log");
    return hidden;
}
