/* Extended attributes, kept in Linux's user namespace. This only supplies calls. */
#include "bsd-rules/rules.h"

#include <stdio.h>
#include <string.h>
#include <sys/xattr.h>

#define USER "user."

/* macOS ends each name with a NUL. FreeBSD puts its length first, and omits the namespace. */
ssize_t bsd_list_attributes(int fd, void *names, size_t size, bool as_freebsd)
{
    char all[4096], *out = names;
    ssize_t length = flistxattr(fd, all, sizeof(all));
    size_t used = 0;

    for (const char *name = all; length > 0 && name < all + length; name += strlen(name) + 1) {
        if (strncmp(name, USER, strlen(USER)) != 0)
            continue;

        const char *shown = as_freebsd ? name + strlen(USER) : name;
        size_t needed = strlen(shown) + 1;

        if (size > 0 && used + needed > size)
            return as_freebsd ? (ssize_t)used : fail(ERANGE);
        if (size > 0) {
            out[used] = (char)(needed - 1);
            memcpy(out + used + as_freebsd, shown, needed - as_freebsd);
        }
        used += needed;
    }
    return length < 0 ? -1 : (ssize_t)used;
}

ssize_t bsd_get_attribute(int fd, const char *prefix, const char *name, void *value, size_t size)
{
    char whole[NAME_MAX + 1];

    (void)snprintf(whole, sizeof(whole), "%s%s", prefix, name);
    return fgetxattr(fd, whole, value, size);
}

int bsd_set_attribute(int fd, const char *prefix, const char *name, const void *value, size_t size)
{
    char whole[NAME_MAX + 1];

    (void)snprintf(whole, sizeof(whole), "%s%s", prefix, name);
    return fsetxattr(fd, whole, value, size, 0);
}
