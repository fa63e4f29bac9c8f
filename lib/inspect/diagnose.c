/* cubby_root_diagnose: the checks of cubby_root_open, as a list instead of a root. */
#include "base/options.h"
#include "inspect/probe.h"
#include "inspect/report.h"
#include "os/stat.h"
#include "os/volume.h"
#include "resolve/dir.h"
#include "root/base_dir.h"
#include "root/candidates.h"
#include "root/create.h"
#include "root/domain.h"
#include "root/open.h"
#include "root/other_roots.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROBED "a lock, a flag and a socket were tried here, and work"
#define PROBED_ON_WINDOWS "a lock and a flag were tried here, and work; Windows has no sockets yet"
#define DEATH_UNSEEN "the death of a holder in another mount or sandbox cannot be seen"

struct diagnosis {
    const char *app;
    const cubby_options *options;
    cubby_report *report;
    struct cby_candidates candidates;
    bool is_decided; /* opening would end at a step that has been looked at */
    bool is_root_wrong;
    struct cby_stat root; /* of the chosen one, if it exists */
};

static void ignore(void *context, cubby_severity severity, const cubby_error *error)
{
    (void)context;
    (void)severity;
    (void)error;
}

/* What opening would warn of is an error only when strict. */
static int warning_errno(const struct diagnosis *diagnosis)
{
    return diagnosis->options->reporter.strict ? EACCES : 0;
}

/* The root's own directory or, until there is one, the nearest that exists above it. */
static int open_place(const struct diagnosis *diagnosis, const struct cby_base_dir *base,
                      cubby_root **place, cubby_error **error)
{
    bool exists = diagnosis->root.type != CBY_TYPE_NONE;
    char *path = strndup(base->root, exists               ? strlen(base->root)
                                     : base->existing > 0 ? base->existing
                                                          : 1);
    int result = path == NULL
                     ? cby_fail_memory(error)
                     : cby_root_open_path(path, &diagnosis->candidates, base->step, place, error);

    free(path);
    return result;
}

/* A probe that fails is an item of its own. The file system's item says that they all worked. */
static int add_volume(const struct diagnosis *diagnosis, const struct cby_base_dir *base,
                      cubby_error **error)
{
    static const char *const states[] = {
        [CBY_VOLUME_LOCAL] = "local",
        [CBY_VOLUME_FOREIGN] = "foreign",
        [CBY_VOLUME_NETWORK] = "network",
    };
    cubby_error *failure = NULL;
    cubby_root *place = NULL;
    bool is_open = !diagnosis->is_root_wrong && open_place(diagnosis, base, &place, &failure) == 0;
    const struct cby_volume *volume = is_open ? &place->volume : &base->volume;
    cubby_item item = {"filesystem", volume->name, states[volume->kind], .path = base->path};

    if (volume->kind == CBY_VOLUME_NETWORK &&
        !cby_candidate_is_per_boot(&diagnosis->candidates, base->step)) {
        item.error = ENOLCK;
        item.detail =
            "locks here would not exclude other machines; use scope boot, or a local place";
    } else if (is_open && cby_probe(place, &failure) == 0) {
        item.detail = CBY_WINDOWS                  ? PROBED_ON_WINDOWS
                      : cby_root_has_domain(place) ? PROBED "; " DEATH_UNSEEN
                                                   : PROBED;
    }

    int result = cby_report_add(diagnosis->report, item, error);

    if (result == 0 && failure != NULL)
        result = cby_report_add_failure(
            diagnosis->report,
            (cubby_item){"probe", diagnosis->app, "failed", .path = failure->path}, &failure,
            error);
    cubby_error_free(&failure);
    cubby_root_close(&place);
    return result;
}

/* What confined access lacks on this system. It is no error: the calls work, with less assurance.
 */
