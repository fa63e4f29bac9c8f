/* Confined access where Windows differs: names, short names, modes, and files that are in use. */
#include "fs_support.h"

#include <io.h>

static cubby_dir *dir;

static void enter(void)
{
    make_directory("workspace-root");
    assert_win(SetCurrentDirectoryW(L"workspace-root"));
    dir = open_strictly(".", 0);
}

static int put(const char *path, uint64_t flags, cubby_error **error)
{
    return cubby_file_write(dir, path, flags, 0, "new", 3, error);
}

static int get(const char *path, cubby_error **error)
{
    int fd, result = cubby_file_open(dir, path, 0, 0, &fd, error);

    return result < 0 ? result : _close(fd);
}

static const char *stored_name(const char *path, bool is_short)
{
    WIN32_FIND_DATAW found;

    assert_win(FindClose(FindFirstFileW(wide(path), &found)));
    if (is_short && *found.cAlternateFileName == '\0')
        skip_test("the volume makes no 8.3 names");
    return narrow(is_short ? found.cAlternateFileName : found.cFileName);
}

#define short_name(path) stored_name(path, true)

static void bind_rule(const char *root, const char *rule, uint64_t flags)
{
    cubby_policy *policy;

    assert_ok(cubby_policy_new(&policy, NULL));
    assert_ok(cubby_policy_allow(policy, root, NULL));
    assert_ok(cubby_policy_restrict(policy, rule, flags, NULL));
    assert_ok(cubby_policy_open_dir(policy, root, NULL, &dir, NULL));
    cubby_policy_free(&policy);
}

START_TEST(a_name_that_means_something_else_is_refused)
{
    static const char *const names[] = {
        "nul",    "CON.txt",     "d\\com1", "aux .c",     "LPT\u00b9", "conin$",
        "file:s", "file::$DATA", "a.",      "a ",         "d.\\a",     "...",
        ".. ",    "a*",          "a\tb",    "nul\\..\\a", "a\xff",     "\xed\xa0\x80",
    };
    static const char *const escapes[] = {"..\\a", "d/..\\../a",   "C:a",        "C:\\a",
                                          "\\a",   "\\\\?\\C:\\a", "\\\\.\\nul", "\\??\\C:\\a"};

    enter();
    for (int i = 0; i < COUNT(names); i++) {
        assert_refused(put(names[i], 0, &error), EINVAL, "on Windows");
        assert_refused(cubby_dir_mkdir(dir, names[i], CUBBY_MKDIR_PARENTS, 0, &error), EINVAL,
                       "on Windows");
    }
    for (int i = 0; i < COUNT(escapes); i++)
        assert_refused(put(escapes[i], 0, &error), EXDEV, "the path");
    ck_assert_int_eq(count_entries("."), 0);
    ck_assert_int_eq(count_entries(".."), 1);
}
END_TEST

START_TEST(a_path_may_be_long_and_in_any_script)
{
    char path[1024] = "\u718a", *end = strchr(path, '\0');

    enter();
    for (int i = 0; i < 20; i++)
        end = stpcpy(end, "\\a-directory-named-\U0001f43b-caf\u00e9");
    bind_rule(absolute("."), ".env", CUBBY_RULE_GLOB);
    assert_ok(cubby_dir_mkdir(dir, path, CUBBY_MKDIR_PARENTS, 0, NULL));
    assert_ok(put(text("%s/a~1.txt", path), 0, NULL));
    assert_ok(cubby_dir_copy(dir, "\u718a", dir, "copy", 0, NULL, NULL));
    assert_ok(cubby_dir_copy(dir, "copy", dir, text("%s/deep", path), 0, NULL, NULL));
    ck_assert_str_eq(read_through(dir, text("copy%s/a~1.txt", path + 3)), "new");
    assert_ok(cubby_dir_remove_tree(dir, "\u718a", NULL));
    assert_ok(cubby_dir_remove_tree(dir, "copy", NULL));
    ck_assert_int_eq(count_entries("."), 0);
}
END_TEST

