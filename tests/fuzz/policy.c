/*
 * Builds a policy from lines such as "A/w", "D/w/d", "B/w" and "*", and checks its decision on the
 * last line against a naive one.
 */
#include "fuzz.h"

#include <cubby.h>
#include <errno.h>

/* The rules that were accepted. Each still starts with its letter. */
struct rules {
    const char *items[FUZZ_MAX];
    size_t count;
    bool allows_all;
    const char *base;
};

static bool is_canonical(const char *path)
{
    return *path == '/' && strcmp(naive_normalize("/", path, strlen(path)).text, path) == 0;
}

static void add_rule(cubby_policy *policy, struct rules *rules, const char *rule)
{
    cubby_error *error = NULL;
    const char *path = rule + 1;

    if (*rule == '*') {
        require(cubby_policy_allow_all(policy, NULL) == 0);
        rules->allows_all = true;
    } else if (*rule == 'A' || *rule == 'D' || *rule == 'B') {
        bool valid = is_canonical(path) && strcmp(rule, "A/") != 0;
        int result = *rule == 'A'   ? cubby_policy_allow(policy, path, &error)
                     : *rule == 'D' ? cubby_policy_deny(policy, path, &error)
                                    : cubby_policy_set_base(policy, path, &error);

        require(result == (valid ? 0 : -EINVAL));
        cubby_error_free(&error);
        if (valid)
            rules->items[rules->count++] = rule;
        if (valid && (*rule == 'B' || (*rule == 'A' && rules->base == NULL)))
            rules->base = path;
    }
}

/* Looks for the root among the ancestors of the path. */
static bool holds(const char *root, struct naive_path path)
{
    while (strcmp(path.text, root) != 0 && *path.text != '\0')
        *strrchr(path.text, '/') = '\0';
    return *path.text != '\0' || strcmp(root, "/") == 0;
}

static const char *first_holding(const struct rules *rules, char letter, struct naive_path path)
{
    for (size_t i = 0; i < rules->count; i++) {
        if (*rules->items[i] == letter && holds(rules->items[i] + 1, path))
            return rules->items[i] + 1;
    }
    return letter == 'A' && rules->allows_all ? "/" : NULL;
}

static void check_decision(const struct rules *rules, const char *input, size_t length,
                           const cubby_decision *decision)
{
    if (length == 0 || memchr(input, '\0', length) != NULL) {
        require(decision->verdict ==
                (length == 0 ? CUBBY_VERDICT_REJECT_EMPTY : CUBBY_VERDICT_REJECT_NUL));
        return;
    }

    struct naive_path path = naive_normalize(rules->base ? rules->base : "/", input, length);
    const char *root = first_holding(rules, 'A', path);

    if (path.escapes) {
        require(decision->verdict == CUBBY_VERDICT_REJECT_ESCAPES && decision->path == NULL);
    } else if (root == NULL || first_holding(rules, 'D', path) != NULL) {
        require(decision->verdict == CUBBY_VERDICT_DENY && strcmp(decision->path, path.text) == 0);
        require(decision->root == NULL && decision->rel == NULL);
    } else {
        require(decision->verdict == CUBBY_VERDICT_ALLOW && strcmp(decision->path, path.text) == 0);
        require(strcmp(decision->root, root) == 0 && *decision->rel != '/');
        require(strcmp(naive_normalize(root, decision->rel, strlen(decision->rel)).text,
                       path.text) == 0);
    }
}

static void count_warning(void *context, cubby_severity severity, const cubby_error *warning)
{
    require(severity == CUBBY_SEVERITY_WARNING);
    require(strchr(cubby_error_message(warning), '\n') == NULL);
    ++*(int *)context;
}

/* A strict review fails exactly when another warns. */
static void check_review(const cubby_policy *policy)
{
    cubby_options *options;
    cubby_error *error = NULL;
    int warnings = 0;

    require(cubby_options_new(&options, NULL) == 0);
    cubby_options_set_reporter(options, count_warning, &warnings);
    require(cubby_policy_review(policy, 0, options, NULL) == 0);
    require(cubby_options_set_flags(options, CUBBY_OPTION_STRICT, NULL) == 0);
    require(cubby_policy_review(policy, 0, options, &error) == (warnings > 0 ? -EACCES : 0));
    cubby_error_free(&error);
    cubby_options_free(&options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || size > FUZZ_MAX)
        return 0;

    char *copy = memcpy(allocate(size), data, size), *line = copy, *end = copy + size;
    struct rules rules = {0};
    cubby_policy *policy;
    cubby_decision *decision;

    require(cubby_policy_new(&policy, NULL) == 0);
    for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line))); line = newline + 1) {
        *newline = '\0';
        add_rule(policy, &rules, line);
    }
    check_review(policy);
    require(cubby_policy_decide(policy, line, (size_t)(end - line), &decision, NULL) == 0);
    cubby_policy_free(&policy);
    check_decision(&rules, line, (size_t)(end - line), decision);
    cubby_decision_free(&decision);
    free(copy);
    return 0;
}
