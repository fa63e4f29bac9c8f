/* Applies a handle's deny rules. They are names, so they also cover what does not exist yet. */
#include "resolve/deny.h"

#include <string.h>

/* What follows outer in inner, starting at its slash; NULL unless inner is within outer. */
static const char *remainder_of(const char *inner, const char *outer)
{
    size_t length = strlen(outer);

    if (strncmp(inner, outer, length) != 0)
        return NULL;
    return inner[length] == '\0' || inner[length] == '/' ? inner + length : NULL;
}

/* The rule as seen from path, or NULL when it does not lie strictly beneath path. */
static const char *seen_from(const struct cby_path *rule, const char *path)
{
    const char *rest = strcmp(path, ".") == 0 ? rule->text : remainder_of(rule->text + 1, path);

    return rest != NULL && *rest != '\0' ? rest : NULL;
}

bool cby_is_denied(const cubby_dir *dir, const char *path)
{
    for (size_t i = 0; i < dir->denied.count; i++) {
        const struct cby_path *rule = &dir->denied.items[i];

        if (rule->length == 1 || remainder_of(path, rule->text + 1) != NULL)
            return true;
    }
    return false;
}

int cby_deny_check(const cubby_dir *dir, const char *path, cubby_error **error)
{
    if (!cby_is_denied(dir, path))
        return 0;
    return cby_dir_fail(error, EACCES, CUBBY_REASON_DENIED, dir, path, "denied by the policy");
}

int cby_deny_check_ancestor(const cubby_dir *dir, const char *path, cubby_error **error)
{
    for (size_t i = 0; i < dir->denied.count; i++) {
        const char *rest = seen_from(&dir->denied.items[i], path);

        if (rest != NULL)
            return cby_dir_fail(error, EACCES, CUBBY_REASON_DENIED, dir, path,
                                "'%s' beneath it is denied by the policy", rest + 1);
    }
    return 0;
}

int cby_deny_inherit(const cubby_dir *dir, const char *path, cubby_dir *sub, cubby_error **error)
{
    int result = 0;

    for (size_t i = 0; i < dir->denied.count && result == 0; i++) {
        const char *rest = seen_from(&dir->denied.items[i], path);

        if (rest != NULL)
            result = cby_roots_add(&sub->denied, rest, error);
    }
    return result;
}
