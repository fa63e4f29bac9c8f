/* Printing a report: a table for people, or JSON for programs. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "support/command.h"

#define JSON_OPTION_CODE FIRST_OPTION_CODE
#define JSON_HELP "  --json        print one JSON object instead of a table\n"

/*
 * root is the root's path, or NULL to take it from the report, as doctor must. Returns EXIT_YES,
 * or the status for the first item with an error. It frees the report.
 */
int table_print(const struct cli *cli, const char *root, cubby_report **report);

#endif
