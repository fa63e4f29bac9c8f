/* cubby doctor: explains how the root is chosen, and what is wrong with it. */
#include "cmd/commands.h"
#include "support/command.h"
#include "support/message.h"
#include "support/table.h"

static int run(struct cli *cli)
{
    cubby_error *error = NULL;
    cubby_report *report;

    if (cubby_root_diagnose(cli->app, cli->options, &report, &error) < 0)
        return cli_fail(&error);
    return table_print(cli, NULL, &report);
}

const struct command doctor_command = {
    .name = "doctor",
    .summary = "explain how the root is chosen, and what is wrong",
    .help = "usage: cubby doctor [--json]\n\n"
            "Shows each step's verdict, the root, its file system and the app's other roots,\n"
            "with the cure for what is wrong. It tries a lock, a flag and a socket in a\n"
            "scratch directory, leaves nothing behind, and exits 0 if the root can be "
            "used.\n\n" JSON_HELP,
    .options = (const struct option[]){{"json", no_argument, NULL, JSON_OPTION_CODE}, {0}},
    .takes_no_operands = true,
    .run = run,
};
