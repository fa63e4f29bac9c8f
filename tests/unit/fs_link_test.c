/* Copies of symlinks, judged by the kernel's own resolution, and copies that share one sync. */
#include "support/fs_fixture.h"

#include <ftw.h>

#define KEEPING (CUBBY_COPY_KEEP_LINKS | CUBBY_COPY_SKIP_UNSAFE | CUBBY_COPY_NO_SYNC)

static const char *top;
static int inside, outside;

static int judge_link(const char *path, const struct stat *status, int type, struct FTW *at)
{
    char *real = type == FTW_SL ? realpath(path, NULL) : NULL;
    size_t length = strlen(top);

    (void)status, (void)at;
    if (real != NULL && strncmp(real, top, length) == 0 && strchr("/", real[length]) != NULL)
        inside++;
    else if (real != NULL)
        outside++;
    free(real);
    return 0;
}

/* How many links in the tree lead out of it. */
static int count_escapes(const char *tree)
{
    char *real = realpath(tree, NULL);

    top = real;
    outside = 0;
    assert_ok(nftw(tree, judge_link, 8, FTW_PHYS));
    free(real);
    return outside;
}

static void make_random_links(const char *tree, unsigned *seed)
{
    static const char *const places[] = {"x", "y", "a/x", "a/y", "a/a/x", "a/a/y"};
    static const char *const names[] = {"..", "..", "a", "a", "x", "y", "."};

    for (int i = 0; i < COUNT(places); i++) {
        const char *target = names[rand_r(seed) % COUNT(names)];

        for (int more = rand_r(seed) % 4; more > 0; more--)
            target = text("%s/%s", target, names[rand_r(seed) % COUNT(names)]);
        (void)unlink(text("%s/%s", tree, places[i]));
        assert_sys(symlink(target, text("%s/%s", tree, places[i])));
    }
}

START_TEST(no_copied_link_leads_out_of_a_random_tree)
{
    unsigned seed = (unsigned)_i;
    int in_sources = 0, kept = 0;

    fs_begin(_i, 0);
    assert_ok(cubby_dir_mkdir(dir, "t/a/a", CUBBY_MKDIR_PARENTS, 0, NULL));
    for (int round = 0; round < 100; round++) {
        make_random_links("in/t", &seed);
        in_sources += count_escapes("in/t");
        assert_ok(cubby_dir_copy(dir, "t", dir, "u", KEEPING, NULL, NULL));
        inside = 0;
        ck_assert_msg(count_escapes("in/u") == 0, "round %d", round);
        kept += inside;
        /* Two of every three copies are merged into an earlier one. */
        if (round % 3 == 2)
            assert_ok(cubby_dir_remove_tree(dir, "u", NULL));
    }
    ck_assert_int_gt(in_sources, 20);
    ck_assert_int_gt(kept, 50);
    fs_end();
}
END_TEST

static bool swap_at_step(void *context, uint64_t entries, uint64_t bytes)
{
    (void)bytes;
    if (entries == *(uint64_t *)context) {
        assert_sys(rename("in/t/a", "in/spare2"));
        assert_sys(rename("in/spare", "in/t/a"));
        assert_sys(rename("in/spare2", "in/spare"));
    }
    return true;
}

/* "a/.." is the tree while a is a directory, and its parent while a is a link to ".". */
START_TEST(a_swap_during_the_copy_does_not_undo_a_proof)
{
    fs_begin(_i, 0);
    assert_sys(mkdir("in/t", 0755));
    assert_sys(mkdir("in/t/a", 0755));
    assert_sys(symlink(".", "in/spare"));
    for (int i = 0; i < 12; i++)
        assert_sys(symlink("a/..", text("in/t/link%d", i)));
    /* Each step is tried twice, so that the swap goes each way. */
    for (uint64_t round = 4; round < 30; round++) {
        uint64_t step = round / 2;

        cubby_options_set_progress(options, swap_at_step, &step);
        assert_ok(cubby_dir_copy(dir, "t", dir, "u", KEEPING, options, NULL));
        ck_assert_msg(count_escapes("in/u") == 0, "round %d", (int)round);
        assert_ok(cubby_dir_remove_tree(dir, "u", NULL));
    }
    fs_end();
}
END_TEST

START_TEST(nothing_is_named_before_a_shared_sync_succeeds)
{
    fs_begin(_i, 0);
    for (int i = 0; i < 30; i++)
        write_file(text("in/sub/%d", i), "new");
    assert_sys(mkdir("in/old", 0755));
    ck_assert(refuse_call("syncfs", EIO));
    if (cubby_dir_copy(dir, "sub", dir, "new", 0, NULL, &failure) == 0) {
        /* This kernel or volume has each file synced by itself. */
        ck_assert_int_eq(count_entries("in/new"), 31);
    } else {
        assert_fails(-cubby_error_errno(failure), EIO, SYSTEM);
        ck_assert(!exists("in/new"));
        assert_fails(cubby_dir_copy(dir, "sub", dir, "old", 0, NULL, &failure), EIO, SYSTEM);
        ck_assert_int_eq(count_entries("in/old"), 8);
    }
    fs_end();
}
END_TEST

void add_tests(TCase *tests)
{
    add_fs_test(tests, no_copied_link_leads_out_of_a_random_tree);
    add_fs_test(tests, a_swap_during_the_copy_does_not_undo_a_proof);
    add_fs_test(tests, nothing_is_named_before_a_shared_sync_succeeds);
}
