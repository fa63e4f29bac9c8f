/* Listing, making, moving and removing. */
#include "support/child.h"
#include "support/fs_fixture.h"

#include <sys/resource.h>

#define RIVALS 4

START_TEST(entries_are_described_not_followed)
{
    cubby_stat status, listed;
    struct stat own;
    cubby_list *list;
    const char *name;
    char *target;

    fs_begin(_i, 0);
    assert_sys(unlink("in/sub/file"));
    assert_sys(symlink("../../outside", "in/sub/link"));
    assert_sys(lstat("in/sub/link", &own));
    assert_ok(cubby_dir_stat(dir, "sub/link", &status, NULL));
    ck_assert(status.type == CUBBY_TYPE_SYMLINK && status.inode == own.st_ino &&
              status.device == (uint64_t)own.st_dev && status.size == 13 && status.links == 1 &&
              status.mtime_nanoseconds == own.st_mtim.tv_nsec);
    assert_ok(cubby_dir_readlink(dir, "sub/link", &target, NULL));
    ck_assert_str_eq(target, "../../outside");
    free(target);
    assert_fails(cubby_dir_readlink(dir, "file", &target, &failure), EINVAL, SYSTEM);

    /* A list outlives its handle, and the name that it was opened by. */
    assert_ok(cubby_list_open(dir, "sub", &list, NULL));
    cubby_dir_close(&dir);
    assert_sys(rename("in/sub", "in/moved"));
    assert_ok(cubby_list_next(list, &name, &listed, NULL));
    ck_assert_str_eq(name, "link");
    ck_assert_mem_eq(&listed, &status, sizeof(status));
    assert_ok(cubby_list_next(list, &name, NULL, NULL));
    ck_assert_ptr_null(name);
    cubby_list_close(&list);
    fs_end();
}
END_TEST

START_TEST(directories_are_made_and_removed)
{
    fs_begin(_i, 0);
    assert_fails(cubby_dir_mkdir(dir, "a/b", 0, 0, &failure), ENOENT, SYSTEM);
    assert_ok(cubby_dir_mkdir(dir, "a/b/", CUBBY_MKDIR_PARENTS, 0577, NULL));
    ck_assert(mode_of("in/a") == 0755 && mode_of("in/a/b") == (CBY_WINDOWS ? 0755 : 0555));
    assert_ok(cubby_dir_mkdir(dir, ".", CUBBY_MKDIR_PARENTS, 0, NULL));
    assert_fails(cubby_dir_mkdir(dir, "a", 0, 0, &failure), EEXIST, SYSTEM);
    assert_fails(cubby_dir_mkdir(dir, "file", CUBBY_MKDIR_PARENTS, 0, &failure), EEXIST, SYSTEM);
    assert_fails(cubby_dir_rmdir(dir, "a", &failure), ENOTEMPTY, SYSTEM);
    assert_fails(cubby_dir_rmdir(dir, "file", &failure), ENOTDIR, SYSTEM);
    assert_fails(cubby_dir_unlink(dir, "a", &failure), EISDIR, SYSTEM);
    assert_fails(cubby_dir_remove_tree(dir, "a/..", &failure), EXDEV, ESCAPE);
    link_if_possible("../../outside", "in/a/link");
    if (!CBY_WINDOWS)
        assert_sys(mkfifo("in/a/fifo", 0600));
    assert_ok(cubby_dir_remove_tree(dir, "a", NULL));
    assert_ok(cubby_dir_remove_tree(dir, "a/b", NULL));
    assert_ok(cubby_dir_remove_tree(dir, "file", NULL));
    ck_assert_int_eq(count_entries("in"), 1);
    fs_end();
}
END_TEST

