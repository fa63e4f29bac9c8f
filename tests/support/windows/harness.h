/*
 * What support/harness.h adds on Windows, where there is no fork. Each test runs in a new process,
 * in a fresh scratch directory that is its working directory and its CUBBY_PARENT. Whatever it
 * starts ends with it. Paths are UTF-8. Each function fails the test when it cannot do its job.
 */
#ifndef TESTS_WINDOWS_HARNESS_H
#define TESTS_WINDOWS_HARNESS_H

#include "support/harness.h"

#include <windows.h>

/* Fails the test unless a Win32 call returns something other than zero. */
#define assert_win(call) ck_assert_msg((call) != 0, "%s: error %lu", #call, GetLastError())

bool is_wine(void);
/* Ends the test as skipped. On real Windows with CUBBY_TEST_NO_SKIP, that is a failure. */
_Noreturn void skip_test(const char *why);

/* These convert into storage that lasts for the next 63 calls. */
const wchar_t *wide(const char *utf8);
const char *narrow(const wchar_t *utf16);

/* NULL removes the variable. */
void set_variable(const char *name, const char *value);
/* The path of this program, or of another one in the build, such as "bin/cubby.exe". */
const char *own_path(void);
const char *built_path(const char *name);
/* Waits until another process has made the file. */
void await_file(const char *path);

/* Defines a function for start_child. Its process exits with 0 if it returns. */
#define CHILD(name)                                                                                \
    static void name(const char *argument);                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        add_child(#name, name);                                                                    \
    }                                                                                              \
    static void name(__attribute__((unused)) const char *argument)
void add_child(const char *name, void (*function)(const char *argument));

/*
 * Both start a process in the caller's directory and environment, with its inheritable handles.
 * argument holds no double quote and does not end in a backslash.
 */
HANDLE start_child(const char *name, const char *argument);
HANDLE start_program(const char *command_line);

/* The status of a process that kill_child ended. */
#define KILLED 137

/* Both wait for the process to end, close its handle and return its status. */
int wait_child(HANDLE process);
int kill_child(HANDLE process);

#endif
