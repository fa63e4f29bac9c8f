/* macOS and FreeBSD have no user namespaces, and give the boot id through sysctl(3). */
#include "os/identity.h"

#if CBY_BSD

#include <stdio.h>
#include <stdlib.h>
#include <sys/sysctl.h>
#include <unistd.h>

const char *cby_getenv(const char *name)
{
    const char *value = issetugid() ? NULL : getenv(name);

    return value != NULL && *value != '\0' ? value : NULL;
}

int cby_user_identify(struct cby_user *user, cubby_error **error)
{
    (void)error;
    user->effective = user->named = geteuid();
    return 0;
}

int cby_owner_is_unmapped(uid_t owner, bool *unmapped, cubby_error **error)
{
    (void)owner;
    (void)error;
    *unmapped = false;
    return 0;
}

#if CBY_DARWIN
#define BOOT_ID "kern.bootsessionuuid"

static int read_boot_id(char *text, size_t size)
{
    return sysctlbyname(BOOT_ID, text, &size, NULL, 0);
}
#else
#define BOOT_ID "kern.boot_id"

static int read_boot_id(char *text, size_t size)
{
    unsigned char id[16];
    size_t length = sizeof(id);

    if (sysctlbyname(BOOT_ID, id, &length, NULL, 0) < 0)
        return -1;
    return snprintf(text, size, "%02x%02x%02x%02x", id[0], id[1], id[2], id[3]);
}
#endif

int cby_read_boot_id(char *text, size_t size, const char **source, cubby_error **error)
{
    *source = BOOT_ID;
    if (read_boot_id(text, size) < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, BOOT_ID, "cannot read the boot id");
    return 0;
}

#endif
