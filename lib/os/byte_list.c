/* Asks the kernel about ranges, or where it has no byte locks, tests each FIFO. */
#include "os/byte_list.h"

#include "base/layout.h"
#include "os/byte_lock.h"
#include "os/file.h"
#include "os/ofd.h"
#include "os/stream.h"

#include <stdlib.h>
#include <string.h>

bool cby_byte_of_name(const char *name, const char *prefix, int64_t *byte)
{
    size_t length = strlen(prefix);

    if (strncmp(name, prefix, length) != 0 || name[length] == '\0' ||
        name[length + strspn(name + length, "0123456789abcdef")] != '\0')
        return false;
    *byte = strtoll(name + length, NULL, 16);
    return true;
}

/* The kernel names any one lock in a range, so both sides of that lock are searched again. */
static int list_range(int dir, int64_t first, int64_t last, struct cby_byte_list *list)
{
    int64_t byte;

    if (first > last || list->count == CBY_BYTE_LIST_SIZE)
        return 0;

    int found = cby_ofd_find(dir, first, last, &byte);

    if (found <= 0)
        return found;
    list->bytes[list->count++] = byte;
    return list_range(dir, first, byte - 1, list) < 0 ? -1 : list_range(dir, byte + 1, last, list);
}

static int list_fifos(int dir, int64_t first, int64_t last, int64_t except,
                      struct cby_byte_list *list)
{
    int fd = cby_open_at(dir, ".", O_RDONLY | O_DIRECTORY, 0), result = 0;
    cby_stream *stream;
    const char *name;
    int64_t byte;

    if (fd < 0 || cby_stream_open(fd, &stream) < 0)
        return -1;
    while (result >= 0 && list->count < CBY_BYTE_LIST_SIZE &&
           (result = cby_stream_next(stream, &name)) == 0 && name != NULL) {
        if (cby_byte_of_name(name, CBY_BYTE_FIFO_PREFIX, &byte) && byte >= first && byte <= last &&
            byte != except && (result = cby_byte_lock_test(dir, byte)) > 0)
            list->bytes[list->count++] = byte;
    }
    cby_stream_close(&stream);
    return result < 0 ? -1 : 0;
}

int cby_byte_list(int dir, int64_t first, int64_t last, int64_t except, struct cby_byte_list *list)
{
    int64_t gap = except >= first && except <= last ? except : first - 1;

    list->count = 0;
    if (list_range(dir, first, gap - 1, list) == 0 && list_range(dir, gap + 1, last, list) == 0)
        return 0;
    return errno == ENOSYS ? list_fifos(dir, first, last, except, list) : -1;
}
