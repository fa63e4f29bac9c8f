/*
 * A seeded property test. Each resolver gets the same random trees and operations, and must give
 * the same results, reasons and answers, and leave the same trees.
 */
#include "support/child.h"
#include "support/fs_fixture.h"
#include "support/fs_operations.h"

#include <ftw.h>

#define TREES 60
#define ENTRIES 30
#define OPERATIONS 100

static uint64_t state, tree_sum;

static unsigned pick(unsigned count)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % count;
}

/* The first eight pieces are real names. */
static const char *random_path(unsigned kinds)
{
    static const char *const pieces[] = {"a", "b", "c", "a", "b", "c", "a", "b", ".", "..", ""};
    const char *path = pieces[pick(kinds)];

    for (unsigned more = pick(3) + (pick(8) == 0); more > 0; more--)
        path = text("%s/%s", path, pieces[pick(kinds)]);
    return path;
}

/* Whether every parent of path is a real directory. */
static bool is_plain(const char *path)
{
    struct stat status;

    for (const char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        if (lstat(text("%.*s", (int)(slash - path), path), &status) < 0 || !S_ISDIR(status.st_mode))
            return false;
    }
    return true;
}

/* Returns whether something was made, which needs a free name. */
static bool add_entry(const char *top, bool mounts)
{
    const char *path = text("%s/%s", top, random_path(3));
    const char *target = pick(4) == 0 ? "../../outside" : text("./%s", random_path(11));
    unsigned kind = pick(16);

    if (!is_plain(path) || exists(path))
        return false;
    if (kind < 8 && mkdir(path, 0755) == 0)
        return kind > 0 || !mounts || bind_mount(path, path) == 0;
    if (kind < 11)
        return symlink(target, path) == 0;
    if (kind == 11)
        return mkfifo(path, 0600) == 0;
    if (kind == 12)
        return link("../outside/secret", path) == 0;
    write_file(path, path);
    return true;
}

static int add_to_sum(const char *path, const struct stat *status, int type, struct FTW *at)
{
    uint64_t hash = status->st_mode + (type == FTW_F ? (uint64_t)status->st_size << 20 : 0);

    (void)at;
    for (; *path != '\0'; path++)
        hash = hash * 1099511628211U + (unsigned char)*path;
    tree_sum += hash;
    return 0;
}

/* As an edit sees it, through any link that the handle follows. */
static bool is_hard_linked(cubby_dir *handle, const char *path)
{
    cubby_writer *writer;
    int result = cubby_writer_open(handle, path, CUBBY_WRITE_EDIT, 0, &writer, &failure);

    cubby_writer_abort(&writer);
    cubby_error_free(&failure);
    return result == -EMLINK || result == -EXDEV;
}

static void operate(cubby_dir *handle, FILE *log)
{
    enum fs_operation operation = pick(FS_OPERATION_COUNT);
    const char *path = random_path(11), *other = random_path(8);
    char seen[FS_SEEN_SIZE];

    /* A write in place is meant to reach a file's other names, and here they lie outside. */
    if (operation == FS_WRITE_IN_PLACE && is_hard_linked(handle, path))
        operation = FS_EDIT;

    int result = fs_perform(operation, handle, path, other, seen, &failure);

    (void)fprintf(log, "%s '%s' '%s': %d %s '%s' '%s'\n", fs_operation_names[operation], path,
                  other, result, result < 0 ? cubby_reason_name(cubby_error_reason(failure)) : "ok",
                  cubby_error_path(failure), seen);
    cubby_error_free(&failure);
}

static void play_tree(int seed, bool mounts, FILE *log)
{
    char top[16];
    cubby_dir *handle;

    state = (uint64_t)seed;
    (void)snprintf(top, sizeof(top), "tree%d", seed);
    assert_sys(mkdir(top, 0755));
    for (int tries = 0, made = 0; tries < 4 * ENTRIES && made < ENTRIES; tries++)
        made += add_entry(top, mounts);
    assert_ok(cubby_options_set_flags(options,
                                      (seed % 3 == 1 ? CUBBY_OPTION_FOLLOW_SYMLINKS : 0) |
                                          (seed % 5 == 1 ? CUBBY_OPTION_CROSS_MOUNTS : 0),
                                      NULL));
    assert_ok(cubby_dir_open(top, options, &handle, NULL));
    for (int i = 0; i < OPERATIONS; i++)
        operate(handle, log);
    cubby_dir_close(&handle);
    tree_sum = 0;
    assert_ok(nftw(top, add_to_sum, 8, FTW_PHYS));
    (void)fprintf(log, "%s sums to %llx\n", top, (unsigned long long)tree_sum);
}

static void play(enum resolver resolver, bool mounts)
{
    const char *name = resolver_names[resolver];
    pid_t pid = fork_child();

    if (pid != 0) {
        ck_assert_int_eq(wait_for_child(pid), 0);
        return;
    }

    FILE *log = fopen(text("%s.log", name), "we");

    ck_assert_ptr_nonnull(log);
    if (mounts)
        enter_mount_namespace();
    ck_assert(use_resolver(resolver));
    assert_sys(mkdir(name, 0755));
    assert_sys(chdir(name));
    for (int seed = 0; seed < TREES; seed++)
        play_tree(seed, mounts, log);
    _exit(fclose(log) == 0 ? 0 : 1);
}

/* Returns how many of the agreed lines hold part. */
static int compare(enum resolver resolver, const char *part)
{
    FILE *expected = fopen("kernel.log", "re");
    FILE *actual = fopen(text("%s.log", resolver_names[resolver]), "re");
    char one[512], other[512] = "";
    int count = 0;

    ck_assert(expected != NULL && actual != NULL);
    while (fgets(one, sizeof(one), expected) != NULL) {
        if (fgets(other, sizeof(other), actual) == NULL || strcmp(one, other) != 0)
            ck_abort_msg("kernel: %s%s: %s", one, resolver_names[resolver], other);
        count += strstr(one, part) != NULL;
    }
    assert_ok(fclose(expected));
    assert_ok(fclose(actual));
    return count;
}

static void check_agreement(bool mounts)
{
    static const char *const outcomes[] = {" ok ",      " system ",  " invalid ", " escape ",
                                           " symlink ", " special ", " hardlink "};

    fs_begin(RESOLVER_KERNEL, 0);
    for (enum resolver resolver = 0; resolver < RESOLVER_COUNT; resolver++) {
        play(resolver, mounts);
        ck_assert_int_eq(compare(resolver, " mount ") > 0, mounts);
    }
    /* Agreement would be cheap if the trees never led anywhere. */
    for (int i = 0; i < COUNT(outcomes); i++)
        ck_assert_msg(compare(RESOLVER_WALK_ENOSYS, outcomes[i]) >= 5, "few of%s", outcomes[i]);
    fs_end();
}

START_TEST(resolvers_agree)
{
    check_agreement(false);
}
END_TEST

START_TEST(resolvers_agree_among_mounts)
{
    check_agreement(true);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, resolvers_agree);
    add_root_test(tests, resolvers_agree_among_mounts, "mounts");
}
