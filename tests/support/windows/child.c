/* Starts and ends processes. A handle, unlike a pid, never comes to name a stranger. */
#include "support/windows/harness.h"

HANDLE start_program(const char *command_line)
{
    STARTUPINFOW startup = {.cb = sizeof(startup),
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;

    assert_win(CreateProcessW(NULL, (wchar_t *)wide(command_line), NULL, NULL, TRUE, 0, NULL, NULL,
                              &startup, &child));
    assert_win(CloseHandle(child.hThread));
    return child.hProcess;
}

HANDLE start_child(const char *name, const char *argument)
{
    return start_program(text("\"%s\" --child %s \"%s\"", own_path(), name, argument));
}

int wait_child(HANDLE process)
{
    DWORD status;

    ck_assert_uint_eq(WaitForSingleObject(process, INFINITE), WAIT_OBJECT_0);
    assert_win(GetExitCodeProcess(process, &status));
    assert_win(CloseHandle(process));
    return (int)status;
}

/* A process that is ending by itself denies access. */
int kill_child(HANDLE process)
{
    assert_win(TerminateProcess(process, KILLED) || GetLastError() == ERROR_ACCESS_DENIED);
    return wait_child(process);
}
