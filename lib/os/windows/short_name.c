/* Asks an open handle for its long name. */
#include "os/windows/short_name.h"

#include <wchar.h>

#define LONGEST_SHORT_NAME 12
#define LONGEST_PATH 32768

struct path {
    ULONG size;
    WCHAR text[LONGEST_PATH + 1];
};

bool cby_may_be_short(const WCHAR *name)
{
    return wcschr(name, L'~') != NULL && wcslen(name) <= LONGEST_SHORT_NAME;
}

/* Wine's own call fails on a long path. Its other one gives long names too, unlike Windows's. */
static int read_path(HANDLE file, struct path *path)
{
    DWORD length = GetFinalPathNameByHandleW(file, path->text, LONGEST_PATH, VOLUME_NAME_NONE);

    if (length > 0 && length < LONGEST_PATH)
        return 0;
    if (!cby_is_wine())
        return cby_win32_fail();

    NTSTATUS status = cby_nt_get(file, FileNameInformation, path, sizeof(*path) - sizeof(DWORD));

    return NT_SUCCESS(status) ? 0 : cby_nt_fail(status);
}

int cby_refuse_short_name(HANDLE file, const WCHAR *name)
{
    if (!cby_may_be_short(name))
        return 0;

    struct path *path = calloc(1, sizeof(*path));
    int result = path != NULL ? read_path(file, path) : -1;
    const WCHAR *slash = result == 0 ? wcsrchr(path->text, L'\\') : NULL;

    if (result == 0 &&
        (slash == NULL || CompareStringOrdinal(slash + 1, -1, name, -1, TRUE) != CSTR_EQUAL)) {
        errno = EPERM;
        result = -1;
    }
    free(path);
    return result;
}
