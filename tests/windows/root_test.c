/* The root on Windows: where it lies, and which DACLs and names it refuses. */
#include "support/windows/harness.h"

#include "root/redirection.h"

#include <aclapi.h>
#include <stdio.h>
#include <stdlib.h>

static cubby_root *open_root(const char *app)
{
    cubby_root *root;

    assert_ok(cubby_root_open(app, NULL, &root, NULL));
    return root;
}

static const char *path_of(const char *app)
{
    cubby_root *root = open_root(app);
    const char *path = text("%s", cubby_root_path(root));

    cubby_root_close(&root);
    return path;
}

static const char *path_in(const char *parent)
{
    cubby_options *options;
    cubby_root *root;

    assert_ok(cubby_options_new(&options, NULL));
    assert_ok(cubby_options_set_parent(options, parent, NULL));
    assert_ok(cubby_root_open("app", options, &root, NULL));

    const char *path = text("%s", cubby_root_path(root));

    cubby_root_close(&root);
    cubby_options_free(&options);
    return path;
}

static void assert_refused(const char *app, int code, cubby_reason reason, const char *words)
{
    cubby_error *error = NULL;
    cubby_root *root;

    ck_assert_int_eq(cubby_root_open(app, NULL, &root, &error), -code);
    ck_assert_int_eq(cubby_error_reason(error), reason);
    assert_contains(cubby_error_message(error), words);
    cubby_error_free(&error);
}

/* The tests of the default place share the user's real folder, so each has an app of its own. */
static const char *leave_scratch(const char **local_data)
{
    *local_data = text("%s", narrow(_wgetenv(L"LOCALAPPDATA")));
    set_variable("CUBBY_PARENT", NULL);
    return text("cubby-test-%lu-%llu", GetCurrentProcessId(), GetTickCount64());
}

static void remove_app(const char *local_data, const char *app)
{
    cubby_dir *dir;

    assert_ok(cubby_dir_open(local_data, NULL, &dir, NULL));
    assert_ok(cubby_dir_remove_tree(dir, app, NULL));
    cubby_dir_close(&dir);
}

static void add_to_dacl(const char *path, WELL_KNOWN_SID_TYPE whom, DWORD access)
{
    BYTE sid[SECURITY_MAX_SID_SIZE];
    DWORD size = sizeof(sid);
    EXPLICIT_ACCESS_W entry = {.grfAccessPermissions = access, .grfAccessMode = GRANT_ACCESS};
    PSECURITY_DESCRIPTOR descriptor;
    ACL *old, *wider;

    assert_win(CreateWellKnownSid(whom, NULL, sid, &size));
    BuildTrusteeWithSidW(&entry.Trustee, sid);
    assert_ok(GetNamedSecurityInfoW(wide(path), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL,
                                    NULL, &old, NULL, &descriptor));
    assert_ok(SetEntriesInAclW(1, &entry, old, &wider));
    assert_ok(SetNamedSecurityInfoW((WCHAR *)wide(path), SE_FILE_OBJECT,
                                    DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION,
                                    NULL, NULL, wider, NULL));
    (void)LocalFree(wider);
    (void)LocalFree(descriptor);
}

START_TEST(the_root_is_in_local_application_data_whatever_the_variables_say)
{
    static const char *const variables[] = {"LOCALAPPDATA",   "USERPROFILE", "HOME",
                                            "TMPDIR",         "TEMP",        "XDG_STATE_HOME",
                                            "XDG_RUNTIME_DIR"};
    const char *local_data, *app = leave_scratch(&local_data);

    for (int i = 0; i < COUNT(variables); i++)
        set_variable(variables[i], scratch_dir());

    const char *path = path_of(app), *start = text("%s\\%s\\run-", local_data, app);

    ck_assert_msg(_strnicmp(path, start, strlen(start)) == 0, "%s is not in %s", path, start);
    ck_assert_uint_eq(strspn(path + strlen(start), "0123456789abcdef"), 8);
    set_variable("CUBBY_SCOPE", "boot");
    ck_assert_str_eq(path_of(app), path);
    set_variable("CUBBY_SCOPE", "persistent");
    assert_contains(path_of(app), text("\\%s\\keep", app));
    ck_assert_int_eq(count_entries("."), 0);
    remove_app(local_data, app);
}
END_TEST

static void keep_warning(void *kept, cubby_severity severity, const cubby_error *error)
{
    ck_assert_int_eq(severity, CUBBY_SEVERITY_WARNING);
    ck_assert_int_eq(cubby_error_reason(error), CUBBY_REASON_SPLIT);
    *(const char **)kept = text("%s", cubby_error_message(error));
}

