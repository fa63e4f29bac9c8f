/* cubby once: runs CMD unless it has already succeeded, or forgets that it has. */
#include "cmd/commands.h"
#include "support/child.h"
#include "support/child_lock.h"
#include "support/command.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/target.h"
#include "support/waiting.h"

enum {
    RESET = FIRST_OPTION_CODE
};

static int run_once(const struct target *target)
{
    cubby_error *error = NULL;
    cubby_wait *wait;

    if (cubby_wait_for_once(target->root, target->name, target->cli->timeout_ms, &wait, &error) < 0)
        return cli_fail(&error);

    int status = wait_until_done(target, wait, "once");
    cubby_lock *lock = cubby_wait_take_lock(wait);

    cubby_wait_close(&wait);
    if (lock == NULL)
        return status;

    struct child_result result = child_run_locked(lock, target->cli->tail);

    if (result.status != EXIT_YES)
        return child_release_lock(&lock, result);
    return cubby_once_commit(&lock, &error) < 0 ? cli_fail(&error) : EXIT_YES;
}

static int reset(const struct target *target)
{
    cubby_error *error = NULL;
    cubby_wait *wait;

    if (cubby_wait_for_reset(target->root, target->name, target->cli->timeout_ms, &wait, &error) <
        0)
        return cli_fail(&error);
    return wait_and_close(target, &wait, "once");
}

static int run(struct cli *cli)
{
    if (cli_has(cli, RESET))
        return cli->operand_count == 1 && (cli->tail == NULL || cli->tail == cli->operands)
                   ? target_run(cli, cli->operands[0], reset)
                   : cli_fail_usage(cli, "--reset takes one NAME, and no command");

    int status = target_expect_command(cli, 1);

    return status != PARSED ? status : target_run(cli, cli->operands[0], run_once);
}

const struct command once_command = {
    .name = "once",
    .summary = "run a command until it has succeeded once",
    .help = "usage: cubby once NAME [OPTION...] -- CMD...\n"
            "       cubby once NAME --reset [OPTION...]\n\n"
            "Runs CMD unless it has already succeeded under this NAME. Others wait for that\n"
            "success; after a failure or a kill, the next one tries. CMD finds\n"
            "CUBBY_OWNER_DIED=1 in its environment if the last try was killed.\n\n"
            "  --reset       forget the success, after waiting for a try that is running\n"
            "  --timeout T   exit 75 after waiting this long: 5, 0.5, 500ms, 2m\n" BUSY_EXIT_HELP
                KEY_HELP,
    .options = (const struct option[]){{"reset", no_argument, NULL, RESET}, {0}},
    .takes_name = true,
    .takes_timeout = true,
    .run = run,
};
