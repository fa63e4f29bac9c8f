/* Checks a path that is about to be created. */
#include "resolve/new_names.h"

#include "base/layout.h"
#include "policy/fold.h"
#include "resolve/deny.h"

#include <stdlib.h>
#include <string.h>

/* Whoever later cleans up with `rm -r ~` loses their home. */
static int warn_of_tilde(const cubby_dir *dir, const char *path, cubby_type type,
                         cubby_error **error)
{
    struct cby_stat status;

    if (*path != '~' || (path[1] != '\0' && (path[1] != '/' || type != CUBBY_TYPE_DIRECTORY)) ||
        cby_stat_at(dir->fd, "~", &status) == 0)
        return 0;
    if (errno != ENOENT)
        return cby_dir_fail_errno(error, dir, "~", "cannot look it up");
    return cby_warn(&dir->reporter, error, CUBBY_REASON_UNSAFE, path,
                    "'~' is an ordinary name here, not the home directory; this makes it in %s",
                    *dir->label != '\0' ? dir->label : "the directory");
}

static bool names_a_temporary(const char *path)
{
    size_t prefix = strlen(CBY_TEMPFILE_PREFIX), suffix = strlen(CBY_SUFFIX_TEMPFILE);

    for (size_t length; *path != '\0'; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length > prefix + suffix && memcmp(path, CBY_TEMPFILE_PREFIX, prefix) == 0 &&
            memcmp(path + length - suffix, CBY_SUFFIX_TEMPFILE, suffix) == 0)
            return true;
    }
    return false;
}

/* What is put in a copy's temporary directory would be renamed into place with it, unchecked. */
static int refuse_temporary(const cubby_dir *dir, const char *path, cubby_error **error)
{
    char *absolute = cby_join(dir->place, path), *folded = NULL;

    if (absolute == NULL)
        return cby_fail_memory(error);

    int result =
        cby_fold(absolute + dir->top_length, strlen(absolute + dir->top_length), &folded, error);

    if (folded != NULL && names_a_temporary(folded))
        result = cby_dir_fail(error, EACCES, CUBBY_REASON_DENIED, dir, path,
                              "under a policy, names like %sRANDOM%s are for cubby's own use",
                              CBY_TEMPFILE_PREFIX, CBY_SUFFIX_TEMPFILE);
    free(folded);
    free(absolute);
    return result;
}

int cby_new_name_check(const cubby_dir *dir, const char *path, cubby_type type, cubby_error **error)
{
    int result = cby_has_rules(dir) ? refuse_temporary(dir, path, error) : 0;

    return result < 0 ? result : warn_of_tilde(dir, path, type, error);
}
