/*
 * main for the tests on Windows, and what Check's macros call, since Check itself is not at hand.
 *   NAME_test.exe [PATTERN]    runs the tests whose names match, each as a process of its own
 */
#include "support/windows/harness.h"
#include "support/windows/skipped.h"

#include <stdarg.h>
#include <stdio.h>

/* Generous: it only ends a test that hangs. */
#define TIMEOUT_MS 600000
#define SKIPPED 77

struct TCase {
    struct {
        const TTest *test;
        int start, end;
    } list[256];
    int count;
};

static struct {
    const char *name;
    void (*function)(const char *argument);
} children[64];

static TCase all;
static char program[MAX_PATH];
static int child_count, passed, failed, skipped;

void _mark_point(const char *file, int line)
{
    (void)file, (void)line;
}

void _ck_assert_failed(const char *file, int line, const char *expr, const char *msg, ...)
{
    va_list arguments;

    (void)fprintf(stderr, "%s:%d: ", file, line);
    va_start(arguments, msg);
    (void)(msg != NULL ? vfprintf(stderr, msg, arguments) : fputs(expr, stderr));
    va_end(arguments);
    (void)fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void _tcase_add_test(TCase *tc, const TTest *ttest, int _signal, int allowed_exit_value, int start,
                     int end)
{
    ck_assert(_signal == 0 && allowed_exit_value == 0 && tc->count < COUNT(tc->list));
    tc->list[tc->count].test = ttest;
    tc->list[tc->count].start = start;
    tc->list[tc->count++].end = end;
}

void add_child(const char *name, void (*function)(const char *argument))
{
    ck_assert_int_lt(child_count, COUNT(children));
    children[child_count].name = name;
    children[child_count++].function = function;
}

/* The list is read when the tests run. No test needs root here: those that do are in it. */
bool applies_here(const char *test)
{
    (void)test;
    return true;
}

bool can_run_as_root(const char *test, const char *why)
{
    (void)why;
    return applies_here(test);
}

void skip_test(const char *why)
{
    ck_assert_msg(is_wine() || getenv("CUBBY_TEST_NO_SKIP") == NULL, "may not skip: %s", why);
    printf("# %s\n", why);
    exit(SKIPPED);
}

static void be_child(const char *name, const char *argument)
{
    int i = 0;

    while (i < child_count && strcmp(children[i].name, name) != 0)
        i++;
    ck_assert_msg(i < child_count, "there is no CHILD(%s)", name);
    children[i].function(argument);
}

/* A job's processes end with its last handle, which is this process's. */
static void own_descendants(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    HANDLE job = CreateJobObjectW(NULL, NULL);

    assert_win(job);
    assert_win(
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof(limits)));
    assert_win(AssignProcessToJobObject(job, GetCurrentProcess()));
}

static void be_test(int index, int round)
{
    const char *name = text("%d-%d", index, round);

    own_descendants();
    assert_win(CreateDirectoryW(wide(name), NULL));
    assert_win(SetCurrentDirectoryW(wide(name)));
    set_variable("CUBBY_PARENT", scratch_dir());
    set_variable("CUBBY_SCOPE", NULL);
    set_variable("CUBBY_HELD", NULL);
    all.list[index].test->fn(round);
}

static void run_round(int index, int round)
{
    HANDLE process = start_program(text("\"%s\" --test %d %d", own_path(), index, round));
    bool hangs = WaitForSingleObject(process, TIMEOUT_MS) == WAIT_TIMEOUT;
    int status = hangs ? kill_child(process) : wait_child(process);
    const char *name = text("%s:%s:%d", program, all.list[index].test->name, round);

    if (status == 0)
        passed++;
    else if (status == SKIPPED)
        skipped++, printf("skipped %s\n", name);
    else
        failed++, printf("FAILED %s: %s\n", name, hangs ? "it hangs" : text("status %#x", status));
}

static void run_test(int index)
{
    const char *name = text("%s:%s", program, all.list[index].test->name);
    const char *why = reason_to_skip(name);

    if (why != NULL) {
        skipped++, printf("skipped %s: %s\n", name, why);
        return;
    }
    for (int round = all.list[index].start; round < all.list[index].end; round++)
        run_round(index, round);
}

/* TEMP may be spelt with short names, which the library would not give back. */
static const char *enter_new_directory(void)
{
    wchar_t path[MAX_PATH];
    const char *name = text("cubby-test.%lu.%llu", GetCurrentProcessId(), GetTickCount64());

    assert_win(GetTempPathW(COUNT(path), path));
    assert_win(GetLongPathNameW(path, path, COUNT(path)));
    assert_win(SetCurrentDirectoryW(path));
    assert_win(CreateDirectoryW(wide(name), NULL));
    assert_win(SetCurrentDirectoryW(wide(name)));
    return scratch_dir();
}

/* rmdir follows no junction. Wine's files go with its session. */
static void remove_directory(const char *path)
{
    assert_win(SetCurrentDirectoryW(L".."));
    if (!is_wine())
        (void)wait_child(start_program(text("cmd.exe /d /c rmdir /s /q \"\\\\?\\%s\"", path)));
}

/* As FOLDER/NAME, since two folders may have tests of one name. */
static void name_program(void)
{
    (void)snprintf(program, sizeof(program), "%s", own_path() + strlen(built_path("tests/")));
    *strchr(program, '\\') = '/';
    *strrchr(program, '.') = '\0';
}

static int run_tests(const char *pattern)
{
    const char *directory = enter_new_directory();

    name_program();
    for (int i = 0; i < all.count; i++) {
        if (matches(pattern, all.list[i].test->name))
            run_test(i);
    }
    remove_directory(directory);
    printf("%s under %s: %d passed, %d failed, %d skipped\n", program,
           is_wine() ? "Wine" : "Windows", passed, failed, skipped);
    return failed == 0 && passed + skipped > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int wmain(int count, wchar_t **words);

int wmain(int count, wchar_t **words)
{
    (void)SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    add_tests(&all);
    if (count == 4 && wcscmp(words[1], L"--test") == 0) {
        be_test(_wtoi(words[2]), _wtoi(words[3]));
        return EXIT_SUCCESS;
    }

    char *last = strdup(count > 1 ? narrow(words[count - 1]) : "*");
    int status = EXIT_SUCCESS;

    ck_assert_ptr_nonnull(last);
    if (count == 4 && wcscmp(words[1], L"--child") == 0)
        be_child(narrow(words[2]), last);
    else
        status = run_tests(last);
    free(last);
    return status;
}
