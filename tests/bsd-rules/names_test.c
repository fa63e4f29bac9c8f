/* The rules of names.c. */
#include "bsd-rules/self.h"

#include <sys/attr.h>

START_TEST(macos_finds_a_name_in_another_case_and_tells_its_own)
{
    struct attrlist wanted = {.bitmapcount = ATTR_BIT_MAP_COUNT, .commonattr = ATTR_CMN_NAME};
    struct stat status;
    struct {
        uint32_t size;
        attrreference_t name;
        char text[16];
    } reply;

    write_file("File", "");
    assert_fails(fstatat(AT_FDCWD, "file", &status, 0), ENOENT);
    assert_sys(setenv("BSD_RULES_FOLD_CASE", "1", 1));
    assert_fails(fstatat(AT_FDCWD, "file", &status, 0), DARWIN ? 0 : ENOENT);
    assert_sys(
        getattrlistat(AT_FDCWD, DARWIN ? "FILE" : "File", &wanted, &reply, sizeof(reply), 0));
    ck_assert_str_eq((char *)&reply.name + reply.name.attr_dataoffset, "File");
    assert_fails(mkdirat(AT_FDCWD, "file", 0700), DARWIN ? EEXIST : 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, macos_finds_a_name_in_another_case_and_tells_its_own);
}
