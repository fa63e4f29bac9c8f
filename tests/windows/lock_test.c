/* What is particular to locks on Windows: the table, heirs, scripts and other programs' locks. */
#include "support/windows/harness.h"

enum kind {
    EXCLUSIVE,
    SHARED,
    SLOT,
    KIND_COUNT
};

static cubby_root *root;

static void open_root(void)
{
    assert_ok(cubby_root_open("app", NULL, &root, NULL));
}

static int take(enum kind kind, int64_t timeout_ms, cubby_lock **lock)
{
    return kind == SLOT ? cubby_lock_slot(root, "x", 1, 0, timeout_ms, lock, NULL)
                        : cubby_lock_acquire(root, "x", kind == SHARED ? CUBBY_LOCK_SHARED : 0,
                                             timeout_ms, lock, NULL);
}

/* A kind of lock that the given one keeps out. */
static enum kind rival_of(enum kind kind)
{
    return kind == SLOT ? SLOT : kind == SHARED ? EXCLUSIVE : SHARED;
}

CHILD(run_until_told)
{
    write_file("running", "");
    await_file("stop");
}

static HANDLE start_heir(enum kind kind, cubby_lock **lock)
{
    const char *assignment;

    open_root();
    assert_ok(take(kind, 0, lock));
    assert_ok(cubby_lock_bequeath(*lock, &assignment, NULL));
    return start_child("run_until_told", "");
}

CHILD(bequeath_and_linger)
{
    cubby_lock *lock;

    (void)start_heir((enum kind)(*argument - '0'), &lock);
    Sleep(INFINITE);
}

START_TEST(a_command_keeps_the_lock_of_its_killed_parent)
{
    HANDLE parent = start_child("bequeath_and_linger", text("%d", _i));
    cubby_lock *lock;

    await_file("running");
    ck_assert_int_eq(kill_child(parent), KILLED);
    open_root();
    ck_assert_int_eq(take(rival_of(_i), 0, &lock), -EWOULDBLOCK);
    ck_assert_int_eq(take(EXCLUSIVE, 100, &lock), -ETIMEDOUT);
    write_file("stop", "");
    assert_ok(take(rival_of(_i), -1, &lock));
    ck_assert(cubby_lock_owner_died(lock) == (_i != SHARED));
    assert_ok(cubby_lock_release(&lock, NULL));
}
END_TEST

START_TEST(a_command_that_lingers_does_not_keep_a_lock_that_was_given_up)
{
    enum kind kind = _i % KIND_COUNT;
    bool abandons = _i >= KIND_COUNT;
    cubby_lock *lock;
    HANDLE heir = start_heir(kind, &lock);

    await_file("running");
    assert_ok((abandons ? cubby_lock_abandon : cubby_lock_release)(&lock, NULL));
    assert_ok(take(kind == SLOT ? SLOT : EXCLUSIVE, 0, &lock));
    ck_assert(cubby_lock_owner_died(lock) == (abandons && kind != SHARED));
    assert_ok(cubby_lock_release(&lock, NULL));
    ck_assert_int_eq(count_entries(cubby_root_path(root)), 0);
    ck_assert_int_eq(kill_child(heir), KILLED);
}
END_TEST

START_TEST(a_script_and_a_holder_exclude_each_other)
{
    cubby_lock *lock;

    open_root();
    assert_win(CreateDirectoryW(wide(in_root("x.lock")), NULL));
    ck_assert_int_eq(take(EXCLUSIVE, 0, &lock), -EWOULDBLOCK);
    assert_win(RemoveDirectoryW(wide(in_root("x.lock"))));
    assert_ok(take(EXCLUSIVE, 0, &lock));
    ck_assert(!CreateDirectoryW(wide(in_root("x.lock")), NULL));
    ck_assert(!RemoveDirectoryW(wide(in_root("x.lock"))));
    assert_ok(cubby_lock_release(&lock, NULL));
}
END_TEST

START_TEST(a_script_whose_directory_is_private_is_no_dead_holder)
{
    cubby_lock *lock;
    cubby_dir *dir;

    if (is_wine())
        skip_test("Wine keeps too little of a DACL to tell a lock from a private directory");
    open_root();
    assert_ok(cubby_dir_open(cubby_root_path(root), NULL, &dir, NULL));
    assert_ok(cubby_dir_mkdir(dir, "x.lock", 0, 0700, NULL));
    ck_assert_int_eq(take(EXCLUSIVE, 0, &lock), -EWOULDBLOCK);
    cubby_dir_close(&dir);
}
END_TEST

