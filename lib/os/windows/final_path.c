/* The path of an open handle: mapped, with long names in the case that they have on disk. */
#include "os/final_path.h"

#include "base/windows_path.h"
#include "os/file.h"
#include "os/windows/handle.h"
#include "os/windows/open.h"
#include "os/windows/text.h"

#define LONGEST_PATH 32768

/* file may be NULL after a failure. */
static char *path_of(HANDLE file)
{
    WCHAR *final = file != NULL ? calloc(LONGEST_PATH, sizeof(*final)) : NULL;
    DWORD length = final != NULL ? GetFinalPathNameByHandleW(file, final, LONGEST_PATH, 0) : 0;
    char *real = NULL;

    if (length >= LONGEST_PATH ||
        (final != NULL && length == 0 && GetLastError() == ERROR_MORE_DATA))
        errno = ENAMETOOLONG;
    else if (length > 0)
        real = cby_to_mapped_path(final);
    else if (final != NULL)
        (void)cby_win32_fail();
    free(final);
    return real;
}

char *cby_realpath(const char *path)
{
    HANDLE file =
        cby_nt_open(AT_FDCWD, path, &(struct cby_open_request){.links = CBY_LINKS_FOLLOWED});
    char *real = path_of(file);

    cby_nt_close(&file);
    return real;
}

/* A directory counts as the top if its volume cannot give its path. */
int cby_open_above(int dir)
{
    char *path = path_of(cby_handle_of(dir));
    int fd = -1;

    if (path == NULL ? errno != ENOMEM : path[cby_windows_volume_length(path)] == '\0') {
        errno = ENOENT;
    } else if (path != NULL) {
        *strrchr(path, '/') = '\0';
        fd = cby_open(path, CBY_O_SEARCH | O_DIRECTORY);
    }
    free(path);
    return fd;
}
