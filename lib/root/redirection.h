/*
 * Windows gives a packaged app, such as the Store's Python, a private copy of what it makes in the
 * local application data. The copy goes by the usual path, so only its real path tells.
 */
#ifndef CBY_ROOT_REDIRECTION_H
#define CBY_ROOT_REDIRECTION_H

#include "root/base_dir.h"

/* Warns if the root, which has been made in this state directory, is such a copy. */
int cby_redirection_check(const struct cby_base_dir *base, const struct cby_reporter *reporter,
                          cubby_error **error);

#endif
