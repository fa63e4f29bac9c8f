/*
 * Opens one name at a time from a directory's handle, asks for the reparse point itself, and then
 * judges the handle. So no check is made on a name that could change afterwards.
 */
#include "os/windows/open.h"

#include "os/file.h"
#include "os/windows/file_id.h"
#include "os/windows/handle.h"
#include "os/windows/reparse.h"
#include "os/windows/security.h"
#include "os/windows/short_name.h"
#include "os/windows/text.h"

#include <wchar.h>

#define LONGEST_NAME 255
#define LONGEST_PATH 32766

static const struct cby_open_request as_parent = {FILE_TRAVERSE, .options = FILE_DIRECTORY_FILE};

bool cby_wait_patiently(int64_t patience, int64_t *deadline)
{
    int64_t now = cby_now();

    if (*deadline == 0)
        *deadline = now + patience;
    return now < *deadline && cby_sleep(-1, CBY_MILLISECOND) == 0;
}

static bool is_being_removed(HANDLE dir)
{
    FILE_STANDARD_INFORMATION standard;

    return dir != NULL &&
           NT_SUCCESS(cby_nt_get(dir, FileStandardInformation, &standard, sizeof(standard))) &&
           standard.DeletePending;
}

/* A removed name stays taken until its remover has closed it, or on some volumes, everyone has. */
static bool is_in_use(NTSTATUS status, HANDLE parent, const struct cby_open_request *request)
{
    return status == STATUS_SHARING_VIOLATION ||
           (status == STATUS_DELETE_PENDING && request->creation != 0 && !is_being_removed(parent));
}

/* Another user's DACL may be closed to us while the entry's other attributes are not. */
static NTSTATUS call_create(HANDLE *file, OBJECT_ATTRIBUTES *object,
                            const struct cby_open_request *request, ULONG options)
{
    bool is_read_only = request->creation != 0 && (request->mode & S_IWUSR) == 0 &&
                        (options & FILE_DIRECTORY_FILE) == 0;
    ULONG attributes = is_read_only ? FILE_ATTRIBUTE_READONLY : FILE_ATTRIBUTE_NORMAL;
    ULONG disposition = (request->creation & O_EXCL) != 0 ? FILE_CREATE
                        : request->creation != 0          ? FILE_OPEN_IF
                                                          : FILE_OPEN;
    ACCESS_MASK access = request->access | FILE_READ_ATTRIBUTES | SYNCHRONIZE;
    ULONG share = CBY_SHARE_ALL & ~request->unshared;
    IO_STATUS_BLOCK io;
    NTSTATUS status = NtCreateFile(file, access | READ_CONTROL, object, &io, NULL, attributes,
                                   share, disposition, options, NULL, 0);

    if (status != STATUS_ACCESS_DENIED || (access & READ_CONTROL) != 0)
        return status;
    return NtCreateFile(file, access, object, &io, NULL, attributes, share, disposition, options,
                        NULL, 0);
}

static int fail_to_open(NTSTATUS status, HANDLE parent, const struct cby_open_request *request)
{
    if (is_in_use(status, parent, request))
        errno = EBUSY;
    else if (status == STATUS_FILE_IS_A_DIRECTORY && (request->creation & O_EXCL) != 0)
        errno = EEXIST;
    else
        return cby_nt_fail(status);
    return -1;
}

/* OBJ_DONT_REPARSE is a second guard. A whole path cannot have it, since a drive is a link. */
static HANDLE open_raw(HANDLE parent, WCHAR *name, const struct cby_open_request *request,
                       ULONG options)
{
    USHORT size = (USHORT)(wcslen(name) * sizeof(*name));
    UNICODE_STRING string = {size, size, name};
    OBJECT_ATTRIBUTES object = {.Length = sizeof(object),
                                .RootDirectory = parent,
                                .ObjectName = &string,
                                .Attributes = OBJ_CASE_INSENSITIVE};
    struct cby_private_descriptor private;
    int64_t deadline = 0;
    NTSTATUS status;
    HANDLE file;

    options |= request->options | FILE_SYNCHRONOUS_IO_NONALERT;
    if (parent != NULL && request->links != CBY_LINKS_FOLLOWED)
        object.Attributes |= OBJ_DONT_REPARSE;
    if (request->creation != 0 && cby_mode_is_private(request->mode)) {
        if (cby_describe_private(&private, (options & FILE_DIRECTORY_FILE) != 0, request->mode) < 0)
            return NULL;
        object.SecurityDescriptor = &private.descriptor;
    }
    do
        status = call_create(&file, &object, request, options);
    while (is_in_use(status, parent, request) && cby_wait_patiently(request->patience, &deadline));
    if (NT_SUCCESS(status))
        return file;
    (void)fail_to_open(status, parent, request);
    return NULL;
}

/*
 * A cloud or compressed file has its data only through its filter, which an open of the reparse
 * point goes round. The tag may have become a link's meanwhile, so the file must be the same.
 */
static HANDLE open_through_filter(HANDLE point, const struct cby_open_request *request)
{
    struct cby_open_request again = *request;
    struct cby_stat first, second;

    again.creation = 0;

    HANDLE file = open_raw(point, L"", &again, 0);

    if (file == NULL)
        return NULL;
    if (cby_read_file_id(point, &first) == 0 && cby_read_file_id(file, &second) == 0) {
        if (cby_same_inode(&first, &second))
            return file;
        errno = ELOOP;
    }
    cby_nt_close(&file);
    return NULL;
}

