/* Reads whole files into memory. */
#include "file.h"

#include "alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    BLOCK_SIZE = 1 << 14,
    MAX_FILE_SIZE = 1 << 29
};

char *read_descriptor(int fd, size_t *size)
{
    size_t blocks = 1;
    size_t used = 0;
    char *text = grow(NULL, 0, BLOCK_SIZE);
    ssize_t got;

    while ((got = read(fd, text + used, blocks * BLOCK_SIZE - used - 1)) != 0) {
        if (got < 0) {
            free(text);
            return NULL;
        }
        used += (size_t)got;
        if (used + 1 < blocks * BLOCK_SIZE)
            continue;
        if (blocks * BLOCK_SIZE >= MAX_FILE_SIZE) {
            free(text);
            errno = EFBIG;
            return NULL;
        }
        text = grow(text, blocks++, BLOCK_SIZE);
    }
    text[used] = '\0';
    if (size != NULL)
        *size = used;
    return text;
}

char *read_file(const char *path, size_t *size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

    if (fd < 0)
        return NULL;
    char *text = read_descriptor(fd, size);
    int error = errno;
    close(fd);
    errno = error;
    return text;
}