START_TEST(rules_hold_under_short_names_and_other_cases)
{
    enter();
    make_directory("secrets-kept");
    write_file("secrets-kept/password-list", "old");

    const char *alias =
        text("%s\\%s", short_name("secrets-kept"), short_name("secrets-kept/password-list"));

    ck_assert_str_eq(content_of(alias), "old");
    if (_i == 0)
        bind_rule(absolute("."), "password*", CUBBY_RULE_GLOB);
    else if (_i == 1)
        bind_rule(absolute("."), absolute(short_name("secrets-kept")), 0);
    else
        bind_rule(absolute(text("..\\%s", short_name(absolute(".")))), absolute("secrets-kept"), 0);
    assert_refused(get(alias, &error), EACCES, "denied");
    assert_refused(get("SECRETS-KEPT/Password-List", &error), EACCES, "denied");
    assert_refused(put(alias, 0, &error), EACCES, "denied");
    assert_refused(cubby_dir_unlink(dir, alias, &error), EACCES, "denied");
    assert_refused(cubby_dir_rename(dir, short_name("secrets-kept"), dir, "a", 0, &error), EACCES,
                   "denied");
    assert_ok(put("s~1.txt", 0, NULL));
    assert_ok(put("S~1.TXT", 0, NULL));
    ck_assert_str_eq(read_through(dir, "s~1.txt"), "new");
    ck_assert_str_eq(content_of("secrets-kept/password-list"), "old");
}
END_TEST

START_TEST(a_short_name_that_appears_after_the_check_is_not_replaced)
{
    cubby_writer *writer;

    enter();
    write_file("password-list", "old");

    const char *alias = short_name("password-list");

    assert_win(DeleteFileW(L"password-list"));
    bind_rule(absolute("."), "password*", CUBBY_RULE_GLOB);
    assert_ok(cubby_writer_open(dir, alias, 0, 0, &writer, NULL));
    write_file("password-list", "old");
    ck_assert_str_eq(short_name("password-list"), alias);
    assert_refused(cubby_writer_commit(&writer, &error), EPERM, "cannot put it in place");
    ck_assert_str_eq(content_of("password-list"), "old");
}
END_TEST

START_TEST(a_copy_does_not_replace_a_file_through_its_short_name)
{
    enter();
    make_directory("from");
    make_directory("to");
    write_file("to/a-long-name.txt", "old");
    write_file(text("from/%s", short_name("to/a-long-name.txt")), "new");
    assert_refused(cubby_dir_copy(dir, "from", dir, "to", 0, NULL, &error), EINVAL, "short name");
    ck_assert_str_eq(content_of("to/a-long-name.txt"), "old");
}
END_TEST

START_TEST(saving_keeps_the_stored_name)
{
    enter();
    write_file("ReadMe-First.md", "old");
    assert_ok(put("readme-first.MD", CUBBY_WRITE_EDIT, NULL));
    ck_assert_str_eq(stored_name("*.md", false), "ReadMe-First.md");
    assert_ok(put(short_name("ReadMe-First.md"), 0, NULL));
    ck_assert_str_eq(stored_name("*.md", false), "ReadMe-First.md");
    ck_assert_str_eq(content_of("ReadMe-First.md"), "new");
    ck_assert_int_eq(count_entries("."), 1);
}
END_TEST

START_TEST(a_replaced_file_stays_hidden_and_read_only)
{
    DWORD attributes = FILE_ATTRIBUTE_HIDDEN | (_i == 1 ? FILE_ATTRIBUTE_READONLY : 0);

    enter();
    write_file("file", "old");
    assert_win(SetFileAttributesW(L"file", attributes));
    if (_i == 1)
        assert_refused(put("file", CUBBY_WRITE_EDIT, &error), EACCES, "read-only");
    assert_ok(put("file", 0, NULL));
    ck_assert_str_eq(content_of("file"), "new");
    ck_assert_uint_eq(GetFileAttributesW(L"file") & ~FILE_ATTRIBUTE_ARCHIVE, attributes);
    assert_ok(cubby_dir_unlink(dir, "file", NULL));
}
END_TEST

