/* Opens --root, --from and --to, and reports any rule that has no effect. */
#include "support/fs_roots.h"

#include "support/exit_status.h"
#include "support/fs_options.h"
#include "support/fs_system.h"
#include "support/message.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ROOTS 2

/* Whether the denied path, or one of its ancestors, resolves into root. It truncates denied. */
static bool overlaps(char *denied, const char *root)
{
    bool overlap = fs_is_within(denied, root) || fs_is_within(root, denied);

    for (bool whole = true; !overlap && fs_is_absolute(denied); whole = false) {
        char *real = fs_real_path(denied);

        overlap = real != NULL && (fs_is_within(real, root) || (whole && fs_is_within(root, real)));
        free(real);
        fs_cut_name(denied);
    }
    return overlap;
}

/* The directories that the command was given, and the real path of each. */
struct roots {
    const struct cli *cli;
    const int *codes;
    size_t count;
    char *real[MAX_ROOTS];
};

static int allow(cubby_policy *policy, const char *root, cubby_error **error)
{
    return strcmp(root, "/") == 0 ? cubby_policy_allow_all(policy, error)
                                  : cubby_policy_allow(policy, root, error);
}

/* Reviews one rule with one root. The whole policy would draw warnings that are no concern here. */
static int review_rule(const struct cli *cli, const struct given_option *rule, const char *root)
{
    cubby_policy *policy = NULL;
    cubby_error *error = NULL;
    bool failed = cubby_policy_new(&policy, &error) < 0 || allow(policy, root, &error) < 0 ||
                  cubby_policy_restrict(policy, rule->value, rule_flags(rule->code), &error) < 0 ||
                  cubby_policy_review(policy, 0, cli->options, &error) < 0;

    cubby_policy_free(&policy);
    return failed ? cli_fail(&error) : 0;
}

/* Looks for a root, in any of its spellings, that the pattern starts with by mistake. */
static int check_pattern(const struct roots *roots, const struct given_option *rule)
{
    const struct cli *cli = roots->cli;

    for (size_t i = 0; i < roots->count && fs_is_absolute(rule->value); i++) {
        if (fs_is_within(rule->value, roots->real[i]))
            return review_rule(cli, rule, roots->real[i]);
    }
    for (size_t i = 0; i < cli->given_count && fs_is_absolute(rule->value); i++) {
        const struct given_option *root = &cli->given[i];
        bool is_root = root->code == RULE_ALLOW || root->code == roots->codes[0] ||
                       root->code == roots->codes[roots->count - 1];

        if (is_root && fs_is_absolute(root->value) && fs_is_within(rule->value, root->value))
            return review_rule(cli, rule, root->value);
    }
    return 0;
}

static int note_overlap(const char *rule, const char *root, bool *overlap)
{
    char *copy = strdup(rule);

    if (copy == NULL)
        return cli_fail_errno("%s", rule);
    *overlap |= overlaps(copy, root);
    free(copy);
    return 0;
}

static int check_path_applies(const struct roots *roots, const struct given_option *rule)
{
    const struct cli *cli = roots->cli;
    bool strict = (cli->option_flags & CUBBY_OPTION_STRICT) != 0, overlap = false;
    const char *kind = rule->code == RULE_DENY ? "denied" : "read-only";
    const char *where = roots->count == 1 ? roots->real[0] : "both directories";
    int status = 0;

    for (size_t i = 0; i < roots->count && status == 0 && !overlap; i++)
        status = note_overlap(rule->value, roots->real[i], &overlap);
    for (size_t i = 0; i < cli->given_count && status == 0 && !overlap; i++) {
        if (cli->given[i].code == RULE_ALLOW)
            status = note_overlap(rule->value, cli->given[i].value, &overlap);
    }
    if (status != 0 || overlap)
        return status;
    if (strict)
        cli_message("%s: this %s path is outside %s, so it changes nothing", rule->value, kind,
                    where);
    else
        cli_warn(cli, "%s: this %s path is outside %s, so it changes nothing", rule->value, kind,
                 where);
    return strict ? EXIT_ACCESS : 0;
}

