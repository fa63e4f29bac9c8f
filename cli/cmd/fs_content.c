/* cubby fs read and cubby fs write. */
#include "cmd/fs.h"
#include "support/audit.h"
#include "support/command.h"
#include "support/exit_status.h"
#include "support/fs_options.h"
#include "support/message.h"
#include "support/stream.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* --sha256 holds the file in memory, so it has a limit even when none is given. */
#define DEFAULT_MAX_BYTES (UINT64_C(1) << 30)

static char buffer[128 << 10];

/* Prints the file only after all of it has passed --sha256 and --max-bytes. */
static int read_whole(struct fs *fs, const char *path)
{
    uint64_t limit = cli_has(fs->cli, FS_MAX_BYTES) ? fs->max_bytes : DEFAULT_MAX_BYTES;
    const char *digest = cli_value(fs->cli, FS_SHA256);
    cubby_error *error = NULL;
    void *data;
    size_t size;

    if (cubby_file_read(fs->dir, path, limit, digest, &data, &size, &error) < 0)
        return cli_fail(&error);

    int status = stream_write(STDOUT_FILENO, data, size) ? 0 : cli_fail_errno("standard output");

    free(data);
    return status;
}

static int print_file(int fd, const char *path)
{
    ssize_t got;

    while ((got = stream_read(fd, buffer, sizeof(buffer))) > 0) {
        if (!stream_write(STDOUT_FILENO, buffer, (size_t)got))
            return cli_fail_errno("standard output");
    }
    return got < 0 ? cli_fail_errno("%s", path) : 0;
}

int fs_read(struct fs *fs, const char *path)
{
    cubby_error *error = NULL;
    int fd;

    if (cli_has(fs->cli, FS_SHA256) || cli_has(fs->cli, FS_MAX_BYTES))
        return read_whole(fs, path);
    if (cubby_file_open(fs->dir, path, 0, 0, &fd, &error) < 0)
        return cli_fail(&error);

    int status = print_file(fd, path);

    (void)close(fd);
    return status;
}

static int refuse_size(struct fs *fs, const char *path)
{
    char message[128];

    (void)snprintf(message, sizeof(message),
                   "cubby: standard input is larger than the limit of %llu bytes",
                   (unsigned long long)fs->max_bytes);
    audit_record(&fs->audit, "write", CUBBY_REASON_LIMIT, EFBIG, path, message);
    (void)fprintf(stderr, "%s\n", message);
    return EXIT_REFUSED;
}

static int copy_stdin(struct fs *fs, const char *path, cubby_writer *writer)
{
    cubby_error *error = NULL;
    uint64_t room = fs->max_bytes;
    ssize_t got;

    while ((got = stream_read(STDIN_FILENO, buffer, sizeof(buffer))) > 0) {
        if ((uint64_t)got > room)
            return refuse_size(fs, path);
        room -= (uint64_t)got;
        if (cubby_writer_write(writer, buffer, (size_t)got, &error) < 0)
            return cli_fail(&error);
    }
    return got < 0 ? cli_fail_errno("standard input") : 0;
}

int fs_write(struct fs *fs, const char *path)
{
    uint64_t flags = (cli_has(fs->cli, FS_NO_REPLACE) ? CUBBY_WRITE_NO_REPLACE : 0) |
                     (cli_has(fs->cli, FS_NO_SYNC) ? CUBBY_WRITE_NO_SYNC : 0) |
                     (cli_has(fs->cli, FS_EDIT) ? CUBBY_WRITE_EDIT : 0) |
                     (cli_has(fs->cli, FS_IN_PLACE) ? CUBBY_WRITE_IN_PLACE : 0);
    cubby_error *error = NULL;
    cubby_writer *writer;

    if (cubby_writer_open(fs->dir, path, flags, fs->mode, &writer, &error) < 0)
        return cli_fail(&error);

    int status = copy_stdin(fs, path, writer);

    if (status == 0 && cubby_writer_commit(&writer, &error) < 0)
        status = cli_fail(&error);
    cubby_writer_abort(&writer);
    return status;
}
