/* Reading the names in a directory. */
#ifndef CBY_OS_STREAM_H
#define CBY_OS_STREAM_H

#include "os/stat.h"

typedef struct cby_stream cby_stream;

/* Takes over fd, a directory that is open for reading, even on failure. */
int cby_stream_open(int fd, cby_stream **stream);

/* Skips "." and "..". *name is NULL at the end, and otherwise lasts until the next call. */
int cby_stream_next(cby_stream *stream, const char **name);
/* The same, with the entry's type, or CBY_TYPE_NONE if the volume does not tell. */
int cby_stream_next_typed(cby_stream *stream, const char **name, cubby_type *type);

/* The directory's descriptor, which stays the stream's. */
int cby_stream_fd(cby_stream *stream);

/* Leaves NULL there, accepts NULL there, and keeps errno. */
void cby_stream_close(cby_stream **stream);

#endif