static int add_guarantees(const struct diagnosis *diagnosis, const struct cby_base_dir *base,
                          cubby_error **error)
{
    static const struct {
        uint64_t bit;
        const char *name, *detail;
    } guarantees[] = {
        {CUBBY_GUARANTEE_KERNEL, "kernel",
         "confined paths are opened a name at a time, so a directory that is moved out meanwhile "
         "goes unseen"},
        {CUBBY_GUARANTEE_BIND_MOUNTS, "bind-mounts",
         "the kernel gives no mount ids, so confined access may miss a bind mount"},
    };
    cubby_dir *dir = NULL;
    int result = cby_dir_adopt(base->fd, base->path, NULL, &dir, error);
    uint64_t given = cubby_dir_guarantees(dir);

    for (size_t i = 0; result == 0 && i < sizeof(guarantees) / sizeof(*guarantees); i++) {
        cubby_item item = {"guarantee", guarantees[i].name, "missing",
                           .detail = guarantees[i].detail};

        if ((given & guarantees[i].bit) == 0)
            result = cby_report_add(diagnosis->report, item, error);
    }
    cubby_dir_close(&dir);
    return result;
}

static int add_root(struct diagnosis *diagnosis, const struct cby_base_dir *base,
                    cubby_error **error)
{
    cubby_item item = {"root", diagnosis->app, "failed", .path = base->root};
    cubby_error *failure = NULL;

    diagnosis->is_root_wrong =
        cby_root_check_creatable(base, &diagnosis->candidates, &diagnosis->root, &failure) < 0;
    if (diagnosis->is_root_wrong)
        return cby_report_add_failure(diagnosis->report, item, &failure, error);
    item.state = diagnosis->root.type != CBY_TYPE_NONE ? "ok" : "missing";
    if (diagnosis->root.type == CBY_TYPE_NONE) {
        item.detail = "it will be made on first use";
    } else if ((diagnosis->root.mode & 077) != 0) {
        item.state = "loose";
        item.detail = "others can read it; chmod it to 0700, as its next use will";
        item.error = warning_errno(diagnosis);
    }
    return cby_report_add(diagnosis->report, item, error);
}

static int add_chosen(struct diagnosis *diagnosis, const struct cby_base_dir *base, cubby_item item,
                      cubby_error **error)
{
    diagnosis->is_decided = true;
    item.state = "chosen";
    if (base->step == CBY_STEP_TMP) {
        item.detail = "there is no usable home; set HOME, or pick a place with CUBBY_PARENT";
        item.error = warning_errno(diagnosis);
    }
    if (cby_report_add(diagnosis->report, item, error) < 0 ||
        add_root(diagnosis, base, error) < 0 || add_volume(diagnosis, base, error) < 0)
        return cby_error_result(error);
    return add_guarantees(diagnosis, base, error);
}

static int add_verdict(struct diagnosis *diagnosis, const struct cby_base_dir *base,
                       cubby_item item, cubby_error **error)
{
    char detail[sizeof(base->why) + 64];

    if (base->state == CBY_BASE_USABLE && !diagnosis->is_decided)
        return add_chosen(diagnosis, base, item, error);
    item.state = base->state == CBY_BASE_UNSET    ? "unset"
                 : base->state == CBY_BASE_USABLE ? "unused"
                                                  : "skipped";
    if (base->state == CBY_BASE_UNUSABLE) {
        (void)snprintf(detail, sizeof(detail), "%s; %s", base->why,
                       base->step < CBY_STEP_HOME ? "unset it, or point it at a directory of yours"
                                                  : "mend it, or pick a place with CUBBY_PARENT");
        item.detail = detail;
    }
    return cby_report_add(diagnosis->report, item, error);
}