/* No test can be a packaged app, so a root in another folder stands in for one that was moved. */
START_TEST(a_root_whose_real_path_is_elsewhere_draws_a_warning)
{
    const char *warning = NULL;
    struct cby_reporter reporter = {keep_warning, &warning, false};
    struct cby_base_dir base = {.path = "Local", .root = "Local/app"};
    cubby_error *error = NULL;

    assert_win(CreateDirectoryW(L"Local", NULL) && CreateDirectoryW(L"Local\\app", NULL) &&
               CreateDirectoryW(L"Cache", NULL) && CreateDirectoryW(L"Cache\\app", NULL));
    assert_ok(cby_redirection_check(&base, &reporter, &error));
    ck_assert_ptr_null(warning);
    base.root = "Cache/app";
    assert_ok(cby_redirection_check(&base, &reporter, &error));
    ck_assert_ptr_nonnull(warning);
    assert_contains(warning, "/Cache/app: Windows has put");
}
END_TEST

START_TEST(clean_removes_the_root_of_an_earlier_boot)
{
    const char *local_data, *app = leave_scratch(&local_data);
    const char *old = text("%s\\%s\\run-00000000", local_data, app);
    cubby_report *report;

    assert_win(MoveFileW(wide(path_of(app)), wide(old)));

    cubby_root *root = open_root(app);

    assert_ok(cubby_root_clean(root, 0, &report, NULL));

    const cubby_item *item = cubby_report_next(report);

    ck_assert_ptr_nonnull(item);
    ck_assert_str_eq(item->state, "removed");
    ck_assert_int_eq(_stricmp(item->path, old), 0);
    ck_assert_ptr_null(cubby_report_next(report));
    ck_assert(!exists(old));
    cubby_report_free(&report);
    cubby_root_close(&root);
    remove_app(local_data, app);
}
END_TEST

/* Wine adds the system, and drops the flag that stops inheritance. */
START_TEST(the_root_lets_in_its_owner_alone)
{
    PSECURITY_DESCRIPTOR descriptor;
    SECURITY_DESCRIPTOR_CONTROL control;
    DWORD revision;
    PSID owner;
    ACL *acl;

    assert_ok(GetNamedSecurityInfoW(wide(path_of("app")), SE_FILE_OBJECT,
                                    OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner,
                                    NULL, &acl, NULL, &descriptor));
    assert_win(GetSecurityDescriptorControl(descriptor, &control, &revision));
    ck_assert(is_wine() || (control & SE_DACL_PROTECTED) != 0);
    ck_assert_int_eq(acl->AceCount, is_wine() ? 2 : 1);
    for (DWORD i = 0; i < acl->AceCount; i++) {
        ACCESS_ALLOWED_ACE *ace;

        assert_win(GetAce(acl, i, (void **)&ace));
        ck_assert(EqualSid(&ace->SidStart, owner) ||
                  (is_wine() && IsWellKnownSid(&ace->SidStart, WinLocalSystemSid)));
    }
    (void)LocalFree(descriptor);
}
END_TEST

START_TEST(a_root_that_others_can_use_is_refused_and_left_alone)
{
    const char *path = path_of("app");

    add_to_dacl(path, WinWorldSid, _i == 0 ? FILE_GENERIC_READ : FILE_ALL_ACCESS);
    for (int again = 0; again < 2; again++)
        assert_refused("app", EACCES, CUBBY_REASON_UNSAFE, "its DACL");
}
END_TEST

START_TEST(a_root_that_someone_made_by_hand_is_refused)
{
    const char *path = path_of("app");

    assert_win(MoveFileW(wide(path), L"aside"));
    assert_win(CreateDirectoryW(wide(path), NULL));
    assert_refused("app", EACCES, CUBBY_REASON_UNSAFE, "its DACL");
    assert_win(RemoveDirectoryW(wide(path)));
    write_file(path, "");
    assert_refused("app", EACCES, CUBBY_REASON_SQUATTED, "a regular file");
}
END_TEST

START_TEST(a_parent_in_which_everyone_can_replace_the_root_is_refused)
{
    add_to_dacl(scratch_dir(), WinWorldSid, FILE_ALL_ACCESS);
    assert_refused("app", EACCES, CUBBY_REASON_UNSAFE, "(CUBBY_PARENT) is unusable: its DACL");
}
END_TEST

