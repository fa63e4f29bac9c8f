/* Copying files and trees. */
#include "support/fs_fixture.h"

static int copy(const char *source, const char *destination, uint64_t flags)
{
    return cubby_dir_copy(dir, source, dir, destination, flags | CUBBY_COPY_NO_SYNC, options,
                          &failure);
}

static struct stat status_of(const char *path)
{
    struct stat status;

    assert_sys(lstat(path, &status));
    return status;
}

START_TEST(modes_lose_set_id_bits_and_the_umask)
{
    fs_drop_privilege();
    fs_begin(_i, 0);
    assert_sys(mkdir("in/sub/shared", 0755));
    assert_sys(chmod("in/sub/shared", 03777));
    assert_sys(chmod("in/sub/file", 06777));
    assert_sys(chmod("in/sub", 0555));
    assert_ok(cubby_dir_copy(dir, "sub", dir, "copy", 0, NULL, NULL));
    assert_ok(copy("sub/file", "file", 0));
    ck_assert_uint_eq(mode_of("in/copy"), 0555);
    ck_assert_uint_eq(mode_of("in/copy/shared"), 01755);
    ck_assert_uint_eq(mode_of("in/copy/file"), 0755);
    ck_assert_uint_eq(mode_of("in/file"), 0755);
    assert_content("in/copy/file", "nested");
    fs_end();
}
END_TEST

START_TEST(the_destination_is_not_followed)
{
    fs_begin(_i, CUBBY_OPTION_FOLLOW_SYMLINKS);
    assert_sys(mkdir("in/sub/inner", 0755));
    write_file("in/sub/inner/secret", "overwritten");
    assert_sys(mkdir("in/copy", 0755));
    assert_sys(symlink("../../outside", "in/copy/inner"));
    assert_sys(symlink("../../outside/secret", "in/copy/file"));
    assert_sys(symlink("sub", "in/link"));
    assert_fails(copy("link/file", "new", 0), ELOOP, SYMLINK);
    assert_fails(copy("sub", "copy", 0), ELOOP, SYMLINK);
    assert_ok(copy("sub", "copy", CUBBY_COPY_SKIP_UNSAFE));
    ck_assert(warned == 2 && audited == 2);
    audited = 0;
    assert_sys(unlink("in/copy/inner"));
    assert_sys(mkfifo("in/copy/inner", 0600));
    assert_fails(copy("file", "copy/inner", 0), EPERM, SPECIAL);
    assert_fails(copy("sub", "copy/inner", 0), EPERM, SPECIAL);
    assert_fails(copy("sub", "file", 0), ENOTDIR, SYSTEM);
    assert_sys(link("outside/secret", "in/hard"));
    assert_ok(copy("file", "hard", 0));
    fs_end();
}
END_TEST

START_TEST(a_tree_is_not_copied_into_itself)
{
    cubby_dir *inner;

    fs_begin(_i, 0);
    assert_sys(mkdir("in/sub/sub", 0755));
    assert_ok(cubby_dir_open("in/sub/sub", options, &inner, NULL));
    assert_fails(copy("sub", "sub", 0), EINVAL, INVALID);
    assert_fails(copy("sub", "sub/sub", 0), EINVAL, INVALID);
    assert_fails(copy(".", "new", 0), EINVAL, INVALID);
    assert_fails(cubby_dir_copy(dir, "sub", inner, ".", 0, NULL, &failure), EINVAL, INVALID);
    ck_assert_int_eq(count_entries("in/sub/sub"), 0);
    /* sub/sub would land on the source. */
    assert_fails(copy("sub", ".", 0), EINVAL, INVALID);
    cubby_dir_close(&inner);
    fs_end();
}
END_TEST

START_TEST(a_bind_mount_does_not_hide_an_overlap)
{
    cubby_dir *alias;

    enter_mount_namespace();
    fs_begin(_i, 0);
    assert_sys(mkdir("in/sub/inner", 0755));
    assert_sys(mkdir("alias", 0755));
    assert_sys(bind_mount("in/sub/inner", "alias"));
    assert_ok(cubby_dir_open("alias", options, &alias, NULL));
    assert_fails(cubby_dir_copy(dir, "sub", alias, "new", 0, NULL, &failure), EINVAL, INVALID);
    ck_assert_int_eq(count_entries("alias"), 0);
    cubby_dir_close(&alias);
    fs_end();
}
END_TEST

