/* Reads symlinks and junctions. An absolute target is native, and a relative one has slashes. */
#include "os/file.h"
#include "os/windows/open.h"
#include "os/windows/reparse.h"
#include "os/windows/text.h"

#include <winioctl.h>

/* REPARSE_DATA_BUFFER. In a symlink's, two units of flags come before the names. */
struct reparse_data {
    ULONG tag;
    USHORT size, reserved;
    USHORT target_offset, target_size, shown_offset, shown_size;
    WCHAR names[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(WCHAR)];
};

/* Other links, such as WSL's, mean nothing to Windows itself. */
static char *take_target(const struct reparse_data *data)
{
    size_t start = (data->tag == IO_REPARSE_TAG_SYMLINK ? 2 : 0) + data->target_offset / 2U;
    size_t length = data->target_size / 2U;

    if (data->tag != IO_REPARSE_TAG_SYMLINK && data->tag != IO_REPARSE_TAG_MOUNT_POINT)
        errno = ENOTSUP;
    else if (length == 0 || start + length > ARRAYSIZE(data->names))
        errno = EIO;
    else
        return cby_to_utf8(data->names + start, (int)length);
    return NULL;
}

static char *read_target(HANDLE link)
{
    struct reparse_data *data = calloc(1, sizeof(*data));
    char *target = NULL;
    IO_STATUS_BLOCK io;

    if (data == NULL)
        return NULL;

    NTSTATUS status = NtFsControlFile(link, NULL, NULL, NULL, &io, FSCTL_GET_REPARSE_POINT, NULL, 0,
                                      data, MAXIMUM_REPARSE_DATA_BUFFER_SIZE);

    if (NT_SUCCESS(status))
        target = take_target(data);
    else
        (void)cby_nt_fail(status);
    free(data);
    return target;
}

/* \??\C:\a becomes C:\a, \??\UNC\s\a becomes \\s\a, and \??\Volume{...} starts with \\?\. */
static const char *respell(char *target)
{
    if (strncmp(target, "\\??\\UNC\\", 8) == 0) {
        target[6] = '\\';
        return target + 6;
    }
    if (strncmp(target, "\\??\\", 4) == 0) {
        target[1] = '\\';
        return target[4] != '\0' && target[5] == ':' ? target + 4 : target;
    }
    for (char *at = target; *target != '\\' && (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    return target;
}

ssize_t cby_readlink_at(int dir, const char *name, char *target, size_t size)
{
    HANDLE link = cby_nt_open(dir, name, &(struct cby_open_request){.links = CBY_LINKS_OPENED});
    char *stored = NULL;
    cubby_type type;

    if (link != NULL && cby_type_of_handle(link, &type, NULL) == 0) {
        errno = EINVAL;
        stored = type == CUBBY_TYPE_SYMLINK ? read_target(link) : NULL;
    }
    cby_nt_close(&link);
    if (stored == NULL)
        return -1;

    const char *text = respell(stored);
    size_t length = strnlen(text, size);

    memcpy(target, text, length);
    free(stored);
    return (ssize_t)length;
}
