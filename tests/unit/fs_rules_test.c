/* Patterns, read-only rules and links between allowed roots, as a handle enforces them. */
#include "support/fs_fixture.h"
#include "support/fs_operations.h"

#define GLOB CUBBY_RULE_GLOB
#define READ_ONLY CUBBY_RULE_READ_ONLY

static cubby_policy *policy;
static char seen[FS_SEEN_SIZE];

static const char *absolute(const char *path)
{
    return text("%s/%s", scratch_dir(), path);
}

static void begin(int resolver, uint64_t flags)
{
    fs_begin(resolver, flags);
    assert_ok(cubby_policy_new(&policy, NULL));
    assert_ok(cubby_policy_allow(policy, absolute("in"), NULL));
}

static void reopen(void)
{
    cubby_dir_close(&dir);
    assert_ok(cubby_policy_open_dir(policy, ".", options, &dir, NULL));
}

static void restrict_to(const char *rule, uint64_t flags)
{
    assert_ok(
        cubby_policy_restrict(policy, (flags & GLOB) != 0 ? rule : absolute(rule), flags, NULL));
    reopen();
}

static void end(void)
{
    cubby_policy_free(&policy);
    fs_end();
}

static int decide_and_open(const char *path, uint64_t flags)
{
    int fd;
    int result = cubby_policy_open_file(policy, path, flags, 0, options, &fd, &failure);

    return result < 0 ? result : close(fd);
}

/* "deny", "read" or "write". */
static const char *on_disk(const char *path)
{
    cubby_decision *decision;

    assert_ok(cubby_policy_check(policy, path, strlen(path), CUBBY_CHECK_WRITE | CUBBY_CHECK_DISK,
                                 options, &decision, NULL));

    const char *answer = decision->verdict == CUBBY_VERDICT_ALLOW       ? "write"
                         : decision->verdict == CUBBY_VERDICT_READ_ONLY ? "read"
                                                                        : "deny";

    cubby_decision_free(&decision);
    return answer;
}

static void denied_from(enum fs_operation first, cubby_dir *handle, const char *path)
{
    for (int i = first; i < FS_OPERATION_COUNT; i++)
        check_failure(fs_operation_names[i], __LINE__,
                      fs_perform(i, handle, path, "file", seen, &failure), EACCES,
                      CUBBY_REASON_DENIED);
}

static int move(const char *source, const char *destination)
{
    return cubby_dir_rename(dir, source, dir, destination, 0, &failure);
}

START_TEST(a_pattern_binds_every_operation_and_sub_handle)
{
    cubby_dir *sub;

    begin(_i, 0);
    write_file("in/sub/.env", "secret");
    restrict_to(".env", GLOB);
    restrict_to("/sub/*.pem", GLOB);
    denied_from(FS_OPEN, dir, "sub/.env");
    denied_from(FS_OPEN, dir, "missing/.env/deeper");
    assert_ok(cubby_dir_open_sub(dir, "sub", &sub, NULL));
    cubby_dir_close(&dir);
    denied_from(FS_OPEN, sub, ".env");
    denied_from(FS_OPEN, sub, "new.pem");
    assert_ok(fs_perform(FS_LIST, sub, ".", NULL, seen, NULL));
    ck_assert_str_eq(seen, "1 up to file");
    cubby_dir_close(&sub);
    assert_ok(decide_and_open("top.pem", CUBBY_OPEN_CREATE));
    assert_fails(decide_and_open("sub/.env", 0), EACCES, DENIED);
    assert_content("in/sub/.env", "secret");
    end();
}
END_TEST

