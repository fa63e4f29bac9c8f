/* What a path may and may not reach: escapes, links, mounts, special files and odd names. */
#include "os/socket.h"
#include "resolve/handle.h"
#include "support/fs_fixture.h"
#include "support/fs_operations.h"

#define assert_all_fail(path, code, why) all_fail(__LINE__, path, code, CUBBY_REASON_##why)

static char seen[FS_SEEN_SIZE];

static void all_fail(int line, const char *path, int code, cubby_reason reason)
{
    for (int i = 0; i < FS_OPERATION_COUNT; i++) {
        const char *name = text("%s %.99s", fs_operation_names[i], path);

        check_failure(name, line, fs_perform(i, dir, path, "file", seen, &failure), code, reason);
    }
}

static const char *read_text(const char *path)
{
    ck_assert_msg(fs_perform(FS_READ, dir, path, NULL, seen, &failure) == 0, "%s",
                  cubby_error_message(failure));
    return seen;
}

START_TEST(the_filter_picks_the_resolver)
{
    fs_begin(RESOLVER_KERNEL, 0);
    ck_assert_str_eq(read_text("sub/file"), "nested");
    /* A filter may come after the handle has seen openat2 work. */
    ck_assert(use_resolver(_i));
    ck_assert_str_eq(read_text("sub/file"), "nested");
    ck_assert_uint_eq(cubby_dir_guarantees(dir),
                      CUBBY_GUARANTEE_BIND_MOUNTS |
                          (_i == RESOLVER_KERNEL ? CUBBY_GUARANTEE_KERNEL : 0));
    fs_end();
}
END_TEST

START_TEST(escapes_are_refused)
{
    fs_begin(_i, 0);
    assert_all_fail("../outside/secret", EXDEV, ESCAPE);
    assert_all_fail("sub/../../in/file", EXDEV, ESCAPE);
    assert_all_fail("..", EXDEV, ESCAPE);
    assert_all_fail(text("%s/in/file", scratch_dir()), EXDEV, ESCAPE);
    assert_all_fail("", EINVAL, INVALID);
    ck_assert_str_eq(read_text(".//none/../sub/./file"), "nested");
    fs_end();
}
END_TEST

START_TEST(symlinks_are_refused)
{
    fs_begin(_i, 0);
    assert_sys(symlink("../outside", "in/out"));
    assert_sys(symlink("sub", "in/inner"));
    assert_sys(symlink("../outside/new", "in/dangling"));
    assert_all_fail("out/secret", ELOOP, SYMLINK);
    assert_all_fail("inner/file", ELOOP, SYMLINK);
    assert_all_fail("out/", ELOOP, SYMLINK);
    assert_all_fail("out/.", ELOOP, SYMLINK);
    assert_fails(try_open(dir, "dangling", 0), ELOOP, SYMLINK);
    assert_fails(try_open(dir, "dangling", CUBBY_OPEN_CREATE), ELOOP, SYMLINK);
    assert_fails(try_open(dir, "dangling", CUBBY_OPEN_EXCLUSIVE), EEXIST, SYSTEM);
    assert_fails(fs_perform(FS_LIST, dir, "out", NULL, seen, &failure), ELOOP, SYMLINK);
    ck_assert_str_eq(audited_operation, "list");
    assert_fails(cubby_dir_mkdir(dir, "out", CUBBY_MKDIR_PARENTS, 0, &failure), ELOOP, SYMLINK);
    assert_all_fail("file/", ENOTDIR, SYSTEM);
    assert_all_fail("file/x", ENOTDIR, SYSTEM);
    fs_end();
}
END_TEST

