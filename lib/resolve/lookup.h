/*
 * From a caller's path to an entry. Parsing leaves a path of real names alone, within the handle's
 * rules; a resolver then opens its parent directory.
 */
#ifndef CBY_RESOLVE_LOOKUP_H
#define CBY_RESOLVE_LOOKUP_H

#include "resolve/entry.h"

/* Which links an operation follows, when its handle allows it to follow any. */
enum cby_follow {
    CBY_FOLLOW_NONE,
    CBY_FOLLOW_PARENTS, /* and the last name too, if the path must be a directory */
    CBY_FOLLOW_ALL,
    CBY_FOLLOW_ALLOWED, /* all with CUBBY_OPTION_FOLLOW_ALLOWED, and otherwise none */
};

/*
 * It points into itself, so it must not be copied. A link can lead to another allowed root, so path
 * is relative to entry.dir, which need not be the handle that was given and lasts until the close.
 */
struct cby_lookup {
    char *path; /* "a/b", or "." */
    bool must_be_directory;
    struct cby_entry entry; /* parent and name are set by cby_lookup_open_parent */
    cubby_dir *origin;      /* the handle that was given */
    char *spelled;          /* the path from there before links were followed, or NULL */
    cubby_dir *other;       /* our own handle on the root that a link has led to, or NULL */
    char small[256];        /* spares most paths an allocation */
};

/* dir and path may be NULL, which fails. Close the lookup even after a failure. */
int cby_lookup_parse(struct cby_lookup *lookup, cubby_dir *dir, const char *path,
                     enum cby_follow follow, cubby_error **error);
/*
 * Every operation that makes or changes the entry calls this after parsing. made is the type that
 * it would make there, or CBY_TYPE_NONE if it makes nothing.
 */
int cby_lookup_check_write(const struct cby_lookup *lookup, cubby_type made, cubby_error **error);
/* Opens the parent. If the path must be a directory, refuses an entry that is something else. */
int cby_lookup_open_parent(struct cby_lookup *lookup, cubby_error **error);
/* Parses, and opens the parent. */
int cby_lookup_open(struct cby_lookup *lookup, cubby_dir *dir, const char *path,
                    enum cby_follow follow, cubby_error **error);
/* The same for an entry that is to be moved, removed or replaced. */
int cby_lookup_open_to_change(struct cby_lookup *lookup, cubby_dir *dir, const char *path,
                              cubby_error **error);
void cby_lookup_close(struct cby_lookup *lookup);

#endif