START_TEST(what_is_read_only_can_be_read_and_never_changed)
{
    begin(_i % resolvers_here(), 0);
    assert_sys(mkdir("in/sub/keys", 0755));
    write_file("in/sub/keys/key", "key");
    if (_i < resolvers_here())
        restrict_to("in/sub/keys", READ_ONLY);
    else
        restrict_to("k*s", READ_ONLY | GLOB);
    denied_from(FS_CREATE, dir, "sub/keys");
    denied_from(FS_CREATE, dir, "sub/keys/key");
    denied_from(FS_CREATE, dir, "sub/keys/new");
    assert_ok(try_open(dir, "sub/keys/key", 0));
    assert_fails(try_open(dir, "sub/keys/key", CUBBY_OPEN_WRITE), EACCES, DENIED);
    assert_fails(decide_and_open("sub/keys/key", CUBBY_OPEN_WRITE), EACCES, DENIED);
    assert_ok(cubby_dir_copy(dir, "sub/keys", dir, "copy", 0, NULL, NULL));
    assert_fails(move("sub", "moved"), EACCES, DENIED);
    assert_fails(cubby_dir_remove_tree(dir, "sub", &failure), EACCES, DENIED);
    assert_ok(write_text(dir, "sub/other", ""));
    assert_content("in/sub/file", "nested");
    assert_content("in/sub/keys/key", "key");
    ck_assert_int_eq(count_entries("in/sub/keys"), 1);
    ck_assert_str_eq(on_disk("sub/keys/new"), "read");
    ck_assert_str_eq(on_disk("sub/new"), "write");
    end();
}
END_TEST

START_TEST(a_pattern_for_directories_goes_by_the_type)
{
    begin(_i, 0);
    assert_sys(mkdir("in/sub/build", 0755));
    write_file("in/build", "script");
    restrict_to("build/", GLOB);
    denied_from(FS_OPEN, dir, "sub/build");
    denied_from(FS_OPEN, dir, "sub/build/new");
    assert_ok(decide_and_open("build", 0));
    ck_assert_str_eq(on_disk("build"), "write");
    ck_assert_str_eq(on_disk("sub/build"), "deny");
    assert_ok(fs_perform(FS_LIST, dir, "sub", NULL, seen, NULL));
    ck_assert_str_eq(seen, "1 up to file");
    assert_ok(cubby_dir_unlink(dir, "build", NULL));
    assert_ok(cubby_dir_mkdir(dir, "other", 0, 0, NULL));
    link_if_possible("other", "in/link");
    assert_fails(cubby_dir_mkdir(dir, "build", 0, 0, &failure), EACCES, DENIED);
    assert_fails(move("other", "build"), EACCES, DENIED);
    if (!CBY_WINDOWS)
        assert_fails(move("link", "build"), EACCES, DENIED);
    assert_fails(cubby_dir_copy(dir, "other", dir, "build", 0, NULL, &failure), EACCES, DENIED);
    assert_ok(move("file", "build"));
    end();
}
END_TEST

START_TEST(nothing_is_taken_out_of_a_pattern)
{
    begin(_i, 0);
    assert_sys(mkdir("in/sub/deep", 0755));
    write_file("in/sub/deep/key", "key");
    restrict_to("/sub/*/key", GLOB);
    assert_fails(move("sub", "moved"), EACCES, DENIED);
    assert_fails(move("sub/deep", "moved"), EACCES, DENIED);
    assert_fails(cubby_dir_remove_tree(dir, "sub", &failure), EACCES, DENIED);
    assert_content("in/sub/file", "nested");
    assert_fails(cubby_dir_copy(dir, "sub", dir, "copy", 0, NULL, &failure), EACCES, DENIED);
    assert_ok(cubby_dir_copy(dir, "sub", dir, "copy", CUBBY_COPY_SKIP_UNSAFE, NULL, NULL));
    ck_assert(exists("in/copy/deep") && !exists("in/copy/deep/key"));
    assert_ok(move("copy", "moved"));
    assert_ok(cubby_dir_remove_tree(dir, "moved", NULL));
    assert_content("in/sub/deep/key", "key");
    end();
}
END_TEST

