/*
 * The child is born in its job, so no kill of this process can leave it outside. Nothing may break
 * away from the job: Cygwin and Git's shell would do so for every program that they start.
 */
#include "os/windows/spawn.h"

#include "os/windows/handle.h"
#include "os/windows/text.h"

#include <wchar.h>

/* More than the gaps that starting up leaves in the table of handles. */
#define HANDLE_GAPS 64

/* Those of the codes for an uncaught exception that are not NTSTATUS errors. */
#define CXX_EXCEPTION 0xE06D7363
#define DOTNET_EXCEPTION 0xE0434352

static HANDLE job, child;

static char *path_of_file(const WCHAR *path)
{
    DWORD attributes = GetFileAttributesW(path);

    if (attributes == INVALID_FILE_ATTRIBUTES)
        (void)cby_win32_fail();
    else if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
        errno = EISDIR;
    else
        return cby_to_utf8(path, -1);
    return NULL;
}

char *cby_program_path(const char *path)
{
    WCHAR *wide = cby_to_utf16(path, -1);
    WCHAR *full = wide != NULL ? _wfullpath(NULL, wide, 0) : NULL;
    char *found = full != NULL ? path_of_file(full) : NULL;

    free(full);
    free(wide);
    return found;
}

char *cby_shell_path(void)
{
    WCHAR path[MAX_PATH + ARRAYSIZE(L"\\cmd.exe")];
    UINT length = GetSystemDirectoryW(path, MAX_PATH);

    if (length > 0 && length < MAX_PATH)
        return path_of_file(wcscat(path, L"\\cmd.exe"));
    errno = ENOENT;
    return NULL;
}

static int limit_job(DWORD flags)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = flags};

    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof(limits))
               ? 0
               : cby_win32_fail();
}

/* A dead process's handles are closed from the lowest up, so the job takes the lowest free one. */
static HANDLE move_lowest(HANDLE handle)
{
    HANDLE self = GetCurrentProcess(), copies[HANDLE_GAPS] = {handle}, lowest = handle;
    size_t count = 1;

    for (; count < HANDLE_GAPS &&
           DuplicateHandle(self, handle, self, &copies[count], 0, FALSE, DUPLICATE_SAME_ACCESS);
         count++) {
        if ((uintptr_t)copies[count] < (uintptr_t)lowest)
            lowest = copies[count];
    }
    while (count > 0) {
        if (copies[--count] != lowest)
            cby_nt_close(&copies[count]);
    }
    return lowest;
}

int cby_spawn_prepare(void)
{
    if (job != NULL)
        return 0;

    HANDLE made = CreateJobObjectW(NULL, NULL);

    if (made == NULL)
        return cby_win32_fail();
    job = move_lowest(made);
    if (limit_job(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE) == 0)
        return 0;
    cby_nt_close(&job);
    return -1;
}

/* NULL for a descriptor that is closed. */
static HANDLE inheritable_handle(int fd)
{
    HANDLE handle = cby_handle_of(fd);

    if (handle != NULL)
        (void)SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

static bool create_with(LPPROC_THREAD_ATTRIBUTE_LIST attributes, const WCHAR *program, WCHAR *line)
{
    STARTUPINFOEXW startup = {{.cb = sizeof(startup),
                               .dwFlags = STARTF_USESTDHANDLES,
                               .hStdInput = inheritable_handle(0),
                               .hStdOutput = inheritable_handle(1),
                               .hStdError = inheritable_handle(2)},
                              attributes};
    PROCESS_INFORMATION made;

    if (!UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_JOB_LIST, &job, sizeof(job),
                                   NULL, NULL) ||
        !CreateProcessW(program, line, NULL, NULL, TRUE, EXTENDED_STARTUPINFO_PRESENT, NULL, NULL,
                        &startup.StartupInfo, &made))
        return false;
    child = made.hProcess;
    cby_nt_close(&made.hThread);
    return true;
}

/* Returns a Windows error. */
static DWORD create(const WCHAR *program, WCHAR *line)
{
    SIZE_T size = 0;

    (void)InitializeProcThreadAttributeList(NULL, 1, 0, &size);

    LPPROC_THREAD_ATTRIBUTE_LIST attributes = malloc(size);

    if (attributes == NULL)
        return ERROR_NOT_ENOUGH_MEMORY;

    bool is_ready = InitializeProcThreadAttributeList(attributes, 1, 0, &size);
    DWORD error = is_ready && create_with(attributes, program, line) ? 0 : GetLastError();

    if (is_ready)
        DeleteProcThreadAttributeList(attributes);
    free(attributes);
    return error;
}

/*
 * When the console closes, Windows ends this process as soon as the handler returns. Staying in it
 * gives the child the few seconds that Windows allows.
 */
static BOOL WINAPI outlive(DWORD event)
{
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

int cby_spawn(const char *program, const char *line, uint32_t *windows_error)
{
    WCHAR *wide_program = cby_to_utf16(program, -1), *wide_line = cby_to_utf16(line, -1);

    *windows_error = wide_program == NULL || wide_line == NULL ? ERROR_NOT_ENOUGH_MEMORY
                     : cby_spawn_prepare() < 0                 ? GetLastError()
                                                               : create(wide_program, wide_line);
    free(wide_program);
    free(wide_line);
    if (*windows_error != 0) {
        SetLastError(*windows_error);
        return cby_win32_fail();
    }
    /* Not sooner, or a Ctrl-C that the child is too late for would be lost. Now it ends us both. */
    (void)SetConsoleCtrlHandler(outlive, TRUE);
    return 0;
}

int cby_spawn_wait(uint32_t *exit_code)
{
    DWORD code = 0;
    bool has_ended =
        WaitForSingleObject(child, INFINITE) == WAIT_OBJECT_0 && GetExitCodeProcess(child, &code);
    int result = has_ended ? limit_job(0) : cby_win32_fail();

    *exit_code = code;
    cby_nt_close(&job);
    cby_nt_close(&child);
    return result;
}

/* Other codes with the top bits set are chosen by programs: -1, and HRESULTs. */
bool cby_exit_is_death(uint32_t exit_code)
{
    return exit_code >> 28 == 0xC || exit_code == (uint32_t)STATUS_BREAKPOINT ||
           exit_code == CXX_EXCEPTION || exit_code == DOTNET_EXCEPTION;
}
