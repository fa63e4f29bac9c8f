/* The root and the NAME that a command works on. */
#ifndef CLI_TARGET_H
#define CLI_TARGET_H

#include "support/command.h"

struct target {
    struct cli *cli;
    cubby_root *root;
    const char *name; /* with the key's digits, if --key was given */
};

/* Opens the root, runs action and returns its status. name is NULL for a command without one. */
int target_run(struct cli *cli, const char *name, int (*action)(const struct target *target));

/* Checks for `words` operands and then "-- CMD...". Returns PARSED or EXIT_USAGE. */
int target_expect_command(const struct cli *cli, size_t words);

/* Prints and frees a path that the library returned. */
int target_print_path(char *path);

#define KEY_HELP                                                                                   \
    "  --key K       tell this NAME from others by any string, such as a project's path\n"

#endif
