/* Looks up the options that a command was given. */
#include "support/command.h"

bool cli_has(const struct cli *cli, int code)
{
    for (size_t i = 0; i < cli->given_count; i++) {
        if (cli->given[i].code == code)
            return true;
    }
    return false;
}

const char *cli_value(const struct cli *cli, int code)
{
    for (size_t i = cli->given_count; i > 0; i--) {
        if (cli->given[i - 1].code == code)
            return cli->given[i - 1].value;
    }
    return NULL;
}
