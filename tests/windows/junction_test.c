/* Real junctions, symlinks, swaps, streams and ACLs. They need NTFS, and skip under Wine. */
#include "reparse_cases.h"

#include <aclapi.h>
#include <sddl.h>
#include <stdatomic.h>
#include <wchar.h>
#include <winioctl.h>

#define REFUSALS 50
#define MOST_ROUNDS 20000
#define MOST_NAIVE_ROUNDS 1000000
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

static void need_ntfs(void)
{
    if (is_wine())
        skip_test(
            "Wine has no junctions, symlinks, streams or ACLs, and ignores the no-follow flags");
}

static void turn_into_junction(enum link_kind kind, const char *path, const char *target)
{
    HANDLE dir = CreateFileW(wide(path), GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING,
                             FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    char data[1024];
    DWORD size = describe_link(kind, target, data);

    assert_win(DeviceIoControl(dir, FSCTL_SET_REPARSE_POINT, data, size, NULL, 0, &size, NULL));
    assert_win(CloseHandle(dir));
}

void make_link(enum link_kind kind, const char *path, const char *target)
{
    DWORD flags = SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE |
                  (kind == DIRECTORY_SYMLINK ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0);

    need_ntfs();
    if (kind == JUNCTION || kind == MOUNT_POINT) {
        make_directory(path);
        turn_into_junction(kind, path, target);
    } else if (!CreateSymbolicLinkW(wide(path), wide(target), flags)) {
        ck_assert_uint_eq(GetLastError(), ERROR_PRIVILEGE_NOT_HELD);
        skip_test("a symlink takes an administrator, or Developer Mode");
    }
}

static atomic_bool is_over;

/*
 * Lends "in/d" to an entry. A move fails while a file beneath is open, and the name is taken if an
 * operation has made it meanwhile.
 */
static void take_turn(const wchar_t *entry)
{
    static int strays;
    wchar_t stray[32];

    if (MoveFileW(entry, L"in/d")) {
        do
            (void)SwitchToThread();
        while (!MoveFileW(L"in/d", entry) && !is_over);
    } else if (swprintf(stray, ARRAYSIZE(stray), L"in/stray-%d", strays++) > 0) {
        (void)MoveFileW(L"in/d", stray);
    }
}

static DWORD WINAPI keep_swapping(void *unused)
{
    (void)unused;
    while (!is_over) {
        take_turn(L"in/real");
        take_turn(L"in/link");
    }
    return 0;
}

static HANDLE start_swapping(void)
{
    make_link(JUNCTION, "in/link", absolute("out"));
    assert_win(MoveFileW(L"in/d", L"in/real"));

    HANDLE thread = CreateThread(NULL, 0, keep_swapping, NULL, 0, NULL);

    assert_win(thread);
    return thread;
}

static void stop_swapping(HANDLE thread)
{
    is_over = true;
    ck_assert_uint_eq(WaitForSingleObject(thread, INFINITE), WAIT_OBJECT_0);
}

static bool naive_read_escapes(void)
{
    char content[16] = "";
    DWORD size;

    if ((GetFileAttributesW(L"in/d") & FILE_ATTRIBUTE_REPARSE_POINT) != 0)
        return false;

    HANDLE file = CreateFileW(L"in/d/file", GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);

    if (file == INVALID_HANDLE_VALUE)
        return false;
    assert_win(ReadFile(file, content, sizeof(content) - 1, &size, NULL));
    assert_win(CloseHandle(file));
    return strcmp(content, "secret") == 0;
}

START_TEST(a_check_before_the_naive_open_loses_the_race)
{
    int round = 0;

    (void)enter_fresh_tree(0);

    HANDLE thread = start_swapping();

    while (round < MOST_NAIVE_ROUNDS && !naive_read_escapes())
        round++;
    stop_swapping(thread);
    ck_assert_int_lt(round, MOST_NAIVE_ROUNDS);
}
END_TEST

/* The rounds that count are those that met the junction. */
START_TEST(no_operation_loses_the_race)
{
    const struct operation *operation = &operations[_i];
    cubby_dir *dir = enter_fresh_tree(0);
    HANDLE thread = start_swapping();
    int refusals = 0;

    for (int round = 0; round < MOST_ROUNDS && refusals < REFUSALS; round++) {
        cubby_error *error = NULL;

        if (!exists("in/own"))
            write_file("in/own", "own");
        refusals += operation->run(dir, text("d/%s", operation->entry), &error) == -ELOOP;
        cubby_error_free(&error);
    }
    stop_swapping(thread);
    assert_outside_intact(operation->name);
    ck_assert_int_gt(refusals, 0);
}
END_TEST

/* An empty directory can become a junction while it is open. */
START_TEST(an_open_directory_that_becomes_a_junction_leads_nowhere)
{
    need_ntfs();
    for (int i = 0; i < operation_count; i++) {
        cubby_dir *dir = enter_fresh_tree(0), *sub;
        cubby_error *error = NULL;

        assert_ok(cubby_dir_open_sub(dir, "d/empty", &sub, NULL));
        turn_into_junction(JUNCTION, "in/d/empty", absolute("out"));
        (void)operations[i].run(sub, operations[i].entry, &error);
        cubby_error_free(&error);
        (void)cubby_dir_rename(dir, "own", sub, "new", CUBBY_RENAME_NO_REPLACE, &error);
        assert_outside_intact(operations[i].name);
    }
}
END_TEST

START_TEST(a_replaced_file_keeps_its_streams_and_a_copy_its_mark)
{
    need_ntfs();

    cubby_dir *dir = enter_fresh_tree(0);

    write_file("in/own:Zone.Identifier", "ZoneId=3");
    assert_ok(cubby_file_write(dir, "own", 0, 0, "new", 3, NULL));
    assert_ok(cubby_dir_copy(dir, "own", dir, "copy", 0, NULL, NULL));
    ck_assert_str_eq(content_of("in/own:Zone.Identifier"), "ZoneId=3");
    ck_assert_str_eq(content_of("in/copy:Zone.Identifier"), "ZoneId=3");
}
END_TEST

static const char *acl_of(const char *path)
{
    PSECURITY_DESCRIPTOR descriptor;
    wchar_t *words;

    assert_ok(GetNamedSecurityInfoW(wide(path), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL,
                                    NULL, NULL, NULL, &descriptor));
    assert_win(ConvertSecurityDescriptorToStringSecurityDescriptorW(
        descriptor, SDDL_REVISION_1, DACL_SECURITY_INFORMATION, &words, NULL));
    return narrow(words);
}

static void set_acl(const char *path, const wchar_t *words)
{
    PSECURITY_DESCRIPTOR descriptor;

    assert_win(ConvertStringSecurityDescriptorToSecurityDescriptorW(words, SDDL_REVISION_1,
                                                                    &descriptor, NULL));
    assert_win(SetFileSecurityW(wide(path), DACL_SECURITY_INFORMATION, descriptor));
}

/* BG stands for the guests, and WD for everyone. */
START_TEST(a_replaced_file_keeps_its_acl_and_a_new_one_inherits)
{
    need_ntfs();

    cubby_dir *dir = enter_fresh_tree(0);

    set_acl("in/own", L"D:P(D;;FW;;;BG)(A;;FA;;;WD)");
    set_acl("in/d/empty", L"D:P(A;OICI;FR;;;BG)(A;OICI;FA;;;WD)");

    const char *before = acl_of("in/own");

    assert_ok(cubby_file_write(dir, "own", 0, 0, "new", 3, NULL));
    ck_assert_str_eq(acl_of("in/own"), before);
    assert_ok(cubby_file_write(dir, "d/empty/edited", CUBBY_WRITE_EDIT, 0, "", 0, NULL));
    assert_ok(cubby_file_write(dir, "d/empty/shared", 0, 0644, "", 0, NULL));
    assert_ok(cubby_file_write(dir, "d/empty/private", 0, 0, "", 0, NULL));
    assert_ok(cubby_dir_copy(dir, "d/sub", dir, "d/empty/copy", 0, NULL, NULL));
    assert_contains(acl_of("in/d/empty/edited"), ";BG)");
    assert_contains(acl_of("in/d/empty/shared"), ";BG)");
    assert_contains(acl_of("in/d/empty/copy/file"), ";BG)");
    ck_assert_ptr_null(strstr(acl_of("in/d/empty/private"), ";BG)"));
}
END_TEST

void add_tests(TCase *tests)
{
    add_link_tests(tests);
    tcase_add_test(tests, a_check_before_the_naive_open_loses_the_race);
    tcase_add_loop_test(tests, no_operation_loses_the_race, 0, operation_count);
    tcase_add_test(tests, an_open_directory_that_becomes_a_junction_leads_nowhere);
    tcase_add_test(tests, a_replaced_file_keeps_its_streams_and_a_copy_its_mark);
    tcase_add_test(tests, a_replaced_file_keeps_its_acl_and_a_new_one_inherits);
}
