/* The effective user, and the user database. */
#ifndef CBY_OS_USER_H
#define CBY_OS_USER_H

#include "os/system.h"

#include <sys/types.h>

uid_t cby_effective_uid(void);

/*
 * The home in uid's passwd entry, malloc'ed, or NULL if there is no entry. On Windows it is
 * the local application data of this process's user.
 */
int cby_passwd_home(uid_t uid, char **home);

#endif
