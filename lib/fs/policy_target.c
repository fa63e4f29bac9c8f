/* Finds the allowed root of a path, and opens it with the policy's rules. */
#include "fs/policy_target.h"

#include "base/windows_path.h"
#include "policy/native.h"
#include "resolve/dir.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void cby_target_free(struct cby_target *target)
{
    cubby_decision_free(&target->decision);
    cubby_dir_close(&target->dir);
    free(target->relative);
}

static int set_relative(struct cby_target *target, const char *path, cubby_error **error)
{
    if (asprintf(&target->relative, "%s%s", path, target->must_be_directory ? "/" : "") >= 0)
        return 0;
    target->relative = NULL;
    return cby_fail_memory(error);
}

/* The outermost and the innermost of the allowed roots that hold a path. */
struct span {
    const char *outer;
    size_t outer_length;
    const char *inner;
    size_t inner_length;
};

/* top is the outermost if all is allowed. */
static struct span find_span(const cubby_policy *policy, const cubby_decision *decision,
                             const char *top)
{
    size_t length = strlen(decision->root);
    struct span span = {decision->root, length, decision->root, length};
    struct cby_roots_search search =
        cby_roots_search(&policy->allowed, decision->path, strlen(decision->path));

    for (const struct cby_path *root; (root = cby_roots_next(&search)) != NULL;) {
        if (root->length < span.outer_length)
            span = (struct span){root->text, root->length, span.inner, span.inner_length};
        if (root->length > span.inner_length)
            span = (struct span){span.outer, span.outer_length, root->text, root->length};
    }
    if (!policy->allows_all || (CBY_WINDOWS && cby_windows_is_share(decision->path)))
        return span;
    return (struct span){top, strlen(top), span.inner, span.inner_length};
}

/* Opens the directory of an outermost root that is a file, or that is yet to be made as one. */
static int open_file_root(const cubby_policy *policy, const char *root,
                          const cubby_options *options, struct cby_target *target,
                          cubby_error **error)
{
    struct cby_binding *binding = NULL;
    const char *name = NULL;
    char *real = NULL;

    if (cby_real_path(root, &real, error) == 0 &&
        cby_binding_new(policy, root, real, false, &binding, error) == 0 &&
        cby_dir_open_entrance(binding, real, options, &target->dir, &name, error) == 0)
        (void)set_relative(target, name != NULL ? name : ".", error);
    cby_binding_release(&binding);
    free(real);
    return *error != NULL ? cby_error_result(error) : 0;
}

/*
 * Only the outermost root's own path is trusted: whoever can write in it can turn an inner root
 * into a symlink. An inner root was asked for by name, though, so it may be a mount.
 */
int cby_target_open(const cubby_policy *policy, const cubby_options *options, bool may_be_file,
                    struct cby_target *target, cubby_error **error)
{
    const char *path = target->decision->path;
    /* "/", or on Windows the path's drive. */
    const char top[] = {'/', (char)(CBY_WINDOWS ? path[1] : '\0'), ':', '\0'};
    struct span span = find_span(policy, target->decision, top);
    const char *inner = cby_path_beneath(span.inner, span.inner_length, span.outer_length);
    size_t length = strlen(path);
    int result = cby_dir_open_root(span.outer, policy, options, &target->dir, error);

    may_be_file &= length == span.inner_length && !target->must_be_directory;
    if (may_be_file && length == span.outer_length &&
        (cby_error_ignore(error, ENOTDIR) || cby_error_ignore(error, ENOENT)))
        return open_file_root(policy, span.outer, options, target, error);
    if (result == 0 && span.inner_length > span.outer_length) {
        cubby_dir *outer = target->dir;

        outer->flags |= CUBBY_OPTION_CROSS_MOUNTS;
        if (may_be_file)
            return set_relative(target, inner, error);
        target->dir = NULL;
        result = cby_dir_open_sub(outer, inner, &target->dir, error);
        cubby_dir_close(&outer);
    }
    if (result < 0)
        return result;
    target->dir->flags = cby_dir_flags(options);
    return set_relative(target, cby_path_beneath(path, length, span.inner_length), error);
}

/* *respelled is path with root's real path replaced by root, or stays NULL. */
static int respell(const struct cby_path *root, const char *path, char **respelled,
                   cubby_error **error)
{
    size_t length = strlen(path);
    char *real = NULL;
    int result = cby_real_path(root->text, &real, error);

    if (real != NULL && cby_path_within(path, length, real, strlen(real))) {
        *respelled = cby_join(root->text, cby_path_beneath(path, length, strlen(real)));
        result = *respelled != NULL ? 0 : cby_fail_memory(error);
    }
    free(real);
    return result;
}

/* Decides again, if a path outside every root is within the real path of one. */
static int try_real_roots(const cubby_policy *policy, struct cby_target *target,
                          cubby_error **error)
{
    const char *path = target->decision->path;
    char *respelled = NULL;
    bool unused;
    int result = 0;

    if (cby_policy_root_of(policy, path, strlen(path)) != NULL)
        return 0;
    for (size_t i = 0; i < policy->allowed.count && respelled == NULL && result == 0; i++) {
        if (cby_is_outermost(policy, &policy->allowed.items[i]))
            result = respell(&policy->allowed.items[i], path, &respelled, error);
    }
    if (respelled == NULL)
        return result;
    if (CBY_WINDOWS)
        cby_windows_path_unmap(respelled, '/');
    cubby_decision_free(&target->decision);
    result =
        cby_native_decide(policy, respelled, strlen(respelled), &target->decision, &unused, error);
    free(respelled);
    return result;
}

int cby_target_decide(const cubby_policy *policy, const char *input, size_t length,
                      const cubby_options *options, struct cby_target *target, cubby_error **error)
{
    int result = cby_native_decide(policy, input, length, &target->decision,
                                   &target->must_be_directory, error);

    if (result < 0 || target->decision->verdict != CUBBY_VERDICT_DENY ||
        (options->flags & CUBBY_OPTION_FOLLOW_ALLOWED) == 0)
        return result;
    return try_real_roots(policy, target, error);
}
