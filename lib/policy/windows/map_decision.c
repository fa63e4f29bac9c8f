/*
 * The policy's answer for one input on Windows. The proven normaliser and rules give it. All that
 * is added here refuses more, except that an allowed root matches in any case.
 */
#include "base/windows_name.h"
#include "base/windows_path.h"
#include "policy/fold.h"
#include "policy/normalize.h"
#include "policy/windows.h"
#include "policy/windows/alias.h"

#include <stdlib.h>
#include <string.h>

/* Its strings follow it: the mapped input, the path, the root and rel. */
struct answer {
    cubby_decision decision;
    bool is_read_only;
    struct cby_windows_fault fault;
    bool is_outside;
    const char *pattern;
    char *input, *path, *root, *rel;
};

struct question {
    const cubby_policy *policy;
    bool is_lexical; /* no handle will look at the disk afterwards */
    bool must_be_directory;
    char *folded;
    size_t trusted; /* how much of folded is an allowed root */
};

/* A ".." stays put at the top of a drive or a share, as it does at "/". */
static bool normalize(const struct question *question, struct answer *answer,
                      enum cby_windows_form form, struct cby_normal *normal)
{
    const struct cby_path *base = cby_policy_base(question->policy);
    const char *input = answer->input;

    if (form == CBY_WINDOWS_RELATIVE && base->length > 1)
        return cby_normalize(base->text, base->length, input, strlen(input), answer->path,
                             normal) == CBY_PATH_OK;
    if (form != CBY_WINDOWS_ABSOLUTE)
        return false;

    size_t volume = cby_windows_volume_length(input);
    const char *rest = input[volume] != '\0' ? input + volume : "/";

    memcpy(answer->path, input, volume);
    (void)cby_normalize("/", 1, rest, strlen(rest), answer->path + volume, normal);
    if (normal->length == 1)
        answer->path[volume] = '\0';
    return true;
}

/* Where all is allowed, a pattern applies from the top of each drive. */
static bool covers(const struct question *question, const struct cby_rules *rules,
                   enum cby_cover least, const char **pattern)
{
    const cubby_policy *folded = question->policy->folded;
    char *path = question->folded;
    struct cby_path drive = {path, CBY_WINDOWS_DRIVE_LENGTH};
    struct cby_roots drives = {.items = &drive, .count = folded->allows_all};

    if (cby_rules_cover(rules, cby_policy_anchors(folded), path, strlen(path), pattern) >= least ||
        cby_rules_cover(rules, (struct cby_anchors){&drives, false}, path, strlen(path), pattern) >=
            least)
        return true;
    *pattern = NULL;
    return question->is_lexical && cby_alias_may_cover(rules, path, path + question->trusted);
}

/*
 * "All" means the drives. A share can be a drive under another name, and whoever opens one sends
 * the user's credentials to its server.
 */
static size_t root_length(const cubby_policy *policy, const char *path)
{
    const struct cby_path *root = cby_roots_match(&policy->allowed, path, strlen(path));

    if (root != NULL)
        return root->length;
    return policy->allows_all && !cby_windows_is_share(path) ? CBY_WINDOWS_DRIVE_LENGTH : 0;
}

static void judge(struct question *question, struct answer *answer)
{
    const cubby_policy *policy = question->policy;
    bool is_directory = question->is_lexical || question->must_be_directory;
    const char *path = answer->path;

    question->trusted = cby_alias_take_case(policy, answer->path, question->folded);

    size_t length = root_length(policy, path);

    /* A root that could not be folded, for lack of memory, would be free of the patterns. */
    answer->is_outside = length == 0 || policy->folded->allowed.count < policy->allowed.count;
    if (answer->is_outside ||
        covers(question, &policy->folded->denied,
               is_directory ? CBY_COVER_DIRECTORY : CBY_COVER_ALL, &answer->pattern))
        return;
    answer->is_read_only =
        covers(question, &policy->folded->read_only, CBY_COVER_DIRECTORY, &answer->pattern);
    (void)stpcpy(answer->rel, cby_path_beneath(path, strlen(path), length));
    answer->decision = (cubby_decision){.verdict = CUBBY_VERDICT_ALLOW,
                                        .path = path,
                                        .root = memcpy(answer->root, path, length),
                                        .rel = answer->rel};
}

