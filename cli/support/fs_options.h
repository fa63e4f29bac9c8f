/* The options of cubby fs and cubby copy. Each function returns 0, or the status to exit with. */
#ifndef CLI_FS_OPTIONS_H
#define CLI_FS_OPTIONS_H

#include "support/audit.h"
#include "support/command.h"
#include "support/rule_options.h"

enum {
    FS_LONG = 'l',
    FS_MODE = 'm',
    FS_NO_REPLACE = 'n',
    FS_PARENTS = 'p',
    FS_RECURSIVE = 'r',
    FS_ROOT = FIRST_OPTION_CODE,
    FS_FROM,
    FS_TO,
    FS_AUDIT,
    FS_CROSS_MOUNTS,
    FS_FOLLOW_SYMLINKS,
    FS_PORTABLE_NAMES,
    FS_SHA256,
    FS_JSON,
    FS_NO_SYNC,
    FS_SKIP_UNSAFE,
    FS_MAX_BYTES,
    FS_MAX_ENTRIES,
    FS_MAX_DEPTH,
    FS_EDIT,
    FS_IN_PLACE,
    FS_GLOB,
    FS_KEEP_LINKS,
    FS_KEEP_TIMES,
    FS_ALLOW_HARDLINKS,
    FS_SKIP_UNREADABLE,
    FS_OWNER,
};

/* The long name of one of the command's own options. */
const char *fs_option_name(const struct cli *cli, int code);

/* Each leaves *value alone when the option was not given. */
int fs_number_option(const struct cli *cli, int code, uint64_t *value);
int fs_mode_option(const struct cli *cli, uint32_t *value);

/*
 * Applies --cross-mounts, the two --follow options, --portable-names and --audit to cli->options.
 * Call audit_close even after a failure.
 */
int fs_prepare(struct cli *cli, struct audit *audit);

#endif
