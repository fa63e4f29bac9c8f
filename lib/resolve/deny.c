/* Applies a handle's deny rules. They are names, so they also cover what does not exist yet. */
#include "resolve/deny.h"

#include <string.h>

int cby_deny_test(cubby_dir *dir, const char *path, cubby_type type, bool *denied,
                  cubby_error **error)
{
    (void)type, (void)error;
    *denied = dir->denied.count > 0 && cby_roots_match(&dir->denied, path, strlen(path)) != NULL;
    return 0;
}

int cby_deny_check(cubby_dir *dir, const char *path, cubby_type type, cubby_error **error)
{
    bool denied = true;
    int result = cby_deny_test(dir, path, type, &denied, error);

    if (result < 0 || !denied)
        return result;
    return cby_dir_fail(error, EACCES, CUBBY_REASON_DENIED, dir, path, "denied by the policy");
}

int cby_deny_check_write(cubby_dir *dir, const char *path, cubby_type type, cubby_error **error)
{
    return cby_deny_check(dir, path, type, error);
}

int cby_deny_check_replace(cubby_dir *dir, const char *path, cubby_type type, cubby_error **error)
{
    if (cby_deny_check_write(dir, path, type, error) < 0)
        return cby_error_result(error);
    for (size_t i = 0; i < dir->denied.count; i++) {
        const char *rest = cby_rule_seen_from(dir->denied.items[i].text, path);

        if (rest != NULL)
            return cby_dir_fail(error, EACCES, CUBBY_REASON_DENIED, dir, path,
                                "'%s' beneath it is denied by the policy", rest + 1);
    }
    return 0;
}

int cby_deny_check_tree(const struct cby_entry *from, const struct cby_entry *to,
                        cubby_error **error)
{
    int result = cby_deny_check_replace(from->dir, from->path, CBY_TYPE_NONE, error);

    if (result < 0 || to == NULL)
        return result;
    return cby_deny_check_replace(to->dir, to->path, CBY_TYPE_NONE, error);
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
