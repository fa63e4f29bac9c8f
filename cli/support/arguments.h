/* Parses the command line into a struct cli. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "support/command.h"

/* Returns PARSED, or the status to exit with. */
int cli_parse(struct cli *cli, const struct command *const *commands, int argc, char **argv);
void cli_free(struct cli *cli);

#endif
