/* Running CMD. */
#ifndef CLI_CHILD_H
#define CLI_CHILD_H

struct ending {
    int status; /* to exit with */
    enum {
        CHILD_NEVER_RAN,
        CHILD_EXITED,
        CHILD_DIED
    } how;
};

/* Runs argv in our process group, passes signals on to it, and waits. */
struct ending child_run(char **argv);

#endif
