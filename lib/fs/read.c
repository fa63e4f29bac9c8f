/* Reads a whole file. A digest is taken of the very buffer that is returned. */
#include "fs/open.h"
#include "os/fd.h"
#include "os/sha256.h"
#include "os/stat.h"
#include "resolve/handle.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGEST_DIGITS (CBY_SHA256_HEX_SIZE - 1)

struct reading {
    cubby_dir *dir;
    const char *path;
    uint64_t max_bytes;
    char *data;
    size_t size;
    size_t capacity;
};

static int check_digest_text(const char *sha256, cubby_error **error)
{
    if (sha256 == NULL || (strspn(sha256, "0123456789abcdefABCDEF") == DIGEST_DIGITS &&
                           sha256[DIGEST_DIGITS] == '\0'))
        return 0;
    return cby_fail_invalid(error, "'%s' is not a SHA-256 of 64 hex digits", sha256);
}

/* Room for one byte more than expected shows that the file has grown, or else takes the NUL. */
static int expect(struct reading *reading, uint64_t size, cubby_error **error)
{
    char *data = size < SIZE_MAX / 2 ? realloc(reading->data, (size_t)size + 1) : NULL;

    if (data == NULL)
        return cby_dir_fail(error, ENOMEM, CUBBY_REASON_SYSTEM, reading->dir, reading->path,
                            "no memory for %llu bytes", (unsigned long long)size);
    reading->data = data;
    reading->capacity = (size_t)size + 1;
    return 0;
}

static int check_size(const struct reading *reading, uint64_t size, cubby_error **error)
{
    if (size <= reading->max_bytes)
        return 0;
    return cby_dir_fail(error, EFBIG, CUBBY_REASON_LIMIT, reading->dir, reading->path,
                        "is larger than the limit of %llu bytes",
                        (unsigned long long)reading->max_bytes);
}

static int grow(struct reading *reading, cubby_error **error)
{
    uint64_t wanted = 2 * (uint64_t)reading->size + 4096;
    int result = check_size(reading, reading->size, error);

    if (result < 0)
        return result;
    return expect(reading, wanted < reading->max_bytes ? wanted : reading->max_bytes, error);
}

/* The size is only a hint: files grow, and those in /proc claim to be empty. */
static int read_all(struct reading *reading, int fd, cubby_error **error)
{
    struct cby_stat status;

    if (cby_stat_fd(fd, &status) < 0)
        return cby_dir_fail_errno(error, reading->dir, reading->path, "cannot examine the file");

    int result = check_size(reading, (uint64_t)status.size, error);

    if (result == 0)
        result = expect(reading, (uint64_t)status.size, error);
    while (result == 0 && reading->data != NULL) {
        ssize_t got =
            cby_read(fd, reading->data + reading->size, reading->capacity - reading->size);

        if (got < 0)
            return cby_dir_fail_errno(error, reading->dir, reading->path, "cannot read the file");
        if (got == 0) {
            reading->data[reading->size] = '\0';
            break;
        }
        reading->size += (size_t)got;
        if (reading->size == reading->capacity)
            result = grow(reading, error);
    }
    return result;
}

static int check_digest(const struct reading *reading, const char *sha256, cubby_error **error)
{
    char actual[CBY_SHA256_HEX_SIZE];

    cby_sha256_hex(reading->data, reading->size, actual);
    if (strcasecmp(actual, sha256) == 0)
        return 0;
    return cby_dir_fail(error, EBADMSG, CUBBY_REASON_DIGEST, reading->dir, reading->path,
                        "its SHA-256 is %s, not the expected %s", actual, sha256);
}

static int read_file(struct reading *reading, const char *sha256, cubby_error **error)
{
    int fd = -1;
    int result = check_digest_text(sha256, error);

    if (result == 0)
        result = cby_file_open(reading->dir, reading->path, 0, 0, &fd, error);
    if (result == 0)
        result = read_all(reading, fd, error);
    cby_close(&fd);
    return result == 0 && sha256 != NULL ? check_digest(reading, sha256, error) : result;
}

int cubby_file_read(cubby_dir *dir, const char *path, uint64_t max_bytes, const char *sha256,
                    void **data, size_t *size, cubby_error **error)
{
    struct reading reading = {.dir = dir, .path = path, .max_bytes = max_bytes};
    cubby_error *failure = NULL;

    if (cby_require(&failure, data) == 0 && cby_require(&failure, size) == 0) {
        bool whole = read_file(&reading, sha256, &failure) == 0;

        if (!whole)
            free(reading.data);
        *data = whole ? reading.data : NULL;
        *size = whole ? reading.size : 0;
    }
    return cby_dir_return(dir, "read", failure, error);
}
