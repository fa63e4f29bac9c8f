/* Atomic writes and whole-file reads. */
#include "support/child.h"
#include "support/fs_fixture.h"

#include <glob.h>
#include <signal.h>
#include <sys/file.h>

#define SHA256_OF_ABC "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
#define BIG (256 << 10)

static char big[BIG];

START_TEST(modes_are_exact_or_kept)
{
    fs_begin(_i, 0);
    assert_ok(cubby_file_write(dir, "sub/new", 0, 0, NULL, 0, NULL));
    ck_assert_uint_eq(mode_of("in/sub/new"), 0600);
    assert_ok(cubby_file_write(dir, "sub/new", 0, 04777, "a", 1, NULL));
    ck_assert_uint_eq(mode_of("in/sub/new"), 04777);
    assert_ok(write_text(dir, "sub/new", "b"));
    ck_assert_uint_eq(mode_of("in/sub/new"), 0777);
    assert_content("in/sub/new", "b");
    assert_sys(symlink("../outside/secret", "in/link"));
    assert_ok(write_text(dir, "link", "c"));
    ck_assert_uint_eq(mode_of("in/link"), 0600);
    assert_fails(write_text(dir, "sub", "d"), EISDIR, SYSTEM);
    assert_fails(write_text(dir, "none/", "d"), EISDIR, SYSTEM);
    fs_end();
}
END_TEST

START_TEST(nothing_shows_before_the_commit)
{
    cubby_writer *first, *second, *third;

    fs_begin(_i, 0);
    assert_ok(cubby_writer_open(dir, "new", CUBBY_WRITE_NO_REPLACE, 0, &first, NULL));
    assert_ok(cubby_writer_open(dir, "new", CUBBY_WRITE_NO_REPLACE, 0, &second, NULL));
    assert_ok(cubby_writer_open(dir, "sub/file", 0, 0, &third, NULL));
    cubby_dir_close(&dir);
    assert_ok(cubby_writer_write(first, "a", 1, NULL));
    assert_ok(cubby_writer_write(first, "b", 1, NULL));
    assert_ok(cubby_writer_write(third, "c", 1, NULL));
    ck_assert(!exists("in/new"));
    assert_ok(cubby_writer_commit(&first, NULL));
    assert_fails(cubby_writer_commit(&second, &failure), EEXIST, SYSTEM);
    cubby_writer_abort(&third);
    ck_assert(first == NULL && second == NULL && third == NULL);
    assert_fails(cubby_writer_commit(&third, &failure), EINVAL, INVALID);
    assert_content("in/new", "ab");
    assert_content("in/sub/file", "nested");
    fs_end();
}
END_TEST

