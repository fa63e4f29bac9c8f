/*
 * Applies a handle's rules. They are names, so they also cover what does not exist yet. The disk is
 * consulted only if the answer depends on the entry's type, or on whether names are folded.
 */
#include "resolve/deny.h"

#include "os/fd.h"
#include "policy/fold.h"
#include "resolve/may_fold.h"
#include "resolve/resolver.h"

#include <stdlib.h>
#include <string.h>

#define ANY_TYPE (~0U)
#define ONLY(type) (1U << (type))

/* A path as the rules spell it, and as the folded rules do. */
struct spellings {
    char *exact, *folded;
};

struct question {
    cubby_dir *dir;
    const char *path;
    cubby_type type;
    struct spellings at;
    struct spellings from; /* where a directory comes from, if that has the same rules */
    cubby_error **error;
};

/* A rule that stands in the way of entries of some types. */
struct finding {
    unsigned types;
    const char *pattern; /* NULL for a root */
    const char *beneath; /* a root beneath the path, as seen from it */
    bool by_folding;
};

typedef struct finding test_fn(const struct cby_rules *rules, struct cby_anchors anchors,
                               const char *path, const char *from);

static struct finding covers(const struct cby_rules *rules, struct cby_anchors anchors,
                             const char *path, const char *from)
{
    static const unsigned types[] = {
        [CBY_COVER_DIRECTORY] = ONLY(CUBBY_TYPE_DIRECTORY), [CBY_COVER_ALL] = ANY_TYPE};
    struct finding found = {0};

    (void)from;
    found.types = types[cby_rules_cover(rules, anchors, path, strlen(path), &found.pattern)];
    return found;
}

/* A link named .git decides what .git/hooks is, as a directory of that name does. */
static struct finding passes_through(const struct cby_rules *rules, struct cby_anchors anchors,
                                     const char *path, const char *from)
{
    (void)from;
    for (size_t i = 0; i < rules->roots.count; i++) {
        const char *rest = cby_rule_seen_from(rules->roots.items[i].text, path);

        if (rest != NULL)
            return (struct finding){.types = ANY_TYPE, .beneath = rest + 1};
    }

    const char *pattern = cby_rules_pattern_entered(rules, anchors, path, "/");

    return (struct finding){.types = pattern != NULL ? ONLY(CUBBY_TYPE_SYMLINK) : 0,
                            .pattern = pattern};
}

static struct finding is_entered(const struct cby_rules *rules, struct cby_anchors anchors,
                                 const char *path, const char *from)
{
    const char *pattern = cby_rules_pattern_entered(rules, anchors, path, from ? from : "/");

    return (struct finding){.types = pattern != NULL ? ONLY(CUBBY_TYPE_DIRECTORY) : 0,
                            .pattern = pattern};
}

static int spell(const cubby_dir *dir, const char *path, struct spellings *spellings,
                 cubby_error **error)
{
    spellings->exact = cby_join(dir->place, path);
    if (spellings->exact == NULL)
        return cby_fail_memory(error);
    return cby_fold(spellings->exact, strlen(spellings->exact), &spellings->folded, error);
}

static void forget(struct question *question)
{
    free(question->at.exact);
    free(question->at.folded);
    free(question->from.exact);
    free(question->from.folded);
}

/* A path that leads nowhere, or that the resolver refuses, has no type. */
static int open_parent(const struct question *question, int *parent)
{
    char *copy = strdup(question->path);
    cubby_error **error = question->error;

    if (copy == NULL)
        return cby_fail_memory(error);

    int result = cby_resolve_parent(question->dir, copy, parent, error);

    free(copy);
    if (result < 0 && cby_error_is_refusal(*error))
        cubby_error_free(error);
    else if (result < 0 && !cby_error_ignore(error, ENOENT) && !cby_error_ignore(error, ENOTDIR))
        return result;
    return 0;
}

static int find_type(struct question *question)
{
    const char *slash = strrchr(question->path, '/');
    struct cby_stat status;
    int parent = -1;
    int result = slash != NULL ? open_parent(question, &parent) : 0;

    if (result < 0 || (slash != NULL && parent < 0))
        return result;
    if (cby_stat_at(slash != NULL ? parent : question->dir->fd,
                    slash != NULL ? slash + 1 : question->path, &status) == 0)
        question->type = status.type;
    else if (errno != ENOENT)
        result =
            cby_dir_fail_errno(question->error, question->dir, question->path, "cannot look it up");
    cby_close(&parent);
    return result;
}

static struct finding run(test_fn *test, const cubby_policy *policy, bool read_only,
                          const char *path, const char *from)
{
    return test(read_only ? &policy->read_only : &policy->denied, cby_policy_anchors(policy), path,
                from);
}

