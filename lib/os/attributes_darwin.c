/* Extended attributes and ACLs on macOS. */
#include "os/attributes.h"

#if CBY_DARWIN

#include <string.h>
#include <sys/acl.h>

/* zig, which builds for macOS elsewhere, has these calls in its libSystem but not their header. */
#if __has_include(<sys/xattr.h>)
#include <sys/xattr.h>
#else
ssize_t flistxattr(int fd, char *names, size_t size, int options);
ssize_t fgetxattr(int fd, const char *name, void *value, size_t size, uint32_t at, int options);
int fsetxattr(int fd, const char *name, const void *value, size_t size, uint32_t at, int options);
#endif

ssize_t cby_xattr_list(int fd, char *names, size_t size)
{
    return CBY_RETRY(flistxattr(fd, names, size, 0));
}

ssize_t cby_xattr_get(int fd, const char *name, void *value, size_t size)
{
    return CBY_RETRY(fgetxattr(fd, name, value, size, 0, 0));
}

int cby_xattr_set(int fd, const char *name, const void *value, size_t size)
{
    return CBY_RETRY(fsetxattr(fd, name, value, size, 0, 0));
}

/* The first are a code signature. The system itself writes the second. */
bool cby_xattr_is_plain(const char *name)
{
    static const char signature[] = "com.apple.cs.";

    return strncmp(name, signature, sizeof(signature) - 1) != 0 &&
           strcmp(name, "com.apple.provenance") != 0;
}

/* An ACL stands apart from the mode here, and has no entry for the owning group. */
int cby_acl_copy(int from, int to, bool same_group, mode_t *mode)
{
    acl_t acl = acl_get_fd_np(from, ACL_TYPE_EXTENDED);

    (void)same_group, (void)mode;
    if (acl == NULL)
        return errno == ENOENT || errno == ENOTSUP || errno == EOPNOTSUPP ? 0 : -1;

    int result = CBY_RETRY(acl_set_fd_np(to, acl, ACL_TYPE_EXTENDED));

    (void)acl_free(acl);
    return result;
}

#endif
