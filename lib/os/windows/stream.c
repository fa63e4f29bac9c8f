/* Lists a directory through its handle. */
#include "os/stream.h"

#include "os/fd.h"
#include "os/windows/handle.h"
#include "os/windows/reparse.h"
#include "os/windows/text.h"

struct cby_stream {
    int fd;
    bool has_begun;
    char *name;
    const FILE_FULL_DIR_INFORMATION *next; /* in buffer, or NULL */
    uint64_t buffer[2048];
};

int cby_stream_open(int fd, cby_stream **stream)
{
    *stream = calloc(1, sizeof(**stream));
    if (*stream == NULL) {
        cby_close(&fd);
        return -1;
    }
    (*stream)->fd = fd;
    return 0;
}

/* Leaves next NULL at the end, as readdir(3) does in a directory that has been removed. */
static int refill(cby_stream *stream)
{
    IO_STATUS_BLOCK io;
    NTSTATUS status = NtQueryDirectoryFile(
        cby_handle_of(stream->fd), NULL, NULL, NULL, &io, stream->buffer, sizeof(stream->buffer),
        FileFullDirectoryInformation, FALSE, NULL, !stream->has_begun);

    stream->has_begun = true;
    if (NT_SUCCESS(status))
        stream->next = (const FILE_FULL_DIR_INFORMATION *)stream->buffer;
    else if (status != STATUS_NO_MORE_FILES && cby_nt_fail(status) < 0 && errno != ENOENT)
        return -1;
    return 0;
}

/* For a reparse point, EaSize holds the tag. */
static int take_entry(cby_stream *stream, cubby_type *type)
{
    const FILE_FULL_DIR_INFORMATION *entry = stream->next;
    bool has_tag = (entry->FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;

    stream->next = entry->NextEntryOffset != 0
                       ? (const void *)((const char *)entry + entry->NextEntryOffset)
                       : NULL;
    *type = cby_type_of_entry(entry->FileAttributes, has_tag ? entry->EaSize : 0);
    free(stream->name);
    stream->name = cby_to_utf8(entry->FileName, (int)(entry->FileNameLength / sizeof(WCHAR)));
    return stream->name != NULL ? 0 : -1;
}

int cby_stream_next_typed(cby_stream *stream, const char **name, cubby_type *type)
{
    *name = NULL;
    do {
        if (stream->next == NULL && refill(stream) < 0)
            return -1;
        if (stream->next == NULL)
            return 0;
        if (take_entry(stream, type) < 0)
            return -1;
    } while (strcmp(stream->name, ".") == 0 || strcmp(stream->name, "..") == 0);
    *name = stream->name;
    return 0;
}

int cby_stream_next(cby_stream *stream, const char **name)
{
    cubby_type type;

    return cby_stream_next_typed(stream, name, &type);
}

int cby_stream_fd(cby_stream *stream)
{
    return stream->fd;
}

void cby_stream_close(cby_stream **stream)
{
    if (*stream == NULL)
        return;
    cby_close(&(*stream)->fd);
    free((*stream)->name);
    free(*stream);
    *stream = NULL;
}
