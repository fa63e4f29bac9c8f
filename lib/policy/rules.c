/* Matches a path with roots and patterns. tests/proofs holds the model that this is tested against.
 */
#include "policy/rules.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

/* Goes through the anchors that a path lies beneath. */
struct search {
    struct cby_anchors anchors;
    struct cby_roots_search roots;
    const char *rest; /* the path from the anchor */
    size_t rest_length;
};

static struct search begin(struct cby_anchors anchors, const char *path, size_t length)
{
    return (struct search){.anchors = anchors,
                           .roots = cby_roots_search(anchors.roots, path, length)};
}

static bool advance(struct search *search)
{
    const struct cby_roots_search *roots = &search->roots;
    size_t anchor_length;

    do {
        const struct cby_path *root =
            search->anchors.has_top ? NULL : cby_roots_next(&search->roots);

        if (root == NULL && !search->anchors.has_top)
            return false;
        anchor_length = root != NULL ? root->length : 1;
        search->anchors.has_top = false;
    } while (anchor_length == roots->length);
    search->rest = cby_path_beneath(roots->path, roots->length, anchor_length);
    search->rest_length = (size_t)(roots->path + roots->length - search->rest);
    return true;
}

enum cby_cover cby_rules_cover(const struct cby_rules *rules, struct cby_anchors anchors,
                               const char *path, size_t length, const char **pattern)
{
    enum cby_cover strongest = CBY_COVER_NONE;

    *pattern = NULL;
    if (cby_roots_match(&rules->roots, path, length) != NULL)
        return CBY_COVER_ALL;
    if (rules->glob_count == 0)
        return CBY_COVER_NONE;
    for (struct search search = begin(anchors, path, length); advance(&search);) {
        for (size_t i = 0; i < rules->glob_count && strongest != CBY_COVER_ALL; i++) {
            enum cby_cover cover =
                cby_glob_cover(&rules->globs[i], search.rest, search.rest_length);

            if (cover > strongest) {
                strongest = cover;
                *pattern = rules->globs[i].text;
            }
        }
    }
    return strongest;
}

static uint64_t progress(const struct cby_glob *glob, struct cby_anchors anchors, const char *path)
{
    uint64_t names = 0;

    for (struct search search = begin(anchors, path, strlen(path)); advance(&search);)
        names |= cby_glob_progress(glob, search.rest, search.rest_length);
    return names;
}

const char *cby_rules_pattern_entered(const struct cby_rules *rules, struct cby_anchors anchors,
                                      const char *path, const char *from)
{
    for (size_t i = 0; i < rules->glob_count; i++) {
        const struct cby_glob *glob = &rules->globs[i];

        if ((progress(glob, anchors, path) & ~progress(glob, anchors, from)) != 0)
            return glob->text;
    }
    return NULL;
}

int cby_rules_add_glob(struct cby_rules *rules, const char *pattern, bool folded,
                       cubby_error **error)
{
    struct cby_glob *globs =
        cby_array_grow(rules->globs, &rules->glob_capacity, rules->glob_count + 1, sizeof(*globs));

    if (globs == NULL)
        return cby_fail_memory(error);
    rules->globs = globs;

    int result = cby_glob_parse(pattern, folded, &globs[rules->glob_count], error);

    rules->glob_count += result == 0;
    return result;
}

void cby_rules_free(struct cby_rules *rules)
{
    cby_roots_free(&rules->roots);
    for (size_t i = 0; i < rules->glob_count; i++)
        cby_glob_free(&rules->globs[i]);
    free(rules->globs);
    *rules = (struct cby_rules){0};
}
