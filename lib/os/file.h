/*
 * File operations that each system spells differently or lacks. They return as system calls do,
 * retry after a signal, and give ENOSYS for "not here".
 */
#ifndef CBY_OS_FILE_H
#define CBY_OS_FILE_H

#include <fcntl.h>
#include <stdbool.h>
#include <sys/types.h>

/* Opens a directory only to look names up in it, which a 0711 directory permits. */
#if defined(__linux__)
#define CBY_O_SEARCH O_PATH
#elif defined(O_SEARCH)
#define CBY_O_SEARCH O_SEARCH
#else
#define CBY_O_SEARCH O_RDONLY
#endif

#ifdef __APPLE__
#define CBY_MTIME(stat) ((stat).st_mtimespec)
#else
#define CBY_MTIME(stat) ((stat).st_mtim)
#endif

#define CBY_BENEATH_CROSS_MOUNTS 0x1U
#define CBY_BENEATH_REGULAR 0x2U /* anything else fails unopened; EINVAL before Linux 7.2 */

/* openat2(2), beneath dir and through no symlink. It creates nothing. */
int cby_open_beneath(int dir, const char *path, int flags, unsigned how);

/* Opens a new file with no name, for reading and writing. With O_EXCL it can never get one. */
int cby_open_nameless(int dir, int flags, mode_t mode);
/* Gives such a file a name that is free. */
int cby_link_nameless(int fd, int dir, const char *name);

/* renameat(2), or EEXIST. */
int cby_rename_no_replace(int from, const char *source, int to, const char *destination);

/* Changes the mode of the directory name in dir, which need not be readable, following no link. */
int cby_chmod_directory(int dir, const char *name, mode_t mode);

/* Waits until a file or a directory is on the disk itself. */
int cby_sync(int fd);
/* The same for all of fd's file system. */
int cby_sync_file_system(int fd);

/* Copies up to size bytes at offset within the kernel. */
ssize_t cby_copy_range(int from, int to, off_t offset, size_t size);

#endif
