/* A link stays when its root is closed, so that opening the root again writes nothing. */
#include "root/registry_link.h"

#include "base/layout.h"
#include "os/byte_list.h"
#include "os/byte_lock.h"
#include "os/file.h"
#include "os/flock.h"
#include "os/stream.h"

#include <stdio.h>
#include <string.h>

/* A new link that finds this many first removes those of all closed roots. */
#define MOST_LINKS 16
#define NAME_SIZE (sizeof(CBY_REGISTRY_LINK_PREFIX) + 16)

static const char *link_name(char name[static NAME_SIZE], int64_t byte)
{
    (void)snprintf(name, NAME_SIZE, CBY_REGISTRY_LINK_PREFIX "%llx", (unsigned long long)byte);
    return name;
}

int cby_registry_link_read(int registry, int64_t byte, char path[static PATH_MAX])
{
    char name[NAME_SIZE];
    ssize_t length = cby_readlink_at(registry, link_name(name, byte), path, PATH_MAX - 1);

    if (length < 0)
        return cby_is_gone_errno(errno) || errno == EINVAL ? 0 : -1;
    path[length] = '\0';
    return 1;
}

static int remove_entry(int registry, const char *name)
{
    return cby_unlink_at(registry, name) == 0 || cby_is_gone_errno(errno) || errno == EISDIR ? 0
                                                                                             : -1;
}

/* Each visitor returns 0 to go on, 1 to stop, or -1. */
typedef int visit_fn(int registry, const char *name, int *count);

static int count_link(int registry, const char *name, int *count)
{
    int64_t byte;

    (void)registry;
    return cby_byte_of_name(name, CBY_REGISTRY_LINK_PREFIX, &byte) && ++*count >= MOST_LINKS;
}

static int remove_if_closed(int registry, const char *name, int *count)
{
    int64_t byte;

    (void)count;
    if (!cby_byte_of_name(name, CBY_REGISTRY_LINK_PREFIX, &byte) &&
        !cby_byte_of_name(name, CBY_BYTE_FIFO_PREFIX, &byte))
        return 0;

    int is_open = cby_byte_lock_test(registry, byte);

    return is_open == 0 ? remove_entry(registry, name) : is_open < 0 ? -1 : 0;
}

/*
 * The flock keeps a byte's FIFO from being unlinked just as a root opens it. Whoever cannot have
 * the flock leaves the work to the next new link.
 */
static int visit_entries(int registry, visit_fn *visit, bool exclusively)
{
    int fd = cby_open_at(registry, ".", O_RDONLY | O_DIRECTORY, 0), count = 0, result = 0;
    cby_stream *stream;
    const char *name;

    if (fd < 0 || cby_stream_open(fd, &stream) < 0)
        return -1;
    if (exclusively && cby_flock(fd, CBY_FLOCK_EXCLUSIVE) < 0)
        result = errno == EWOULDBLOCK ? 1 : -1;
    while (result == 0 && (result = cby_stream_next(stream, &name)) == 0 && name != NULL)
        result = visit(registry, name, &count);
    cby_stream_close(&stream);
    return result;
}

static int prune(int registry)
{
    int is_full = visit_entries(registry, count_link, false);

    return is_full > 0 ? visit_entries(registry, remove_if_closed, true) : is_full;
}

int cby_registry_link_write(int registry, int64_t byte, const char *path)
{
    char name[NAME_SIZE], old[PATH_MAX];
    int found = cby_registry_link_read(registry, byte, old);

    if (found < 0 || (found > 0 && strcmp(old, path) == 0))
        return found < 0 ? -1 : 0;
    /* A link with another path is from a removed root, whose inode number this one has reused. */
    if ((found > 0 ? remove_entry(registry, link_name(name, byte)) : prune(registry)) < 0)
        return -1;
    return cby_symlink_at(path, registry, link_name(name, byte)) == 0 || errno == EEXIST ? 0 : -1;
}