START_TEST(links_that_stay_inside_may_be_followed)
{
    static const char *const links[][2] = {
        {"sub", "in/a"},          {"../a/./file", "in/sub/b"},
        {"..", "in/sub/up"},      {"../outside", "in/out"},
        {"../in/sub", "in/back"}, {"/etc", "in/absolute"},
        {"loop", "in/loop"},      {"sub/new", "in/dangling"},
        {"file/", "in/slash"},    {"none/../file", "in/gap"},
    };

    fs_begin(_i, CUBBY_OPTION_FOLLOW_SYMLINKS);
    for (int i = 0; i < COUNT(links); i++)
        assert_sys(symlink(links[i][0], links[i][1]));
    ck_assert_str_eq(read_text("a/up/a/b"), "nested");
    assert_fails(try_open(dir, "out/secret", 0), EXDEV, ESCAPE);
    assert_fails(try_open(dir, "back/file", 0), EXDEV, ESCAPE);
    assert_fails(try_open(dir, "absolute/passwd", 0), EXDEV, ESCAPE);
    assert_fails(try_open(dir, "loop", 0), ELOOP, SYMLINK);
    assert_fails(try_open(dir, "slash", 0), ENOTDIR, SYSTEM);
    assert_fails(try_open(dir, "gap", 0), ENOENT, SYSTEM);
    assert_fails(cubby_dir_remove_tree(dir, "sub/up/", &failure), EXDEV, ESCAPE);
    assert_ok(try_open(dir, "dangling", CUBBY_OPEN_CREATE));
    assert_ok(cubby_dir_mkdir(dir, "a/x/y", CUBBY_MKDIR_PARENTS, 0, &failure));
    assert_ok(write_text(dir, "a/b", "replaced"));
    assert_ok(cubby_dir_remove_tree(dir, "a", &failure));
    ck_assert(exists("in/sub/new") && exists("in/sub/x/y") && !exists("in/a"));
    assert_content("in/sub/file", "nested");
    assert_content("in/sub/b", "replaced");
    fs_end();
}
END_TEST

START_TEST(proc_links_lead_nowhere)
{
    cubby_dir *proc;

    fs_begin(_i, 0);
    assert_ok(cubby_dir_open("/proc/self", options, &proc, NULL));
    assert_fails(try_open(proc, "cwd/outside/secret", 0), ELOOP, SYMLINK);
    assert_fails(try_open(proc, "exe", 0), ELOOP, SYMLINK);
    cubby_dir_close(&proc);
    fs_reopen(CUBBY_OPTION_FOLLOW_SYMLINKS | CUBBY_OPTION_CROSS_MOUNTS);
    assert_ok(cubby_dir_open("/proc/self", options, &proc, NULL));
    assert_fails(try_open(proc, "cwd/outside/secret", 0), EXDEV, ESCAPE);
    assert_fails(try_open(proc, "root/etc/passwd", 0), EXDEV, ESCAPE);
    cubby_dir_close(&proc);
    fs_end();
}
END_TEST

START_TEST(bind_mounts_are_refused)
{
    enter_mount_namespace();
    fs_begin(_i, 0);
    assert_sys(mkdir("in/sub/mount", 0755));
    write_file("in/sub/bound", "");
    assert_sys(bind_mount("outside", "in/sub/mount"));
    assert_sys(bind_mount("outside/secret", "in/sub/bound"));
    assert_all_fail("sub/mount/secret", EXDEV, MOUNT);
    assert_all_fail("sub/mount/", EXDEV, MOUNT);
    assert_all_fail("sub/bound/x", EXDEV, MOUNT);
    assert_fails(try_open(dir, "sub/bound", 0), EXDEV, MOUNT);
    assert_fails(try_open(dir, "sub/bound", CUBBY_OPEN_WRITE | CUBBY_OPEN_TRUNCATE), EXDEV, MOUNT);
    assert_fails(write_text(dir, "sub/bound", "x"), EXDEV, MOUNT);
    assert_fails(cubby_dir_copy(dir, "sub", dir, "copy", 0, NULL, &failure), EXDEV, MOUNT);
    assert_fails(cubby_dir_remove_tree(dir, "sub", &failure), EXDEV, MOUNT);

    fs_reopen(CUBBY_OPTION_CROSS_MOUNTS);
    ck_assert_str_eq(read_text("sub/mount/secret"), "secret");
    assert_fails(cubby_dir_rename(dir, "file", dir, "sub/mount/x", 0, &failure), EXDEV, MOUNT);
    assert_fails(cubby_dir_remove_tree(dir, "sub/mount", &failure), EXDEV, MOUNT);
    assert_sys(remove_mount("in/sub/bound"));
    assert_fails(cubby_dir_remove_tree(dir, "sub", &failure), EXDEV, MOUNT);
    fs_end();
}
END_TEST

START_TEST(without_mount_ids_the_guarantee_is_withdrawn)
{
    enter_mount_namespace();
    fs_begin(RESOLVER_OLD_KERNEL, 0);
    assert_sys(mount_tmpfs("in/sub", NULL));
    assert_sys(mount_tmpfs("/proc", NULL));
    ck_assert_uint_eq(cubby_dir_guarantees(dir), 0);
    assert_all_fail("sub/x", EXDEV, MOUNT);
    assert_sys(remove_mount("/proc"));
    fs_end();
}
END_TEST

