/* Decide-and-open, and the deny rules that a handle carries. */
#include "support/fs_fixture.h"
#include "support/fs_operations.h"

static cubby_policy *policy;
static char seen[FS_SEEN_SIZE];

static const char *absolute(const char *path)
{
    return text("%s/%s", scratch_dir(), path);
}

/* in/sub/keys/key exists. The caller chooses how the rules spell things. */
static void begin(int resolver, uint64_t flags, const char *allowed, const char *denied)
{
    fs_begin(resolver, flags);
    assert_sys(mkdir("in/sub/keys", 0755));
    write_file("in/sub/keys/key", "key");
    link_if_possible("in", "alias");
    link_if_possible("sub", "in/link");
    assert_ok(cubby_policy_new(&policy, NULL));
    assert_ok(cubby_policy_allow(policy, absolute(allowed), NULL));
    assert_ok(cubby_policy_deny(policy, absolute(denied), NULL));
    cubby_dir_close(&dir);
    assert_ok(cubby_policy_open_dir(policy, ".", options, &dir, NULL));
}

static void end(void)
{
    cubby_policy_free(&policy);
    assert_content("in/sub/keys/key", "key");
    ck_assert_int_eq(count_entries("in/sub/keys"), 1);
    fs_end();
}

static int decide_and_open(const char *path, uint64_t flags)
{
    int fd;
    int result = cubby_policy_open_file(policy, path, flags, 0, options, &fd, &failure);

    return result < 0 ? result : close(fd);
}

START_TEST(the_decision_is_enforced)
{
    begin(_i, 0, "in", "in/sub/keys");
    assert_sys(mkdir("second", 0755));
    assert_sys(mkdir("in2", 0755));
    link_if_possible("../outside", "second/out");
    assert_ok(cubby_policy_allow(policy, absolute("second"), NULL));
    assert_ok(decide_and_open("sub/keys/../file", 0));
    assert_ok(decide_and_open(absolute("in/../second/new"), CUBBY_OPEN_CREATE));
    ck_assert(exists("second/new"));
    assert_fails(decide_and_open("sub/keys/key", 0), EACCES, DENIED);
    assert_fails(decide_and_open(absolute("in2/new"), CUBBY_OPEN_CREATE), EACCES, DENIED);
    assert_fails(decide_and_open("../second/new", 0), EXDEV, ESCAPE);
    if (!CBY_WINDOWS) {
        assert_fails(decide_and_open(absolute("second/out/secret"), 0), ELOOP, SYMLINK);
        assert_fails(decide_and_open("link/keys/key", 0), ELOOP, SYMLINK);
    }
    assert_fails(decide_and_open("file/", 0), ENOTDIR, SYSTEM);
    assert_fails(decide_and_open("", 0), EINVAL, INVALID);
    end();
}
END_TEST

static void all_are_denied(cubby_dir *handle, const char *path)
{
    for (int i = 0; i < FS_OPERATION_COUNT; i++)
        check_failure(fs_operation_names[i], __LINE__,
                      fs_perform(i, handle, path, "file", seen, &failure), EACCES,
                      CUBBY_REASON_DENIED);
}

START_TEST(rules_bind_every_operation_and_sub_handle)
{
    cubby_dir *sub;

    begin(_i, 0, "in", "in/sub/keys");
    cubby_policy_free(&policy);
    all_are_denied(dir, "sub/keys");
    all_are_denied(dir, "./sub//x/../keys/key");
    assert_ok(cubby_dir_open_sub(dir, "sub", &sub, NULL));
    all_are_denied(sub, "keys/new");
    assert_ok(write_text(sub, "keys2", ""));
    assert_ok(write_text(dir, "keys", ""));
    assert_ok(fs_perform(FS_SUB, dir, "sub", NULL, seen, NULL));
    ck_assert_str_eq(seen, "2 up to keys2");
    cubby_dir_close(&sub);
    end();
}
END_TEST

