/* Converting names and paths. */
#include "os/windows/text.h"

#include "base/windows_path.h"

#include <wchar.h>

#define NT_PREFIX L"\\??\\"
#define NT_UNC_PREFIX L"\\??\\UNC"

WCHAR *cby_to_utf16(const char *text, int length)
{
    int size = length < 0 ? (int)strlen(text) : length;
    WCHAR *wide = calloc((size_t)size + 1, sizeof(*wide));

    if (wide == NULL || size == 0 ||
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, size, wide, size) > 0)
        return wide;
    (void)cby_win32_fail();
    free(wide);
    return NULL;
}

char *cby_to_utf8(const WCHAR *text, int length)
{
    int size = length < 0 ? (int)wcslen(text) : length;
    char *bytes = calloc(3, (size_t)size + 1);

    if (bytes == NULL || size == 0 ||
        WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text, size, bytes, 3 * size, NULL,
                            NULL) > 0)
        return bytes;
    (void)cby_win32_fail();
    free(bytes);
    return NULL;
}

/* Leaves room for a prefix before the path. Another thread may change directory between the calls.
 */
static WCHAR *make_absolute(const WCHAR *path, size_t room)
{
    DWORD size = MAX_PATH;

    for (;;) {
        WCHAR *full = calloc(room + size, sizeof(*full));

        if (full == NULL)
            return NULL;

        DWORD needed = GetFullPathNameW(path, size, full + room, NULL);

        if (needed > 0 && needed < size)
            return full;
        if (needed == 0)
            (void)cby_win32_fail();
        free(full);
        if (needed == 0)
            return NULL;
        size = needed;
    }
}

static void add_prefix(WCHAR *buffer, const WCHAR *full)
{
    bool has_prefix = wcsncmp(full, L"\\\\?\\", 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0;
    bool is_unc = !has_prefix && *full == L'\\';
    const WCHAR *prefix = is_unc ? NT_UNC_PREFIX : NT_PREFIX;
    const WCHAR *rest = full + (has_prefix ? 4 : is_unc ? 1 : 0);

    wmemmove(buffer + wcslen(prefix), rest, wcslen(rest) + 1);
    wmemcpy(buffer, prefix, wcslen(prefix));
}

WCHAR *cby_to_nt_path(const char *path)
{
    size_t room = wcslen(NT_UNC_PREFIX);

    if (*path == '\0') {
        errno = ENOENT;
        return NULL;
    }

    char *native = strdup(path);

    if (native == NULL)
        return NULL;
    cby_windows_path_unmap(native, '\\');

    WCHAR *wide = cby_to_utf16(native, -1);
    WCHAR *full = wide != NULL ? make_absolute(wide, room) : NULL;

    if (full != NULL)
        add_prefix(full, full + room);
    free(wide);
    free(native);
    return full;
}

char *cby_to_mapped_path(const WCHAR *path)
{
    char *native = cby_to_utf8(path, -1);
    char *mapped = native != NULL ? malloc(strlen(native) + CBY_WINDOWS_SPARE) : NULL;
    size_t length;

    if (mapped != NULL) {
        (void)cby_windows_path_map(native, strlen(native), mapped, &length);
        if (length > 1 && mapped[length - 1] == '/')
            mapped[length - 1] = '\0';
    }
    free(native);
    return mapped;
}