START_TEST(nothing_is_put_into_a_pattern)
{
    begin(_i, 0);
    assert_sys(mkdir("in/sub/hooks", 0755));
    assert_sys(mkdir("in/empty", 0755));
    link_if_possible("sub", "in/link");
    restrict_to("**/.git/hooks", READ_ONLY | GLOB);
    restrict_to("/top/*/.git", READ_ONLY | GLOB);
    assert_fails(move("sub", ".git"), EACCES, DENIED);
    if (!CBY_WINDOWS)
        assert_fails(move("link", ".git"), EACCES, DENIED);
    /* It could be filled between a search and the move. */
    assert_fails(move("empty", ".git"), EACCES, DENIED);
    assert_fails(cubby_dir_copy(dir, "sub", dir, ".git", 0, NULL, &failure), EACCES, DENIED);
    assert_fails(cubby_dir_mkdir(dir, ".cubby-0123.part/hooks", CUBBY_MKDIR_PARENTS, 0, &failure),
                 EACCES, DENIED);
    ck_assert(!exists("in/.git"));
    assert_ok(cubby_dir_mkdir(dir, "top/a", CUBBY_MKDIR_PARENTS, 0, NULL));
    assert_ok(move("top/a", "top/b"));
    if (!CBY_WINDOWS)
        assert_ok(move("link", "sub/link"));
    end();
}
END_TEST

START_TEST(a_pattern_applies_from_every_root_that_holds_the_path)
{
    begin(_i, 0);
    assert_ok(cubby_policy_allow(policy, absolute("in/sub"), NULL));
    restrict_to("/file", GLOB);
    restrict_to("/sub/new", GLOB);
    assert_fails(try_open(dir, "sub/file", 0), EACCES, DENIED);
    assert_fails(move("sub", "moved"), EACCES, DENIED);
    cubby_dir_close(&dir);
    assert_ok(cubby_policy_open_dir(policy, "sub", options, &dir, NULL));
    assert_fails(write_text(dir, "new", ""), EACCES, DENIED);
    end();
}
END_TEST

START_TEST(a_link_is_judged_by_its_name_and_by_where_it_leads)
{
    begin(_i, CUBBY_OPTION_FOLLOW_SYMLINKS);
    assert_sys(symlink("sub/.env", "in/to-new"));
    assert_sys(symlink("sub/a.lock", "in/to-lock"));
    assert_sys(symlink("file", "in/b.lock"));
    restrict_to(".env", GLOB);
    restrict_to("*.lock", READ_ONLY | GLOB);
    assert_fails(try_open(dir, "to-new", CUBBY_OPEN_CREATE), EACCES, DENIED);
    assert_fails(try_open(dir, "to-lock", CUBBY_OPEN_CREATE), EACCES, DENIED);
    assert_fails(try_open(dir, "b.lock", CUBBY_OPEN_WRITE), EACCES, DENIED);
    assert_ok(try_open(dir, "b.lock", 0));
    ck_assert_str_eq(on_disk("to-new"), "deny");
    ck_assert_str_eq(on_disk("to-lock"), "read");
    assert_sys(mkfifo("in/fifo", 0600));
    ck_assert_str_eq(on_disk("fifo"), "deny");
    end();
}
END_TEST

/* second is allowed under the name alias, and hop is a link that no root holds. */
static void begin_with_second(int resolver, uint64_t flags)
{
    begin(resolver, flags);
    assert_sys(mkdir("second", 0755));
    write_file("second/doc", "doc");
    write_file("second/.env", "secret");
    assert_sys(symlink("second", "alias"));
    assert_sys(symlink(absolute("second"), "hop"));
    assert_sys(symlink(absolute("hop"), "in/far"));
    assert_ok(cubby_policy_allow(policy, absolute("alias"), NULL));
    restrict_to("/.env", GLOB);
}

