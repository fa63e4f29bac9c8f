/* cubby path: prints the root's path. */
#include "cmd/commands.h"
#include "support/command.h"
#include "support/exit_status.h"
#include "support/target.h"

#include <stdio.h>

static int print_root(const struct target *target)
{
    (void)puts(cubby_root_path(target->root));
    return EXIT_YES;
}

static int run(struct cli *cli)
{
    return target_run(cli, NULL, print_root);
}

const struct command path_command = {
    .name = "path",
    .summary = "print the root, making it if need be",
    .help = "usage: cubby path\n\n"
            "Prints the app's private directory, making it if need be.\n"
            "'cubby doctor' shows how it was chosen.\n",
    .takes_no_operands = true,
    .run = run,
};
