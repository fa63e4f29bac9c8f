/*
 * Windows's absolute paths in the form that the rest of cubby knows, with one tree and one
 * separator: C:\a is /C:/a, and \\server\share\a is /UNC:/server/share/a. No name on Windows has a
 * colon, so such a path is never mistaken for another. It works on text alone, on every system.
 */
#ifndef CBY_BASE_WINDOWS_PATH_H
#define CBY_BASE_WINDOWS_PATH_H

#include "os/system.h"

#include <stdbool.h>
#include <stddef.h>

enum cby_windows_form {
    CBY_WINDOWS_RELATIVE, /* a\b */
    CBY_WINDOWS_ABSOLUTE, /* C:\a, or \\server\share\a */
    CBY_WINDOWS_VERBATIM, /* either of those behind \\?\ */
    CBY_WINDOWS_PARTIAL,  /* \a or C:a, which depend on a current drive or its directory */
    CBY_WINDOWS_DEVICE,   /* \\.\pipe, \??\C:, \\server and all else that starts so */
};

/* A mapped path is at most this much longer, its terminator included. */
#define CBY_WINDOWS_SPARE 5

/*
 * Writes path with forward slashes, and if it is absolute or verbatim, mapped, with its drive in
 * upper case. path needs no terminator. *mapped_length may be NULL.
 */
enum cby_windows_form cby_windows_path_map(const char *path, size_t length, char *mapped,
                                           size_t *mapped_length);

/* Respells a path that is mapped or absolute, in place and with this separator. Others stay. */
void cby_windows_path_unmap(char *path, char separator);

#define CBY_WINDOWS_DRIVE_LENGTH (sizeof("/C:") - 1)

/* Whether a mapped path lies on a share, or is the start of one that does. */
bool cby_windows_is_share(const char *mapped);

/* How much of a mapped path names its drive or its share. */
size_t cby_windows_volume_length(const char *mapped);

/* A path for the text of a message, on any system. It lasts until the end of the block. */
#define cby_path_shown(path)                                                                       \
    (CBY_WINDOWS ? cby_windows_path_show(path, (char[CBY_SHOWN_SIZE]){0}) : (path))
#define CBY_SHOWN_SIZE (CBY_WINDOWS ? 4096 : 1)
const char *cby_windows_path_show(const char *path, char buffer[static CBY_SHOWN_SIZE]);

#endif
