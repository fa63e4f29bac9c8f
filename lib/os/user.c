/* geteuid(2) and getpwuid_r(3). */
#include "os/user.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LARGEST_PASSWD_ENTRY (1U << 20)

uid_t cby_effective_uid(void)
{
    return geteuid();
}

int cby_passwd_home(uid_t uid, char **home)
{
    int code = ERANGE;

    *home = NULL;
    for (size_t size = 4096; (code == ERANGE || code == EINTR) && size <= LARGEST_PASSWD_ENTRY;
         size *= 4) {
        struct passwd entry, *found = NULL;
        char *storage = malloc(size);

        code = storage != NULL ? getpwuid_r(uid, &entry, storage, size, &found) : ENOMEM;
        if (code == 0 && found != NULL && found->pw_dir != NULL &&
            (*home = strdup(found->pw_dir)) == NULL)
            code = ENOMEM;
        free(storage);
    }
    errno = code;
    return code == 0 || code == ENOENT || code == ESRCH ? 0 : -1;
}