START_TEST(ancestors_stay_where_they_are)
{
    begin(_i, 0, "in", "in/sub/keys");
    assert_sys(mkdir("in/other", 0755));
    assert_sys(mkdir("in/other/keys", 0755));
    write_file("in/other/keys/key", "planted");
    assert_fails(cubby_dir_rename(dir, "sub", dir, "moved", 0, &failure), EACCES, DENIED);
    assert_fails(cubby_dir_rename(dir, "other", dir, "sub", 0, &failure), EACCES, DENIED);
    assert_fails(cubby_dir_remove_tree(dir, "sub", &failure), EACCES, DENIED);
    assert_content("in/sub/file", "nested");
    assert_fails(cubby_dir_copy(dir, "sub", dir, "copy", 0, NULL, &failure), EACCES, DENIED);
    assert_fails(cubby_dir_copy(dir, "other", dir, "sub", 0, NULL, &failure), EACCES, DENIED);
    assert_ok(cubby_dir_copy(dir, "sub", dir, "copy", CUBBY_COPY_SKIP_UNSAFE, NULL, NULL));
    ck_assert(warned == 1 && exists("in/copy/file") && !exists("in/copy/keys"));
    end();
}
END_TEST

START_TEST(a_followed_link_is_judged_by_where_it_leads)
{
    begin(_i, CUBBY_OPTION_FOLLOW_SYMLINKS, "in", "in/sub/keys");
    assert_sys(symlink("link/keys/new", "in/direct"));
    assert_sys(symlink("sub/keys/../file", "in/through"));
    assert_ok(decide_and_open("link/file", 0));
    assert_fails(decide_and_open("link/keys/key", 0), EACCES, DENIED);
    assert_fails(try_open(dir, "direct", CUBBY_OPEN_CREATE), EACCES, DENIED);
    assert_fails(try_open(dir, "through", 0), EACCES, DENIED);
    assert_fails(cubby_dir_unlink(dir, "link/keys", &failure), EACCES, DENIED);
    assert_fails(cubby_dir_rename(dir, "link/", dir, "moved", 0, &failure), EACCES, DENIED);
    end();
}
END_TEST

START_TEST(a_rule_holds_however_it_is_spelled)
{
    static const char *const spellings[][2] = {
        {"alias", "alias/sub/keys"}, {"alias", "in/sub/keys"},     {"in", "alias/sub/keys"},
        {"in", "in/link/keys"},      {"alias", "alias/link/keys"},
    };
    const char *const *spelling = spellings[_i / RESOLVER_COUNT];

    begin(_i % RESOLVER_COUNT, 0, spelling[0], spelling[1]);
    assert_ok(decide_and_open("sub/file", 0));
    assert_fails(decide_and_open("sub/keys/key", 0), EACCES, DENIED);
    all_are_denied(dir, "sub/keys/key");
    end();
}
END_TEST

START_TEST(a_root_within_a_root_is_not_trusted)
{
    begin(_i, 0, "in/sub", "in/sub/keys");
    assert_ok(cubby_policy_allow(policy, absolute("in/inner"), NULL));
    assert_ok(cubby_policy_allow(policy, absolute("in"), NULL));
    assert_sys(symlink("../outside", "in/inner"));
    assert_ok(decide_and_open("file", 0));
    assert_fails(decide_and_open(absolute("in/inner/secret"), 0), ELOOP, SYMLINK);
    end();
}
END_TEST

START_TEST(a_mount_is_entered_only_as_a_root)
{
    enter_mount_namespace();
    begin(_i, 0, "in", "in/sub/keys");
    assert_sys(mkdir("in/mount", 0755));
    assert_sys(bind_mount("outside", "in/mount"));
    assert_fails(decide_and_open("mount/secret", 0), EXDEV, MOUNT);
    assert_ok(cubby_policy_allow(policy, absolute("in/mount"), NULL));
    assert_ok(decide_and_open("mount/secret", 0));
    assert_ok(cubby_policy_allow_all(policy, NULL));
    assert_ok(decide_and_open("mount/secret", 0));
    assert_fails(decide_and_open("/proc/version", 0), EXDEV, MOUNT);
    end();
}
END_TEST

void add_tests(TCase *tests)
{
    add_fs_test(tests, the_decision_is_enforced);
    add_fs_test(tests, rules_bind_every_operation_and_sub_handle);
    add_fs_test(tests, ancestors_stay_where_they_are);
    add_fs_test(tests, a_followed_link_is_judged_by_where_it_leads);
    tcase_add_loop_test(tests, a_rule_holds_however_it_is_spelled, 0, 5 * RESOLVER_COUNT);
    add_fs_test(tests, a_root_within_a_root_is_not_trusted);
    add_root_fs_test(tests, a_mount_is_entered_only_as_a_root, "mounts");
}
