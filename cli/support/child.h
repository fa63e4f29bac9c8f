/* Runs CMD, the program that the user gave after "--". */
#ifndef CLI_CHILD_H
#define CLI_CHILD_H

struct child_result {
    int status; /* to exit with */
    enum {
        CHILD_NEVER_RAN,
        CHILD_EXITED,
        CHILD_DIED
    } how;
};

/* A copy of fd for CMD to inherit, numbered above the 0 to 9 that shell scripts use; or -1. */
int child_dup(int fd);

/* Runs argv in our process group, passes signals on to it, and waits. */
struct child_result child_run(char **argv);

#endif
