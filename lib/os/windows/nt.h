/*
 * Windows's native calls, the only ones that take a name relative to a directory's handle, and
 * what the files here share. Unless a comment says otherwise, -1 or NULL comes with errno.
 */
#ifndef CBY_OS_WINDOWS_NT_H
#define CBY_OS_WINDOWS_NT_H

#include "os/system.h"

#include <stdbool.h>

#define WIN32_LEAN_AND_MEAN
#define WIN32_NO_STATUS
#include <windows.h>
#undef WIN32_NO_STATUS

#include <ntstatus.h>
#include <winternl.h>

/* The headers of MinGW lack these. */
#define STATUS_REPARSE_POINT_ENCOUNTERED ((NTSTATUS)0xC000050B)
#define FileIdInformation ((FILE_INFORMATION_CLASS)59)
#define FileDispositionInformationEx ((FILE_INFORMATION_CLASS)64)
#define FileRenameInformationEx ((FILE_INFORMATION_CLASS)65)

NTSTATUS NTAPI NtQueryDirectoryFile(HANDLE file, HANDLE event, PIO_APC_ROUTINE routine,
                                    PVOID context, PIO_STATUS_BLOCK io, PVOID buffer, ULONG size,
                                    FILE_INFORMATION_CLASS class, BOOLEAN only_one,
                                    PUNICODE_STRING pattern, BOOLEAN restart);

#define CBY_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Each sets errno and returns -1: for a native call's status, or for GetLastError. */
int cby_nt_fail(NTSTATUS status);
int cby_win32_fail(void);

/* Whether a volume answers so because it lacks a kind of request. */
static inline bool cby_nt_is_unknown_request(NTSTATUS status)
{
    return status == STATUS_INVALID_PARAMETER || status == STATUS_INVALID_INFO_CLASS ||
           status == STATUS_NOT_SUPPORTED || status == STATUS_NOT_IMPLEMENTED;
}

static inline NTSTATUS cby_nt_get(HANDLE file, FILE_INFORMATION_CLASS class, void *data, ULONG size)
{
    IO_STATUS_BLOCK io;

    return NtQueryInformationFile(file, &io, data, size, class);
}

static inline NTSTATUS cby_nt_set(HANDLE file, FILE_INFORMATION_CLASS class, void *data, ULONG size)
{
    IO_STATUS_BLOCK io;

    return NtSetInformationFile(file, &io, data, size, class);
}

/* Closes *handle unless it is NULL, and leaves NULL there. Keeps errno. */
static inline void cby_nt_close(HANDLE *handle)
{
    if (*handle != NULL)
        (void)NtClose(*handle);
    *handle = NULL;
}

/* Wine keeps a DACL only as far as a Unix mode can. */
static inline bool cby_is_wine(void)
{
    return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
}

#endif