/* Takes over file, and gives the handle to use. */
static HANDLE judge(HANDLE file, const struct cby_open_request *request)
{
    HANDLE usable = NULL;
    bool is_reparse_point;
    cubby_type type;

    if (cby_type_of_handle(file, &type, &is_reparse_point) == 0) {
        if (!is_reparse_point)
            return file;
        if (type == CUBBY_TYPE_FILE || type == CUBBY_TYPE_DIRECTORY)
            usable = open_through_filter(file, request);
        else
            errno = type == CUBBY_TYPE_SYMLINK ? ELOOP : ENXIO;
    }
    cby_nt_close(&file);
    return usable;
}

static HANDLE open_in(HANDLE parent, WCHAR *name, const struct cby_open_request *request)
{
    bool follows = request->links == CBY_LINKS_FOLLOWED;
    HANDLE file = open_raw(parent, name, request, follows ? 0 : FILE_OPEN_REPARSE_POINT);

    if (file != NULL && parent != NULL && !follows && cby_refuse_short_name(file, name) < 0)
        cby_nt_close(&file);
    return file != NULL && request->links == CBY_LINKS_REFUSED ? judge(file, request) : file;
}

/* Takes over name, which may be NULL after a failure. */
static HANDLE open_and_free(HANDLE parent, WCHAR *name, const struct cby_open_request *request)
{
    HANDLE file = NULL;

    if (name != NULL && wcslen(name) > LONGEST_PATH)
        errno = ENAMETOOLONG;
    else if (name != NULL)
        file = open_in(parent, name, request);
    free(name);
    return file;
}

WCHAR *cby_nt_name(const char *name, size_t length)
{
    if (length == 0 || strcspn(name, "\\:") < length || (length == 2 && !memcmp(name, "..", 2))) {
        errno = length == 0 ? ENOENT : EINVAL;
        return NULL;
    }

    WCHAR *wide = cby_to_utf16(name, length == 1 && *name == '.' ? 0 : (int)length);

    if (wide == NULL || wcslen(wide) <= LONGEST_NAME)
        return wide;
    free(wide);
    errno = ENAMETOOLONG;
    return NULL;
}

HANDLE cby_nt_reopen(HANDLE file, const struct cby_open_request *request)
{
    return file != NULL ? open_in(file, L"", request) : NULL;
}

HANDLE cby_nt_open_stream(HANDLE file, WCHAR *name, const struct cby_open_request *request)
{
    return file != NULL ? open_raw(file, name, request, 0) : NULL;
}

/* Goes down to the directory of the last name. *opened is that directory, unless it is dir's own.
 */
static HANDLE descend(int dir, const char **name, HANDLE *opened)
{
    HANDLE parent = cby_handle_of(dir);

    *opened = NULL;
    for (const char *slash; parent != NULL && (slash = strchr(*name, '/')) != NULL;) {
        parent = open_and_free(parent, cby_nt_name(*name, (size_t)(slash - *name)), &as_parent);
        cby_nt_close(opened);
        *opened = parent;
        *name = slash + 1;
    }
    return parent;
}

HANDLE cby_nt_open_parent(int dir, const char **name)
{
    HANDLE opened, parent = descend(dir, name, &opened);

    return opened != NULL ? opened : cby_nt_reopen(parent, &as_parent);
}

HANDLE cby_nt_open(int dir, const char *name, const struct cby_open_request *request)
{
    if (dir == AT_FDCWD)
        return open_and_free(NULL, cby_to_nt_path(name), request);

    HANDLE opened, parent = descend(dir, &name, &opened);
    HANDLE file =
        parent != NULL ? open_and_free(parent, cby_nt_name(name, strlen(name)), request) : NULL;

    cby_nt_close(&opened);
    return file;
}

/* Without FILE_WRITE_DATA, the system puts every write at the end, whoever else is writing. */
static ACCESS_MASK access_for(int flags)
{
    ACCESS_MASK writing = FILE_GENERIC_WRITE & ~((flags & O_APPEND) != 0 ? FILE_WRITE_DATA : 0);

    if ((flags & O_SEARCH) != 0)
        return FILE_TRAVERSE;
    return ((flags & O_ACCMODE) != O_WRONLY ? FILE_GENERIC_READ : 0) |
           ((flags & O_ACCMODE) != O_RDONLY ? writing : 0);
}

int cby_open_patiently(int dir, const char *name, int flags, mode_t mode, int64_t patience)
{
    bool needs_file = (flags & O_ACCMODE) != O_RDONLY || (flags & O_CREAT) != 0;
    struct cby_open_request request = {
        .access = access_for(flags),
        .links = (flags & (O_NOFOLLOW | O_EXCL)) != 0 ? CBY_LINKS_REFUSED : CBY_LINKS_FOLLOWED,
        .options = (flags & O_DIRECTORY) != 0 ? FILE_DIRECTORY_FILE
                   : needs_file               ? FILE_NON_DIRECTORY_FILE
                                              : 0,
        .creation = flags & (O_CREAT | O_EXCL),
        .mode = mode,
        .patience = patience,
    };

    return cby_descriptor_for(cby_nt_open(dir, name, &request), flags);
}

int cby_open_at(int dir, const char *name, int flags, mode_t mode)
{
    return cby_open_patiently(dir, name, flags, mode, CBY_SCANNER_PATIENCE);
}

int cby_open(const char *path, int flags)
{
    return cby_open_at(AT_FDCWD, path, flags, 0);
}
