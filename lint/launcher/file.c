/* Reads and writes whole files. */
#include "file.h"

#include "alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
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
    return must_alloc(realloc(text, used + 1));
}

char *read_file_at(int directory, const char *path, size_t *size)
{
    int fd = openat(directory, path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

    if (fd < 0)
        return NULL;
    char *text = read_descriptor(fd, size);
    int error = errno;
    close(fd);
    errno = error;
    return text;
}

char *read_file(const char *path, size_t *size)
{
    return read_file_at(AT_FDCWD, path, size);
}

const char *regular_file_problem(const char *path)
{
    struct stat status;

    if (stat(path, &status) < 0 || access(path, R_OK) < 0)
        return strerror(errno);
    return S_ISREG(status.st_mode) ? NULL : "it is not a regular file";
}

bool write_all(int fd, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, bytes + done, size - done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

bool write_file(const char *path, const char *bytes, size_t size)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd < 0)
        return false;
    bool written = write_all(fd, bytes, size);
    return close(fd) == 0 && written;
}
