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

/* Readies what CMD will run in. Call it before taking a lock on a file. Returns an exit status. */
int child_prepare(void);

/* Sets a variable for CMD, or with NULL unsets it. -1, with errno, on failure. */
int child_setenv(const char *name, const char *value);

/* Runs argv in our process group, passes signals on to it, and waits. */
struct child_result child_run(char **argv);

#endif
