/* Extended attributes and ACLs on FreeBSD. Names get Linux's prefixes, for the two namespaces. */
#include "os/attributes.h"

#if CBY_FREEBSD

#include <stdlib.h>
#include <string.h>
#include <sys/acl.h>
#include <sys/extattr.h>

#define USER "user."
#define SYSTEM "system."

/* The kernel puts a length byte before each name. Only root may list the system's namespace. */
static ssize_t list_space(int fd, int space, const char *prefix, char *names, size_t size,
                          size_t used)
{
    ssize_t length = CBY_RETRY(extattr_list_fd(fd, space, NULL, 0));

    if (length <= 0)
        return length == 0 || (errno == EPERM && space != EXTATTR_NAMESPACE_USER) ? (ssize_t)used
                                                                                  : -1;

    unsigned char *raw = malloc((size_t)length);

    length = raw != NULL ? CBY_RETRY(extattr_list_fd(fd, space, raw, (size_t)length)) : -1;
    for (ssize_t at = 0; at < length && at + raw[at] < length; at += 1 + raw[at]) {
        size_t needed = strlen(prefix) + raw[at] + 1;

        if (used + needed <= size) {
            memcpy(stpcpy(names + used, prefix), raw + at + 1, raw[at]);
            names[used + needed - 1] = '\0';
        }
        used += needed;
    }
    free(raw);
    return length < 0 ? -1 : (ssize_t)used;
}

/* The kernel cuts an answer short in silence. */
static ssize_t check_fit(ssize_t length, size_t size)
{
    if (size == 0 || length <= (ssize_t)size)
        return length;
    errno = ERANGE;
    return -1;
}

ssize_t cby_xattr_list(int fd, char *names, size_t size)
{
    ssize_t used = list_space(fd, EXTATTR_NAMESPACE_USER, USER, names, size, 0);

    if (used >= 0)
        used = list_space(fd, EXTATTR_NAMESPACE_SYSTEM, SYSTEM, names, size, (size_t)used);
    return check_fit(used, size);
}

static int space_of(const char *name)
{
    return *name == *USER ? EXTATTR_NAMESPACE_USER : EXTATTR_NAMESPACE_SYSTEM;
}

ssize_t cby_xattr_get(int fd, const char *name, void *value, size_t size)
{
    const char *bare = strchr(name, '.') + 1;
    ssize_t length = check_fit(CBY_RETRY(extattr_get_fd(fd, space_of(name), bare, NULL, 0)), size);

    if (length < 0 || size == 0)
        return length;
    return CBY_RETRY(extattr_get_fd(fd, space_of(name), bare, value, size));
}

int cby_xattr_set(int fd, const char *name, const void *value, size_t size)
{
    const char *bare = strchr(name, '.') + 1;

    return CBY_RETRY(extattr_set_fd(fd, space_of(name), bare, value, size)) < 0 ? -1 : 0;
}

bool cby_xattr_is_plain(const char *name)
{
    return strcmp(name, SYSTEM "posix1e.acl_access") != 0 && strcmp(name, SYSTEM "nfs4.acl") != 0;
}

/* EINVAL means that the volume has the other type. An ACL cannot be narrowed for another group. */
static int copy_type(int from, int to, acl_type_t type, bool same_group)
{
    acl_t acl = acl_get_fd_np(from, type);
    int is_plain = 0;

    if (acl == NULL)
        return errno == EINVAL || errno == ENOTSUP ? 0 : -1;

    int result = acl_is_trivial_np(acl, &is_plain);

    if (result == 0 && !is_plain)
        result = same_group ? acl_set_fd_np(to, acl, type) : cby_unsupported();
    (void)acl_free(acl);
    return result;
}

int cby_acl_copy(int from, int to, bool same_group, mode_t *mode)
{
    (void)mode;
    if (copy_type(from, to, ACL_TYPE_NFS4, same_group) < 0)
        return -1;
    return copy_type(from, to, ACL_TYPE_ACCESS, same_group);
}

#endif
