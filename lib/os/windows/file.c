/* Making and removing names, and the other calls of os/file.h that have no file of their own. */
#include "os/file.h"

#include "os/windows/handle.h"
#include "os/windows/open.h"
#include "os/windows/reparse.h"
#include "os/windows/text.h"

/* Opens and closes an entry, for what the open does or proves. */
static int try_open(int dir, const char *name, const struct cby_open_request *request)
{
    HANDLE file = cby_nt_open(dir, name, request);

    if (file == NULL)
        return -1;
    cby_nt_close(&file);
    return 0;
}

/* This is the call behind CreateDirectory, which itself takes no directory handle. */
int cby_mkdir_at(int dir, const char *name, mode_t mode)
{
    struct cby_open_request request = {.links = CBY_LINKS_OPENED,
                                       .options = FILE_DIRECTORY_FILE,
                                       .creation = O_CREAT | O_EXCL,
                                       .mode = mode,
                                       .patience = CBY_OWN_PATIENCE};

    return try_open(dir, name, &request);
}

/* Where the volume cannot free the name at once, it stays taken until the file's last close. */
static int mark_for_removal(HANDLE file)
{
    ULONG flags = FILE_DISPOSITION_FLAG_DELETE | FILE_DISPOSITION_FLAG_POSIX_SEMANTICS |
                  FILE_DISPOSITION_FLAG_IGNORE_READONLY_ATTRIBUTE;
    NTSTATUS status = cby_nt_set(file, FileDispositionInformationEx, &flags, sizeof(flags));
    FILE_DISPOSITION_INFORMATION older = {TRUE};

    if (cby_nt_is_unknown_request(status))
        status = cby_nt_set(file, FileDispositionInformation, &older, sizeof(older));
    return NT_SUCCESS(status) ? 0 : cby_nt_fail(status);
}

/* A junction is a directory to Windows and a link to cubby, so the handle's type decides. */
static int remove_name(int dir, const char *name, bool is_directory)
{
    struct cby_open_request request = {DELETE, CBY_LINKS_OPENED, .patience = CBY_SCANNER_PATIENCE};
    HANDLE file = cby_nt_open(dir, name, &request);
    cubby_type type;
    int result = file != NULL ? cby_type_of_handle(file, &type, NULL) : -1;

    if (result == 0 && is_directory != (type == CUBBY_TYPE_DIRECTORY)) {
        errno = is_directory ? ENOTDIR : EISDIR;
        result = -1;
    }
    if (result == 0)
        result = mark_for_removal(file);
    cby_nt_close(&file);
    return result;
}

int cby_unlink_at(int dir, const char *name)
{
    return remove_name(dir, name, false);
}

int cby_rmdir_at(int dir, const char *name)
{
    return remove_name(dir, name, true);
}

int cby_symlink_at(const char *target, int dir, const char *name)
{
    (void)target, (void)dir, (void)name;
    errno = ENOTSUP;
    return -1;
}

static NTSTATUS set_size(HANDLE file, off_t size)
{
    FILE_END_OF_FILE_INFORMATION end = {{.QuadPart = size}};

    return cby_nt_set(file, FileEndOfFileInformation, &end, sizeof(end));
}

/* A handle for appending may not do this. */
int cby_truncate(int fd, off_t size)
{
    HANDLE file = cby_handle_of(fd);

    if (file == NULL)
        return -1;

    NTSTATUS status = set_size(file, size);

    if (status == STATUS_ACCESS_DENIED) {
        file = cby_nt_reopen(file, &(struct cby_open_request){.access = FILE_WRITE_DATA});
        if (file == NULL)
            return -1;
        status = set_size(file, size);
        cby_nt_close(&file);
    }
    return NT_SUCCESS(status) ? 0 : cby_nt_fail(status);
}

int cby_access_directory(int dir, const char *name, bool for_writing)
{
    struct cby_open_request request = {for_writing ? FILE_ADD_SUBDIRECTORY : 0, CBY_LINKS_FOLLOWED,
                                       .options = FILE_DIRECTORY_FILE};

    return try_open(dir, name, &request);
}

int cby_access_for_writing(int dir, const char *name)
{
    struct cby_open_request request = {FILE_WRITE_DATA, CBY_LINKS_OPENED,
                                       .patience = CBY_SCANNER_PATIENCE};

    return try_open(dir, name, &request);
}

char *cby_absolute_path(const char *path)
{
    WCHAR *full = cby_to_nt_path(path);

    if (full == NULL)
        return NULL;
    full[1] = L'\\';

    char *absolute = cby_to_mapped_path(full);

    free(full);
    return absolute;
}
