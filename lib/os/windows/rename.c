/* Renames an open handle into a directory's handle. */
#include "os/rename.h"

#include "os/file.h"
#include "os/stat.h"
#include "os/windows/open.h"
#include "os/windows/reparse.h"
#include "os/windows/short_name.h"

#include <stddef.h>
#include <wchar.h>

#define IGNORE_READ_ONLY 0x40
#define LONGEST_NAME 255

/* The older request reads only the first byte of flags, as "replace". */
struct request {
    ULONG flags;
    HANDLE dir;
    ULONG name_size;
    WCHAR name[LONGEST_NAME + 1];
};

static NTSTATUS try_rename(HANDLE file, struct request *request, bool replace)
{
    request->flags = replace ? FILE_RENAME_FLAG_REPLACE_IF_EXISTS |
                                   FILE_RENAME_FLAG_POSIX_SEMANTICS | IGNORE_READ_ONLY
                             : 0;

    NTSTATUS status = cby_nt_set(file, FileRenameInformationEx, request, sizeof(*request));

    request->flags = replace;
    return cby_nt_is_unknown_request(status)
               ? cby_nt_set(file, FileRenameInformation, request, sizeof(*request))
               : status;
}

/* Access is denied, too, while a file beneath a directory is open. */
static int rename_handle(HANDLE file, struct request *request, bool replace)
{
    int64_t deadline = 0;
    NTSTATUS status;

    do
        status = try_rename(file, request, replace);
    while ((status == STATUS_SHARING_VIOLATION || status == STATUS_ACCESS_DENIED) &&
           cby_wait_patiently(CBY_SCANNER_PATIENCE, &deadline));
    return NT_SUCCESS(status) ? 0 : cby_nt_fail(status);
}

/* Windows would replace a file by a directory, and a file that has the name only as a short one. */
static int check_replaced(cubby_type moved, int to, const char *destination)
{
    struct cby_stat found;

    if (cby_stat_at(to, destination, &found) < 0)
        return errno == ENOENT ? 0 : -1;
    errno = moved == CUBBY_TYPE_DIRECTORY ? ENOTDIR : EISDIR;
    return (moved == CUBBY_TYPE_DIRECTORY) == (found.type == CUBBY_TYPE_DIRECTORY) ? 0 : -1;
}

/* Windows says "access denied" of a destination that is in use, too. */
static int explain_denial(cubby_type moved, int to, const char *destination)
{
    if (check_replaced(moved, to, destination) < 0)
        return -1;

    HANDLE file =
        cby_nt_open(to, destination, &(struct cby_open_request){DELETE, .links = CBY_LINKS_OPENED});

    if (file != NULL || errno != EBUSY)
        errno = EACCES;
    cby_nt_close(&file);
    return -1;
}

/* Where a wrong entry could be replaced, the name must first prove to be taken. */
static int rename_over(HANDLE file, struct request *request, int to, const char *destination)
{
    cubby_type type;

    if (cby_type_of_handle(file, &type, NULL) < 0)
        return -1;
    if (type == CUBBY_TYPE_DIRECTORY || cby_may_be_short(request->name)) {
        int result = rename_handle(file, request, false);

        if (result == 0 || errno != EEXIST || check_replaced(type, to, destination) < 0)
            return result;
    }
    if (rename_handle(file, request, true) == 0)
        return 0;
    return errno == EACCES ? explain_denial(type, to, destination) : -1;
}

static int move(int from, const char *source, int to, const char *destination, bool replace)
{
    struct cby_open_request moving = {DELETE, CBY_LINKS_OPENED, .patience = CBY_SCANNER_PATIENCE};
    const char *whole = destination;
    struct request request = {.dir = cby_nt_open_parent(to, &destination)};
    WCHAR *name = request.dir != NULL ? cby_nt_name(destination, strlen(destination)) : NULL;
    HANDLE file = name != NULL ? cby_nt_open(from, source, &moving) : NULL;
    int result = -1;

    if (file != NULL) {
        request.name_size = (ULONG)(wcslen(name) * sizeof(*name));
        memcpy(request.name, name, request.name_size);
        result =
            replace ? rename_over(file, &request, to, whole) : rename_handle(file, &request, false);
    }
    cby_nt_close(&file);
    cby_nt_close(&request.dir);
    free(name);
    return result;
}

int cby_rename_at(int from, const char *source, int to, const char *destination)
{
    return move(from, source, to, destination, true);
}

int cby_rename_no_replace(int from, const char *source, int to, const char *destination)
{
    return move(from, source, to, destination, false);
}
