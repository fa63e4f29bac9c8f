/* A tmpfs that is really full: of blocks, or of inodes at each point of a call in turn. */
#include "support/harness.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define WHY "a tmpfs in a private mount namespace"
#define LARGE (1 << 20)
/* More than any job takes. */
#define MOST_INODES 16

static cubby_root *root;
static int fillers;

static void mount_small_disk(void)
{
    enter_mount_namespace();
    assert_sys(mkdir("disk", 0700));
    assert_sys(mount_tmpfs("disk", "size=256k,nr_inodes=32,mode=0700"));
    assert_sys(setenv("XDG_RUNTIME_DIR", text("%s/disk", scratch_dir()), 1));
    assert_sys(setenv("TMPDIR", scratch_dir(), 1));
}

static void use_up_inodes(void)
{
    while (mkdir(text("disk/filler%d", fillers), 0700) == 0)
        fillers++;
    ck_assert_int_eq(errno, ENOSPC);
}

static void free_inodes(int count)
{
    for (; count > 0 && fillers > 0; count--)
        assert_sys(rmdir(text("disk/filler%d", --fillers)));
}

static void use_up_blocks(void)
{
    static const char block[4096];
    int fd = open("disk/filler", O_WRONLY | O_CREAT, 0600);

    assert_sys(fd);
    while (write(fd, block, sizeof(block)) > 0)
        continue;
    ck_assert_int_eq(errno, ENOSPC);
    assert_sys(close(fd));
}

static void assert_no_space(int result, cubby_error **error)
{
    ck_assert_int_eq(result, -ENOSPC);
    ck_assert_int_eq(cubby_error_errno(*error), ENOSPC);
    ck_assert_int_eq(cubby_error_reason(*error), CUBBY_REASON_SYSTEM);
    assert_contains(cubby_error_message(*error), "No space left on device (ENOSPC)");
    assert_contains(cubby_error_path(*error), "/disk");
    cubby_error_free(error);
}

/* Each job does one whole thing, or returns the first failure. */

static int open_on_disk(const char *app, cubby_error **error)
{
    cubby_root *opened;
    int result = cubby_root_open(app, NULL, &opened, error);

    if (result == 0)
        assert_contains(cubby_root_path(opened), "/disk/");
    cubby_root_close(&opened);
    return result;
}

static int runtime_root(cubby_error **error)
{
    return open_on_disk("new", error);
}

static int state_root(cubby_error **error)
{
    assert_sys(setenv("CUBBY_SCOPE", "boot", 1));
    assert_sys(setenv("HOME", text("%s/disk", scratch_dir()), 1));
    return open_on_disk("new", error);
}

static int take_lock(uint64_t flags, int64_t timeout_ms, cubby_error **error)
{
    cubby_lock *lock;
    int result = cubby_lock_acquire(root, "l", flags, timeout_ms, &lock, error);

    ck_assert(!cubby_lock_owner_died(lock));
    assert_ok(cubby_lock_release(&lock, NULL));
    return result;
}

static int exclusive_lock(cubby_error **error)
{
    return take_lock(0, -1, error);
}

static int shared_lock(cubby_error **error)
{
    return take_lock(CUBBY_LOCK_SHARED, 0, error);
}

static int flag(cubby_error **error)
{
    bool won, is_set;
    int result = cubby_flag_set(root, "f", &won, error);

    assert_ok(cubby_flag_test(root, "f", &is_set, NULL));
    ck_assert(won == (result == 0) && is_set == won);
    assert_ok(cubby_flag_clear(root, "f", NULL));
    return result;
}

/* A commit that fails leaves the work to be done, so each try gets a turn. */
static int once(cubby_error **error)
{
    cubby_lock *turn;
    int result = cubby_once_begin(root, "o", -1, &turn, error);

    ck_assert((turn != NULL) == (result == 0) && !cubby_lock_owner_died(turn));
    if (result == 0)
        result = cubby_once_commit(&turn, error);
    if (result == 0)
        assert_sys(unlink("disk/app/o.done"));
    return result;
}

static int serve(const char *name, cubby_error **error)
{
    cubby_server *server;
    int result = cubby_socket_listen(root, name, 0, -1, &server, error), client;

    if (result == 0) {
        assert_ok(cubby_socket_connect(root, name, 0, 0, &client, NULL));
        assert_sys(close(client));
    }
    assert_ok(cubby_server_close(&server, NULL));
    return result;
}

static int short_socket(cubby_error **error)
{
    return serve("s", error);
}

static int long_socket(cubby_error **error)
{
    return serve(text("%0*d", 98, 0), error);
}

/* The server ends at once, and we wait until its supervisor has let go. */
static int started_server(cubby_error **error)
{
    static const char *const argv[] = {"true", NULL};
    int client;
    int result = cubby_socket_ensure(root, "s", argv, CUBBY_SOCKET_ACTIVATE, -1, &client, error);

    if (result < 0)
        return result;
    assert_sys(close(client));
    free_inodes(fillers);
    assert_ok(serve("s", NULL));
    assert_sys(unlink("disk/app/s.log"));
    return 0;
}

static int nameless_spill(cubby_error **error)
{
    int fd, result = cubby_spill_open(root, &fd, error);

    if (result == 0)
        assert_sys(close(fd));
    return result;
}

