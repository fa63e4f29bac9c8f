/* Finding the user's home. */
#ifndef CBY_ROOT_HOME_H
#define CBY_ROOT_HOME_H

#include "os/identity.h"

/* $HOME if the user owns it, else the passwd entry's home if the user owns that, else NULL. */
int cby_user_home(const struct cby_user *user, char **home, cubby_error **error);

#endif
