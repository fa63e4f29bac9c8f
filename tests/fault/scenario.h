/*
 * A scenario sets a scene, takes its steps, checks what they left and ends all its handles. Each
 * run has a process of its own, in an empty directory that is also its XDG_RUNTIME_DIR.
 */
#ifndef FAULT_SCENARIO_H
#define FAULT_SCENARIO_H

#include "fault/oracle.h"
#include "fault/wrap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ON_5_10 = 1 << 0,       /* again with KERNEL_5_10 */
    ON_OLD_KERNEL = 1 << 1, /* again with KERNEL_OLD, and so on the other resolver */
    EACH_KERNEL = ON_5_10 | ON_OLD_KERNEL,
    UNPRIVILEGED = 1 << 2, /* as USER, if the tests run as root */
    NEEDS_ROOT = 1 << 3,
    SLOW = 1 << 4, /* pairs of faults wait for FAULT_FULL */
};

#define USER 61001
#define OTHER_USER 61002

struct scenario {
    const char *name;
    void (*play)(void);
    unsigned traits;
    /* For code that is wrong on purpose: part of the complaint that the oracle must make. */
    const char *flaw;
};

/* Each list ends with a NULL name. */
extern const struct scenario root_scenarios[], lock_scenarios[], queue_scenarios[],
    lock_file_scenarios[], flag_scenarios[], socket_scenarios[], spill_scenarios[],
    report_scenarios[], dir_scenarios[], write_scenarios[], workspace_scenarios[],
    policy_scenarios[], naive_scenarios[];

/* This program, which `--serve` turns into the server of the name "s". */
extern const char *program_path;
int serve(void);

/* Formats into storage that lasts for the next 15 calls. */
const char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The absolute path of something in the run's directory. */
const char *here(const char *name);
bool same(const char *a, const char *b);
const char *content_of(const char *path);

/*
 * A tree is written as its entries in order, with spaces between: "dir/", "dir/file=content",
 * "link>target", "fifo|" and, only in descriptions, "socket@".
 */
void make_tree(const char *entries);
const char *tree(const char *path);
void expect_tree(const char *path, const char *entries);
/* After a failure: it is as it was or as it should become, unless the clean-up failed too. */
bool tree_is_either(const char *path, const char *before, const char *after);
void remove_tree(const char *path);

void become_user(void);
/* The root of "app", opened without faults. Its directory is "app". */
cubby_root *open_root(void);
/* Checks that the root holds just these entries, and closes it. */
void close_root(cubby_root **root, const char *entries);
cubby_dir *open_dir(const char *path, uint64_t option_flags);
/* A real process takes the lock, or serves the name, and dies. */
void die_holding(cubby_root *root, const char *name);
void die_serving(cubby_root *served, const char *served_name);
/* Steps as an event loop would, until the wait is over. */
int finish_wait(cubby_wait *wait, cubby_error **error);

#endif
