/* A cby_stream is a DIR. */
#include "os/stream.h"

#include "os/fd.h"

#include <dirent.h>
#include <string.h>

int cby_stream_open(int fd, cby_stream **stream)
{
    *stream = (cby_stream *)fdopendir(fd);
    if (*stream != NULL)
        return 0;
    cby_close(&fd);
    return -1;
}

int cby_stream_next_typed(cby_stream *stream, const char **name, cubby_type *type)
{
    *name = NULL;
    for (;;) {
        errno = 0;

        const struct dirent *found = readdir((DIR *)stream);

        if (found == NULL && errno != EINTR)
            return errno == 0 ? 0 : -1;
        if (found != NULL && strcmp(found->d_name, ".") != 0 && strcmp(found->d_name, "..") != 0) {
            *name = found->d_name;
            *type =
                found->d_type == DT_UNKNOWN ? CBY_TYPE_NONE : cby_type_of(DTTOIF(found->d_type));
            return 0;
        }
    }
}

int cby_stream_next(cby_stream *stream, const char **name)
{
    cubby_type type;

    return cby_stream_next_typed(stream, name, &type);
}

int cby_stream_fd(cby_stream *stream)
{
    return dirfd((DIR *)stream);
}

void cby_stream_close(cby_stream **stream)
{
    int saved = errno;

    if (*stream != NULL)
        (void)closedir((DIR *)*stream);
    *stream = NULL;
    errno = saved;
}
