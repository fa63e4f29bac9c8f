/* cubby clean: removes unused entries from the root, and lists them. */
#include "cmd/commands.h"
#include "support/command.h"
#include "support/message.h"
#include "support/table.h"
#include "support/target.h"

enum {
    DRY_RUN = JSON_OPTION_CODE + 1,
    FORCE
};

static int clean(const struct target *target)
{
    uint64_t flags = (cli_has(target->cli, DRY_RUN) ? CUBBY_CLEAN_DRY_RUN : 0) |
                     (cli_has(target->cli, FORCE) ? CUBBY_CLEAN_FORCE : 0);
    cubby_error *error = NULL;
    cubby_report *report;

    if (cubby_root_clean(target->root, flags, &report, &error) < 0)
        return cli_fail(&error);
    return table_print(target->cli, cubby_root_path(target->root), &report);
}

static int run(struct cli *cli)
{
    return target_run(cli, NULL, clean);
}

const struct command clean_command = {
    .name = "clean",
    .summary = "remove what is provably dead",
    .help =
        "usage: cubby clean [--dry-run] [--force] [--json]\n\n"
        "Removes free locks, stale sockets, dead scratch directories and the roots of\n"
        "earlier boots. It keeps flags, run-once marks, spills, logs and all that is in use.\n\n"
        "  --dry-run     only list what would be removed\n"
        "  --force       also remove locks whose holder died, so that nobody is told\n" JSON_HELP,
    .options = (const struct option[]){{"json", no_argument, NULL, JSON_OPTION_CODE},
                                       {"dry-run", no_argument, NULL, DRY_RUN},
                                       {"force", no_argument, NULL, FORCE},
                                       {0}},
    .takes_no_operands = true,
    .run = run,
};
