/* cubby_root_clean. The scan only finds candidates: each is proved dead again as it is removed. */
#include "base/layout.h"
#include "daemon/control.h"
#include "daemon/socket.h"
#include "inspect/old_roots.h"
#include "inspect/report.h"
#include "inspect/scan.h"
#include "os/fd.h"
#include "root/candidates.h"
#include "root/name.h"
#include "root/root.h"
#include "sync/lockdir.h"
#include "sync/queue.h"
#include "sync/subdir.h"
#include "temp/leftover.h"

#include <stdio.h>
#include <stdlib.h>

/* Each remover returns 0 when it has removed its entry, a negative errno, or this. */
#define KEPT 1

struct cleaning {
    const cubby_root *root;
    uint64_t flags;
    cubby_report *report;
};

static bool has(const struct cleaning *cleaning, uint64_t flag)
{
    return (cleaning->flags & flag) != 0;
}

static int remove_lock(const struct cleaning *cleaning, const struct cby_entry_info *info,
                       cubby_error **error)
{
    struct cby_lockdir lockdir;

    cby_lockdir_init(&lockdir, cleaning->root, info->entry, false);

    int result = cby_lockdir_lock_existing(&lockdir, error);

    if (result == 0 &&
        (!lockdir.owner_died || !info->reports_death || has(cleaning, CUBBY_CLEAN_FORCE)))
        return cby_lockdir_remove(&lockdir, error);
    cby_lockdir_close(&lockdir);
    return result < 0 ? result : KEPT;
}

static int remove_servers_entry(const cubby_root *root, const struct cby_entry_info *info,
                                cubby_error **error)
{
    const char *entry = info->entry;
    char lock[CBY_ENTRY_SIZE];
    struct cby_lockdir lockdir;

    cby_name_sibling(lock, entry, CBY_SUFFIX_SERVER);
    cby_lockdir_init(&lockdir, root, lock, false);

    int result = cby_lockdir_try(&lockdir, error);

    if (result == 0) {
        result = info->form == CBY_FORM_SOCKET ? cby_socket_remove_stale(root, entry, error)
                                               : cby_control_remove(root, entry, error);
        if (cby_lockdir_release(&lockdir, error) < 0)
            return cby_error_result(error);
    }
    cby_lockdir_close(&lockdir);
    return result > 0 ? KEPT : result;
}

/* These have no lock: rmdir fails if anyone has come since the scan. */
static int remove_subdir(const cubby_root *root, const struct cby_entry_info *info,
                         cubby_error **error)
{
    int removed = info->form == CBY_FORM_QUEUE ? cby_queue_clean(root, info->entry, error)
                                               : cby_subdir_remove(root, info->entry, error);

    return removed < 0 ? removed : removed > 0 ? 0 : KEPT;
}

static int remove_unless_locked(const struct cleaning *cleaning,
                                const struct cby_leftover *leftover, cubby_error **error)
{
    int fd;
    int result = cby_leftover_lock(leftover, &fd, error);

    /* Windows keeps a root's flock in a file of the root, which cannot be removed meanwhile. */
    if (CBY_WINDOWS && leftover->is_root)
        cby_close(&fd);
    if (result == 0 && !has(cleaning, CUBBY_CLEAN_DRY_RUN))
        result = cby_leftover_remove(leftover, error);
    cby_close(&fd);
    return result > 0 ? KEPT : result;
}

static int remove_entry(const struct cleaning *cleaning, const struct cby_entry_info *info,
                        cubby_error **error)
{
    const cubby_root *root = cleaning->root;
    struct cby_leftover leftover = {root->fd, root->path, info->entry, .is_root = false};

    if (info->form != CBY_FORM_TEMPFILE && info->life == CBY_LIFE_IN_USE)
        return KEPT;
    /*
     * Keep everything in a root that other machines share: their holders cannot be seen from here.
     */
    if (cby_root_spans_hosts(root))
        return KEPT;
    if (info->form == CBY_FORM_TEMPFILE || info->form == CBY_FORM_SCRATCH)
        return remove_unless_locked(cleaning, &leftover, error);
    if (has(cleaning, CUBBY_CLEAN_DRY_RUN))
        return 0;
    if (info->form == CBY_FORM_QUEUE || info->form == CBY_FORM_SLOTS)
        return remove_subdir(root, info, error);
    return info->form == CBY_FORM_LOCK ? remove_lock(cleaning, info, error)
                                       : remove_servers_entry(root, info, error);
}

static int add_kept(const struct cleaning *cleaning, cubby_item item, const char *why,
                    cubby_error **error)
{
    item.state = "kept";
    item.detail = why;
    return cby_report_add(cleaning->report, item, error);
}

static int add_outcome(const struct cleaning *cleaning, cubby_item item, int outcome,
                       cubby_error **failure, cubby_error **error)
{
    item.detail = NULL;
    item.state = *failure != NULL                     ? "failed"
                 : has(cleaning, CUBBY_CLEAN_DRY_RUN) ? "removable"
                                                      : "removed";
    if (*failure != NULL)
        return cby_report_add_failure(cleaning->report, item, failure, error);
    return outcome == KEPT ? 0 : cby_report_add(cleaning->report, item, error);
}

static int clean_entry(void *context, struct cby_entry_info *info, cubby_error **error)
{
    const struct cleaning *cleaning = context;
    int outcome = KEPT;

    if (info->life == CBY_LIFE_UNKNOWN ||
        (info->life == CBY_LIFE_DEAD_UNREPORTED && !has(cleaning, CUBBY_CLEAN_FORCE)))
        return add_kept(cleaning, info->item, info->item.detail, error);
    if (info->failure == NULL)
        outcome = remove_entry(cleaning, info, &info->failure);
    return add_outcome(cleaning, info->item, outcome, &info->failure, error);
}

static int clean_old_root(void *context, const struct cby_leftover *root, bool is_local,
                          cubby_error **error)
{
    const struct cleaning *cleaning = context;
    cubby_error *failure = NULL;
    char *path;

    if (asprintf(&path, "%s/%s", root->label, root->name) < 0)
        return cby_fail_memory(error);

    cubby_item item = {.kind = "root", .name = root->name, .path = path};
    int outcome = is_local ? remove_unless_locked(cleaning, root, &failure) : KEPT;
    int result = outcome != KEPT ? add_outcome(cleaning, item, outcome, &failure, error)
                 : is_local      ? add_kept(cleaning, item, "a process has it open", error)
                            : add_kept(cleaning, item, "another machine may be using it", error);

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
        cby_scan(root, clean_entry, &cleaning, error) < 0)
        return cby_error_result(error);
    if (root->step == CBY_STEP_PARENT)
        return 0;

    cubby_error *failure = NULL;

    /* A failure becomes an item, so that the report of what was removed is not lost. */
    if (cby_old_roots(&root->candidates, clean_old_root, &cleaning, &failure) == 0)
        return 0;
    return add_outcome(&cleaning, (cubby_item){.kind = "root", .path = failure->path}, -1, &failure,
                       error);
}

int cubby_root_clean(cubby_root *root, uint64_t flags, cubby_report **report, cubby_error **error)
{
    struct cleaning cleaning = {root, flags, NULL};
    cubby_error *failure = NULL;

    (void)cby_report_make(report, fill, &cleaning, &failure);
    return cby_root_return(root, failure, error);
}
