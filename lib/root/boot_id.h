/* The id in the name of a root that ends with the boot. */
#ifndef CBY_ROOT_BOOT_ID_H
#define CBY_ROOT_BOOT_ID_H

#include "base/error.h"
#include "base/layout.h"

/* base/app is where such roots are. */
int cby_boot_id(const char *base, const char *app, char id[static CBY_BOOT_ID_LENGTH + 1],
                cubby_error **error);

/* Whether name is that of such a root, of any boot. */
bool cby_is_boot_root_name(const char *name);

#endif