/* Warns of a rule that cannot do what it seems to. */
static int check_rule(const struct roots *roots, const struct given_option *rule)
{
    if ((rule_flags(rule->code) & CUBBY_RULE_GLOB) != 0)
        return check_pattern(roots, rule);
    if (strpbrk(rule->value, "*?") != NULL)
        return review_rule(roots->cli, rule, "/");
    return check_path_applies(roots, rule);
}

/*
 * Refuses a relative path. It could be meant from the working directory or from the root, and the
 * wrong guess would protect nothing.
 */
static int add_rule(const struct roots *roots, cubby_policy *policy,
                    const struct given_option *rule)
{
    uint64_t flags = rule_flags(rule->code);
    const char *root = roots->real[0], *name = fs_option_name(roots->cli, rule->code);
    cubby_error *error = NULL;

    if (rule->code == RULE_ALLOW)
        return cubby_policy_allow(policy, rule->value, &error) < 0 ? cli_fail(&error) : 0;
    if ((flags & CUBBY_RULE_GLOB) != 0 || fs_is_absolute(rule->value))
        return cubby_policy_restrict(policy, rule->value, flags, &error) < 0 ? cli_fail(&error) : 0;
    if (strpbrk(rule->value, "*?") != NULL)
        return cli_fail_usage(
            roots->cli, "--%s takes an absolute path; for a pattern, use --%s-glob", name, name);
    return cli_fail_usage(roots->cli, "--%s takes an absolute path, such as %s%s%s", name, root,
                          root[strlen(root) - 1] == '/' ? "" : "/", rule->value);
}

/* Each root has a policy of its own, so that neither is judged as part of the other. */
static int open_with_rules(const struct roots *roots, size_t index, cubby_dir **dir)
{
    const struct cli *cli = roots->cli;
    const char *root = roots->real[index];
    cubby_policy *policy = NULL;
    cubby_error *error = NULL;
    int status = 0;

    if (cubby_policy_new(&policy, &error) < 0 || allow(policy, root, &error) < 0)
        status = cli_fail(&error);
    for (size_t i = 0; i < cli->given_count && status == 0; i++) {
        if (rule_restricts(cli->given[i].code) || cli->given[i].code == RULE_ALLOW)
            status = add_rule(roots, policy, &cli->given[i]);
    }
    for (size_t i = 0; i < cli->given_count && status == 0 && index == 0; i++) {
        if (rule_restricts(cli->given[i].code))
            status = check_rule(roots, &cli->given[i]);
    }
    if (status == 0 && cubby_policy_open_dir(policy, root, cli->options, dir, &error) < 0)
        status = cli_fail(&error);
    cubby_policy_free(&policy);
    return status;
}

static int open_all_with_rules(const struct cli *cli, const int *codes, size_t count,
                               cubby_dir **dirs)
{
    struct roots roots = {cli, codes, count, {NULL}};
    int status = 0;

    for (size_t i = 0; i < count; i++) {
        roots.real[i] = fs_real_path(cli_value(cli, codes[i]));
        if (roots.real[i] == NULL) {
            status = cli_fail_errno("%s", cli_value(cli, codes[i]));
            goto done;
        }
    }
    for (size_t i = 0; i < count && status == 0; i++)
        status = open_with_rules(&roots, i, &dirs[i]);
done:
    for (size_t i = 0; i < MAX_ROOTS; i++)
        free(roots.real[i]);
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
    if (cli_has(cli, RULE_ALLOW) && !cli_has(cli, RULE_FOLLOW_ALLOWED))
        return cli_fail_usage(cli,
                              "--allow says where links may lead, so it needs --follow-allowed");
    for (size_t i = 0; i < cli->given_count; i++) {
        if (is_rule_option(cli->given[i].code))
            return open_all_with_rules(cli, codes, count, dirs);
    }
    for (size_t i = 0; i < count; i++) {
        if (cubby_dir_open(cli_value(cli, codes[i]), cli->options, &dirs[i], &error) < 0)
            return cli_fail(&error);
    }
    return 0;
}
