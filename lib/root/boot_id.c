/*
 * Reads the boot id. A sandbox may hide it, and any substitute would name another root than the
 * one outside. But a lock ends with the boot, so a root that some process has open is this boot's.
 */
#include "root/boot_id.h"

#include "os/bsd.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/identity.h"
#include "os/in_use.h"
#include "os/stream.h"
#include "os/volume.h"

#include <ctype.h>
#include <stdio.h>

#define PREFIX_LENGTH (sizeof(CBY_BOOT_ROOT_PREFIX) - 1)
#define DIRECTORY_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW)

bool cby_is_boot_root_name(const char *name)
{
    return strncmp(name, CBY_BOOT_ROOT_PREFIX, PREFIX_LENGTH) == 0 &&
           strlen(name) == PREFIX_LENGTH + CBY_BOOT_ID_LENGTH &&
           strspn(name + PREFIX_LENGTH, "0123456789abcdef") == CBY_BOOT_ID_LENGTH;
}

/* Only on a local volume: elsewhere, the lock may be another machine's. */
static bool is_open_here(int app, const char *name)
{
    int fd = cby_open_at(app, name, DIRECTORY_FLAGS, 0);
    struct cby_volume volume;
    bool is_open = fd >= 0 && cby_volume_examine(fd, &volume) == 0 &&
                   volume.kind == CBY_VOLUME_LOCAL && cby_in_use_is_shared(fd) > 0;

    cby_close(&fd);
    return is_open;
}

/* True if exactly one root is open. A fault gives false, and the caller then fails. */
static bool read_open_root(const char *base, const char *app, char *text, size_t size)
{
    int parent = cby_open(base, CBY_O_SEARCH | O_DIRECTORY);
    int fd = parent < 0 ? -1 : cby_open_at(parent, app, DIRECTORY_FLAGS, 0), result, count = 0;
    cby_stream *stream;
    const char *name;

    cby_close(&parent);
    if (fd < 0 || cby_stream_open(fd, &stream) < 0)
        return false;
    while ((result = cby_stream_next(stream, &name)) == 0 && name != NULL) {
        if (cby_is_boot_root_name(name) && is_open_here(cby_stream_fd(stream), name)) {
            (void)strlcpy(text, name + PREFIX_LENGTH, size);
            count++;
        }
    }
    cby_stream_close(&stream);
    return result == 0 && count == 1;
}

static bool is_hidden(int code)
{
    return code == EPERM || code == EACCES || code == ENOENT;
}

int cby_boot_id(const char *base, const char *app, char id[static CBY_BOOT_ID_LENGTH + 1],
                cubby_error **error)
{
    char text[CBY_BOOT_TEXT_SIZE] = "";
    const char *source;
    int code = -cby_read_boot_id(text, sizeof(text), &source, error);

    if (code != 0 && !is_hidden(code))
        return -code;
    if (code != 0) {
        cubby_error_free(error);
        if (!CBY_SEES_SHARED_FLOCK || !read_open_root(base, app, text, sizeof(text)))
            return cby_fail(error, code, CUBBY_REASON_SYSTEM, source,
                            "cannot read the boot id, which names the root; let this process read "
                            "it, or give every process the same CUBBY_PARENT");
    }
    for (size_t i = 0; i < CBY_BOOT_ID_LENGTH; i++) {
        if (!isxdigit((unsigned char)text[i]))
            return cby_fail(error, EBADMSG, CUBBY_REASON_SYSTEM, source, "this is no boot id");
        id[i] = (char)(text[i] | 0x20);
    }
    id[CBY_BOOT_ID_LENGTH] = '\0';
    return 0;
}