START_TEST(a_named_temporary_is_private_and_locked)
{
    cubby_writer *writer;
    glob_t found;

    fs_begin(RESOLVER_OLD_KERNEL, 0);
    assert_ok(cubby_writer_open(dir, "file", 0, 0644, &writer, NULL));
    assert_ok(glob("in/.cubby-*.part", 0, NULL, &found));
    ck_assert_uint_eq(mode_of(found.gl_pathv[0]), 0600);

    int fd = open(found.gl_pathv[0], O_RDONLY | O_CLOEXEC);

    ck_assert(flock(fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK);
    assert_sys(close(fd));
    globfree(&found);
    cubby_writer_abort(&writer);
    fs_end();
}
END_TEST

START_TEST(a_nameless_file_is_linked_through_proc)
{
    fs_begin(_i, 0);
    ck_assert(refuse_linking_descriptors());
    /* Only the rewriting of a nameless file needs this. */
    ck_assert(refuse_call("copy_file_range", EIO));
    assert_ok(write_text(dir, "file", "replaced"));
    assert_ok(write_text(dir, "new", "made"));
    assert_content("in/file", "replaced");
    assert_content("in/new", "made");
    fs_end();
}
END_TEST

START_TEST(a_nameless_file_that_cannot_be_linked_is_rewritten)
{
    fs_begin(_i, 0);
    ck_assert(refuse_call("linkat", EPERM));
    assert_ok(cubby_file_write(dir, "file", 0, 0640, "new", 3, NULL));
    assert_content("in/file", "new");
    ck_assert_uint_eq(mode_of("in/file"), 0640);
    fs_end();
}
END_TEST

START_TEST(a_failed_sync_keeps_the_old_content)
{
    fs_begin(_i, 0);
    ck_assert(refuse_call("fsync", EIO));
    assert_fails(cubby_file_write(dir, "file", 0, 0, "new", 3, &failure), EIO, SYSTEM);
    assert_fails(cubby_dir_copy(dir, "sub/file", dir, "file", 0, NULL, &failure), EIO, SYSTEM);
    assert_fails(cubby_dir_copy(dir, "sub", dir, "copy", 0, NULL, &failure), EIO, SYSTEM);
    assert_content("in/file", "top");
    ck_assert(!exists("in/copy"));
    assert_ok(write_text(dir, "file", "unsynced"));
    fs_end();
}
END_TEST

START_TEST(a_full_disk_keeps_the_old_content)
{
    cubby_writer *writer;

    enter_mount_namespace();
    fs_begin(_i, CUBBY_OPTION_CROSS_MOUNTS);
    assert_sys(mkdir("in/small", 0755));
    assert_sys(mount_tmpfs("in/small", "size=128k"));
    write_file("in/small/file", "old");
    assert_fails(cubby_file_write(dir, "small/file", 0, 0, big, BIG, &failure), ENOSPC, SYSTEM);
    assert_ok(cubby_writer_open(dir, "small/file", 0, 0, &writer, NULL));
    assert_fails(cubby_writer_write(writer, big, BIG, &failure), ENOSPC, SYSTEM);
    assert_fails(cubby_writer_commit(&writer, &failure), ENOSPC, SYSTEM);
    assert_ok(cubby_file_write(dir, "sub/file", 0, 0, big, BIG, NULL));
    assert_fails(cubby_dir_copy(dir, "sub", dir, "small", 0, NULL, &failure), ENOSPC, SYSTEM);
    assert_fails(cubby_dir_copy(dir, "sub", dir, "small/new", 0, NULL, &failure), ENOSPC, SYSTEM);
    assert_content("in/small/file", "old");
    ck_assert_int_eq(count_entries("in/small"), 1);
    fs_end();
}
END_TEST

static bool write_in_place(void)
{
    int fd = open("in/file", O_WRONLY | O_TRUNC | O_CLOEXEC);

    return write(fd, big, BIG) == BIG && close(fd) == 0;
}

static void write_until_killed(bool naive, int started)
{
    for (char letter = 'a';; letter = letter == 'a' ? 'b' : 'a') {
        memset(big, letter, BIG);
        if (naive ? !write_in_place()
                  : cubby_file_write(dir, "file", CUBBY_WRITE_NO_SYNC, 0, big, BIG, NULL) < 0)
            _exit(1);
        if (started >= 0 && (write(started, "", 1) != 1 || close(started) < 0))
            _exit(1);
        started = -1;
    }
}

/* Whether the file is whole after its writer has been killed. */
static bool survives_kill(bool naive, unsigned delay_us)
{
    int started[2];
    void *data;
    size_t size;
    char byte;

    assert_sys(pipe(started));

    pid_t pid = fork_child();

    if (pid == 0)
        write_until_killed(naive, started[1]);
    assert_sys(close(started[1]));
    ck_assert_int_eq(read(started[0], &byte, 1), 1);
    assert_sys(close(started[0]));
    (void)usleep(delay_us);
    signal_child(pid, SIGKILL);
    ck_assert_int_eq(wait_for_child(pid), 128 + SIGKILL);
    assert_ok(cubby_file_read(dir, "file", BIG, NULL, &data, &size, NULL));

    bool whole = size == BIG && memcmp(data, (char *)data + 1, BIG - 1) == 0;

    free(data);
    return whole;
}

static void remove_dead_temporaries(void)
{
    glob_t found = {0};

    (void)glob("in/.cubby-*.part", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_sys(unlink(found.gl_pathv[i]));
    globfree(&found);
}

START_TEST(kill_leaves_old_or_new_content)
{
    unsigned round = 0;

    fs_begin(_i, 0);
    while (survives_kill(true, round * 37 % 1000))
        ck_assert_msg(++round < 2000, "writing in place was never caught half done");
    for (round = 0; round < 40; round++)
        ck_assert(survives_kill(false, round * 37));
    remove_dead_temporaries();
    fs_end();
}
END_TEST

START_TEST(reads_are_limited_and_pinned)
{
    cubby_dir *proc;
    void *data;
    size_t size;

    fs_begin(_i, 0);
    write_file("in/file", "abc");
    assert_ok(cubby_file_read(dir, "file", 3, SHA256_OF_ABC, &data, &size, NULL));
    ck_assert_str_eq(data, "abc");
    ck_assert_uint_eq(size, 3);
    free(data);
    assert_fails(cubby_file_read(dir, "file", 2, NULL, &data, &size, &failure), EFBIG, LIMIT);
    assert_fails(cubby_file_read(dir, "file", 3, "ba78", &data, &size, &failure), EINVAL, INVALID);
    write_file("in/file", "abd");
    assert_fails(cubby_file_read(dir, "file", 3, SHA256_OF_ABC, &data, &size, &failure), EBADMSG,
                 DIGEST);
    ck_assert(data == NULL && size == 0);

    /* These hold more than st_size says, as a growing file does. */
    assert_ok(cubby_dir_open("/proc/self", options, &proc, NULL));
    assert_fails(cubby_file_read(proc, "smaps", 5000, NULL, &data, &size, &failure), EFBIG, LIMIT);
    assert_ok(cubby_file_read(proc, "smaps", UINT64_MAX, NULL, &data, &size, NULL));
    ck_assert(size > 5000 && strlen(data) == size);
    free(data);
    cubby_dir_close(&proc);
    fs_end();
}
END_TEST

START_TEST(a_pinned_read_never_returns_rewritten_bytes)
{
    int outcomes[2] = {0, 0};

    fs_begin(_i, 0);
    write_file("in/file", "abc");

    pid_t parent = getpid(), pid = fork_child();

    if (pid == 0) {
        int fd = open("in/file", O_WRONLY | O_CLOEXEC);

        for (int i = 0; getppid() == parent && pwrite(fd, i ? "abc" : "xyz", 3, 0) == 3;)
            i = !i;
        _exit(0);
    }
    while (outcomes[0] < 500 || outcomes[1] < 500) {
        void *data;
        size_t size;
        int result = cubby_file_read(dir, "file", 3, SHA256_OF_ABC, &data, &size, &failure);

        if (result == 0 ? strcmp(data, "abc") != 0 : result != -EBADMSG)
            ck_abort_msg("the read gave %d", result);
        outcomes[result == 0]++;
        cubby_error_free(&failure);
        free(data);
    }
    signal_child(pid, SIGKILL);
    ck_assert_int_eq(wait_for_child(pid), 128 + SIGKILL);
    fs_end();
}
END_TEST

void add_tests(TCase *tests)
{
    add_fs_test(tests, modes_are_exact_or_kept);
    add_fs_test(tests, nothing_shows_before_the_commit);
    tcase_add_test(tests, a_named_temporary_is_private_and_locked);
    add_fs_test(tests, a_nameless_file_is_linked_through_proc);
    add_fs_test(tests, a_nameless_file_that_cannot_be_linked_is_rewritten);
    add_fs_test(tests, a_failed_sync_keeps_the_old_content);
    add_root_fs_test(tests, a_full_disk_keeps_the_old_content, "a small tmpfs");
    add_fs_test(tests, kill_leaves_old_or_new_content);
    add_fs_test(tests, reads_are_limited_and_pinned);
    add_fs_test(tests, a_pinned_read_never_returns_rewritten_bytes);
}
