/* The steps that a root is looked for in, and the path that each would give. See docs/root.md. */
#ifndef CBY_ROOT_CANDIDATES_H
#define CBY_ROOT_CANDIDATES_H

#include "base/options.h"
#include "os/identity.h"

/* In the order that they are tried. */
enum cby_step {
    CBY_STEP_PARENT,
    CBY_STEP_RUNTIME,
    CBY_STEP_TMPDIR,
    CBY_STEP_STATE,
    CBY_STEP_HOME,
    CBY_STEP_TMP,
    CBY_STEP_COUNT,
};

/* Windows has one base, the local application data, in the home's step. No variable moves it. */
#define CBY_HAS_MANY_BASES (!CBY_WINDOWS)

struct cby_candidates {
    char app[CUBBY_NAME_MAX + 1];
    struct cby_user user;
    cubby_scope scope;
    const char *parent; /* borrowed from the options or the environment; NULL for none */
};

int cby_candidates_init(struct cby_candidates *candidates, const char *app,
                        const cubby_options *options, cubby_error **error);

bool cby_candidates_include(const struct cby_candidates *candidates, enum cby_step step);

/* The step's base, malloc'ed and without trailing slashes, or NULL when it is unset. */
int cby_candidate_base(const struct cby_candidates *candidates, enum cby_step step, char **base,
                       cubby_error **error);

/* The root beneath that base, malloc'ed. */
int cby_candidate_root(const struct cby_candidates *candidates, enum cby_step step,
                       const char *base, char **root, cubby_error **error);

/* What a user would call the step's base: "TMPDIR". */
const char *cby_step_name(enum cby_step step);

/* Whether the root lies in BASE/APP, beside the app's other files. */
static inline bool cby_step_is_state(enum cby_step step)
{
    return step == CBY_STEP_STATE || step == CBY_STEP_HOME;
}

/* Windows's setup and installers leave directories in the user's profile owned by uid 0. */
static inline bool cby_may_own_state(uid_t owner, uid_t user)
{
    return owner == user || (CBY_WINDOWS && owner == 0);
}

/* Whether the step's root is named after the boot, and so is no other machine's. */
static inline bool cby_candidate_is_per_boot(const struct cby_candidates *candidates,
                                             enum cby_step step)
{
    return cby_step_is_state(step) && candidates->scope != CUBBY_SCOPE_PERSISTENT;
}

#endif
