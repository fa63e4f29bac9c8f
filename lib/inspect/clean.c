/* cubby_root_clean. The survey only nominates: nothing is removed without holding its lock. */
#include "daemon/socket.h"
#include "inspect/old_roots.h"
#include "inspect/report.h"
#include "inspect/scan.h"
#include "os/fd.h"
#include "sync/lockdir.h"

#include <stdio.h>
#include <stdlib.h>

/* Each remover returns 0 when it has removed its entry, a negative errno, or this. */
#define SPARED 1

struct cleaning {
    const cubby_root *root;
    uint64_t flags;
    cubby_report *report;
};

static bool has(const struct cleaning *cleaning, uint64_t flag)
{
    return (cleaning->flags & flag) != 0;
}

static int remove_lock(const struct cleaning *cleaning, const struct cby_sighting *sighting,
                       cubby_error **error)
{
    struct cby_claim claim;

    cby_claim_init(&claim, cleaning->root, sighting->entry, false);

    int result = cby_claim_seize(&claim, error);

    if (result == 0 &&
        (!claim.owner_died || !sighting->tells_of_death || has(cleaning, CUBBY_CLEAN_FORCE)))
        return cby_claim_discard(&claim, error);
    cby_claim_close(&claim);
    return result < 0 ? result : SPARED;
}

static int remove_socket(const cubby_root *root, const char *entry, cubby_error **error)
{
    char lock[CBY_ENTRY_SIZE];
    struct cby_claim claim;

    cby_name_sibling(lock, entry, ".server");
    cby_claim_init(&claim, root, lock, false);

    int result = cby_claim_try(&claim, error);

    if (result == 0) {
        result = cby_socket_vacate(root, entry, error);
        if (cby_claim_release(&claim, error) < 0)
            return cby_recorded(error);
    }
    cby_claim_close(&claim);
    return result > 0 ? SPARED : result;
}

static int remove_unless_locked(const struct cleaning *cleaning, const struct cby_litter *litter,
                                cubby_error **error)
{
    int fd;
    int result = cby_sweep_lock(litter, &fd, error);

    if (result == 0 && !has(cleaning, CUBBY_CLEAN_DRY_RUN))
        result = cby_sweep_remove(litter, error);
    cby_close(&fd);
    return result > 0 ? SPARED : result;
}

static int remove_sighting(const struct cleaning *cleaning, const struct cby_sighting *sighting,
                           cubby_error **error)
{
    const cubby_root *root = cleaning->root;
    struct cby_litter litter = {root->fd, root->path, sighting->entry};

    if (sighting->form != CBY_FORM_DRAFT && sighting->life == CBY_LIFE_KEPT)
        return SPARED;
    /* Another machine's holders cannot be seen from here. */
    if (cby_root_spans_hosts(root))
        return SPARED;
    if (sighting->form == CBY_FORM_DRAFT || sighting->form == CBY_FORM_SCRATCH)
        return remove_unless_locked(cleaning, &litter, error);
    if (has(cleaning, CUBBY_CLEAN_DRY_RUN))
        return 0;
    return sighting->form == CBY_FORM_LOCK ? remove_lock(cleaning, sighting, error)
                                           : remove_socket(root, sighting->entry, error);
}

static int note_kept(const struct cleaning *cleaning, cubby_item item, const char *why,
                     cubby_error **error)
{
    item.state = "kept";
    item.detail = why;
    return cby_report_add(cleaning->report, item, error);
}

static int note_outcome(const struct cleaning *cleaning, cubby_item item, int outcome,
                        cubby_error **failure, cubby_error **error)
{
    item.detail = NULL;
    item.state = *failure != NULL                     ? "failed"
                 : has(cleaning, CUBBY_CLEAN_DRY_RUN) ? "removable"
                                                      : "removed";
    if (*failure != NULL)
        return cby_report_add_failure(cleaning->report, item, failure, error);
    return outcome == SPARED ? 0 : cby_report_add(cleaning->report, item, error);
}

static int clean_sighting(void *context, struct cby_sighting *sighting, cubby_error **error)
{
    const struct cleaning *cleaning = context;
    int outcome = SPARED;

    if (sighting->life == CBY_LIFE_SCRIPT ||
        (sighting->life == CBY_LIFE_MOURNED && !has(cleaning, CUBBY_CLEAN_FORCE)))
        return note_kept(cleaning, sighting->item, sighting->item.detail, error);
    if (sighting->failure == NULL)
        outcome = remove_sighting(cleaning, sighting, &sighting->failure);
    return note_outcome(cleaning, sighting->item, outcome, &sighting->failure, error);
}

static int clean_old_root(void *context, const struct cby_litter *root, bool is_local,
                          cubby_error **error)
{
    const struct cleaning *cleaning = context;
    cubby_error *failure = NULL;
    char *path;

    if (asprintf(&path, "%s/%s", root->label, root->name) < 0)
        return cby_fail_memory(error);

    cubby_item item = {.kind = "root", .name = root->name, .path = path};
    int outcome = is_local ? remove_unless_locked(cleaning, root, &failure) : SPARED;
    int result = outcome != SPARED ? note_outcome(cleaning, item, outcome, &failure, error)
                 : is_local        ? note_kept(cleaning, item, "a process has it open", error)
                            : note_kept(cleaning, item, "another machine may be using it", error);

    free(path);
    return result;
}

static int fill(const void *context, cubby_report *report, cubby_error **error)
{
    struct cleaning cleaning = *(const struct cleaning *)context;
    const cubby_root *root = cleaning.root;

    cleaning.report = report;
    if (cby_require(error, root) < 0 ||
        cby_check_flags(cleaning.flags, CUBBY_CLEAN_DRY_RUN | CUBBY_CLEAN_FORCE, error) < 0 ||
        cby_survey(root, clean_sighting, &cleaning, error) < 0)
        return cby_recorded(error);
    if (root->step == CBY_STEP_PARENT)
        return 0;

    cubby_error *failure = NULL;

    /* What has been removed so far must still be told. */
    if (cby_old_roots(&root->plan, clean_old_root, &cleaning, &failure) == 0)
        return 0;
    return note_outcome(&cleaning, (cubby_item){.kind = "root", .path = failure->path}, -1,
                        &failure, error);
}

int cubby_root_clean(cubby_root *root, uint64_t flags, cubby_report **report, cubby_error **error)
{
    struct cleaning cleaning = {root, flags, NULL};
    cubby_error *failure = NULL;

    (void)cby_report_make(report, fill, &cleaning, &failure);
    return cby_root_deliver(root, failure, error);
}