static int add_step(struct diagnosis *diagnosis, enum cby_step step, cubby_error **error)
{
    struct cby_reporter quiet = {ignore, NULL, diagnosis->options->reporter.strict};
    cubby_error *failure = NULL;
    struct cby_base_dir base;
    int result = cby_base_dir_check(&base, &diagnosis->candidates, step, &failure);
    cubby_item item = {"step", cby_step_name(step), "failed", .path = base.path};

    if (result == 0 && base.state != CBY_BASE_USABLE && !diagnosis->is_decided)
        result = cby_base_dir_skip(&base, &quiet, &failure);
    if (result == 0) {
        result = add_verdict(diagnosis, &base, item, error);
    } else if (diagnosis->is_decided && failure->code != ENOMEM) {
        /* An earlier step was chosen, so report this one as unused. */
        item.state = "unused";
        item.detail = failure->message + strlen("cubby: ");
        result = cby_report_add(diagnosis->report, item, error);
    } else {
        diagnosis->is_decided = true;
        result = cby_report_add_failure(diagnosis->report, item, &failure, error);
    }
    cubby_error_free(&failure);
    cby_base_dir_free(&base);
    return result;
}

static bool warns_of_split(const struct diagnosis *diagnosis)
{
    return diagnosis->candidates.scope == CUBBY_SCOPE_AUTO && diagnosis->candidates.parent == NULL;
}

static int add_other_root(void *context, const char *path, bool in_use, cubby_error **error)
{
    const struct diagnosis *diagnosis = context;
    cubby_item item = {"other-root", diagnosis->app, in_use ? "live" : "idle", .path = path};

    if (in_use && warns_of_split(diagnosis)) {
        item.detail = "processes there and here do not meet, and " CBY_SPLIT_CURE;
        item.error = warning_errno(diagnosis);
    }
    return cby_report_add(diagnosis->report, item, error);
}

static int add_registry(const struct diagnosis *diagnosis, const struct cby_registry *registry,
                        cubby_error **error)
{
    cubby_item item = {"guarantee", "split-warning", "missing", .path = registry->path};
    int is_usable = warns_of_split(diagnosis) ? cby_registry_is_usable(registry, error) : 1;

    if (is_usable != 0)
        return is_usable < 0 ? is_usable : 0;
    item.error = registry->is_wrong ? warning_errno(diagnosis) : 0;
    item.detail =
        registry->is_wrong
            ? "open roots cannot be announced here: " CBY_WRONG_REGISTRY
            : "open roots cannot be announced without a writable home and the boot id, so "
              "one under another TMPDIR or XDG_RUNTIME_DIR would go unseen";
    return cby_report_add(diagnosis->report, item, error);
}

static int add_other_roots(struct diagnosis *diagnosis, cubby_error **error)
{
    struct cby_registry registry;
    int result = cby_registry_open(&registry, &diagnosis->candidates, error);

    if (result == 0)
        result = add_registry(diagnosis, &registry, error);
    if (result == 0)
        result = cby_other_roots(&registry, &diagnosis->root, add_other_root, diagnosis, error);
    cby_registry_close(&registry);
    return result;
}

static int fill(const void *context, cubby_report *report, cubby_error **error)
{
    struct diagnosis diagnosis = *(const struct diagnosis *)context;
    int result =
        cby_candidates_init(&diagnosis.candidates, diagnosis.app, diagnosis.options, error);
    cubby_error *failure = NULL;

    diagnosis.report = report;
    for (enum cby_step step = 0; result == 0 && step < CBY_STEP_COUNT; step++) {
        if (cby_candidates_include(&diagnosis.candidates, step))
            result = add_step(&diagnosis, step, error);
    }
    if (result == 0 && !diagnosis.is_decided && cby_fail_no_home(&failure) < 0)
        result = cby_report_add_failure(
            report, (cubby_item){"root", diagnosis.app, .state = "failed"}, &failure, error);
    return result < 0 || !CBY_HAS_MANY_BASES ? result : add_other_roots(&diagnosis, error);
}

int cubby_root_diagnose(const char *app, const cubby_options *options, cubby_report **report,
                        cubby_error **error)
{
    struct diagnosis diagnosis = {app, .options = cby_options_or_defaults(options)};
    cubby_error *failure = NULL;

    (void)cby_report_make(report, fill, &diagnosis, &failure);
    return cby_api_return(&diagnosis.options->reporter, failure, error);
}