/* Leaves found->types 0 unless a denying or a read-only rule stands in the way of this entry. */
static int ask(struct question *question, test_fn *test, bool read_only, struct finding *found)
{
    const struct cby_binding *binding = question->dir->binding;
    struct finding folded = {0};
    bool may_fold = false;
    int result = 0;

    *found = run(test, &binding->exact, read_only, question->at.exact, question->from.exact);
    if (found->types != ANY_TYPE)
        folded = run(test, &binding->folded, read_only, question->at.folded, question->from.folded);
    if ((folded.types & ~found->types) != 0)
        result = cby_path_may_fold(question->dir, question->at.exact, &may_fold, question->error);
    folded.by_folding = true;
    if (may_fold)
        *found = folded;
    if (result < 0 || found->types == 0 || found->types == ANY_TYPE)
        return result;
    if (question->type == CBY_TYPE_NONE)
        result = find_type(question);
    found->types &= ONLY(question->type);
    return result;
}

static int refuse(const struct question *question, test_fn *test, const char *state,
                  const struct finding *found)
{
    const char *path = question->path;
    const char *how = found->by_folding ? ", since the volume may fold case or Unicode" : "";
    const cubby_dir *dir = question->dir;
    cubby_error **error = question->error;

    if (found->beneath != NULL)
        return cby_dir_fail(error, EACCES, CUBBY_REASON_DENIED, dir, path,
                            "'%s' beneath it is %s by the policy%s", found->beneath, state, how);
    if (found->pattern == NULL)
        return cby_dir_fail(error, EACCES, CUBBY_REASON_DENIED, dir, path, "%s by the policy%s",
                            state, how);
    return cby_dir_fail(
        error, EACCES, CUBBY_REASON_DENIED, dir, path, "%s%s by the policy's pattern '%s'%s",
        test == covers ? "" : "it would change what is ", state, found->pattern, how);
}

static int check(struct question *question, test_fn *test, bool read_only)
{
    struct finding found;
    int result = ask(question, test, read_only, &found);

    if (result < 0 || found.types == 0)
        return result;
    return refuse(question, test, read_only ? "read-only" : "denied", &found);
}

static int check_both(struct question *question, test_fn *test)
{
    int result = check(question, test, false);

    return result < 0 ? result : check(question, test, true);
}

static bool denies_nothing(const cubby_dir *dir)
{
    return dir->binding == NULL || cby_rules_are_empty(&dir->binding->exact.denied);
}

bool cby_has_rules(const cubby_dir *dir)
{
    return !denies_nothing(dir) ||
           (dir->binding != NULL && !cby_rules_are_empty(&dir->binding->exact.read_only));
}

int cby_deny_test(cubby_dir *dir, const char *path, cubby_type type, bool *denied,
                  cubby_error **error)
{
    struct question question = {.dir = dir, .path = path, .type = type, .error = error};
    struct finding found = {0};

    *denied = false;
    if (denies_nothing(dir))
        return 0;

    int result = spell(dir, path, &question.at, error);

    if (result == 0)
        result = ask(&question, covers, false, &found);
    *denied = result < 0 || found.types != 0;
    forget(&question);
    return result;
}

int cby_deny_check(cubby_dir *dir, const char *path, cubby_type type, cubby_error **error)
{
    struct question question = {.dir = dir, .path = path, .type = type, .error = error};

    if (denies_nothing(dir))
        return 0;

    int result = spell(dir, path, &question.at, error);

    if (result == 0)
        result = check(&question, covers, false);
    forget(&question);
    return result;
}

static int check_change(cubby_dir *dir, const char *path, cubby_type type, bool replaces,
                        cubby_error **error)
{
    struct question question = {.dir = dir, .path = path, .type = type, .error = error};

    if (!cby_has_rules(dir))
        return 0;

    int result = spell(dir, path, &question.at, error);

    if (result == 0)
        result = check_both(&question, covers);
    if (result == 0 && replaces)
        result = check_both(&question, passes_through);
    forget(&question);
    return result;
}

int cby_deny_check_write(cubby_dir *dir, const char *path, cubby_type type, cubby_error **error)
{
    return check_change(dir, path, type, false, error);
}

int cby_deny_check_replace(cubby_dir *dir, const char *path, cubby_type type, cubby_error **error)
{
    return check_change(dir, path, type, true, error);
}

int cby_deny_check_arrival(const struct cby_entry *from, const struct cby_entry *to,
                           cubby_error **error)
{
    struct question question = {
        .dir = to->dir, .path = to->path, .type = CUBBY_TYPE_DIRECTORY, .error = error};

    if (!cby_has_rules(to->dir))
        return 0;

    int result = spell(to->dir, to->path, &question.at, error);

    if (result == 0 && from->dir->binding == to->dir->binding)
        result = spell(from->dir, from->path, &question.from, error);
    if (result == 0)
        result = check_both(&question, is_entered);
    forget(&question);
    return result;
}
