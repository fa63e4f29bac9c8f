/* Decide and open: the policy's answer on the string, enforced by a handle on the allowed root. */
#include "base/options.h"
#include "fs/open.h"
#include "os/file.h"
#include "policy/match.h"
#include "policy/policy.h"
#include "policy/roots.h"
#include "resolve/dir.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Gives dir, which is at root, a rule for denied if the two overlap. */
static int add_rule(cubby_dir *dir, const char *root, const char *denied, cubby_error **error)
{
    const char *rule = cby_rule_seen_from(denied, root);

    if (rule == NULL || cby_roots_match(&dir->denied, rule, strlen(rule)) != NULL)
        return 0;
    return cby_roots_add(&dir->denied, rule, error);
}

/* Resolves the first length bytes of path. *real stays NULL, with errno, if they lead nowhere. */
static int resolve_prefix(const char *path, size_t length, char **real, cubby_error **error)
{
    char *prefix = strndup(path, length);

    if (prefix == NULL)
        return cby_fail_memory(error);
    *real = cby_realpath(prefix);

    int code = *real != NULL ? 0 : errno;

    free(prefix);
    errno = code;
    if (code == 0 || code == ENOENT || code == ENOTDIR || code == EACCES || code == ELOOP ||
        code == ENAMETOOLONG)
        return 0;
    return cby_fail(error, code, CUBBY_REASON_SYSTEM, path, "cannot tell where it leads");
}

static int add_alias(cubby_dir *dir, const char *real_root, const char *real, const char *rest,
                     cubby_error **error)
{
    char *alias;

    if (asprintf(&alias, "%s%s", real[1] == '\0' && *rest != '\0' ? "" : real, rest) < 0)
        return cby_fail_memory(error);

    int result = add_rule(dir, real_root, alias, error);

    free(alias);
    return result;
}

/*
 * A rule that is spelled through a symlink would miss the same files under their real name, so
 * that is denied too. This can only add rules, and no resolved path is ever opened.
 */
static int add_real_rules(cubby_dir *dir, const char *real_root, const struct cby_path *denied,
                          cubby_error **error)
{
    const char *text = denied->text;
    bool has_links = true;
    int result = add_rule(dir, real_root, text, error);

    for (size_t end = denied->length; end > 1 && has_links && result == 0; end--) {
        char *real = NULL;

        if (text[end] == '/' || text[end] == '\0')
            result = resolve_prefix(text, end, &real, error);
        if (real == NULL)
            continue;
        has_links = strlen(real) != end || strncmp(real, text, end) != 0;
        if (has_links)
            result = add_alias(dir, real_root, real, text + end, error);
        free(real);
    }
    return result;
}

static int bind_rules(const cubby_policy *policy, const char *root, cubby_dir *dir,
                      cubby_error **error)
{
    char *real_root = NULL;

    if (policy->denied.count == 0)
        return 0;

    int result = resolve_prefix(root, strlen(root), &real_root, error);

    if (real_root == NULL)
        return cby_fail(error, errno == EACCES ? EACCES : ESTALE, CUBBY_REASON_SYSTEM, root,
                        "cannot tell where it is, and so which deny rules apply");
    for (size_t i = 0; i < policy->denied.count && result == 0; i++) {
        result = add_rule(dir, root, policy->denied.items[i].text, error);
        if (result == 0)
            result = add_real_rules(dir, real_root, &policy->denied.items[i], error);
    }
    free(real_root);
    return result;
}

/* The outermost and the innermost of the allowed roots that hold a path. */
struct span {
    const char *outer;
    size_t outer_length;
    const char *inner;
    size_t inner_length;
};

static struct span find_span(const cubby_policy *policy, const cubby_decision *decision)
{
    size_t length = strlen(decision->root);
    struct span span = {decision->root, length, decision->root, length};

    for (size_t i = 0; i < policy->allowed.count; i++) {
        const struct cby_path *root = &policy->allowed.items[i];

        if (!cby_path_within(decision->path, strlen(decision->path), root->text, root->length))
            continue;
        if (root->length < span.outer_length)
            span = (struct span){root->text, root->length, span.inner, span.inner_length};
        if (root->length > span.inner_length)
            span = (struct span){span.outer, span.outer_length, root->text, root->length};
    }
    return policy->allows_all ? (struct span){"/", 1, span.inner, span.inner_length} : span;
}

