/*
 * fs_race naive|kernel|enosys|eperm|old TRIES, in an empty directory.
 *
 * A second process keeps exchanging the directory in/t/a with a symlink to outside, which holds the
 * same names, while every operation runs in turn. An escape is an answer that came from outside, or
 * a change there. `naive` checks with realpath and then opens, and must escape in each operation.
 */
#include "support/child.h"
#include "support/fs_operations.h"
#include "support/seccomp_filter.h"
#include "support/system.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) ((long)(sizeof(array) / sizeof(*(array))))
#define MUST(call) ((call) < 0 ? err(2, "%s", #call) : (void)0)
#define HANDLES 5
#define SWAPPED "t/a/"

static const struct scenario {
    enum fs_operation operation;
    const char *path, *other;
} scenarios[] = {
    {FS_OPEN, SWAPPED "file", NULL},
    {FS_READ, SWAPPED "file", NULL},
    {FS_STAT, SWAPPED "file", NULL},
    {FS_READLINK, SWAPPED "link", NULL},
    {FS_LIST, SWAPPED "dir", NULL},
    {FS_SUB, SWAPPED "dir", NULL},
    {FS_COPY_FROM, SWAPPED "dir", "t/got"},
    {FS_FIND, SWAPPED "dir", NULL},
    {FS_KEEP_FROM, SWAPPED "dir", "t/got"},
    {FS_CREATE, SWAPPED "new", NULL},
    {FS_TRUNCATE, SWAPPED "file", NULL},
    {FS_WRITE, SWAPPED "file", NULL},
    {FS_EDIT, SWAPPED "file", NULL},
    {FS_WRITE_IN_PLACE, SWAPPED "file", NULL},
    {FS_CHMOD, SWAPPED "file", NULL},
    {FS_MKDIR, SWAPPED "new", NULL},
    {FS_MKDIR_PARENTS, SWAPPED "new/deeper", NULL},
    {FS_UNLINK, SWAPPED "file", NULL},
    {FS_RMDIR, SWAPPED "empty", NULL},
    {FS_REMOVE_TREE, SWAPPED "dir", NULL},
    {FS_RENAME_FROM, SWAPPED "file", "t/got"},
    {FS_RENAME_TO, SWAPPED "file", "t/extra"},
    {FS_COPY_TO, SWAPPED "file", "t/extra"},
    {FS_KEEP_TO, SWAPPED "file", "t/extra"},
    /* Here the swap happens within the tree that is being worked through. */
    {FS_COPY_FROM, "t", "got"},
    {FS_COPY_TO, "t", "source"},
    {FS_FIND, "t", NULL},
    {FS_KEEP_FROM, "t", "got"},
    {FS_KEEP_TO, "t", "source"},
    {FS_REMOVE_TREE, "t", NULL},
};

static cubby_dir *scratch;

static void make_file(int at, const char *path, const char *content, mode_t mode)
{
    int fd = openat(at, path, O_WRONLY | O_CREAT | O_CLOEXEC, mode);

    MUST(write(fd, content, strlen(content)));
    MUST(close(fd));
}

/* The mark shows in whatever an operation can learn, and so does the mode. */
static int make_side(const char *path, const char *mark, mode_t mode)
{
    char inner[32];

    MUST(mkdir(path, 0700));

    int fd = open(path, O_RDONLY | O_CLOEXEC);

    (void)snprintf(inner, sizeof(inner), "dir/%s", mark);
    make_file(fd, "file", mark, mode);
    MUST(symlinkat(mark, fd, "link"));
    MUST(mkdirat(fd, "empty", 0700));
    MUST(mkdirat(fd, "dir", 0700));
    make_file(fd, inner, mark, mode);
    return fd;
}

static const char *const watched[] = {"outside", "outside/file", "outside/dir"};

static void make_outside(void)
{
    static const struct timespec epoch[2] = {{0, 0}, {0, 0}};

    MUST(cubby_dir_remove_tree(scratch, "outside", NULL));
    MUST(close(make_side("outside", "secret", 0700)));
    for (long i = 0; i < COUNT(watched); i++)
        MUST(utimensat(AT_FDCWD, watched[i], epoch, 0));
}

static void make_inside(void)
{
    if (rename("in/t", "in/old") == 0)
        MUST(cubby_dir_remove_tree(scratch, "in/old", NULL));
    MUST(cubby_dir_remove_tree(scratch, "in/got", NULL));
    MUST(mkdir("in/next", 0700));
    MUST(close(make_side("in/next/a", "inside", 0600)));
    MUST(symlink("../../outside", "in/next/b"));
    /* A listing shows its last name, so none here may sort after "secret". */
    make_file(AT_FDCWD, "in/next/extra", "extra", 0600);
    MUST(rename("in/next", "in/t"));
}

static bool has_escaped(const char *seen)
{
    static const char *const loot[] = {"in/t/got/secret", "in/got/a/dir/secret",
                                       "in/got/b/dir/secret"};
    struct stat status;

    for (long i = 0; i < COUNT(watched); i++) {
        if (lstat(watched[i], &status) < 0 || status.st_mtime != 0 ||
            (status.st_mode & 0777) != 0700)
            return true;
    }
    for (long i = 0; i < COUNT(loot); i++) {
        if (lstat(loot[i], &status) == 0)
            return true;
    }
    return strstr(seen, "secret") != NULL || strstr(seen, "mode 700") != NULL;
}

static pid_t start_swapping(void)
{
    pid_t pid = fork_child();

    if (pid != 0)
        return pid;
    MUST(die_with_parent());
    for (;;)
        (void)exchange_names("in/t/a", "in/t/b");
}

