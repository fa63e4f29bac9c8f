/* Reads /proc/self/mountinfo. The mount of a path is the last with the longest mount point in it.
 */
#include "os/mount_table.h"

#if CBY_LINUX

#include "os/file.h"
#include "os/proc.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define MOUNT_POINT_FIELD 4

/* How much of path the mount point covers, or -1 if path is not in it. Spaces and such are \ooo. */
static ssize_t covered_length(const char *point, const char *path)
{
    const char *at = path;

    for (; *point != ' ' && *point != '\0'; at++) {
        int byte = (unsigned char)*point++;

        if (byte == '\\' && strspn(point, "01234567") >= 3) {
            byte = (point[0] - '0') << 6 | (point[1] - '0') << 3 | (point[2] - '0');
            point += 3;
        }
        if (*at == '\0' || byte != (unsigned char)*at)
            return -1;
    }
    return at == path + 1 || *at == '/' || *at == '\0' ? at - path : -1;
}

static int search(const char *table, const char *path, uint64_t *mount_id)
{
    ssize_t longest = 0;

    for (const char *line = table; *line != '\0'; line += *line == '\n') {
        const char *point = line;

        for (int i = 0; i < MOUNT_POINT_FIELD && *point != '\0'; i++) {
            point += strcspn(point, " ");
            point += *point == ' ';
        }

        ssize_t length = covered_length(point, path);

        if (length > 0 && length >= longest) {
            longest = length;
            *mount_id = strtoull(line, NULL, 10);
        }
        line += strcspn(line, "\n");
    }
    return longest > 0;
}

int cby_mount_table_find(int fd, uint64_t *mount_id)
{
    /* gVisor does not limit a path's length. One that is cut short still shows its mount point. */
    char link[CBY_FD_PATH_SIZE], path[PATH_MAX], *table = NULL;

    cby_fd_path(link, fd);

    ssize_t length = cby_readlink_at(AT_FDCWD, link, path, sizeof(path) - 1);
    int result = length < 0 ? -1 : cby_proc_read("/proc/self/mountinfo", &table);

    if (result == 0) {
        path[length] = '\0';
        result = search(table, path, mount_id);
    }
    free(table);
    return result < 0 && (errno == ENOENT || errno == EACCES || errno == EPERM) ? 0 : result;
}

#endif
