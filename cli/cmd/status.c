/* cubby status: lists what is in the root, and who holds it. */
#include "cmd/commands.h"
#include "support/command.h"
#include "support/message.h"
#include "support/table.h"
#include "support/target.h"

static int print_status(const struct target *target)
{
    cubby_error *error = NULL;
    cubby_report *report;

    if (cubby_root_status(target->root, &report, &error) < 0)
        return cli_fail(&error);
    return table_print(target->cli, cubby_root_path(target->root), &report);
}

static int run(struct cli *cli)
{
    return target_run(cli, NULL, print_status);
}

const struct command status_command = {
    .name = "status",
    .summary = "show what is in the root, and who holds it",
    .help = "usage: cubby status [--json]\n\n"
            "Lists the root's locks and their holders, its flags, and its sockets, live or\n"
            "stale. It takes no lock.\n\n" JSON_HELP,
    .options = (const struct option[]){{"json", no_argument, NULL, JSON_OPTION_CODE}, {0}},
    .takes_no_operands = true,
    .run = run,
};
