/* Prints --help. */
#include "support/help.h"

#include <stdio.h>

void help_print(const struct cli *cli, const struct command *const *commands)
{
    if (cli->command != NULL) {
        (void)fputs(cli->command->help, stdout);
        return;
    }
    (void)puts("usage: cubby [-a APP] [--scope S] [--parent DIR] [--strict] [-q] COMMAND ...\n\n"
               "A private place for one user's programs to meet.\n\ncommands:");
    for (const struct command *const *command = commands; *command != NULL; command++)
        (void)printf("  %-8s %s\n", (*command)->name, (*command)->summary);
    (void)puts("\noptions:\n"
               "  -a, --app APP   whose root to use (default: $CUBBY_APP, else cubby)\n"
               "  --scope S       auto, boot or persistent (default: $CUBBY_SCOPE, else auto)\n"
               "  --parent DIR    keep the root in DIR (default: $CUBBY_PARENT)\n"
               "  --strict        make every warning an error\n"
               "  -q, --quiet     hide warnings, never errors\n"
               "  -h, --help      show this, or after a command, its own help\n"
               "  -V, --version   show the version\n\n"
               "exit status: 0 yes, 1 no, 2 usage, 65 path refused, 66 no such file,\n"
               "  74 system error, 75 busy or timed out, 77 permission denied; or CMD's own");
}
