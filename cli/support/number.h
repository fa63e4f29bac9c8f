/* Small whole numbers on the command line. */
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include "support/command.h"

/* Reads the value of --option, in decimal. Returns PARSED, or EXIT_USAGE if it is out of range. */
int number_parse(const struct cli *cli, const char *option, const char *text, int least, int most,
                 int *value);

#endif
