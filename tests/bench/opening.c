/* Opening a confined file, and opening a root. */
#include "resolve/handle.h"
#include "support/bench_compare.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CALLS 2000
#define ROUNDS 201
#define DEEP_FILE "a/b/c/file"

static cubby_dir *dir;
static char top[PATH_MAX], absolute[PATH_MAX + sizeof(DEEP_FILE)];

static void open_confined(void *unused)
{
    int fd;

    (void)unused;
    MUST(cubby_file_open(dir, DEEP_FILE, 0, 0, &fd, NULL) == 0 && close(fd) == 0);
}

static void open_plainly(void *unused)
{
    (void)unused;
    MUST(close(openat(dir->fd, DEEP_FILE, O_RDONLY | O_CLOEXEC)) == 0);
}

static void open_resolved(void *unused)
{
    char resolved[PATH_MAX];

    (void)unused;
    MUST(realpath(absolute, resolved) != NULL && strncmp(resolved, top, strlen(top)) == 0);
    MUST(close(open(resolved, O_RDONLY | O_CLOEXEC)) == 0);
}

static void open_root(void *app)
{
    cubby_root *root;

    MUST(cubby_root_open(app, NULL, &root, NULL) == 0);
    cubby_root_close(&root);
}

static void open_unchecked_root(void *path)
{
    MUST(mkdir(path, 0700) == 0 || errno == EEXIST);
    MUST(close(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) == 0);
}

struct call {
    void (*function)(void *);
    void *argument;
};

static double sample(void *context)
{
    const struct call *call = context;

    return time_calls(call->function, call->argument, CALLS);
}

static void compare_opens(const char *title, double of_openat, double of_realpath)
{
    const struct contestant contestants[] = {
        {"cubby_file_open", sample, &(struct call){open_confined, NULL}, 0},
        {"openat", sample, &(struct call){open_plainly, NULL}, of_openat},
        {"realpath+open", sample, &(struct call){open_resolved, NULL}, of_realpath},
    };

    compare(title, ROUNDS, contestants, LENGTH(contestants));
}

/* The handle remembers what the kernel lacks, so it can be told to act as on an older one. */
static void confined(void)
{
    MUST(getcwd(top, sizeof(top)) != NULL);
    (void)snprintf(absolute, sizeof(absolute), "%s/%s", top, DEEP_FILE);
    MUST(cubby_dir_open(top, NULL, &dir, NULL) == 0);
    MUST(cubby_dir_mkdir(dir, "a/b/c", CUBBY_MKDIR_PARENTS, 0, NULL) == 0);
    MUST(cubby_file_write(dir, DEEP_FILE, 0, 0, "x", 1, NULL) == 0);
    open_confined(NULL);
    if (dir->lacks == 0)
        compare_opens("open at depth 4, with OPENAT2_REGULAR", 1.5, 1 / 3.0);
    dir->lacks |= CBY_LACKS_REGULAR;
    if ((dir->lacks & CBY_LACKS_OPENAT2) == 0)
        compare_opens("open at depth 4, without OPENAT2_REGULAR", 1.8, 1 / 2.2);
    dir->lacks |= CBY_LACKS_OPENAT2;
    compare_opens("open at depth 4, by the walk", 0, 0);
    cubby_dir_close(&dir);
}

static void root(void)
{
    MUST(getcwd(top, sizeof(top)) != NULL);
    (void)snprintf(absolute, sizeof(absolute), "%s/plain", top);

    const struct contestant contestants[] = {
        {"cubby_root_open", sample, &(struct call){open_root, setting("CUBBY_APP")}, 0},
        {"mkdir+open, unchecked", sample, &(struct call){open_unchecked_root, absolute}, 0},
    };

    compare("open and close a root that exists", 51, contestants, LENGTH(contestants));
}

int main(int argc, char **argv)
{
    static const struct row rows[] = {{"open", confined}, {"root", root}};

    return run_row(argc, argv, rows, LENGTH(rows));
}