START_TEST(the_table_cannot_be_taken_away_and_is_not_reported)
{
    cubby_report *report;

    open_root();
    ck_assert(!DeleteFileW(wide(in_root(".cubby-locks"))));
    ck_assert_int_eq(GetLastError(), ERROR_SHARING_VIOLATION);
    ck_assert(!MoveFileW(wide(in_root(".cubby-locks")), L"aside"));
    assert_ok(cubby_root_status(root, &report, NULL));
    ck_assert_ptr_null(cubby_report_next(report));
    cubby_report_free(&report);
}
END_TEST

START_TEST(a_wait_has_a_delay_and_no_descriptor)
{
    cubby_lock *lock;
    cubby_wait *wait;

    open_root();
    assert_ok(take(EXCLUSIVE, 0, &lock));

    int handles = count_descriptors();

    assert_ok(cubby_wait_for_lock(root, "x", 0, -1, &wait, NULL));
    for (int i = 0; i < 20; i++) {
        ck_assert_int_eq(cubby_wait_step(wait, NULL), -EINPROGRESS);
        ck_assert_int_eq(cubby_wait_fd(wait), -1);
    }
    ck_assert_int_gt(cubby_wait_delay_ms(wait), 0);
    ck_assert_int_le(cubby_wait_delay_ms(wait), 15);
    cubby_wait_close(&wait);
    ck_assert_int_eq(count_descriptors(), handles);
    assert_ok(cubby_lock_release(&lock, NULL));
}
END_TEST

/* Python's filelock locks the first byte. */
START_TEST(a_lock_on_a_file_excludes_another_program)
{
    HANDLE file = CreateFileW(L"file", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                              CREATE_NEW, 0, NULL);
    cubby_lock *lock;

    assert_win(LockFile(file, 0, 0, 1, 0));
    ck_assert_int_eq(cubby_lock_file("file", 0, NULL, 50, &lock, NULL), -ETIMEDOUT);
    ck_assert_int_eq(cubby_lock_file(text("%s\\file", scratch_dir()), 0, NULL, 50, &lock, NULL),
                     -ETIMEDOUT);
    assert_win(UnlockFile(file, 0, 0, 1, 0));
    assert_ok(cubby_lock_file("file", 0, NULL, -1, &lock, NULL));
    ck_assert(!LockFile(file, 0, 0, 1, 0));
    assert_ok(cubby_lock_release(&lock, NULL));
    assert_win(LockFile(file, 0, 0, 1, 0));
}
END_TEST

START_TEST(what_a_lock_on_a_file_cannot_do_is_refused)
{
    cubby_error *error = NULL;
    const char *assignment;
    cubby_lock *lock;

    ck_assert_int_eq(cubby_lock_file(".", 0, NULL, 0, &lock, &error), -ENOTSUP);
    assert_contains(cubby_error_message(error), "cannot lock a directory");
    cubby_error_free(&error);
    assert_ok(cubby_lock_file("file", 0, NULL, 0, &lock, NULL));
    ck_assert_int_eq(cubby_lock_bequeath(lock, &assignment, &error), -ENOTSUP);
    cubby_error_free(&error);
    assert_ok(cubby_lock_release(&lock, NULL));
}
END_TEST

CHILD(keep_scratch)
{
    cubby_scratch *scratch;

    open_root();
    assert_ok(cubby_scratch_open(root, &scratch, NULL));
    ck_assert_int_eq(count_entries(cubby_scratch_path(scratch)), 0);
    write_file(text("%s\\file", cubby_scratch_path(scratch)), "");
    write_file("running", "");
    Sleep(INFINITE);
}

static int count_after_cleaning(void)
{
    cubby_report *report;

    assert_ok(cubby_root_clean(root, 0, &report, NULL));
    cubby_report_free(&report);
    return count_entries(cubby_root_path(root));
}

START_TEST(a_scratch_directory_is_cleaned_only_once_its_user_has_died)
{
    HANDLE user = start_child("keep_scratch", "");

    await_file("running");
    open_root();
    ck_assert_int_eq(count_after_cleaning(), 1);
    ck_assert_int_eq(kill_child(user), KILLED);
    ck_assert_int_eq(count_after_cleaning(), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_command_keeps_the_lock_of_its_killed_parent, 0, KIND_COUNT);
    tcase_add_loop_test(tests, a_command_that_lingers_does_not_keep_a_lock_that_was_given_up, 0,
                        2 * KIND_COUNT);
    tcase_add_test(tests, a_script_and_a_holder_exclude_each_other);
    tcase_add_test(tests, a_script_whose_directory_is_private_is_no_dead_holder);
    tcase_add_test(tests, the_table_cannot_be_taken_away_and_is_not_reported);
    tcase_add_test(tests, a_wait_has_a_delay_and_no_descriptor);
    tcase_add_test(tests, a_lock_on_a_file_excludes_another_program);
    tcase_add_test(tests, what_a_lock_on_a_file_cannot_do_is_refused);
    tcase_add_test(tests, a_scratch_directory_is_cleaned_only_once_its_user_has_died);
}
