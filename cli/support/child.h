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

/* Runs argv in our process group, passes signals on to it, and waits. */
struct child_result child_run(char **argv);

#endif
