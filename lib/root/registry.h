/*
 * The registry, ~/.local/state/.cubby-roots: the one place that a user's processes share whatever
 * their variables and mounts. Each open root of scope auto locks a byte of it. See docs/layout.md.
 */
#ifndef CBY_ROOT_REGISTRY_H
#define CBY_ROOT_REGISTRY_H

#include "os/stat.h"
#include "root/candidates.h"

struct cby_registry {
    struct cby_candidates candidates; /* as if of scope auto */
    /* Both are NULL when there is no home, or a sandbox hides it or the boot id. */
    char *path;
    char *home_root; /* the app's root of this boot, beside the registry */
    int fd;          /* -1 when the registry is missing, hidden or wrong */
    bool is_fd_kept; /* fd has become a root's announcement, and is the root's to close */
    struct cby_stat status;
    bool is_wrong;                 /* something else than a directory of the user's has its name */
    int64_t first_byte, last_byte; /* the app's range in this boot */
};

#define CBY_WRONG_REGISTRY "it is not a directory of yours; remove it"

/* Makes nothing, and fails only on a fault. registry must be closed either way. */
int cby_registry_open(struct cby_registry *registry, const struct cby_candidates *candidates,
                      cubby_error **error);

/* Makes and opens a missing registry. fd stays -1 in a home that is unusable or read-only. */
int cby_registry_make(struct cby_registry *registry, cubby_error **error);

/* 1 if the registry is open or could be made, else 0. It makes nothing. */
int cby_registry_is_usable(const struct cby_registry *registry, cubby_error **error);

/* The byte that stands for a root's directory, by whichever path it was reached. */
int64_t cby_registry_byte(const struct cby_registry *registry, const struct cby_stat *root);

void cby_registry_close(struct cby_registry *registry);

/* Whether this errno says that a place is hidden, absent, or closed to writing. */
bool cby_is_unavailable_errno(int code);

/* Frees *error and returns 0 if it has such an errno. Otherwise it returns the failure. */
int cby_ignore_unavailable(cubby_error **error);

#endif
