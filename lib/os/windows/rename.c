/* Renames an open handle into a directory's handle. */
#include "os/rename.h"

#include "os/file.h"
#include "os/windows/open.h"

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

static int move(int from, const char *source, int to, const char *destination, bool replace)
{
    struct cby_open_request moving = {DELETE, CBY_LINKS_OPENED, .patience = CBY_SCANNER_PATIENCE};
    struct request request = {.dir = cby_nt_open_parent(to, &destination)};
    WCHAR *name = request.dir != NULL ? cby_nt_name(destination, strlen(destination)) : NULL;
    HANDLE file = name != NULL ? cby_nt_open(from, source, &moving) : NULL;
    int result = -1;

    if (file != NULL) {
        request.name_size = (ULONG)(wcslen(name) * sizeof(*name));
        memcpy(request.name, name, request.name_size);
        result = rename_handle(file, &request, replace);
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
