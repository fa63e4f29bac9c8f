/* Applies a handle's deny rules. They are names, so they also cover what does not exist yet. */
#include "resolve/deny.h"

#include <string.h>

bool cby_is_denied(const cubby_dir *dir, const char *path)
{
    return dir->denied.count > 0 && cby_roots_match(&dir->denied, path, strlen(path)) != NULL;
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
        const char *rest = cby_rule_seen_from(dir->denied.items[i].text, path);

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
        const char *rest = cby_rule_seen_from(dir->denied.items[i].text, path);

        if (rest != NULL)
            result = cby_roots_add(&sub->denied, rest, error);
    }
    return result;
}
