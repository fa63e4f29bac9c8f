/*
 * Names on a volume that folds case, as APFS does by default. APFS's source is closed; XNU's
 * calc_varsize shows that getattrlistat(2) gives the file system's name for an entry, not the
 * caller's. Only ASCII is folded here, in a path of one name, and only with BSD_RULES_FOLD_CASE.
 */
#include "bsd-rules/include/sys/attr.h"
#include "bsd-rules/rules.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *stored_name(int dir, const char *path, char buffer[static NAME_MAX + 1])
{
    if (FREEBSD || getenv("BSD_RULES_FOLD_CASE") == NULL || *path == '\0' ||
        strchr(path, '/') != NULL)
        return path;

    int fd = linux_openat64(dir, ".", O_RDONLY | O_CLOEXEC);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);

    if (listing == NULL)
        return path;
    for (const struct dirent *entry; path != buffer && (entry = readdir(listing)) != NULL;) {
        if (strcasecmp(entry->d_name, path) == 0)
            path = memcpy(buffer, entry->d_name, strlen(entry->d_name) + 1);
    }
    (void)closedir(listing);
    return path;
}

WRAP(int, fstatat64, (int dir, const char *path, struct stat *status, int flags))
{
    char buffer[NAME_MAX + 1];

    return linux_fstatat64(dir, stored_name(dir, path, buffer), status, flags);
}

/* The reply is its size, then a reference to the name, counted from the reference. */
int getattrlistat(int dir, const char *path, void *wanted, void *reply, size_t size,
                  unsigned long options)
{
    const struct attrlist *list = wanted;
    char buffer[NAME_MAX + 1];
    struct stat status;
    struct {
        uint32_t size;
        attrreference_t name;
    } head;

    if (list->bitmapcount != ATTR_BIT_MAP_COUNT || list->commonattr != ATTR_CMN_NAME ||
        size <= sizeof(head))
        return fail(EINVAL);
    path = stored_name(dir, path, buffer);
    if (linux_fstatat64(dir, path, &status, options & FSOPT_NOFOLLOW ? AT_SYMLINK_NOFOLLOW : 0) < 0)
        return -1;

    const char *slash = strrchr(path, '/');
    int length = snprintf((char *)reply + sizeof(head), size - sizeof(head), "%s",
                          slash != NULL ? slash + 1 : path);

    head.name = (attrreference_t){sizeof(head.name), (uint32_t)length + 1};
    head.size = (uint32_t)sizeof(head) + head.name.attr_length;
    memcpy(reply, &head, sizeof(head));
    return 0;
}
