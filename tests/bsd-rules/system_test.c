/* The rules of system.c. */
#include "bsd-rules/self.h"

#include <strings.h>

#define BOOT_ID (DARWIN ? "kern.bootsessionuuid" : "kern.boot_id")

START_TEST(each_system_has_its_own_form_of_boot_id)
{
    char expected[37] = "";
    unsigned char id[64];
    size_t size = sizeof(id);

    assert_sys(read(open_or_fail("/proc/sys/kernel/random/boot_id", O_RDONLY), expected, 36));
    assert_sys(sysctlbyname(BOOT_ID, id, &size, NULL, 0));
    ck_assert_uint_eq(size, DARWIN ? 37 : 16);
    if (DARWIN)
        ck_assert_int_eq(strcasecmp((char *)id, expected), 0);
    else
        ck_assert_str_eq(text("%02x%02x", id[14], id[15]), expected + 32);
    assert_fails(sysctlbyname(DARWIN ? "kern.boot_id" : "kern.bootsessionuuid", id, &size, NULL, 0),
                 ENOENT);
    assert_sys(setenv("BSD_RULES_SEATBELT", "1", 1));
    assert_fails(sysctlbyname(BOOT_ID, id, &size, NULL, 0), DARWIN ? EPERM : 0);
}
END_TEST

START_TEST(darwin_knows_the_temporary_directory_whatever_tmpdir_says)
{
    char path[64];

    assert_sys(setenv("TMPDIR", ".", 1));
    assert_sys(setenv("BSD_RULES_USER_TEMP_DIR", "/T/", 1));
    ck_assert_uint_eq(confstr(BSD_CS_DARWIN_USER_TEMP_DIR, path, sizeof(path)), 4);
    ck_assert_str_eq(path, "/T/");
    assert_sys(unsetenv("BSD_RULES_USER_TEMP_DIR"));
    ck_assert_uint_eq(confstr(BSD_CS_DARWIN_USER_TEMP_DIR, path, sizeof(path)), 2);
    ck_assert_str_eq(path, ".");
}
END_TEST

START_TEST(a_volume_has_a_name_and_flags)
{
    struct bsd_statfs status;

    assert_sys(bsd_fstatfs(open_or_fail(".", O_RDONLY), &status));
    ck_assert_uint_eq(status.f_flags, BSD_MNT_LOCAL);
    ck_assert_str_eq(status.f_fstypename, DARWIN ? "apfs" : "ufs");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_system_has_its_own_form_of_boot_id);
    tcase_add_test(tests, a_volume_has_a_name_and_flags);
    if (DARWIN)
        tcase_add_test(tests, darwin_knows_the_temporary_directory_whatever_tmpdir_says);
}