START_TEST(links_that_end_in_an_allowed_root_are_followed)
{
    begin_with_second(_i, CUBBY_OPTION_FOLLOW_ALLOWED);
    assert_sys(symlink(absolute("in/file"), "in/sub/own"));
    assert_sys(symlink("../../second/../in/file", "in/sub/round"));
    assert_sys(symlink("../in/sub/own", "second/back"));
    assert_ok(try_open(dir, "sub/own", 0));
    assert_ok(try_open(dir, "sub/round", 0));
    assert_ok(try_open(dir, "far/back", 0));
    assert_ok(write_text(dir, "far/new", "new"));
    assert_ok(move("far/new", "far/newer"));
    assert_ok(cubby_dir_copy(dir, "far/newer", dir, "copy", 0, NULL, NULL));
    assert_content("in/copy", "new");
    assert_ok(fs_perform(FS_LIST, dir, "far", NULL, seen, NULL));
    ck_assert_str_eq(seen, "3 up to newer");
    assert_fails(cubby_dir_remove_tree(dir, "far/", &failure), EXDEV, ESCAPE);
    denied_from(FS_OPEN, dir, "far/.env");
    restrict_to("alias", READ_ONLY);
    denied_from(FS_CREATE, dir, "far/doc");
    assert_ok(decide_and_open(absolute("second/doc"), 0));
    assert_fails(decide_and_open(absolute("second/.env"), 0), EACCES, DENIED);
    ck_assert_str_eq(on_disk(absolute("second/doc")), "read");
    cubby_dir_close(&dir);
    assert_ok(cubby_policy_open_dir(policy, "sub", options, &dir, NULL));
    assert_ok(try_open(dir, "own", 0));
    assert_ok(try_open(dir, "round", 0));
    end();
}
END_TEST

START_TEST(links_that_end_elsewhere_are_refused)
{
    static const char *const targets[] = {
        "../outside/secret", "..", "/", "far/../outside/secret", "../missing/../in/file",
        "../inner/secret"};

    begin_with_second(_i, CUBBY_OPTION_FOLLOW_ALLOWED);
    /* Whoever writes in a root could point a root within it anywhere. */
    assert_sys(symlink("../outside", "in/inner"));
    assert_ok(cubby_policy_allow(policy, absolute("in/inner"), NULL));
    reopen();
    for (size_t i = 0; i < COUNT(targets); i++) {
        assert_sys(symlink(targets[i], "in/out"));
        assert_fails(try_open(dir, "out", 0), EXDEV, ESCAPE);
        ck_assert_str_eq(on_disk("out"), "deny");
        assert_sys(unlink("in/out"));
    }
    assert_fails(try_open(dir, "inner/secret", 0), EXDEV, ESCAPE);
    assert_fails(decide_and_open(absolute("outside/secret"), 0), EACCES, DENIED);
    assert_sys(symlink("loop", "loop"));
    assert_sys(symlink("../loop", "in/loop"));
    assert_fails(try_open(dir, "loop", 0), ELOOP, SYMLINK);
    end();
}
END_TEST

START_TEST(other_roots_are_reached_only_on_request)
{
    begin_with_second(_i, CUBBY_OPTION_FOLLOW_SYMLINKS);
    assert_fails(try_open(dir, "far/doc", 0), EXDEV, ESCAPE);
    assert_fails(decide_and_open(absolute("second/doc"), 0), EACCES, DENIED);
    assert_sys(symlink(absolute("in/file"), "in/own"));
    fs_reopen(CUBBY_OPTION_FOLLOW_ALLOWED);
    assert_ok(try_open(dir, "own", 0));
    assert_fails(try_open(dir, "far/doc", 0), EXDEV, ESCAPE);
    end();
}
END_TEST

