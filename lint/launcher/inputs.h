/* The files that the compiler read, and whether they changed during the run. */
#ifndef LINT_INPUTS_H
#define LINT_INPUTS_H

#include "table.h"
#include "units.h"

#include <sys/stat.h>

struct input {
    char *path;          /* canonical */
    struct stat status;  /* when it was first seen */
    bool changed;        /* since the run started, or missing */
    bool uncertain;      /* its time stamp is too coarse to show a change */
    struct unit *reader; /* the unit that answers for it, or NULL if none has read it */
    bool compiled;       /* a unit that read it had no errors */
};

struct inputs {
    struct timespec started;
    struct table by_path;
    struct table by_name; /* any absolute name that was asked for */
};

/* Call this before any file is read. It sleeps for up to one tick of the clock. */
void inputs_init(struct inputs *inputs);
struct input *inputs_get(struct inputs *inputs, const char *name);
/* As inputs_get, but looks at the file again to bring `changed` up to date. */
struct input *inputs_refresh(struct inputs *inputs, const char *name);
/* Records that the unit read these files. */
void inputs_add_reader(struct inputs *inputs, const struct strings *names, struct unit *unit);
void inputs_free(struct inputs *inputs);

#endif
