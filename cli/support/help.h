/* The text of --help. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "support/command.h"

/* Prints the help of the command that was named, or else the list of commands. */
void help_print(const struct cli *cli, const struct command *const *commands);

#endif