START_TEST(a_root_may_be_a_single_file)
{
    cubby_dir *sub;

    begin(_i, CUBBY_OPTION_FOLLOW_ALLOWED);
    write_file("notes", "notes");
    write_file("sibling", "secret");
    assert_sys(symlink("notes", "alias"));
    assert_sys(symlink("../notes", "in/to-notes"));
    assert_sys(symlink("../notes/../sibling", "in/past"));
    assert_ok(cubby_policy_allow(policy, absolute("alias"), NULL));
    assert_ok(cubby_policy_allow(policy, absolute("report"), NULL));
    assert_ok(cubby_policy_allow(policy, absolute("in/file"), NULL));
    restrict_to("notes", READ_ONLY);
    assert_ok(decide_and_open(absolute("alias"), 0));
    assert_ok(decide_and_open("file", 0));
    assert_ok(decide_and_open("to-notes", 0));
    assert_fails(decide_and_open(absolute("alias"), CUBBY_OPEN_WRITE), EACCES, DENIED);
    assert_fails(decide_and_open(absolute("report"), 0), ENOENT, SYSTEM);
    assert_ok(decide_and_open(absolute("report"), CUBBY_OPEN_CREATE));
    assert_fails(decide_and_open("past", 0), ENOTDIR, SYSTEM);
    assert_fails(decide_and_open(absolute("alias/x"), 0), ENOTDIR, SYSTEM);
    assert_fails(decide_and_open(absolute("sibling"), 0), EACCES, DENIED);
    assert_fails(cubby_policy_open_dir(policy, absolute("alias"), options, &sub, &failure), ENOTDIR,
                 SYSTEM);
    assert_fails(cubby_dir_open_sub(dir, "to-notes", &sub, &failure), ENOTDIR, SYSTEM);
    end();
}
END_TEST

START_TEST(making_a_tilde_warns_once)
{
    fs_begin(_i, 0);
    assert_ok(cubby_dir_mkdir(dir, "sub/~", 0, 0, NULL));
    assert_ok(write_text(dir, "~x", ""));
    ck_assert_int_eq(warned, 0);
    assert_ok(cubby_dir_mkdir(dir, "~/project", CUBBY_MKDIR_PARENTS, 0, NULL));
    assert_ok(cubby_dir_mkdir(dir, "~/other", CUBBY_MKDIR_PARENTS, 0, NULL));
    ck_assert_int_eq(warned, 1);
    assert_ok(cubby_dir_remove_tree(dir, "~", NULL));
    fs_reopen(CUBBY_OPTION_STRICT);
    assert_fails(write_text(dir, "~", ""), EACCES, UNSAFE);
    assert_fails(try_open(dir, "~", CUBBY_OPEN_CREATE), EACCES, UNSAFE);
    assert_fails(move("sub", "~"), EACCES, UNSAFE);
    assert_fails(cubby_dir_copy(dir, "sub", dir, "~", 0, NULL, &failure), EACCES, UNSAFE);
    ck_assert(!exists("in/~"));
    fs_end();
}
END_TEST

void add_tests(TCase *tests)
{
    add_fs_test(tests, a_pattern_binds_every_operation_and_sub_handle);
    tcase_add_loop_test(tests, what_is_read_only_can_be_read_and_never_changed, 0,
                        2 * resolvers_here());
    add_fs_test(tests, a_pattern_for_directories_goes_by_the_type);
    add_fs_test(tests, nothing_is_taken_out_of_a_pattern);
    add_fs_test(tests, nothing_is_put_into_a_pattern);
    add_fs_test(tests, a_pattern_applies_from_every_root_that_holds_the_path);
    add_fs_test(tests, a_link_is_judged_by_its_name_and_by_where_it_leads);
    add_fs_test(tests, links_that_end_in_an_allowed_root_are_followed);
    add_fs_test(tests, links_that_end_elsewhere_are_refused);
    add_fs_test(tests, other_roots_are_reached_only_on_request);
    add_fs_test(tests, a_root_may_be_a_single_file);
    add_fs_test(tests, making_a_tilde_warns_once);
}
