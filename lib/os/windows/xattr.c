/*
 * What stands for extended attributes: each alternate stream, under the name ":NAME", and two
 * entries for what a file has besides. So a file that replaces another keeps them, or warns.
 */
#include "os/attributes.h"
#include "os/fd.h"
#include "os/windows/handle.h"
#include "os/windows/open.h"
#include "os/windows/text.h"

#include <fcntl.h>

#define ATTRIBUTES "attributes" /* those of KEPT, and the time of creation */
#define ENCRYPTION "encryption" /* it is empty, and cannot be set */
#define KEPT (FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED)

#define LIST_SIZE (64 << 10)
/* A value is held in memory. */
#define LARGEST_STREAM (64 << 20)
#define DATA_SUFFIX_LENGTH (sizeof(":$DATA") - 1)

struct list {
    char *names;
    size_t size, used;
};

static int unsupported(void)
{
    errno = ENOTSUP;
    return -1;
}

static int get_basic(int fd, FILE_BASIC_INFORMATION *basic)
{
    NTSTATUS status = cby_nt_get(cby_handle_of(fd), FileBasicInformation, basic, sizeof(*basic));

    return NT_SUCCESS(status) ? 0 : cby_nt_fail(status);
}

static void add_name(struct list *list, const char *name)
{
    size_t size = strlen(name) + 1;

    if (list->used + size <= list->size)
        memcpy(list->names + list->used, name, size);
    list->used += size;
}

/* Each is listed as ":NAME:$DATA". The file's own content has an empty NAME. */
static int add_each_stream(struct list *list, const FILE_STREAM_INFORMATION *stream)
{
    for (;; stream = (const void *)((const char *)stream + stream->NextEntryOffset)) {
        size_t length = stream->StreamNameLength / sizeof(WCHAR);

        if (length > 1 + DATA_SUFFIX_LENGTH) {
            char *name = cby_to_utf8(stream->StreamName, (int)(length - DATA_SUFFIX_LENGTH));

            if (name == NULL)
                return -1;
            add_name(list, name);
            free(name);
        }
        if (stream->NextEntryOffset == 0)
            return 0;
    }
}

/* EPERM says that there are too many to read. A volume without streams has none to lose. */
static int add_streams(struct list *list, int fd)
{
    FILE_STREAM_INFORMATION *streams = calloc(1, LIST_SIZE);
    int result = 0;

    if (streams == NULL)
        return -1;

    NTSTATUS status = cby_nt_get(cby_handle_of(fd), FileStreamInformation, streams, LIST_SIZE);

    if (NT_SUCCESS(status))
        result = add_each_stream(list, streams);
    else if (!cby_nt_is_unknown_request(status))
        result = cby_nt_fail(status == STATUS_BUFFER_OVERFLOW ? STATUS_PRIVILEGE_NOT_HELD : status);
    free(streams);
    return result;
}

ssize_t cby_xattr_list(int fd, char *names, size_t size)
{
    struct list list = {names, size, 0};
    FILE_BASIC_INFORMATION basic;

    if (get_basic(fd, &basic) < 0 || add_streams(&list, fd) < 0)
        return -1;
    if ((basic.FileAttributes & FILE_ATTRIBUTE_ENCRYPTED) != 0)
        add_name(&list, ENCRYPTION);
    add_name(&list, ATTRIBUTES);
    errno = ERANGE;
    return size == 0 || list.used <= size ? (ssize_t)list.used : -1;
}

static int open_stream(int fd, const char *name, const struct cby_open_request *request)
{
    WCHAR *wide = cby_to_utf16(name, -1);
    HANDLE stream = wide != NULL ? cby_nt_open_stream(cby_handle_of(fd), wide, request) : NULL;

    free(wide);
    return cby_descriptor_for(stream, 0);
}

static ssize_t read_stream(int stream, void *value, size_t size)
{
    LARGE_INTEGER length;

    if (!GetFileSizeEx(cby_handle_of(stream), &length))
        return cby_win32_fail();
    if (length.QuadPart > LARGEST_STREAM)
        return unsupported();
    if (size == 0)
        return length.QuadPart;
    errno = ERANGE;
    return (size_t)length.QuadPart <= size ? cby_read(stream, value, size) : -1;
}

static ssize_t get_attributes(int fd, const char *name, void *value, size_t size)
{
    FILE_BASIC_INFORMATION basic;

    if (get_basic(fd, &basic) < 0)
        return -1;
    if (strcmp(name, ENCRYPTION) == 0)
        return (basic.FileAttributes & FILE_ATTRIBUTE_ENCRYPTED) != 0 ? 0 : unsupported();

    FILE_BASIC_INFORMATION kept = {.CreationTime = basic.CreationTime,
                                   .FileAttributes = basic.FileAttributes & KEPT};

    if (size >= sizeof(kept))
        memcpy(value, &kept, sizeof(kept));
    return sizeof(kept);
}

ssize_t cby_xattr_get(int fd, const char *name, void *value, size_t size)
{
    if (*name != ':')
        return get_attributes(fd, name, value, size);

    int stream = open_stream(fd, name, &(struct cby_open_request){.access = FILE_READ_DATA});
    ssize_t result = stream >= 0 ? read_stream(stream, value, size) : -1;

    cby_close(&stream);
    return result;
}

/* New content is yet to be backed up, which the archive attribute says. */
static int set_attributes(int fd, const void *value)
{
    FILE_BASIC_INFORMATION basic;

    memcpy(&basic, value, sizeof(basic));
    basic.FileAttributes |= FILE_ATTRIBUTE_ARCHIVE;

    NTSTATUS status = cby_nt_set(cby_handle_of(fd), FileBasicInformation, &basic, sizeof(basic));

    return NT_SUCCESS(status) ? 0 : cby_nt_fail(status);
}

int cby_xattr_set(int fd, const char *name, const void *value, size_t size)
{
    struct cby_open_request request = {FILE_WRITE_DATA, .creation = O_CREAT | O_EXCL, .mode = 0644};

    if (*name != ':')
        return size == sizeof(FILE_BASIC_INFORMATION) ? set_attributes(fd, value) : unsupported();

    int stream = open_stream(fd, name, &request);
    int result = stream >= 0 ? cby_write_all(stream, value, size) : -1;

    cby_close(&stream);
    return result;
}

bool cby_xattr_is_plain(const char *name)
{
    (void)name;
    return true;
}
