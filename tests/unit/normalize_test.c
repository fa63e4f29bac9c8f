/* The lexical normaliser. */
#include "support/harness.h"

#include "policy/normalize.h"

static const struct {
    const char *input;
    const char *rel; /* NULL when it escapes */
    bool must_be_directory;
} relative[] = {
    {"a", "a", false},
    {"a/b", "a/b", false},
    {"./a//b", "a/b", false},
    {"a/../b", "b", false},
    {"...", "...", false},
    {"..a/a../.a", "..a/a../.a", false},
    {"..\\..", "..\\..", false},
    {"\xff/\n", "\xff/\n", false},
    {".", ".", true},
    {"a/", "a", true},
    {"a//", "a", true},
    {"a/.", "a", true},
    {"a/..", ".", true},
    {"a/b/..", "a", true},
    {"..", NULL, false},
    {"../", NULL, false},
    {"./..", NULL, false},
    {"a/../..", NULL, false},
    {"a/../../w/b", NULL, false},
};

START_TEST(a_relative_path_is_walked_beneath_its_start)
{
    const char *input = relative[_i].input, *rel = relative[_i].rel;
    char buffer[32];
    struct cby_normal normal;

    ck_assert_int_eq(cby_normalize_relative(input, strlen(input), buffer, &normal),
                     rel != NULL ? CBY_PATH_OK : CBY_PATH_ESCAPES);
    if (rel == NULL)
        return;
    ck_assert_str_eq(buffer, rel);
    ck_assert_uint_eq(normal.length, strlen(rel));
    ck_assert_int_eq(normal.must_be_directory, relative[_i].must_be_directory);
}
END_TEST

static const char *const from_base[][3] = {
    {"/w", "a/../b", "/w/b"}, {"/w", ".", "/w"},
    {"/", "a", "/a"},         {"/", ".", "/"},
    {"/w", "/", "/"},         {"/w", "//x///y/", "/x/y"},
    {"/w", "/../../x", "/x"}, {"/w/d", "/w/d/../..", "/"},
    {"/w/d", "../d", NULL},   {"/", "..", NULL},
};

START_TEST(an_absolute_path_ignores_the_base_and_cannot_escape)
{
    const char *base = from_base[_i][0], *input = from_base[_i][1], *path = from_base[_i][2];
    char buffer[32];
    struct cby_normal normal;

    ck_assert_int_eq(cby_normalize(base, strlen(base), input, strlen(input), buffer, &normal),
                     path != NULL ? CBY_PATH_OK : CBY_PATH_ESCAPES);
    if (path == NULL)
        return;
    ck_assert_str_eq(buffer, path);
    ck_assert_uint_eq(normal.length, strlen(path));
}
END_TEST

START_TEST(faults_come_in_order)
{
    char buffer[32];
    struct cby_normal normal;

    ck_assert_int_eq(cby_normalize_relative("/", 0, buffer, &normal), CBY_PATH_EMPTY);
    ck_assert_int_eq(cby_normalize_relative("/\0", 2, buffer, &normal), CBY_PATH_NUL);
    ck_assert_int_eq(cby_normalize_relative("../\0", 4, buffer, &normal), CBY_PATH_NUL);
    ck_assert_int_eq(cby_normalize_relative("/..", 3, buffer, &normal), CBY_PATH_ABSOLUTE);
    ck_assert_int_eq(cby_normalize("/w", 2, "", 0, buffer, &normal), CBY_PATH_EMPTY);
    ck_assert_int_eq(cby_normalize("/w", 2, "a\0/..", 5, buffer, &normal), CBY_PATH_NUL);
}
END_TEST

START_TEST(only_the_given_length_is_read)
{
    char buffer[32];
    struct cby_normal normal;

    ck_assert_int_eq(cby_normalize_relative("a/../..", 3, buffer, &normal), CBY_PATH_OK);
    ck_assert_str_eq(buffer, "a");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_relative_path_is_walked_beneath_its_start, 0, COUNT(relative));
    tcase_add_loop_test(tests, an_absolute_path_ignores_the_base_and_cannot_escape, 0,
                        COUNT(from_base));
    tcase_add_test(tests, faults_come_in_order);
    tcase_add_test(tests, only_the_given_length_is_read);
}
