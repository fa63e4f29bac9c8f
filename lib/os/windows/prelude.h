/*
 * What POSIX has and Windows's C library lacks, as far as code outside lib/os uses it. A build for
 * Windows reads this before every file.
 */
#ifndef CBY_OS_WINDOWS_PRELUDE_H
#define CBY_OS_WINDOWS_PRELUDE_H

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

/* See security.h for how a SID becomes a number. */
typedef uint32_t uid_t;
typedef uint32_t gid_t;

/* Winsock's numbers, which Python's errno module has too. */
#define EDQUOT 10069
#define ESTALE 10070

/* These are for lib/os to read. The C library's own open knows none of them. */
#define AT_FDCWD (-100)
#define O_DIRECTORY 0x01000000
#define O_NOFOLLOW 0x02000000
#define O_NONBLOCK 0x04000000
#define O_SEARCH 0x08000000
#define O_NOCTTY 0

#define S_ISUID 04000
#define S_ISGID 02000
#define S_ISVTX 01000

/* A name has up to 255 UTF-16 units, and so up to three times as many bytes. */
#define NAME_MAX 765
#undef PATH_MAX
#define PATH_MAX 4096

#define stpcpy cby_stpcpy
#define strndup cby_strndup
#define strerror_r cby_strerror_r

static inline char *cby_stpcpy(char *to, const char *from)
{
    size_t length = strlen(from);

    return (char *)memcpy(to, from, length + 1) + length;
}

static inline char *cby_strndup(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    char *copy = calloc(1, length + 1);

    return copy != NULL ? memcpy(copy, text, length) : NULL;
}

int cby_strerror_r(int code, char *text, size_t size);

#endif
