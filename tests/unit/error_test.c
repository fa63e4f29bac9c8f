/* The error and option model. */
#include "support/harness.h"

#include "base/error.h"

START_TEST(a_sentence_names_the_path_the_errno_and_the_cause)
{
    cubby_error *error = NULL;

    ck_assert_int_eq(cby_fail_at(&error, EACCES, CUBBY_REASON_SQUATTED, "/a", "b\n", "uid %d", 7),
                     -EACCES);
    ck_assert_str_eq(cubby_error_message(error),
                     "cubby: /a/b\\n: Permission denied (EACCES): uid 7");
    ck_assert_str_eq(cubby_error_path(error), "/a/b\n");
    ck_assert_str_eq(cubby_reason_name(cubby_error_reason(error)), "squatted");
    cubby_error_free(&error);
    ck_assert_ptr_null(error);
}
END_TEST

START_TEST(a_fault_never_looks_like_contention)
{
    cubby_error *error = NULL;

    ck_assert_int_eq(cby_fail(&error, EAGAIN, CUBBY_REASON_SYSTEM, NULL, "cannot fork"), -EIO);
    cubby_error_free(&error);
}
END_TEST

static const char *const escapes[][2] = {
    {"plain caf\xc3\xa9 \xf0\x9f\x90\xbb", "plain caf\xc3\xa9 \xf0\x9f\x90\xbb"},
    {"a\nb\tc\\", "a\\nb\\tc\\\\"},
    {"\x1b[2J\x7f", "\\x1b[2J\\x7f"},
    {"\xc2\x9b", "\\xc2\\x9b"},
    {"\xff\xc0\xaf\xe2\x82", "\\xff\\xc0\\xaf\\xe2\\x82"},
    {"\xed\xa0\x80", "\\xed\\xa0\\x80"},
    {"\xe2\x80\xa8", "\\xe2\\x80\\xa8"},
};

START_TEST(text_is_escaped)
{
    char buffer[64];

    ck_assert_uint_eq(cubby_escape(buffer, sizeof(buffer), escapes[_i][0]), strlen(escapes[_i][1]));
    ck_assert_str_eq(buffer, escapes[_i][1]);
}
END_TEST

START_TEST(a_short_buffer_keeps_whole_characters)
{
    char buffer[4];

    ck_assert_uint_eq(cubby_escape(buffer, sizeof(buffer), "ab\xc3\xa9z"), 5);
    ck_assert_str_eq(buffer, "ab");
}
END_TEST

static void count_errors(void *context, cubby_severity severity, const cubby_error *error)
{
    *(int *)context += severity == CUBBY_SEVERITY_ERROR && cubby_error_errno(error) == EINVAL;
}

START_TEST(a_null_error_argument_goes_to_the_reporter)
{
    cubby_options *options;
    cubby_error *error = NULL;
    int reported = 0;

    assert_ok(cubby_options_new(&options, NULL));
    cubby_options_set_reporter(options, count_errors, &reported);
    ck_assert_int_eq(cubby_options_set_flags(options, UINT64_C(1) << 40, &error), -EINVAL);
    ck_assert_int_eq(reported, 0);

    int result = cubby_options_set_parent(options, "relative", NULL), code = errno;

    ck_assert_int_eq(result, -EINVAL);
    ck_assert_int_eq(code, EINVAL);
    ck_assert_int_eq(reported, 1);
    cubby_error_free(&error);
    cubby_options_free(&options);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_sentence_names_the_path_the_errno_and_the_cause);
    tcase_add_test(tests, a_fault_never_looks_like_contention);
    tcase_add_loop_test(tests, text_is_escaped, 0, COUNT(escapes));
    tcase_add_test(tests, a_short_buffer_keeps_whole_characters);
    tcase_add_test(tests, a_null_error_argument_goes_to_the_reporter);
}