START_TEST(renames_go_between_handles)
{
    uint64_t keep = CUBBY_RENAME_NO_REPLACE;
    cubby_dir *sub;

    fs_begin(_i, 0);
    assert_sys(mkdir("in/empty", 0755));
    assert_ok(cubby_dir_open_sub(dir, "sub", &sub, NULL));
    assert_fails(cubby_dir_rename(dir, "file", sub, "file", keep, &failure), EEXIST, SYSTEM);
    assert_fails(cubby_dir_rename(dir, "sub", dir, "empty", keep, &failure), EEXIST, SYSTEM);
    assert_fails(cubby_dir_rename(dir, "sub", sub, "inner", keep, &failure), EINVAL, SYSTEM);
    assert_fails(cubby_dir_rename(dir, "file", sub, "new/", 0, &failure), ENOTDIR, SYSTEM);
    assert_fails(cubby_dir_rename(dir, "file", NULL, "new", 0, &failure), EINVAL, INVALID);
    ck_assert_int_eq(count_entries("in/sub"), 1);
    assert_ok(cubby_dir_rename(dir, "file", sub, "new", keep, NULL));
    assert_ok(cubby_dir_rename(dir, "empty/", sub, "empty/", keep, NULL));
    assert_ok(cubby_dir_rename(sub, "new", sub, "file", 0, NULL));
    assert_content("in/sub/file", "top");
    ck_assert_int_eq(count_entries("in"), 1);
    cubby_dir_close(&sub);
    fs_end();
}
END_TEST

START_TEST(own_closed_directories_are_removed)
{
    fs_drop_privilege();
    fs_begin(_i, 0);
    assert_sys(mkdir("in/sub/shut", 0755));
    write_file("in/sub/shut/file", "");
    assert_sys(chmod("in/sub/shut", 0));
    assert_sys(chmod("in/sub", 0555));
    assert_fails(cubby_dir_remove_tree(dir, "sub/file", &failure), EACCES, SYSTEM);
    assert_ok(cubby_dir_remove_tree(dir, "sub", NULL));
    ck_assert(!exists("in/sub"));
    fs_end();
}
END_TEST

/* A chain of directories named "d" in in/sub, every branch-th with a side branch. */
static void make_chain(int depth, int branch)
{
    int fd = open("in/sub", O_RDONLY | O_CLOEXEC);

    for (int i = 0; i < depth; i++) {
        int parent = fd;

        if (mkdirat(parent, "d", 0755) < 0 ||
            (i % branch == 0 && (mkdirat(parent, "e", 0755) < 0 || mkfifoat(parent, "e/f", 0) < 0)))
            ck_abort_msg("level %d: errno %d", i, errno);
        fd = openat(parent, "d", O_RDONLY | O_CLOEXEC);
        (void)close(parent);
    }
    assert_sys(close(fd));
}

START_TEST(a_deep_tree_is_removed_with_few_descriptors)
{
    struct rlimit few = {64, 64};

    fs_begin(_i, 0);
    make_chain(10000, 97);
    assert_sys(setrlimit(RLIMIT_NOFILE, &few));
    assert_ok(cubby_dir_remove_tree(dir, "sub", NULL));
    ck_assert(!exists("in/sub"));
    fs_end();
}
END_TEST

static void run_rivals(bool removing)
{
    pid_t pids[RIVALS];
    int gate[2];
    char byte;

    assert_sys(pipe(gate));
    for (int i = 0; i < RIVALS; i++) {
        pids[i] = fork_child();
        if (pids[i] != 0)
            continue;
        if (close(gate[1]) < 0 || read(gate[0], &byte, 1) != 0)
            _exit(1);
        _exit(-(removing
                    ? cubby_dir_remove_tree(dir, "sub", NULL)
                    : cubby_dir_mkdir(dir, "sub/a/b/c/d/e/f/g/h", CUBBY_MKDIR_PARENTS, 0, NULL)));
    }
    assert_sys(close(gate[0]));
    assert_sys(close(gate[1]));
    for (int i = 0; i < RIVALS; i++)
        ck_assert_int_eq(wait_for_child(pids[i]), 0);
}

START_TEST(rivals_all_succeed)
{
    fs_begin(_i, 0);
    for (int round = 0; round < 10; round++) {
        make_chain(60, 2);
        run_rivals(true);
        ck_assert(!exists("in/sub"));
        run_rivals(false);
        ck_assert(exists("in/sub/a/b/c/d/e/f/g/h"));
    }
    fs_end();
}
END_TEST

void add_tests(TCase *tests)
{
    add_fs_test(tests, entries_are_described_not_followed);
    add_fs_test(tests, directories_are_made_and_removed);
    add_fs_test(tests, renames_go_between_handles);
    add_fs_test(tests, own_closed_directories_are_removed);
    add_fs_test(tests, a_deep_tree_is_removed_with_few_descriptors);
    add_fs_test(tests, rivals_all_succeed);
}
