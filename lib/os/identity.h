/* Who this process is and in which boot it runs. These fail as error.h describes. */
#ifndef CBY_OS_IDENTITY_H
#define CBY_OS_IDENTITY_H

#include "base/error.h"
#include "os/system.h"

#include <sys/types.h>

struct cby_user {
    uid_t effective; /* what owners are compared with */
    uid_t named; /* what names roots: the same, but for 0 in a user namespace, the uid outside */
};

/* NULL when the variable is unset or empty, or the process is set-uid. */
const char *cby_getenv(const char *name);

int cby_user_identify(struct cby_user *user, cubby_error **error);

/* Whether owner is how this user namespace shows the uids that it does not map. */
int cby_owner_is_unmapped(uid_t owner, bool *unmapped, cubby_error **error);

#define CBY_BOOT_TEXT_SIZE 64

/* Writes text that starts with hex digits which differ in each boot. *source says from where. */
int cby_read_boot_id(char *text, size_t size, const char **source, cubby_error **error);

#endif