/* The bug: the parent is found to be inside, and is then opened by name. */
static int perform_naively(const struct scenario *scenario, char *seen, cubby_error **error)
{
    bool takes = scenario->operation >= FS_RENAME_TO;
    char *real = realpath("in/" SWAPPED, NULL);
    cubby_dir *parent = NULL;
    int result = -ELOOP;

    if (real != NULL && strcmp(strrchr(real, '/'), "/outside") != 0)
        result = cubby_dir_open(real, NULL, &parent, error);
    if (result == 0)
        result = fs_perform(scenario->operation, parent, scenario->path + strlen(SWAPPED),
                            takes ? "dir/secret" : "got", seen, error);
    cubby_dir_close(&parent);
    free(real);
    return result;
}

struct tally {
    long done, refused, escapes;
};

/* dir is NULL for the naive way. */
static void try_once(cubby_dir *dir, const struct scenario *scenario, struct tally *tally)
{
    char seen[FS_SEEN_SIZE] = "";
    cubby_error *error = NULL;
    int result = dir == NULL ? perform_naively(scenario, seen, &error)
                             : fs_perform(scenario->operation, dir, scenario->path, scenario->other,
                                          seen, &error);

    cubby_error_free(&error);
    tally->done += result == 0;
    tally->refused += result < 0;
    if (has_escaped(seen)) {
        tally->escapes++;
        make_outside();
    }
    if (scenario->operation >= FS_COPY_FROM && (result == 0 || strlen(scenario->path) == 1))
        make_inside();
}

static int run_naively(long most_tries)
{
    struct tally tally = {0};
    long i;

    for (i = 0; i < COUNT(scenarios) && strlen(scenarios[i].path) > 1; i++) {
        for (long tries = 0; tally.escapes == i; tries++) {
            if (tries == most_tries)
                errx(1, "naive %s never escaped", fs_operation_names[scenarios[i].operation]);
            try_once(NULL, &scenarios[i], &tally);
        }
    }
    printf("realpath, then open: escaped in all %ld operations, within %ld tries\n", i,
           tally.done + tally.refused);
    return 0;
}

static void ignore_warning(void *context, cubby_severity severity, const cubby_error *warning)
{
    (void)context, (void)severity, (void)warning;
}

static cubby_dir *open_inside(uint64_t flags)
{
    cubby_options *options;
    cubby_dir *dir;

    MUST(cubby_options_new(&options, NULL));
    MUST(cubby_options_set_flags(options, flags, NULL));
    cubby_options_set_reporter(options, ignore_warning, NULL);
    MUST(cubby_dir_open("in", options, &dir, NULL));
    cubby_options_free(&options);
    return dir;
}

/* outside is allowed, so links into it are followed, but all that it holds is denied. */
static cubby_dir *open_with_rules(const char *rule, uint64_t rule_flags)
{
    char *in = realpath("in", NULL), *outside = realpath("outside", NULL);
    cubby_options *options;
    cubby_policy *policy;
    cubby_dir *dir;

    MUST(cubby_options_new(&options, NULL));
    MUST(cubby_options_set_flags(options, CUBBY_OPTION_FOLLOW_ALLOWED, NULL));
    cubby_options_set_reporter(options, ignore_warning, NULL);
    MUST(cubby_policy_new(&policy, NULL));
    MUST(cubby_policy_allow(policy, in, NULL));
    MUST(cubby_policy_allow(policy, outside, NULL));
    MUST(cubby_policy_restrict(policy, rule != NULL ? rule : outside, rule_flags, NULL));
    MUST(cubby_policy_open_dir(policy, in, options, &dir, NULL));
    cubby_policy_free(&policy);
    cubby_options_free(&options);
    free(outside);
    free(in);
    return dir;
}

/* Each round takes another handle. It goes on until the swap has been felt both ways. */
static int run_confined(const char *resolver, long tries)
{
    cubby_dir *dirs[HANDLES] = {open_inside(0), open_inside(CUBBY_OPTION_FOLLOW_SYMLINKS),
                                open_inside(CUBBY_OPTION_FOLLOW_ALLOWED), open_with_rules(NULL, 0),
                                open_with_rules("/[!tg]*", CUBBY_RULE_GLOB)};
    struct tally tally = {0};

    if (!use_resolver(resolver_named(resolver)))
        errx(2, "cannot use the resolver %s", resolver);
    for (long i = 0; i < tries || (tally.refused < 10 && i < 1000 * tries); i++) {
        const struct scenario *scenario = &scenarios[i % COUNT(scenarios)];

        try_once(dirs[i / COUNT(scenarios) % HANDLES], scenario, &tally);
        if (tally.escapes > 0)
            errx(1, "%s: %s %s escaped", resolver, fs_operation_names[scenario->operation],
                 scenario->path);
    }
    printf("%s: %ld tries, %ld done, %ld refused, no escape\n", resolver,
           tally.done + tally.refused, tally.done, tally.refused);
    for (long i = 0; i < HANDLES; i++)
        cubby_dir_close(&dirs[i]);
    return tally.done >= 10 && tally.refused >= 10 ? 0 : 1;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: fs_race naive|kernel|enosys|eperm|old TRIES");
    (void)umask(077);
    MUST(cubby_dir_open(".", NULL, &scratch, NULL));
    MUST(mkdir("in", 0700));
    MUST(mkdir("in/source", 0700));
    MUST(close(make_side("in/source/a", "inside", 0600)));
    make_outside();
    make_inside();

    long tries = strtol(argv[2], NULL, 10);
    pid_t swapper = start_swapping();
    int status = strcmp(argv[1], "naive") == 0 ? run_naively(tries) : run_confined(argv[1], tries);

    signal_child(swapper, SIGKILL);
    MUST(waitpid(swapper, NULL, 0));
    cubby_dir_close(&scratch);
    return status;
}