static void refuse_special(const char *path)
{
    for (int i = 0; i < 2; i++) {
        assert_fails(try_open(dir, path, 0), EPERM, SPECIAL);
        /* Again as on a kernel that has openat2 but cannot check the type. */
        atomic_fetch_or(&dir->lacks, CBY_LACKS_REGULAR);
    }
    assert_fails(try_open(dir, path, CUBBY_OPEN_WRITE), EPERM, SPECIAL);
    assert_fails(write_text(dir, path, "x"), EPERM, SPECIAL);
    fs_reopen(0);
}

START_TEST(fifos_and_sockets_are_refused)
{
    fs_begin(_i, 0);
    assert_sys(mkfifo("in/fifo", 0600));
    assert_sys(close(cby_unix_bind("in/socket")));
    refuse_special("fifo");
    refuse_special("socket");
    assert_fails(try_open(dir, "sub", 0), EISDIR, SYSTEM);
    assert_fails(try_open(dir, ".", 0), EISDIR, SYSTEM);
    assert_fails(try_open(dir, "none/", 0), ENOENT, SYSTEM);
    assert_fails(try_open(dir, "none/", CUBBY_OPEN_CREATE), EISDIR, SYSTEM);
    fs_end();
}
END_TEST

START_TEST(devices_are_refused)
{
    struct stat null;

    fs_begin(_i, 0);
    assert_sys(stat("/dev/null", &null));
    assert_sys(mknod("in/null", S_IFCHR | 0600, null.st_rdev));
    refuse_special("null");
    fs_end();
}
END_TEST

START_TEST(a_hard_link_is_not_written_through)
{
    fs_begin(_i, 0);
    assert_sys(link("outside/secret", "in/hard"));
    assert_fails(try_open(dir, "hard", CUBBY_OPEN_WRITE | CUBBY_OPEN_TRUNCATE), EMLINK, HARDLINK);
    assert_ok(try_open(dir, "hard", 0));
    assert_ok(write_text(dir, "hard", "own"));
    fs_end();
}
END_TEST

START_TEST(descriptors_are_as_asked)
{
    uint64_t append = CUBBY_OPEN_WRITE | CUBBY_OPEN_APPEND;
    int fd;

    fs_begin(_i, 0);
    for (int i = 0; i < 3; i++) {
        assert_ok(cubby_file_open(dir, "file", i == 2 ? append : 0, 0, &fd, NULL));
        if (!CBY_WINDOWS) {
            ck_assert_int_eq(fcntl(fd, F_GETFL) & (O_ACCMODE | O_NONBLOCK | O_APPEND),
                             i == 2 ? O_WRONLY | O_APPEND : O_RDONLY);
            ck_assert_int_eq(fcntl(fd, F_GETFD), FD_CLOEXEC);
        }
        assert_sys(close(fd));
        atomic_fetch_or(&dir->lacks, CBY_LACKS_REGULAR);
    }
    assert_ok(try_open(dir, "file", CUBBY_OPEN_WRITE | CUBBY_OPEN_TRUNCATE));
    assert_content("in/file", "");
    assert_ok(try_open(dir, "new", CUBBY_OPEN_EXCLUSIVE));
    ck_assert_uint_eq(mode_of("in/new"), 0600);
    assert_fails(try_open(dir, "file", CUBBY_OPEN_TRUNCATE), EINVAL, INVALID);
    assert_fails(try_open(dir, "file", 0x40), EINVAL, INVALID);
    assert_fails(try_open(NULL, "file", 0), EINVAL, INVALID);
    assert_fails(try_open(dir, NULL, 0), EINVAL, INVALID);
    assert_fails(cubby_file_open(dir, "file", 0, 010000, &fd, &failure), EINVAL, INVALID);
    fs_end();
}
END_TEST

START_TEST(searching_a_directory_is_enough)
{
    fs_drop_privilege();
    fs_begin(_i, 0);
    assert_sys(chmod("in", 0111));
    assert_sys(chmod("in/sub", 0311));
    fs_reopen(0);
    ck_assert_str_eq(read_text("sub/file"), "nested");
    assert_ok(cubby_file_write(dir, "sub/new", 0, 0, "x", 1, &failure));
    assert_fails(fs_perform(FS_LIST, dir, "sub", NULL, seen, &failure), EACCES, SYSTEM);
    assert_sys(chmod("in/sub", 0));
    assert_fails(try_open(dir, "sub/file", 0), EACCES, SYSTEM);
    fs_end();
}
END_TEST