static int spill(const void *data, size_t size, cubby_error **error)
{
    cubby_writer *writer;
    int result = cubby_spill_begin(root, "s", &writer, error);

    if (result == 0)
        result = cubby_writer_write(writer, data, size, error);
    if (result == 0)
        result = cubby_writer_commit(&writer, error);
    cubby_writer_abort(&writer);
    return result;
}

static int empty_spill(cubby_error **error)
{
    int result = spill("", 0, error);

    ck_assert(exists("disk/app/s.spill") == (result == 0));
    assert_ok(cubby_spill_remove(root, "s", NULL));
    return result;
}

static int scratch(cubby_error **error)
{
    cubby_scratch *made;
    int result = cubby_scratch_open(root, &made, error);

    assert_ok(cubby_scratch_close(&made, NULL));
    return result;
}

static int (*const jobs[])(cubby_error **) = {
    runtime_root, state_root,  exclusive_lock, shared_lock,    flag,        once,
    short_socket, long_socket, started_server, nameless_spill, empty_spill, scratch,
};

START_TEST(each_missing_inode_is_reported)
{
    cubby_error *error = NULL;
    int spare = 0, result;

    mount_small_disk();
    assert_ok(cubby_root_open("app", NULL, &root, NULL));

    int descriptors = count_descriptors();

    use_up_inodes();
    for (; (result = jobs[_i](&error)) != 0; spare++) {
        assert_no_space(result, &error);
        ck_assert_int_eq(count_descriptors(), descriptors);
        ck_assert_int_lt(spare, MOST_INODES);
        free_inodes(1);
    }
    ck_assert_int_gt(spare, 0);
    ck_assert_int_eq(count_entries("disk/app"), 0);
    cubby_root_close(&root);
}
END_TEST

START_TEST(coordination_needs_no_blocks)
{
    mount_small_disk();
    use_up_blocks();
    assert_ok(cubby_root_open("app", NULL, &root, NULL));
    assert_ok(jobs[_i](NULL));
    cubby_root_close(&root);
}
END_TEST

START_TEST(a_spill_that_does_not_fit_keeps_the_old_one)
{
    static const char large[LARGE];
    cubby_error *error = NULL;
    struct stat status;

    mount_small_disk();
    assert_ok(cubby_root_open("app", NULL, &root, NULL));
    assert_ok(spill("old", 3, NULL));
    /* The first runs out half way, and the second at once. */
    assert_no_space(spill(large, sizeof(large), &error), &error);
    use_up_blocks();
    assert_no_space(spill("x", 1, &error), &error);
    assert_sys(stat("disk/app/s.spill", &status));
    ck_assert_int_eq(status.st_size, 3);
    ck_assert_int_eq(count_entries("disk/app"), 1);
    cubby_root_close(&root);
}
END_TEST

START_TEST(a_full_disk_changes_no_answer)
{
    cubby_error *error = NULL;
    cubby_lock *lock, *second;
    bool won;

    mount_small_disk();
    assert_ok(cubby_root_open("app", NULL, &root, NULL));
    assert_ok(cubby_flag_set(root, "f", &won, NULL));
    assert_ok(cubby_lock_acquire(root, "l", 0, 0, &lock, NULL));
    use_up_blocks();
    use_up_inodes();
    assert_ok(open_on_disk("app", NULL));
    assert_ok(cubby_flag_set(root, "f", &won, NULL));
    ck_assert(!won);
    ck_assert_int_eq(cubby_lock_acquire(root, "l", 0, 0, &second, NULL), -EWOULDBLOCK);

    /* Abandoning takes an inode, but the news of it does not. */
    assert_no_space(cubby_lock_abandon(&lock, &error), &error);
    assert_ok(cubby_lock_acquire(root, "l", 0, 0, &lock, NULL));
    ck_assert(cubby_lock_owner_died(lock));
    assert_ok(cubby_lock_release(&lock, NULL));
    cubby_root_close(&root);
}
END_TEST

START_TEST(a_writer_without_room_for_its_gate_is_not_told_busy)
{
    cubby_error *error = NULL;
    cubby_lock *reader;

    mount_small_disk();
    assert_ok(cubby_root_open("app", NULL, &root, NULL));
    assert_ok(cubby_lock_acquire(root, "l", CUBBY_LOCK_SHARED, 0, &reader, NULL));
    use_up_inodes();
    for (int spare = 0; spare < 2; spare++) {
        assert_no_space(exclusive_lock(&error), &error);
        assert_ok(shared_lock(NULL));
        free_inodes(1);
    }
    assert_ok(cubby_lock_release(&reader, NULL));
    ck_assert_int_eq(count_entries("disk/app"), 0);
    cubby_root_close(&root);
}
END_TEST

void add_tests(TCase *tests)
{
    add_root_loop_test(tests, each_missing_inode_is_reported, COUNT(jobs), WHY);
    add_root_loop_test(tests, coordination_needs_no_blocks, COUNT(jobs), WHY);
    add_root_test(tests, a_spill_that_does_not_fit_keeps_the_old_one, WHY);
    add_root_test(tests, a_full_disk_changes_no_answer, WHY);
    add_root_test(tests, a_writer_without_room_for_its_gate_is_not_told_busy, WHY);
}
