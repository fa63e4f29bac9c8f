/* cubby lock: runs CMD while holding a lock. */
#include "cmd/commands.h"
#include "support/child_lock.h"
#include "support/command.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/target.h"
#include "support/waiting.h"

enum {
    NOWAIT = FIRST_OPTION_CODE,
    SHARED
};

static int run_locked(const struct target *target)
{
    const struct cli *cli = target->cli;
    cubby_error *error = NULL;
    cubby_wait *wait;

    if (cubby_wait_for_lock(target->root, target->name,
                            cli_has(cli, SHARED) ? CUBBY_LOCK_SHARED : 0,
                            cli_has(cli, NOWAIT) ? 0 : cli->timeout_ms, &wait, &error) < 0)
        return cli_fail(&error);

    int status = wait_until_done(target, wait, "lock");
    cubby_lock *lock = cubby_wait_take_lock(wait);

    cubby_wait_close(&wait);
    return status == EXIT_YES ? child_release_lock(&lock, child_run_locked(lock, cli->tail))
                              : status;
}

static int run(struct cli *cli)
{
    int status = target_expect_command(cli, 1);

    if (status != PARSED)
        return status;
    if (cli->has_timeout && cli_has(cli, NOWAIT))
        return cli_fail_usage(cli, "give --timeout or --nowait, not both");
    return target_run(cli, cli->operands[0], run_locked);
}

const struct command lock_command = {
    .name = "lock",
    .summary = "run a command under a lock",
    .help = "usage: cubby lock NAME [--timeout T | --nowait] [--shared] [--key K] -- CMD...\n\n"
            "Runs CMD while holding the lock NAME, and exits with its status. CMD finds\n"
            "CUBBY_OWNER_DIED=1 in its environment if the last holder died holding the lock.\n\n"
            "  --timeout T   exit 75 after waiting this long: 5, 0.5, 500ms, 2m\n"
            "  --nowait      exit 75 at once if the lock is held\n"
            "  --shared      hold it together with other --shared holders\n" KEY_HELP,
    .options = (const struct option[]){{"nowait", no_argument, NULL, NOWAIT},
                                       {"shared", no_argument, NULL, SHARED},
                                       {0}},
    .takes_name = true,
    .takes_timeout = true,
    .run = run,
};
