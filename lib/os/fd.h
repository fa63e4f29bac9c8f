/* Descriptors. These return as system calls do: -1, with errno. */
#ifndef CBY_OS_FD_H
#define CBY_OS_FD_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* Repeats a system call for as long as a signal interrupts it. */
#define CBY_RETRY(call)                                                                            \
    __extension__({                                                                                \
        __typeof__(call) retried_;                                                                 \
        do                                                                                         \
            retried_ = (call);                                                                     \
        while (retried_ == -1 && errno == EINTR);                                                  \
        retried_;                                                                                  \
    })

/* Closes *fd unless it is -1, and leaves -1 there. Keeps errno. Not for files with unsynced data.
 */
void cby_close(int *fd);

int cby_write_all(int fd, const void *data, size_t size);

static inline bool cby_same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* "a symlink", "a FIFO" and so on, for messages. */
const char *cby_type_name(mode_t mode);

#endif