/*
 * Only the outermost root's own path is trusted: whoever can write in it can turn an inner root
 * into a symlink. An inner root was asked for by name, though, so it may be a mount.
 */
static int open_root(const cubby_policy *policy, const struct span *span,
                     const cubby_options *options, cubby_dir **root, cubby_error **error)
{
    cubby_dir *outer = NULL;
    int result = cby_dir_open(span->outer, options, &outer, error);

    if (result == 0)
        result = bind_rules(policy, span->outer, outer, error);
    if (result == 0 && span->inner_length == span->outer_length) {
        *root = outer;
        return 0;
    }
    if (result == 0) {
        outer->flags |= CUBBY_OPTION_CROSS_MOUNTS;
        result = cby_dir_open_sub(
            outer, cby_path_beneath(span->inner, span->inner_length, span->outer_length), root,
            error);
    }
    if (result == 0)
        (*root)->flags = options->flags;
    cubby_dir_close(&outer);
    return result;
}

static int refuse(const cubby_policy *policy, const char *path, const cubby_decision *decision,
                  cubby_error **error)
{
    if (decision->verdict == CUBBY_VERDICT_REJECT_ESCAPES)
        return cby_fail(error, EXDEV, CUBBY_REASON_ESCAPE, path, "the path leaves %s",
                        cby_policy_base(policy)->text);
    if (decision->verdict != CUBBY_VERDICT_DENY)
        return cby_fail_invalid(error, "the path is empty");

    bool named = cby_roots_match(&policy->denied, decision->path, strlen(decision->path)) != NULL;

    return cby_fail(error, EACCES, CUBBY_REASON_DENIED, decision->path, "%s",
                    named ? "denied by the policy" : "outside every allowed root");
}

/* Gives an allowed root and the path within it. The caller ends both, even after a failure. */
static int decide(const cubby_policy *policy, const char *path, const cubby_options *options,
                  cubby_dir **root, char **relative, cubby_error **error)
{
    cubby_decision *decision = NULL;
    bool must_be_directory = false;

    if (cby_require(error, policy) < 0 || cby_require(error, path) < 0 ||
        cby_policy_decide(policy, path, strlen(path), &decision, &must_be_directory, error) < 0)
        return cby_error_result(error);

    int result;

    if (decision->verdict == CUBBY_VERDICT_ALLOW) {
        struct span span = find_span(policy, decision);
        const char *rest =
            cby_path_beneath(decision->path, strlen(decision->path), span.inner_length);

        result = open_root(policy, &span, options, root, error);
        if (result == 0 && asprintf(relative, "%s%s", rest, must_be_directory ? "/" : "") < 0) {
            *relative = NULL;
            result = cby_fail_memory(error);
        }
    } else {
        result = refuse(policy, path, decision, error);
    }
    cubby_decision_free(&decision);
    return result;
}

static int finish(const cubby_options *options, cubby_dir *root, char *relative,
                  cubby_error *failure, cubby_error **error)
{
    cubby_dir_close(&root);
    free(relative);
    if (failure != NULL && options->audit != NULL && cby_error_is_refusal(failure))
        options->audit(options->audit_context, "open", failure);
    return cby_api_return(&options->reporter, failure, error);
}

int cubby_policy_open_file(const cubby_policy *policy, const char *path, uint64_t flags,
                           uint32_t mode, const cubby_options *options, int *fd,
                           cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_dir *root = NULL;
    char *relative = NULL;

    options = cby_options_or_defaults(options);
    if (cby_require(&failure, fd) == 0) {
        *fd = -1;
        if (cby_file_check_request(flags, mode, &failure) == 0 &&
            decide(policy, path, options, &root, &relative, &failure) == 0)
            (void)cby_file_open(root, relative, flags, mode, fd, &failure);
    }
    return finish(options, root, relative, failure, error);
}

int cubby_policy_open_dir(const cubby_policy *policy, const char *path,
                          const cubby_options *options, cubby_dir **dir, cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_dir *root = NULL;
    char *relative = NULL;

    options = cby_options_or_defaults(options);
    if (cby_require(&failure, dir) == 0) {
        *dir = NULL;
        if (decide(policy, path, options, &root, &relative, &failure) == 0)
            (void)cby_dir_open_sub(root, relative, dir, &failure);
    }
    return finish(options, root, relative, failure, error);
}