/* A faulty name counts even where ".." cancels it, since other programs may read it otherwise. */
static int decide(struct question *question, struct answer *answer, const char *input,
                  size_t length, cubby_error **error)
{
    enum cby_windows_form form = cby_windows_path_map(input, length, answer->input, NULL);
    struct cby_normal normal = {0};

    answer->decision.verdict = CUBBY_VERDICT_REJECT_ESCAPES;
    if (!normalize(question, answer, form, &normal))
        return 0;
    question->must_be_directory = normal.must_be_directory;
    answer->decision = (cubby_decision){.verdict = CUBBY_VERDICT_DENY, .path = answer->path};
    answer->fault = cby_windows_path_fault(answer->input, form == CBY_WINDOWS_ABSOLUTE);
    if (answer->fault.why != NULL)
        return 0;
    if (cby_fold(answer->path, strlen(answer->path), &question->folded, error) < 0)
        return cby_error_result(error);
    judge(question, answer);
    free(question->folded);
    return 0;
}

static struct answer *new_answer(size_t base_length, size_t length)
{
    if (length >= SIZE_MAX / 16 || base_length >= SIZE_MAX / 16)
        return NULL;

    size_t size = CBY_NORMAL_SIZE(base_length, length + CBY_WINDOWS_SPARE);
    struct answer *answer = calloc(1, sizeof(*answer) + 4 * size);

    if (answer != NULL) {
        answer->input = (char *)(answer + 1);
        answer->path = answer->input + size;
        answer->root = answer->path + size;
        answer->rel = answer->root + size;
    }
    return answer;
}

int cby_windows_decide(const cubby_policy *policy, const char *input, size_t length,
                       cubby_decision **decision, bool *must_be_directory, cubby_error **error)
{
    struct question question = {.policy = policy, .is_lexical = must_be_directory == NULL};
    struct answer *answer = new_answer(cby_policy_base(policy)->length, length);

    if (answer == NULL)
        return cby_fail_memory(error);
    if (length == 0 || memchr(input, '\0', length) != NULL) {
        answer->decision.verdict =
            length == 0 ? CUBBY_VERDICT_REJECT_EMPTY : CUBBY_VERDICT_REJECT_NUL;
    } else if (decide(&question, answer, input, length, error) < 0) {
        free(answer);
        return cby_error_result(error);
    }
    if (must_be_directory != NULL)
        *must_be_directory = question.must_be_directory;
    *decision = &answer->decision;
    return 0;
}

void cby_windows_decide_write(cubby_decision *decision)
{
    if (decision->verdict == CUBBY_VERDICT_ALLOW && ((struct answer *)decision)->is_read_only)
        *decision = (cubby_decision){.verdict = CUBBY_VERDICT_READ_ONLY, .path = decision->path};
}

int cby_windows_explain(const cubby_decision *decision, cubby_error **error)
{
    const struct answer *answer = (const struct answer *)decision;
    const struct cby_windows_fault *fault = &answer->fault;

    if (fault->why != NULL)
        return cby_fail(error, EINVAL, CUBBY_REASON_UNPORTABLE, answer->input,
                        "the name '%.*s' %s on Windows", fault->length, fault->name, fault->why);
    if (answer->pattern != NULL)
        return cby_fail(error, EACCES, CUBBY_REASON_DENIED, answer->path,
                        "denied by the policy's pattern '%s'", answer->pattern);
    return cby_fail(error, EACCES, CUBBY_REASON_DENIED, answer->path, "%s",
                    answer->is_outside ? "outside every allowed root" : "denied by the policy");
}

void cby_windows_decision_unmap(cubby_decision *decision)
{
    struct answer *answer = (struct answer *)decision;

    cby_windows_path_unmap(answer->path, '\\');
    cby_windows_path_unmap(answer->root, '\\');
}