static unsigned mode_through(const char *path)
{
    cubby_stat status;

    assert_ok(cubby_dir_stat(dir, path, &status, NULL));
    return status.mode;
}

START_TEST(a_mode_is_stored_or_warned_of)
{
    static const unsigned modes[] = {0644, 0444, 0400, 0600, 0644};
    int fd;

    enter();
    assert_ok(put("file", 0, NULL));
    for (int i = 0; i < COUNT(modes); i++) {
        assert_ok(cubby_dir_chmod(dir, "file", modes[i], NULL));
        ck_assert_uint_eq(mode_through("file"), modes[i]);
    }
    assert_refused(cubby_dir_chmod(dir, "file", 0640, &error), EACCES, "0640, and gives 0644");
    assert_refused(cubby_file_write(dir, "new", 0, 0700, "", 0, &error), EACCES, "gives 0600");
    assert_refused(cubby_file_open(dir, "new", CUBBY_OPEN_CREATE, 0660, &fd, &error), EACCES,
                   "gives 0644");
    assert_refused(cubby_dir_mkdir(dir, "new", 0, 0500, &error), EACCES, "gives 0700");
    assert_ok(cubby_dir_mkdir(dir, "new/inner", CUBBY_MKDIR_PARENTS, 0777, NULL));
    assert_refused(cubby_dir_chmod(dir, "new", 0700, &error), EACCES, "does not protect");
    assert_ok(cubby_dir_chmod(dir, "new/inner", 0700, NULL));
    ck_assert_uint_eq(mode_through("new/inner"), 0700);
}
END_TEST

START_TEST(a_file_that_is_held_is_left_as_it_was)
{
    enter();
    write_file("file", "old");

    HANDLE held = CreateFileW(L"file", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);

    ck_assert_str_eq(read_through(dir, "file"), "old");
    assert_refused(put("file", 0, &error), EBUSY, "file");
    assert_refused(put("file", CUBBY_WRITE_IN_PLACE, &error), EBUSY, "another program");
    assert_refused(cubby_dir_unlink(dir, "file", &error), EBUSY, "cannot remove");
    assert_win(CloseHandle(held));
    ck_assert_str_eq(content_of("file"), "old");
    ck_assert_int_eq(count_entries("."), 1);
}
END_TEST

START_TEST(a_file_and_a_directory_do_not_replace_each_other)
{
    enter();
    write_file("file", "old");
    make_directory("d");
    make_directory("d/inner");
    assert_refused(cubby_dir_rename(dir, "d", dir, "file", 0, &error), ENOTDIR, "cannot move");
    assert_refused(cubby_dir_rename(dir, "file", dir, "d", 0, &error), EISDIR, "cannot move");
    assert_refused(cubby_dir_copy(dir, "d", dir, "D/inner/copy", 0, NULL, &error), EINVAL,
                   "itself");
    ck_assert_str_eq(content_of("file"), "old");
    ck_assert_int_eq(count_entries("d/inner"), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_name_that_means_something_else_is_refused);
    tcase_add_test(tests, a_path_may_be_long_and_in_any_script);
    tcase_add_loop_test(tests, rules_hold_under_short_names_and_other_cases, 0, 3);
    tcase_add_test(tests, a_short_name_that_appears_after_the_check_is_not_replaced);
    tcase_add_test(tests, a_copy_does_not_replace_a_file_through_its_short_name);
    tcase_add_test(tests, saving_keeps_the_stored_name);
    tcase_add_loop_test(tests, a_replaced_file_stays_hidden_and_read_only, 0, 2);
    tcase_add_test(tests, a_mode_is_stored_or_warned_of);
    tcase_add_test(tests, a_file_that_is_held_is_left_as_it_was);
    tcase_add_test(tests, a_file_and_a_directory_do_not_replace_each_other);
}
