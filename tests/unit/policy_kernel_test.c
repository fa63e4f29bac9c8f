/*
 * The policy against openat2(2), in real trees without symlinks. The tree's top stands for "/":
 * RESOLVE_BENEATH judges relative paths, and RESOLVE_IN_ROOT absolute ones.
 */
#include "os/fd.h"
#include "os/stat.h"
#include "policy/policy.h"
#include "support/harness.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MOST_PIECES 7

struct tally {
    int opened, escaped, not_directory;
};

static int kernel_open(const char *path)
{
    struct open_how how = {.flags = O_PATH,
                           .resolve = *path == '/' ? RESOLVE_IN_ROOT : RESOLVE_BENEATH};
    long fd;

    /* A rename anywhere on the machine makes the kernel give up on "..". */
    do
        fd = syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof(how));
    while (fd < 0 && errno == EAGAIN);
    return (int)fd;
}

/* Plain conditions, since Check makes a system call for each assertion that holds. */
static bool agrees(const char *input, const cubby_decision *decision, bool must_be_directory,
                   struct tally *tally)
{
    int fd = kernel_open(input), code = errno;
    struct cby_stat theirs, ours;
    bool opened = fd >= 0 && cby_stat_fd(fd, &theirs) == 0;

    cby_close(&fd);
    if (decision->verdict == CUBBY_VERDICT_REJECT_EMPTY)
        return !opened && code == ENOENT;
    if (decision->verdict == CUBBY_VERDICT_REJECT_ESCAPES)
        return !opened && code == EXDEV && ++tally->escaped;
    if (decision->verdict != CUBBY_VERDICT_ALLOW || cby_stat_path(decision->rel, &ours) < 0)
        return false;
    if (must_be_directory && ours.type != CUBBY_TYPE_DIRECTORY)
        return !opened && code == ENOTDIR && ++tally->not_directory;
    return opened && cby_same_inode(&ours, &theirs) && ++tally->opened;
}

static void compare(const char *input, struct tally *tally)
{
    static const cubby_policy everything = {.allows_all = true};
    cubby_decision *decision;
    cubby_error *error = NULL;
    bool directory;

    if (cby_policy_decide(&everything, input, strlen(input), &decision, &directory, &error) < 0 ||
        !agrees(input, decision, directory, tally))
        ck_abort_msg("the policy and the kernel differ on '%s'", input);
    cubby_decision_free(&decision);
}

/* Two directories in each directory. */
static void plant(const char *const names[2], int depth)
{
    for (int i = 0; i < 2 && depth > 0; i++) {
        assert_sys(mkdir(names[i], 0700));
        assert_sys(chdir(names[i]));
        plant(names, depth - 1);
        assert_sys(chdir(".."));
    }
}

START_TEST(every_short_path_goes_where_the_kernel_goes)
{
    static const char *const pieces[] = {"a", "...", "", ".", ".."};
    struct tally tally = {0};
    int total = 1;

    plant(pieces, MOST_PIECES);
    for (int count = 1; count <= MOST_PIECES; count++) {
        total *= COUNT(pieces);
        for (int number = 0; number < total; number++) {
            char input[4 * MOST_PIECES + 1], *end = input;

            for (int i = 0, digits = number; i < count; i++, digits /= COUNT(pieces))
                end = stpcpy(stpcpy(end, i > 0 ? "/" : ""), pieces[digits % COUNT(pieces)]);
            compare(input, &tally);
        }
    }
    ck_assert_int_eq(tally.opened + tally.escaped, 97655 - 1); /* all but the empty path */
    ck_assert_int_gt(tally.escaped, 10000);
}
END_TEST

/* Makes what the path so far names, as the kernel sees it; outside the tree, nothing. */
static void grow(const char *parent, const char *name, bool is_file)
{
    int fd = kernel_open(*parent != '\0' ? parent : ".");

    if (fd >= 0 && (is_file ? mknodat(fd, name, S_IFREG | 0600, 0) : mkdirat(fd, name, 0700)) < 0 &&
        errno != EEXIST)
        ck_abort_msg("cannot make '%s' in '%s'", name, parent);
    cby_close(&fd);
}

START_TEST(random_paths_go_where_the_kernel_goes)
{
    static const char *const names[][3] = {{"..a", "a..", ".a"},
                                           {" ", ". ", ".. "},
                                           {"\\", "..\\", "%2e%2e"},
                                           {"\xff", "\n", "\xc3\xa9"}};
    static const char *const moves[] = {"/", "./", "../", "../"};
    static const char *const endings[] = {"", "/", "/.", "//"};
    unsigned seed = (unsigned)_i;
    struct tally tally = {0};

    for (int round = 0; round < 25000; round++) {
        char input[128] = "", *end = input;

        for (int steps = rand_r(&seed) % 10; steps > 0; steps--) {
            int choice = rand_r(&seed) % 7;

            if (choice < 3)
                grow(input, names[_i][choice], false);
            end = choice < 3 ? stpcpy(stpcpy(end, names[_i][choice]), "/")
                             : stpcpy(end, moves[choice - 3]);
        }
        grow(input, "file", true);
        (void)stpcpy(stpcpy(end, "file"), endings[rand_r(&seed) % COUNT(endings)]);
        compare(input, &tally);
    }
    ck_assert(tally.opened > 1000 && tally.escaped > 1000 && tally.not_directory > 1000);
}
END_TEST

static bool add_kernel_tests(TCase *tests)
{
    int fd = kernel_open(".");

    if (fd < 0)
        return false;
    cby_close(&fd);
    tcase_add_test(tests, every_short_path_goes_where_the_kernel_goes);
    tcase_add_loop_test(tests, random_paths_go_where_the_kernel_goes, 0, 4);
    return true;
}

void add_tests(TCase *tests)
{
    if (add_kernel_tests(tests))
        return;
    (void)puts("policy_kernel_test: skipped: this system has no openat2");
    if (getenv("CUBBY_TEST_NO_SKIP") != NULL)
        exit(EXIT_FAILURE);
}
