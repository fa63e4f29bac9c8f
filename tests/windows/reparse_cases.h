/*
 * The tests of links that hold wherever links can be made. reparse_test.c runs them on the double
 * of the NT calls, and junction_test.c on NTFS.
 */
#ifndef TESTS_WINDOWS_REPARSE_CASES_H
#define TESTS_WINDOWS_REPARSE_CASES_H

#include "fs_support.h"

enum link_kind {
    JUNCTION,
    MOUNT_POINT,
    DIRECTORY_SYMLINK,
    FILE_SYMLINK,
    LINK_KINDS
};

/* Each program defines this. target is absolute, or for a symlink may be relative. */
void make_link(enum link_kind kind, const char *path, const char *target);

/* Fills in the reparse data of such a link, as Microsoft documents it, and returns its size. */
ULONG describe_link(enum link_kind kind, const char *target, void *buffer);

/* Runs on "in", and returns the library's result. It fails the test if it sees outside. */
struct operation {
    const char *name;
    int (*run)(cubby_dir *dir, const char *path, cubby_error **error);
    const char *entry; /* what it can work on: "file", "sub", "empty" or "new" */
    bool takes_link;   /* as the last name, a link is its object, or is in its way */
};

extern const struct operation operations[];
extern const int operation_count;

/*
 * Enters a new directory with "in", "in/d" and "out". The last two each hold "file", "sub/file" and
 * "empty". Returns a handle on "in".
 */
cubby_dir *enter_fresh_tree(uint64_t flags);
void assert_outside_intact(const char *after);

void add_link_tests(TCase *tests);

#endif
