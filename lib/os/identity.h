/* Who and when this process is: its user, that user's home, and the boot. */
#ifndef CBY_OS_IDENTITY_H
#define CBY_OS_IDENTITY_H

#include "base/error.h"

#include <sys/types.h>

#define CBY_BOOT_ID_LENGTH 8

struct cby_user {
    uid_t effective; /* what owners are compared with */
    uid_t named; /* what names roots: the same, but for 0 in a user namespace, the uid outside */
};

/* NULL when the variable is unset or empty, or the process is set-uid. */
const char *cby_getenv(const char *name);

int cby_user_identify(struct cby_user *user, cubby_error **error);

/* $HOME if the user owns it, else the passwd entry's home if the user owns that, else NULL. */
int cby_user_home(const struct cby_user *user, char **home, cubby_error **error);

/* Whether owner is how this user namespace shows the uids that it does not map. */
int cby_owner_is_unmapped(uid_t owner, bool *unmapped, cubby_error **error);

int cby_boot_id(char id[static CBY_BOOT_ID_LENGTH + 1], cubby_error **error);

#endif
