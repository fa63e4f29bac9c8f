/*
 * Binds a policy to the disk. A rule that is spelled through a symlink would miss the same files
 * under their real name, so it gets that name too. This can only add rules.
 */
#include "resolve/binding.h"

#include "base/windows_path.h"
#include "os/file.h"

#include <stdlib.h>
#include <string.h>

char *cby_join(const char *directory, const char *path)
{
    const char *name = strcmp(path, ".") == 0 ? "" : path;
    size_t length = strlen(directory), size = strlen(name) + 1;
    char *joined = malloc(length + 1 + size);

    if (joined == NULL)
        return NULL;
    memcpy(joined, directory, length + 1);
    if (length > 0 && directory[length - 1] != '/' && *name != '\0')
        joined[length++] = '/';
    memcpy(joined + length, name, size);
    return joined;
}

/* Respells path with its first length bytes resolved. *real stays NULL if they lead nowhere. */
static int resolve_prefix(const char *path, size_t length, char **real, cubby_error **error)
{
    if (CBY_WINDOWS && length < cby_windows_volume_length(path))
        return 0;

    char *prefix = strndup(path, length);

    if (prefix == NULL)
        return cby_fail_memory(error);

    char *resolved = cby_realpath(prefix);
    int code = resolved != NULL ? 0 : errno;

    free(prefix);
    if (code == ENOENT || code == ENOTDIR || code == EACCES || code == ELOOP ||
        code == ENAMETOOLONG)
        return 0;
    if (resolved == NULL)
        return cby_fail(error, code, CUBBY_REASON_SYSTEM, path, "cannot tell where it leads");
    *real = cby_join(resolved, path + length + (path[length] == '/'));
    free(resolved);
    return *real != NULL ? 0 : cby_fail_memory(error);
}

int cby_real_path(const char *path, char **real, cubby_error **error)
{
    int result = 0;

    *real = NULL;
    for (size_t end = strlen(path); end > 1 && *real == NULL && result == 0; end--) {
        if (path[end] == '/' || path[end] == '\0')
            result = resolve_prefix(path, end, real, error);
    }
    if (result == 0 && *real == NULL)
        *real = strdup(path);
    return *real != NULL ? 0 : cby_fail_memory(error);
}

static int add_once(struct cby_roots *roots, const char *path, cubby_error **error)
{
    return cby_roots_find(roots, path, strlen(path)) != NULL ? 0
                                                             : cby_roots_add(roots, path, error);
}

static int add_with_aliases(struct cby_roots *roots, const struct cby_path *path,
                            cubby_error **error)
{
    bool has_links = true;
    int result = add_once(roots, path->text, error);

    for (size_t end = path->length; end > 1 && has_links && result == 0; end--) {
        char *alias = NULL;

        if (path->text[end] == '/' || path->text[end] == '\0')
            result = resolve_prefix(path->text, end, &alias, error);
        if (alias == NULL)
            continue;
        has_links = strcmp(alias, path->text) != 0;
        if (has_links)
            result = add_once(roots, alias, error);
        free(alias);
    }
    return result;
}

static int bind_roots(struct cby_roots *bound, const struct cby_roots *roots, cubby_error **error)
{
    int result = 0;

    for (size_t i = 0; i < roots->count && result == 0; i++)
        result = add_with_aliases(bound, &roots->items[i], error);
    return result;
}

static int copy_globs(struct cby_rules *copy, const struct cby_rules *rules, cubby_error **error)
{
    int result = 0;

    for (size_t i = 0; i < rules->glob_count && result == 0; i++)
        result = cby_rules_add_glob(copy, rules->globs[i].text, false, error);
    return result;
}

/* Only patterns need the allowed roots. */
static int bind_rules(cubby_policy *bound, const cubby_policy *policy, cubby_error **error)
{
    bound->allows_all = policy->allows_all;
    if (bind_roots(&bound->denied.roots, &policy->denied.roots, error) < 0 ||
        bind_roots(&bound->read_only.roots, &policy->read_only.roots, error) < 0 ||
        copy_globs(&bound->denied, &policy->denied, error) < 0 ||
        copy_globs(&bound->read_only, &policy->read_only, error) < 0)
        return cby_error_result(error);
    if (policy->denied.glob_count == 0 && policy->read_only.glob_count == 0)
        return 0;
    return bind_roots(&bound->allowed, &policy->allowed, error);
}

/* A rule that covers a root by its spelling covers it wherever it really is. */
static int add_entrance(struct cby_binding *binding, const cubby_policy *policy, const char *root,
                        const char *real, cubby_error **error)
{
    int result = add_once(&binding->entrances, real, error);

    if (result == 0)
        result = add_once(&binding->exact.allowed, real, error);
    if (result == 0 && cby_roots_match(&policy->denied.roots, root, strlen(root)) != NULL)
        result = add_once(&binding->exact.denied.roots, real, error);
    if (result == 0 && cby_roots_match(&policy->read_only.roots, root, strlen(root)) != NULL)
        result = add_once(&binding->exact.read_only.roots, real, error);
    return result;
}

/* On Windows, the root that holds this one may be spelled in another case. */
bool cby_is_outermost(const cubby_policy *policy, const struct cby_path *root)
{
    const struct cby_roots *roots = &(policy->folded != NULL ? policy->folded : policy)->allowed;
    size_t index = (size_t)(root - policy->allowed.items);

    if (policy->allows_all || index >= roots->count)
        return false;
    root = &roots->items[index];
    return cby_roots_outermost(roots, root->text, root->length)->length == root->length;
}

/* An inner root gives no entrance: whoever can write in the outer one could point it anywhere. */
static int add_entrances(struct cby_binding *binding, const cubby_policy *policy,
                         cubby_error **error)
{
    int result = 0;

    for (size_t i = 0; i < policy->allowed.count && result == 0; i++) {
        const struct cby_path *root = &policy->allowed.items[i];
        char *real = NULL;

        if (cby_is_outermost(policy, root))
            result = cby_real_path(root->text, &real, error);
        if (real != NULL)
            result = add_entrance(binding, policy, root->text, real, error);
        free(real);
    }
    return result;
}

int cby_binding_new(const cubby_policy *policy, const char *root, const char *real_root,
                    bool follows, struct cby_binding **binding, cubby_error **error)
{
    struct cby_binding *made = calloc(1, sizeof(*made));

    if (made == NULL)
        return cby_fail_memory(error);
    atomic_init(&made->users, 1);
    if (bind_rules(&made->exact, policy, error) < 0 ||
        add_entrance(made, policy, root, real_root, error) < 0 ||
        (follows && add_entrances(made, policy, error) < 0) ||
        cby_policy_fold(&made->folded, &made->exact, error) < 0) {
        cby_binding_release(&made);
        return cby_error_result(error);
    }
    *binding = made;
    return 0;
}

struct cby_binding *cby_binding_share(struct cby_binding *binding)
{
    atomic_fetch_add(&binding->users, 1);
    return binding;
}

void cby_binding_release(struct cby_binding **binding)
{
    if (*binding != NULL && atomic_fetch_sub(&(*binding)->users, 1) == 1) {
        cby_policy_clear(&(*binding)->exact);
        cby_policy_clear(&(*binding)->folded);
        cby_roots_free(&(*binding)->entrances);
        free(*binding);
    }
    *binding = NULL;
}
