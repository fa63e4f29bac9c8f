/* Turns options and the environment into paths. It checks no base directory and changes nothing. */
#include "root/candidates.h"

#include "base/layout.h"
#include "base/path.h"
#include "os/bsd.h"
#include "os/user.h"
#include "root/boot_id.h"
#include "root/home.h"
#include "root/name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int read_scope(const char *word, cubby_scope *scope, cubby_error **error)
{
    if (word == NULL || strcmp(word, "auto") == 0)
        *scope = CUBBY_SCOPE_AUTO;
    else if (strcmp(word, "boot") == 0)
        *scope = CUBBY_SCOPE_BOOT;
    else if (strcmp(word, "persistent") == 0)
        *scope = CUBBY_SCOPE_PERSISTENT;
    else
        return cby_fail_invalid(error, "CUBBY_SCOPE is '%s'; use auto, boot or persistent", word);
    return 0;
}

int cby_candidates_init(struct cby_candidates *candidates, const char *app,
                        const cubby_options *options, cubby_error **error)
{
    *candidates = (struct cby_candidates){.scope = options->scope};
    if (cby_name_check("app", app, error) < 0 ||
        (!options->has_scope &&
         read_scope(cby_getenv("CUBBY_SCOPE"), &candidates->scope, error) < 0))
        return cby_error_result(error);
    (void)strlcpy(candidates->app, app, sizeof(candidates->app));
    candidates->parent = options->parent != NULL ? options->parent : cby_getenv("CUBBY_PARENT");
    return cby_user_identify(&candidates->user, error);
}

bool cby_candidates_include(const struct cby_candidates *candidates, enum cby_step step)
{
    if (candidates->parent != NULL || step == CBY_STEP_PARENT)
        return candidates->parent != NULL && step == CBY_STEP_PARENT;
    if (!CBY_HAS_MANY_BASES)
        return step == CBY_STEP_HOME;
    switch (candidates->scope) {
    case CUBBY_SCOPE_BOOT:
        return step == CBY_STEP_HOME || step == CBY_STEP_TMP;
    case CUBBY_SCOPE_PERSISTENT:
        return cby_step_is_state(step);
    default:
        return true;
    }
}

const char *cby_step_name(enum cby_step step)
{
    static const char *const names[] = {
        [CBY_STEP_PARENT] = "CUBBY_PARENT", [CBY_STEP_RUNTIME] = "XDG_RUNTIME_DIR",
        [CBY_STEP_TMPDIR] = "TMPDIR",       [CBY_STEP_STATE] = "XDG_STATE_HOME",
        [CBY_STEP_HOME] = "~/.local/state", [CBY_STEP_TMP] = "/tmp",
    };

    return CBY_WINDOWS && step == CBY_STEP_HOME ? "LocalAppData" : names[step];
}

static int length_without_slashes(const char *path)
{
    size_t length = strlen(path);

    while (length > 0 && path[length - 1] == '/')
        length--;
    return (int)length;
}

static int join(char **joined, const char *path, const char *tail, cubby_error **error)
{
    int length = length_without_slashes(path);

    if (asprintf(joined, "%.*s%s", length, path, length == 0 && *tail == '\0' ? "/" : tail) >= 0)
        return 0;
    *joined = NULL;
    return cby_fail_memory(error);
}

static int home_base(const struct cby_candidates *candidates, char **base, cubby_error **error)
{
    char *home;
    int result = cby_user_home(&candidates->user, &home, error);

    if (result == 0 && home != NULL)
        result = join(base, home, CBY_STATE_IN_HOME, error);
    free(home);
    return result;
}

static int local_data_base(const struct cby_candidates *candidates, char **base,
                           cubby_error **error)
{
    if (cby_passwd_home(candidates->user.named, base) == 0)
        return 0;
    return cby_fail(error, errno, CUBBY_REASON_SYSTEM, NULL,
                    "cannot find your local application data; pick a place with CUBBY_PARENT");
}

static int given_base(const char *value, char **base, cubby_error **error)
{
    char *path = cby_path_import(value);
    int result = path != NULL ? join(base, path, "", error) : cby_fail_memory(error);

    free(path);
    return result;
}

int cby_candidate_base(const struct cby_candidates *candidates, enum cby_step step, char **base,
                       cubby_error **error)
{
    *base = NULL;
    if (step == CBY_STEP_HOME)
        return (CBY_WINDOWS ? local_data_base : home_base)(candidates, base, error);
    if (!CBY_HAS_MANY_BASES && step != CBY_STEP_PARENT)
        return 0;

    const char *value = step == CBY_STEP_PARENT ? candidates->parent
                        : step == CBY_STEP_TMP  ? cby_step_name(step)
                                                : cby_getenv(cby_step_name(step));

    return value != NULL ? given_base(value, base, error) : 0;
}

int cby_candidate_root(const struct cby_candidates *candidates, enum cby_step step,
                       const char *base, char **root, cubby_error **error)
{
    char tail[sizeof(candidates->app) + 32], boot[CBY_BOOT_ID_LENGTH + 1];

    *root = NULL;
    if (step == CBY_STEP_RUNTIME)
        (void)snprintf(tail, sizeof(tail), "/%s", candidates->app);
    else if (!cby_step_is_state(step))
        (void)snprintf(tail, sizeof(tail), "/%s-%lu", candidates->app,
                       (unsigned long)candidates->user.named);
    else if (candidates->scope == CUBBY_SCOPE_PERSISTENT)
        (void)snprintf(tail, sizeof(tail), "/%s/" CBY_PERSISTENT_ROOT, candidates->app);
    else if (cby_boot_id(base, candidates->app, boot, error) == 0)
        (void)snprintf(tail, sizeof(tail), "/%s/" CBY_BOOT_ROOT_PREFIX "%s", candidates->app, boot);
    else
        return cby_error_result(error);
    return join(root, base, tail, error);
}
