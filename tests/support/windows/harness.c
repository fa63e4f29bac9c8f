/* The steps of support/harness.h, and those that Windows adds. None of them calls the library. */
#include "support/windows/harness.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

/* Enough for a path of PATH_MAX below the scratch directory. */
#define SLOT_SIZE (2 * PATH_MAX)

static void *next_slot(void)
{
    static wchar_t ring[3 * 64][SLOT_SIZE];
    static atomic_uint next;

    return ring[next++ % COUNT(ring)];
}

const char *text(const char *format, ...)
{
    char *slot = next_slot();
    va_list arguments;

    va_start(arguments, format);
    int length = vsnprintf(slot, SLOT_SIZE, format, arguments);
    va_end(arguments);
    ck_assert_int_lt(length, SLOT_SIZE);
    return slot;
}

const wchar_t *wide(const char *utf8)
{
    wchar_t *slot = next_slot();

    assert_win(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, utf8, -1, slot, SLOT_SIZE));
    return slot;
}

const char *narrow(const wchar_t *utf16)
{
    char *slot = next_slot();

    assert_win(WideCharToMultiByte(CP_UTF8, 0, utf16, -1, slot, SLOT_SIZE, NULL, NULL));
    return slot;
}

bool is_wine(void)
{
    return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
}

/* The C library passes it on to the process's own environment. */
void set_variable(const char *name, const char *value)
{
    assert_ok(_wputenv_s(wide(name), wide(value != NULL ? value : "")));
}

/* The harness asks first, before the test can leave it. */
const char *scratch_dir(void)
{
    static char path[PATH_MAX];
    wchar_t here[MAX_PATH];

    if (*path == '\0') {
        assert_win(GetCurrentDirectoryW(COUNT(here), here));
        (void)snprintf(path, sizeof(path), "%s", narrow(here));
    }
    return path;
}

const char *own_path(void)
{
    wchar_t path[PATH_MAX];

    assert_win(GetModuleFileNameW(NULL, path, COUNT(path)));
    return narrow(path);
}

/* Every test is BUILD\tests\FOLDER\NAME.exe. */
const char *built_path(const char *name)
{
    wchar_t path[PATH_MAX];

    assert_win(
        GetFullPathNameW(wide(text("%s/../../../%s", own_path(), name)), COUNT(path), path, NULL));
    return narrow(path);
}

void write_file(const char *path, const char *content)
{
    FILE *file = _wfopen(wide(path), L"wbN");

    ck_assert_msg(file != NULL, "%s: errno %d", path, errno);
    ck_assert_int_ge(fputs(content, file), 0);
    assert_ok(fclose(file));
}

bool exists(const char *path)
{
    return GetFileAttributesW(wide(path)) != INVALID_FILE_ATTRIBUTES;
}

void await_file(const char *path)
{
    while (!exists(path))
        Sleep(2);
}

/* The file on which a root's locks are taken is always there, so it does not count. */
int count_entries(const char *path)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide(text("%s\\*", path)), &entry);
    int count = 0;

    ck_assert_msg(search != INVALID_HANDLE_VALUE, "%s: error %lu", path, GetLastError());
    do
        count += wcscmp(entry.cFileName, L".cubby-locks") != 0;
    while (FindNextFileW(search, &entry));
    assert_win(FindClose(search));
    return count - 2;
}
