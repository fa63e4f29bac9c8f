/* Opens --root, --from and --to, and reports any --deny that has no effect. */
#include "support/fs_roots.h"

#include "policy/match.h"
#include "support/exit_status.h"
#include "support/fs_options.h"
#include "support/message.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ROOTS 2

static bool is_within(const char *path, const char *root)
{
    return cby_path_within(path, strlen(path), root, strlen(root));
}

/* Whether the denied path, or one of its ancestors, resolves into root. It truncates denied. */
static bool overlaps(char *denied, const char *root)
{
    bool overlap = is_within(denied, root) || is_within(root, denied);

    for (bool whole = true; !overlap && *denied != '\0'; whole = false) {
        char *real = realpath(denied, NULL);

        overlap = real != NULL && (is_within(real, root) || (whole && is_within(root, real)));
        free(real);
        *strrchr(denied, '/') = '\0';
    }
    return overlap;
}

static int check_deny_applies(const struct cli *cli, const char *denied, char *const *roots,
                              size_t count)
{
    bool strict = (cli->option_flags & CUBBY_OPTION_STRICT) != 0;
    const char *where = count == 1 ? roots[0] : "both directories";

    for (size_t i = 0; i < count; i++) {
        char *copy = strdup(denied);

        if (copy == NULL)
            return cli_fail_errno("--deny %s", denied);

        bool overlap = overlaps(copy, roots[i]);

        free(copy);
        if (overlap)
            return 0;
    }
    if (strict)
        cli_message("%s: this denied path is outside %s, so it changes nothing", denied, where);
    else
        cli_warn(cli, "%s: this denied path is outside %s, so it changes nothing", denied, where);
    return strict ? EXIT_ACCESS : 0;
}

/*
 * Refuses a relative --deny. It could be meant from the working directory or from the root, and the
 * wrong guess would deny nothing.
 */
static int add_deny(const struct cli *cli, cubby_policy *policy, const char *denied,
                    char *const *roots, size_t count)
{
    cubby_error *error = NULL;

    if (*denied != '/')
        return cli_fail_usage(cli, "--deny takes an absolute path, such as %s/%s",
                              strcmp(roots[0], "/") == 0 ? "" : roots[0], denied);
    if (cubby_policy_deny(policy, denied, &error) < 0)
        return cli_fail(&error);
    return check_deny_applies(cli, denied, roots, count);
}

/* Each root has a policy of its own, so that neither is judged as part of the other. */
static int open_with_policy(const struct cli *cli, const char *root, cubby_policy *policy,
                            cubby_dir **dir)
{
    cubby_error *error = NULL;
    int result = strcmp(root, "/") == 0 ? cubby_policy_allow_all(policy, &error)
                                        : cubby_policy_allow(policy, root, &error);

    if (result == 0)
        result = cubby_policy_open_dir(policy, root, cli->options, dir, &error);
    return result < 0 ? cli_fail(&error) : 0;
}

static int open_with_denies(const struct cli *cli, char *const *roots, size_t count, size_t index,
                            cubby_dir **dir)
{
    cubby_policy *policy = NULL;
    cubby_error *error = NULL;
    int status = cubby_policy_new(&policy, &error) < 0 ? cli_fail(&error) : 0;

    for (size_t i = 0; i < cli->given_count && status == 0; i++) {
        const char *denied = cli->given[i].value;

        if (cli->given[i].code != FS_DENY)
            continue;
        if (index == 0)
            status = add_deny(cli, policy, denied, roots, count);
        else if (cubby_policy_deny(policy, denied, &error) < 0)
            status = cli_fail(&error);
    }
    if (status == 0)
        status = open_with_policy(cli, roots[index], policy, dir);
    cubby_policy_free(&policy);
    return status;
}

static int open_all_with_denies(const struct cli *cli, const int *codes, size_t count,
                                cubby_dir **dirs)
{
    char *roots[MAX_ROOTS] = {NULL};
    int status = 0;

    for (size_t i = 0; i < count; i++) {
        roots[i] = realpath(cli_value(cli, codes[i]), NULL);
        if (roots[i] == NULL) {
            status = cli_fail_errno("%s", cli_value(cli, codes[i]));
            goto done;
        }
    }
    for (size_t i = 0; i < count && status == 0; i++)
        status = open_with_denies(cli, roots, count, i, &dirs[i]);
done:
    for (size_t i = 0; i < MAX_ROOTS; i++)
        free(roots[i]);
    return status;
}

int fs_open_roots(const struct cli *cli, const int *codes, size_t count, cubby_dir **dirs)
{
    cubby_error *error = NULL;

    for (size_t i = 0; i < count; i++) {
        const char *root = cli_value(cli, codes[i]);

        if (root == NULL || *root == '\0')
            return cli_fail_usage(cli, "--%s DIR is needed", fs_option_name(cli, codes[i]));
    }
    if (cli_has(cli, FS_DENY))
        return open_all_with_denies(cli, codes, count, dirs);
    for (size_t i = 0; i < count; i++) {
        if (cubby_dir_open(cli_value(cli, codes[i]), cli->options, &dirs[i], &error) < 0)
            return cli_fail(&error);
    }
    return 0;
}