START_TEST(long_paths_meet_one_limit)
{
    static char path[100001];

    fs_begin(_i, 0);
    for (int i = 0; i < 4095; i++)
        path[i] = i % 100 == 99 ? '/' : 'a';
    assert_ok(cubby_dir_mkdir(dir, path, CUBBY_MKDIR_PARENTS, 0, &failure));
    assert_ok(fs_perform(FS_LIST, dir, path, NULL, seen, &failure));
    path[4095] = 'a';
    assert_all_fail(path, ENAMETOOLONG, LIMIT);
    path[99] = '\0';
    assert_ok(cubby_dir_remove_tree(dir, path, &failure));
    assert_all_fail(text("%0300d/x", 0), ENAMETOOLONG, SYSTEM);
    for (int i = 0; i < 19999; i++)
        memcpy(path + 5 * i, "a/../", sizeof("a/../"));
    memcpy(path + 5 * 19999, "file", sizeof("file"));
    ck_assert_str_eq(read_text(path), "top");
    fs_end();
}
END_TEST

START_TEST(windows_names_may_be_refused)
{
    static const char *const unsafe[] = {"CON",   "nul.tar.gz", "Aux .c",      "lpt1",   "a:b",
                                         "a\\b",  "dot.",       "space ",      "prn/x",  "a?",
                                         "a\x01", "CONOUT$",    "COM\xc2\xb9", "sub/..."};
    static const char *const safe[] = {"console", "com", "com10", ".con", "a.nul", "\xc3\xa9"};

    fs_begin(_i, CUBBY_OPTION_PORTABLE_NAMES);
    for (int i = 0; i < COUNT(unsafe); i++)
        assert_all_fail(unsafe[i], EINVAL, UNPORTABLE);
    for (int i = 0; i < COUNT(safe); i++)
        assert_ok(write_text(dir, safe[i], ""));
    if (!CBY_WINDOWS) {
        write_file("in/sub/CON", "");
        assert_fails(cubby_dir_copy(dir, "sub", dir, "copy", 0, NULL, &failure), EINVAL,
                     UNPORTABLE);
    }
    fs_end();
}
END_TEST

START_TEST(handles_are_pinned)
{
    cubby_dir *sub, *adopted;

    fs_begin(_i, 0);

    int fd = open("in/sub", O_RDONLY | O_CLOEXEC);

    assert_ok(cubby_dir_open_sub(dir, "sub", &sub, NULL));
    assert_ok(cubby_dir_open_fd(fd, options, &adopted, NULL));
    assert_sys(close(fd));
    assert_sys(rename("in/sub", "in/moved"));
    link_if_possible("../outside", "in/sub");
    assert_ok(try_open(sub, "file", 0));
    assert_ok(try_open(adopted, "file", 0));
    assert_fails(try_open(sub, "../file", 0), EXDEV, ESCAPE);
    ck_assert_int_eq(try_open(sub, "secret", 0), -ENOENT);
    ck_assert_str_eq(cubby_error_path(failure), "in/sub/secret");
    cubby_error_free(&failure);
    cubby_dir_close(&sub);
    cubby_dir_close(&adopted);
    assert_fails(cubby_dir_open_fd(AT_FDCWD, options, &adopted, &failure), EBADF, SYSTEM);
    assert_fails(cubby_dir_open("in/file", options, &adopted, &failure), ENOTDIR, SYSTEM);
    fs_end();
}
END_TEST

void add_tests(TCase *tests)
{
    add_fs_test(tests, the_filter_picks_the_resolver);
    add_fs_test(tests, escapes_are_refused);
    add_fs_test(tests, symlinks_are_refused);
    add_fs_test(tests, links_that_stay_inside_may_be_followed);
    add_fs_test(tests, proc_links_lead_nowhere);
    add_root_fs_test(tests, bind_mounts_are_refused, "mounts");
    add_root_test(tests, without_mount_ids_the_guarantee_is_withdrawn, "mounts");
    add_fs_test(tests, fifos_and_sockets_are_refused);
    add_root_fs_test(tests, devices_are_refused, "mknod");
    add_fs_test(tests, a_hard_link_is_not_written_through);
    add_fs_test(tests, descriptors_are_as_asked);
    add_fs_test(tests, searching_a_directory_is_enough);
    add_fs_test(tests, long_paths_meet_one_limit);
    add_fs_test(tests, windows_names_may_be_refused);
    add_fs_test(tests, handles_are_pinned);
}