START_TEST(every_spelling_of_the_parent_gives_one_root)
{
    const char *parent = text("%s\\caf\xc3\xa9 \xe7\x86\x8a", scratch_dir());
    char slashed[1024];

    assert_win(CreateDirectoryW(wide(parent), NULL));
    set_variable("CUBBY_PARENT", parent);

    const char *path = path_of("app");

    ck_assert_int_eq(strncmp(path, text("%s\\app-", parent), strlen(parent) + 5), 0);
    (void)snprintf(slashed, sizeof(slashed), "%c%s/", *parent | 0x20, parent + 1);
    for (char *at = slashed; (at = strchr(at, '\\')) != NULL;)
        *at = '/';

    const char *spellings[] = {slashed, text("%s\\", parent), text("\\\\?\\%s", parent)};

    for (int i = 0; i < COUNT(spellings); i++) {
        set_variable("CUBBY_PARENT", spellings[i]);
        ck_assert_str_eq(path_of("app"), path);
        set_variable("CUBBY_PARENT", scratch_dir());
        ck_assert_str_eq(path_in(spellings[i]), path);
    }
}
END_TEST

START_TEST(a_parent_that_depends_on_the_working_directory_is_refused)
{
    static const char *const parents[] = {"dir", "C:dir", "C:", "\\dir", "/dir", "\\\\.\\pipe"};

    set_variable("CUBBY_PARENT", parents[_i]);
    assert_refused("app", EINVAL, CUBBY_REASON_INVALID, "relative");
}
END_TEST

START_TEST(a_name_that_windows_would_misread_is_refused)
{
    static const char *const names[] = {"a:b", "a\\b", "a*", "nul", "COM1.x", "a.", "a "};
    cubby_root *root = open_root("app");
    cubby_error *error = NULL;
    bool won;

    ck_assert_int_eq(cubby_flag_set(root, names[_i], &won, &error), -EINVAL);
    assert_contains(cubby_error_message(error), "on Windows");
    ck_assert_int_eq(count_entries(cubby_root_path(root)), 0);
    assert_refused(names[_i], EINVAL, CUBBY_REASON_INVALID, "on Windows");
    cubby_error_free(&error);
    cubby_root_close(&root);
}
END_TEST

START_TEST(two_names_that_differ_in_case_share_nothing)
{
    cubby_root *root = open_root("app");
    cubby_error *error = NULL;
    bool won;

    assert_ok(cubby_flag_set(root, "ready", &won, NULL));
    ck_assert_int_eq(cubby_flag_test(root, "READY", &won, &error), -EACCES);
    assert_contains(cubby_error_message(error), "ready.flag");
    ck_assert_str_eq(cubby_error_path(error), text("%s\\READY.flag", cubby_root_path(root)));
    ck_assert_ptr_null(strchr(cubby_error_message(error), '\\'));
    assert_refused("APP", EACCES, CUBBY_REASON_SQUATTED, "spell the name one way");
    cubby_error_free(&error);
    cubby_root_close(&root);
}
END_TEST

START_TEST(doctor_tries_a_lock_and_finds_no_fault)
{
    cubby_report *report;
    int probed = 0;

    assert_ok(cubby_root_diagnose("app", NULL, &report, NULL));
    for (const cubby_item *item; (item = cubby_report_next(report)) != NULL;) {
        ck_assert_msg(item->error == 0, "%s: %s", item->kind, item->detail);
        probed += strstr(item->detail, "were tried here") != NULL;
    }
    ck_assert_int_eq(probed, 1);
    ck_assert_int_eq(count_entries("."), 0);
    cubby_report_free(&report);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_root_is_in_local_application_data_whatever_the_variables_say);
    tcase_add_test(tests, a_root_whose_real_path_is_elsewhere_draws_a_warning);
    tcase_add_test(tests, clean_removes_the_root_of_an_earlier_boot);
    tcase_add_test(tests, the_root_lets_in_its_owner_alone);
    tcase_add_loop_test(tests, a_root_that_others_can_use_is_refused_and_left_alone, 0, 2);
    tcase_add_test(tests, a_root_that_someone_made_by_hand_is_refused);
    tcase_add_test(tests, a_parent_in_which_everyone_can_replace_the_root_is_refused);
    tcase_add_test(tests, every_spelling_of_the_parent_gives_one_root);
    tcase_add_loop_test(tests, a_parent_that_depends_on_the_working_directory_is_refused, 0, 6);
    tcase_add_loop_test(tests, a_name_that_windows_would_misread_is_refused, 0, 7);
    tcase_add_test(tests, two_names_that_differ_in_case_share_nothing);
    tcase_add_test(tests, doctor_tries_a_lock_and_finds_no_fault);
}
