/* cubby socket: prints a socket's path, or starts its server and waits for it. */
#include "cmd/commands.h"
#include "support/command.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/target.h"
#include "support/waiting.h"

#include <stdlib.h>
#include <string.h>

enum {
    ACTIVATE = FIRST_OPTION_CODE
};

/*
 * The default wait is finite, so that a server that listens at the wrong path cannot hang its
 * clients for ever.
 */
#define DEFAULT_TIMEOUT_MS 60000

static int await_server(const struct target *target)
{
    const struct cli *cli = target->cli;
    cubby_error *error = NULL;
    cubby_wait *wait;

    if (cubby_wait_for_socket(target->root, target->name, (const char *const *)cli->tail,
                              cli_has(cli, ACTIVATE) ? CUBBY_SOCKET_ACTIVATE : 0,
                              cli->has_timeout ? cli->timeout_ms : DEFAULT_TIMEOUT_MS, &wait,
                              &error) < 0)
        return cli_fail(&error);

    int status = wait_until_done(target, wait, "server");

    cubby_wait_close(&wait);
    return status;
}

static bool is_ensure(const struct cli *cli)
{
    return cli->operand_count > 0 && strcmp(cli->operands[0], "ensure") == 0;
}

/*
 * Gets the path before starting the server, so that none starts at a path that clients cannot use.
 */
static int print_path(const struct target *target)
{
    cubby_error *error = NULL;
    char *path;

    if (cubby_socket_path(target->root, target->name, &path, &error) < 0)
        return cli_fail(&error);

    int status = is_ensure(target->cli) ? await_server(target) : EXIT_YES;

    if (status == EXIT_YES)
        return target_print_path(path);
    free(path);
    return status;
}

static int check_usage(const struct cli *cli)
{
    if (is_ensure(cli))
        return target_expect_command(cli, 2);
    if (cli->operand_count != 2 || strcmp(cli->operands[0], "path") != 0)
        return cli_fail_usage(cli, "give path or ensure, and one NAME");
    if (cli->has_timeout || cli_has(cli, ACTIVATE))
        return cli_fail_usage(cli, "--timeout and --activate go with ensure");
    return PARSED;
}

static int run(struct cli *cli)
{
    int status = check_usage(cli);

    return status != PARSED ? status : target_run(cli, cli->operands[1], print_path);
}

const struct command socket_command = {
    .name = "socket",
    .summary = "print a socket's path, or start its one server",
    .help = "usage: cubby socket path NAME [--key K]\n"
            "       cubby socket ensure NAME [--activate] [--timeout T] [--key K] -- CMD...\n\n"
            "path prints where the socket NAME belongs. ensure prints it once a server answers\n"
            "there, and starts CMD, detached, if none does. CMD listens at $CUBBY_SOCKET and\n"
            "stays in the foreground; its output goes to NAME.log in the root.\n\n"
            "  --activate    hand CMD the listening socket as descriptor 3, with LISTEN_FDS\n"
            "  --timeout T   exit 75 after waiting this long (default: 1m)\n" KEY_HELP,
    .options = (const struct option[]){{"activate", no_argument, NULL, ACTIVATE}, {0}},
    .takes_name = true,
    .takes_timeout = true,
    .run = run,
};
