/* Wraps the calls on a file's owner, times and extended attributes. */
#include "fault/wrap.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

// clang-format off
WRAP(int, fchownat, (int dir, const char *path, uid_t user, gid_t group, int flags),
     (dir, path, user, group, flags), ON_NAME, dir, path)
WRAP(int, utimensat, (int dir, const char *path, const struct timespec times[2], int flags),
     (dir, path, times, flags), ON_NAME, dir, path)
WRAP(int, futimens, (int fd, const struct timespec times[2]), (fd, times), ON_NAME, fd, NULL)
/* EACCES is the answer for an attribute that is out of the user's reach, and draws a warning. */
WRAP(ssize_t, flistxattr, (int fd, char *names, size_t size), (fd, names, size), ON_FILE, fd, NULL)
WRAP(ssize_t, listxattr, (const char *path, char *names, size_t size), (path, names, size),
     ON_FILE, -1, path)
WRAP(ssize_t, getxattr, (const char *path, const char *name, void *value, size_t size),
     (path, name, value, size), ON_FILE, -1, path)
WRAP(int, fsetxattr, (int fd, const char *name, const void *value, size_t size, int flags),
     (fd, name, value, size, flags), WRITES, fd, NULL)
// clang-format on
