/* cubby socket: a socket's path, and its server's start, replacement, stop and log. */
#include "cmd/commands.h"
#include "support/command.h"
#include "support/duration.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/target.h"
#include "support/waiting.h"

#include <stdlib.h>
#include <string.h>

enum {
    ACTIVATE = FIRST_OPTION_CODE,
    SERVER_VERSION,
    CWD,
    ENV,
    CLEAR_ENV,
    GRACE
};

/*
 * The default wait is finite, so that a server that listens at the wrong path cannot hang its
 * clients for ever.
 */
#define DEFAULT_TIMEOUT_MS 60000

static const struct option options[] = {
    {"activate", no_argument, NULL, ACTIVATE},
    {"server-version", required_argument, NULL, SERVER_VERSION},
    {"cwd", required_argument, NULL, CWD},
    {"env", required_argument, NULL, ENV},
    {"clear-env", no_argument, NULL, CLEAR_ENV},
    {"grace", required_argument, NULL, GRACE},
    {0},
};

static bool is_verb(const struct cli *cli, const char *verb)
{
    return cli->operand_count > 0 && strcmp(cli->operands[0], verb) == 0;
}

static int set_server_options(const struct cli *cli, cubby_error **error)
{
    int result = cli->key != NULL
                     ? cubby_options_set_server(cli->options, CUBBY_SERVER_KEY, cli->key, error)
                     : 0;

    for (size_t i = 0; result == 0 && i < cli->given_count; i++) {
        const struct given_option *given = &cli->given[i];

        if (given->value != NULL)
            result = cubby_options_set_server(cli->options,
                                              given->code == ENV   ? CUBBY_SERVER_ENV
                                              : given->code == CWD ? CUBBY_SERVER_CWD
                                                                   : CUBBY_SERVER_VERSION,
                                              given->value, error);
    }
    return result;
}

/* The library is given the bare NAME, and joins the key to it so that status can show the key. */
static int await_server(const struct target *target)
{
    const struct cli *cli = target->cli;
    uint64_t flags = (cli_has(cli, ACTIVATE) ? CUBBY_SOCKET_ACTIVATE | CUBBY_SOCKET_LINGER : 0) |
                     (cli_has(cli, CLEAR_ENV) ? CUBBY_SOCKET_CLEAR_ENV : 0);
    cubby_error *error = NULL;
    cubby_wait *wait;

    if (set_server_options(cli, &error) < 0 ||
        cubby_wait_for_socket_with(
            target->root, cli->operands[1], (const char *const *)cli->tail, flags, cli->options,
            cli->has_timeout ? cli->timeout_ms : DEFAULT_TIMEOUT_MS, &wait, &error) < 0)
        return cli_fail(&error);
    return wait_and_close(target, &wait, "server");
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

    int status = is_verb(target->cli, "ensure") ? await_server(target) : EXIT_YES;

    if (status == EXIT_YES)
        return target_print_path(path);
    free(path);
    return status;
}

static int print_log_path(const struct target *target)
{
    cubby_error *error = NULL;
    char *path;

    if (cubby_socket_log_path(target->root, target->name, &path, &error) < 0)
        return cli_fail(&error);
    return target_print_path(path);
}

static int stop_server(const struct target *target)
{
    const struct cli *cli = target->cli;
    const char *grace = cli_value(cli, GRACE);
    int64_t grace_ms = CUBBY_DEFAULT_GRACE_MS;
    cubby_error *error = NULL;
    cubby_wait *wait;

    if (grace != NULL && !duration_parse(grace, &grace_ms))
        return cli_fail_usage(cli, "bad duration '%s'; write 5, 0.5, 500ms, 2m or 1h, up to a year",
                              grace);
    if (cubby_wait_for_stop(target->root, target->name, grace_ms,
                            cli->has_timeout ? cli->timeout_ms : grace_ms + DEFAULT_TIMEOUT_MS,
                            &wait, &error) < 0)
        return cli_fail(&error);
    return wait_and_close(target, &wait, "server");
}

static int check_options(const struct cli *cli)
{
    for (const struct option *option = options; option->name != NULL; option++) {
        const char *verb = option->val == GRACE ? "stop" : "ensure";

        if (cli_has(cli, option->val) && !is_verb(cli, verb))
            return cli_fail_usage(cli, "--%s goes with %s", option->name, verb);
    }
    if ((cli->has_timeout || cli->has_busy_exit) && !is_verb(cli, "ensure") &&
        !is_verb(cli, "stop"))
        return cli_fail_usage(cli, "--%s goes with ensure or stop",
                              cli->has_timeout ? "timeout" : "busy-exit");
    return PARSED;
}

static int check_operands(const struct cli *cli)
{
    if (is_verb(cli, "ensure"))
        return target_expect_command(cli, 2);
    if (cli->operand_count == 2 &&
        (is_verb(cli, "path") || is_verb(cli, "stop") || is_verb(cli, "log")))
        return PARSED;
    return cli_fail_usage(cli, "give path, ensure, stop or log, and one NAME");
}

static int run(struct cli *cli)
{
    int status = check_operands(cli);

    if (status == PARSED)
        status = check_options(cli);
    if (status != PARSED)
        return status;
    return target_run(cli, cli->operands[1],
                      is_verb(cli, "stop")  ? stop_server
                      : is_verb(cli, "log") ? print_log_path
                                            : print_path);
}

const struct command socket_command = {
    .name = "socket",
    .summary = "start, replace or stop a socket's one server",
    .help = "usage: cubby socket path NAME [--key K]\n"
            "       cubby socket ensure NAME [OPTION...] [--timeout T] [--key K] -- CMD...\n"
            "       cubby socket stop NAME [--grace T] [--timeout T] [--key K]\n"
            "       cubby socket log NAME [--key K]\n\n"
            "path prints where the socket NAME belongs. ensure prints it once a server answers\n"
            "there, and starts CMD, detached, if none does. CMD listens at $CUBBY_SOCKET and\n"
            "stays in the foreground; log prints the path of its output. stop ends CMD's\n"
            "process group, and returns when the name is free.\n\n"
            "  --activate    hand CMD the listening socket as descriptor 3, with LISTEN_FDS,\n"
            "                and start it again if it exits 0 while clients wait\n"
            "  --server-version V\n"
            "                replace a server that has another version\n"
            "  --cwd DIR     run CMD in DIR\n"
            "  --env K=V     set a variable for CMD\n"
            "  --clear-env   pass CMD no other variables but those that choose the root\n"
            "  --grace T     the time from TERM to KILL (default: 10s)\n"
            "  --timeout T   exit 75 after waiting this long (default: 1m, plus the "
            "grace)\n" BUSY_EXIT_HELP KEY_HELP,
    .options = options,
    .takes_name = true,
    .takes_timeout = true,
    .run = run,
};
