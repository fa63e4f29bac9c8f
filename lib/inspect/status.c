/* cubby_root_status: the scan, with the holders of each lock. */
#include "inspect/holders.h"
#include "inspect/report.h"
#include "inspect/run.h"
#include "inspect/scan.h"
#include "root/root.h"

#include <stdlib.h>

struct status {
    const cubby_root *root;
    cubby_report *report;
    struct cby_holders holders;
};

static int find_holders(struct status *status, struct cby_entry_info *info, int64_t **holders,
                        cubby_error **error)
{
    if (cby_holders_of(&status->holders, &info->fifo, holders, &info->item.holder_count) < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, info->item.path,
                        "cannot find its holders");
    info->item.holders = *holders;
    return 0;
}

static int add_entry(void *context, struct cby_entry_info *info, cubby_error **error)
{
    struct status *status = context;
    struct cby_run_info described;
    int64_t *holders = NULL;

    if (info->failure == NULL)
        (void)cby_run_describe(status->root, info, &described, &info->failure);
    if (info->failure != NULL) {
        info->item.state = "failed";
        return cby_report_add_failure(status->report, info->item, &info->failure, error);
    }

    int result = info->has_fifo ? find_holders(status, info, &holders, error) : 0;

    if (result == 0)
        result = cby_report_add_with_run(status->report, info->item, described.run, error);
    free(holders);
    return result;
}

static int fill(const void *root, cubby_report *report, cubby_error **error)
{
    struct status status = {.root = root, .report = report};

    if (cby_require(error, root) < 0)
        return cby_error_result(error);

    int result = cby_scan(root, add_entry, &status, error);

    cby_holders_free(&status.holders);
    return result;
}

int cubby_root_status(cubby_root *root, cubby_report **report, cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)cby_report_make(report, fill, root, &failure);
    return cby_root_return(root, failure, error);
}
