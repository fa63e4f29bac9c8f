/* A file's content on the disk: syncing it, copying it within the kernel, and finding its holes. */
#ifndef CBY_OS_CONTENT_H
#define CBY_OS_CONTENT_H

#include "os/system.h"

#include <sys/types.h>

/* Waits until a file or a directory is on the disk itself. */
int cby_sync(int fd);
/* The same for all of fd's file system. */
int cby_sync_file_system(int fd);
/*
 * 1 if that is as good as a cby_sync of every file written since fd was opened: it waits for them
 * all, and fails if any could not be stored. Otherwise 0.
 */
int cby_can_sync_file_system(int fd);

/* Copies up to size bytes at offset. ENOSYS where the kernel cannot, for these two files. */
ssize_t cby_copy_range(int from, int to, off_t offset, size_t size);

/* The first data at or after offset, and its end. ENXIO if there is none; ENOSYS if unknown. */
int cby_find_data(int fd, off_t offset, off_t *start, off_t *end);
/* The file's size now. */
off_t cby_find_end(int fd);

#endif
