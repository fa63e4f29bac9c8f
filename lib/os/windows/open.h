/* Opening a name in a directory, or a path, to get a handle. */
#ifndef CBY_OS_WINDOWS_OPEN_H
#define CBY_OS_WINDOWS_OPEN_H

#include "os/clock.h"
#include "os/windows/nt.h"

/* Virus scanners and indexers open a file for a moment, and keep others out meanwhile. */
#define CBY_SCANNER_PATIENCE (500 * CBY_MILLISECOND)
/* In a root, only cubby does so, for as long as its process goes without a processor. */
#define CBY_OWN_PATIENCE (10 * CBY_SECOND)

/* What happens when the last name is a reparse point. */
enum cby_links {
    CBY_LINKS_REFUSED,  /* a link is ELOOP, a special file ENXIO, and any other is opened for use */
    CBY_LINKS_OPENED,   /* the handle is that of the reparse point itself */
    CBY_LINKS_FOLLOWED, /* only for a trusted name */
};

/* Its zero values open what exists, follow no link, and share everything. */
struct cby_open_request {
    ACCESS_MASK access; /* beyond reading the attributes */
    enum cby_links links;
    ULONG options;  /* FILE_DIRECTORY_FILE or FILE_NON_DIRECTORY_FILE */
    ULONG unshared; /* of CBY_SHARE_ALL */
    int creation;   /* O_CREAT, and O_EXCL */
    mode_t mode;
    int64_t patience; /* with a file that is in use, which is EBUSY in the end */
};

/*
 * With AT_FDCWD, name is a path whose directories are trusted. Otherwise it is "." or names joined
 * by slashes, of which none but the last may be a link. A short name is EPERM there.
 */
HANDLE cby_nt_open(int dir, const char *name, const struct cby_open_request *request);

/* Another handle to the same file. */
HANDLE cby_nt_reopen(HANDLE file, const struct cby_open_request *request);

/* Opens the file's alternate stream ":NAME". */
HANDLE cby_nt_open_stream(HANDLE file, WCHAR *name, const struct cby_open_request *request);

/* Opens the directory that holds the last of such names, and points *name at that one. */
HANDLE cby_nt_open_parent(int dir, const char **name);

/* One name in UTF-16, malloc'ed. "..", a backslash and a stream's colon are EINVAL. */
WCHAR *cby_nt_name(const char *name, size_t length);

/* cby_open_at, with this patience. */
int cby_open_patiently(int dir, const char *name, int flags, mode_t mode, int64_t patience);

/* Sleeps a little and says true, until patience has run out. *deadline starts at 0. */
bool cby_wait_patiently(int64_t patience, int64_t *deadline);

#endif
