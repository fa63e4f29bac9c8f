/* The user whom this process runs as. */
#ifndef CBY_OS_WINDOWS_TOKEN_H
#define CBY_OS_WINDOWS_TOKEN_H

#include "os/windows/nt.h"

/* It lasts as long as the process. */
PSID cby_user_sid(void);

/* See security.h. cby_user_sid must have succeeded. */
uid_t cby_uid_of(PSID owner);

/* Whether this is the system, its installer or the administrators. */
bool cby_sid_is_superuser(PSID sid);

#endif
