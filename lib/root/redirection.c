/* Neither APP nor the root may be a link, so nothing else gives the root another real path. */
#include "root/redirection.h"

#include "os/file.h"

#include <stdlib.h>
#include <string.h>

static bool is_joined(const char *path, const char *start, const char *rest)
{
    return strncmp(path, start, strlen(start)) == 0 && strcmp(path + strlen(start), rest) == 0;
}

int cby_redirection_check(const struct cby_base_dir *base, const struct cby_reporter *reporter,
                          cubby_error **error)
{
    char *real_base = cby_realpath(base->path);
    char *real = real_base != NULL ? cby_realpath(base->root) : NULL;
    int result = 0;

    if (real == NULL)
        result = cby_fail(error, errno, CUBBY_REASON_SYSTEM, base->root,
                          "cannot tell where the root really is");
    else if (!is_joined(real, real_base, base->root + strlen(base->path)))
        result = cby_warn(reporter, error, CUBBY_REASON_SPLIT, real,
                          "Windows has put this packaged app's root where other programs do not "
                          "look; give every process the same CUBBY_PARENT, outside AppData");
    free(real);
    free(real_base);
    return result;
}
