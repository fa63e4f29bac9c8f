/*
 * A lock domain is the processes whose flocks and FIFOs reach each other. On FUSE and 9p, which
 * includes what gVisor shares with its host, that is only one mount in one kernel, while the files
 * may be seen through others too. So a lock taken there says in a symlink whose domain it is, and
 * lacks the sticky bit. Everyone else takes it for a script's, which is waited for and never
 * adopted.
 */
#ifndef CBY_ROOT_DOMAIN_H
#define CBY_ROOT_DOMAIN_H

#include "root/root.h"

enum cby_domain {
    CBY_DOMAIN_NONE,
    CBY_DOMAIN_OURS,
    CBY_DOMAIN_OTHER,
};

/* Sets root->domain, which stays empty where locks reach all who see the files. */
int cby_domain_identify(cubby_root *root, cubby_error **error);

static inline bool cby_root_has_domain(const cubby_root *root)
{
    return root->domain[0] != '\0';
}

/* Makes the lock directory entry, with our domain in it. It returns as mkdir(2) does. */
int cby_domain_mkdir(const cubby_root *root, const char *entry);

/* Removes such a directory, which is open as dir and holds nothing else. */
int cby_domain_rmdir(const cubby_root *root, const char *entry, int dir);

/* Puts our domain, if there is one, into the random name of a scratch directory. */
void cby_domain_stamp(const cubby_root *root, char *name);

/* Whether a scratch directory's name says that its flock would not reach this process. */
bool cby_domain_is_others(const cubby_root *root, const char *name);

/* The cby_domain of an open lock directory, or -1 with errno. */
int cby_domain_of(const cubby_root *root, int dir);

#endif