START_TEST(holes_stay_holes)
{
    off_t size = (off_t)5 << 30, middle = ((off_t)4 << 30) + 5;
    char found[4] = "";

    fs_begin(_i, 0);

    int fd = open("in/file", O_RDWR | O_CLOEXEC);

    ck_assert_int_eq(pwrite(fd, "mid", 3, middle), 3);
    assert_sys(ftruncate(fd, size));
    assert_sys(close(fd));
    assert_ok(copy("file", "copy", 0));
    ck_assert_int_eq(status_of("in/copy").st_size, size);
    ck_assert_int_lt(status_of("in/copy").st_blocks, 20000);
    assert_content("in/copy", "top");
    fd = open("in/copy", O_RDONLY | O_CLOEXEC);
    ck_assert_int_eq(pread(fd, found, 3, middle), 3);
    ck_assert_str_eq(found, "mid");
    assert_sys(close(fd));
    fs_end();
}
END_TEST

#define LONG_FILE (17 << 20)

static void make_long_file(void)
{
    char *data = calloc(1, LONG_FILE);

    assert_ok(cubby_file_write(dir, "file", CUBBY_WRITE_NO_SYNC, 0, data, LONG_FILE, NULL));
    free(data);
}

static bool resize_source(void *size, uint64_t entries, uint64_t bytes)
{
    (void)entries;
    return bytes == 0 || truncate("in/file", *(off_t *)size) == 0;
}

START_TEST(a_source_may_grow_or_shrink)
{
    off_t size = 2 * LONG_FILE;

    fs_begin(_i, 0);
    make_long_file();
    cubby_options_set_progress(options, resize_source, &size);
    assert_ok(copy("file", "grown", 0));
    ck_assert_int_eq(status_of("in/grown").st_size, LONG_FILE);
    make_long_file();
    size = LONG_FILE - 100;
    assert_ok(copy("file", "shrunk", 0));
    ck_assert_int_eq(status_of("in/shrunk").st_size, size);
    fs_end();
}
END_TEST

START_TEST(a_file_that_claims_to_be_empty_is_read_within_the_limit)
{
    cubby_dir *proc;

    fs_begin(_i, 0);
    assert_ok(cubby_dir_open("/proc/self", options, &proc, NULL));
    assert_ok(cubby_dir_copy(proc, "status", dir, "status", 0, options, NULL));
    assert_contains(content_of("in/status"), "Name:");
    assert_ok(cubby_options_set_limit(options, CUBBY_LIMIT_BYTES, 100, NULL));
    assert_fails(cubby_dir_copy(proc, "status", dir, "new", 0, options, &failure), EFBIG, LIMIT);
    ck_assert(!exists("in/new"));
    cubby_dir_close(&proc);
    fs_end();
}
END_TEST

static bool stop_at_last_entry(void *last, uint64_t entries, uint64_t bytes)
{
    (void)bytes;
    ck_assert(!exists("in/copy"));
    return entries < *(uint64_t *)last;
}

START_TEST(a_cancelled_copy_leaves_nothing)
{
    uint64_t last = 8;

    fs_drop_privilege();
    fs_begin(_i, 0);
    for (int i = 0; i < 3; i++) {
        assert_sys(mkdir(text("in/sub/%d", i), 0755));
        write_file(text("in/sub/%d/file", i), "x");
        assert_sys(chmod(text("in/sub/%d", i), 0500));
    }
    cubby_options_set_progress(options, stop_at_last_entry, &last);
    assert_fails(copy("sub", "copy", 0), ECANCELED, SYSTEM);
    last++;
    assert_ok(copy("sub", "copy", 0));
    assert_content("in/copy/2/file", "x");
    fs_end();
}
END_TEST

START_TEST(the_default_depth_is_256)
{
    char path[1024] = "sub";

    fs_begin(_i, 0);
    for (int i = 0; i < 257; i++)
        memcpy(path + 3 + 2 * i, "/d", 3);
    assert_ok(cubby_dir_mkdir(dir, path, CUBBY_MKDIR_PARENTS, 0, NULL));
    assert_fails(copy("sub", "copy", CUBBY_COPY_SKIP_UNSAFE), EFBIG, LIMIT);
    assert_ok(copy("sub/d", "copy", 0));
    fs_end();
}
END_TEST

void add_tests(TCase *tests)
{
    add_fs_test(tests, modes_lose_set_id_bits_and_the_umask);
    add_fs_test(tests, the_destination_is_not_followed);
    add_fs_test(tests, a_tree_is_not_copied_into_itself);
    add_root_fs_test(tests, a_bind_mount_does_not_hide_an_overlap, "mounts");
    add_fs_test(tests, holes_stay_holes);
    add_fs_test(tests, a_source_may_grow_or_shrink);
    add_fs_test(tests, a_file_that_claims_to_be_empty_is_read_within_the_limit);
    add_fs_test(tests, a_cancelled_copy_leaves_nothing);
    add_fs_test(tests, the_default_depth_is_256);
}
