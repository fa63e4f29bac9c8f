/* Opens the root for a command, and applies --key to its NAME. */
#include "support/target.h"

#include "support/exit_status.h"
#include "support/message.h"

#include <stdlib.h>

int target_run(struct cli *cli, const char *name, int (*action)(const struct target *target))
{
    struct target target = {cli, NULL, name};
    cubby_error *error = NULL;
    char *keyed = NULL;
    int status;

    if (name == NULL && cli->key != NULL)
        return cli_fail_usage(cli, "--key goes with a NAME");
    if ((cli->key != NULL && cubby_name_with_key(name, cli->key, &keyed, &error) < 0) ||
        cubby_root_open(cli->app, cli->options, &target.root, &error) < 0) {
        status = cli_fail(&error);
    } else {
        target.name = keyed != NULL ? keyed : name;
        status = action(&target);
    }
    cubby_root_close(&target.root);
    free(keyed);
    return status;
}

int target_expect_command(const struct cli *cli, size_t words)
{
    if (cli->tail == NULL || *cli->tail == NULL)
        return cli_fail_usage(cli, "give the command to run after '--'");
    if (cli->tail != cli->operands + words)
        return cli_fail_usage(cli, "give one NAME before '--'");
    return PARSED;
}

int target_print_path(char *path)
{
    (void)puts(path);
    free(path);
    return EXIT_YES;
}
