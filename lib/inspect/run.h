/* What a status says of started servers: the one at a socket, and the last that ended in a log. */
#ifndef CBY_INSPECT_RUN_H
#define CBY_INSPECT_RUN_H

#include "daemon/log.h"
#include "inspect/scan.h"

/* Room for what an item then points to. */
struct cby_run_info {
    cubby_run run;
    struct cby_record record;
    struct cby_ending ending;
    char detail[4096];
};

/* Sets room->run, and if that has a pid, the detail of info->item. */
int cby_run_describe(const cubby_root *root, struct cby_entry_info *info, struct cby_run_info *room,
                     cubby_error **error);

#endif
