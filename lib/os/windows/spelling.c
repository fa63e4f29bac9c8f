/* A search for one name finds its entry under any case or its short name, and gives the long one.
 */
#include "os/spelling.h"

#include "os/bsd.h"
#include "os/folding.h"
#include "os/windows/open.h"
#include "os/windows/text.h"

#include <wchar.h>

static char *find_name(HANDLE dir, WCHAR *name)
{
    USHORT size = (USHORT)(wcslen(name) * sizeof(*name));
    union {
        FILE_NAMES_INFORMATION entry;
        WCHAR room[512];
    } found;
    IO_STATUS_BLOCK io;
    NTSTATUS status =
        NtQueryDirectoryFile(dir, NULL, NULL, NULL, &io, &found, sizeof(found),
                             FileNamesInformation, TRUE, &(UNICODE_STRING){size, size, name}, TRUE);

    if (NT_SUCCESS(status))
        return cby_to_utf8(found.entry.FileName, (int)(found.entry.FileNameLength / sizeof(WCHAR)));
    (void)cby_nt_fail(status == STATUS_NO_MORE_FILES ? STATUS_NO_SUCH_FILE : status);
    return NULL;
}

int cby_other_spelling(int dir, const char *name, char stored[static CBY_SPELLING_SIZE])
{
    HANDLE parent = cby_nt_open_parent(dir, &name);
    HANDLE listed =
        cby_nt_reopen(parent, &(struct cby_open_request){.access = FILE_LIST_DIRECTORY});
    WCHAR *wide = listed != NULL ? cby_nt_name(name, strlen(name)) : NULL;
    char *found = wide != NULL ? find_name(listed, wide) : NULL;
    int result = found != NULL ? strcmp(found, name) != 0 : -1;

    (void)strlcpy(stored, found != NULL ? found : "", CBY_SPELLING_SIZE);
    free(found);
    free(wide);
    cby_nt_close(&listed);
    cby_nt_close(&parent);
    return result;
}

/* A directory can be made case-sensitive, but just as quickly be made to fold again. */
int cby_directory_may_fold(int dir, bool *may_fold)
{
    (void)dir;
    *may_fold = true;
    return 0;
}
