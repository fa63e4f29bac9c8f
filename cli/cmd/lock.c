/* cubby lock: runs CMD while holding a lock in the root, one of its slots, or a lock on a file. */
#include "cmd/commands.h"
#include "support/child_lock.h"
#include "support/command.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/number.h"
#include "support/target.h"
#include "support/waiting.h"

enum {
    NOWAIT = FIRST_OPTION_CODE,
    SHARED,
    SLOTS,
    LOCK_FILE
};

static uint64_t flags_of(const struct cli *cli)
{
    return cli_has(cli, SHARED) ? CUBBY_LOCK_SHARED : 0;
}

/* *slots is 0 without --slots. */
static int read_slots(const struct cli *cli, int *slots)
{
    const char *text = cli_value(cli, SLOTS);

    *slots = 0;
    return text != NULL ? number_parse(cli, "slots", text, 1, CUBBY_SLOTS_MAX, slots) : PARSED;
}

static int begin_wait(const struct target *target, cubby_wait **wait, cubby_error **error)
{
    const struct cli *cli = target->cli;
    int slots;

    (void)read_slots(cli, &slots);
    if (slots > 0)
        return cubby_wait_for_slot(target->root, target->name, (uint32_t)slots, 0, cli->timeout_ms,
                                   wait, error);
    return cubby_wait_for_lock(target->root, target->name, flags_of(cli), cli->timeout_ms, wait,
                               error);
}

static int run_in_root(const struct target *target)
{
    cubby_error *error = NULL;
    cubby_wait *wait;

    if (begin_wait(target, &wait, &error) < 0)
        return cli_fail(&error);

    int status = wait_until_done(target, wait, "lock");
    cubby_lock *lock = cubby_wait_take_lock(wait);

    cubby_wait_close(&wait);
    return status == EXIT_YES ? child_release_lock(&lock, child_run_locked(lock, target->cli->tail))
                              : status;
}

/* CMD may have replaced the file itself, as its last step, so that is only a warning. */
static int check_file(const struct cli *cli, const cubby_lock *lock)
{
    cubby_error *error = NULL;
    char room[PATH_MAX];

    if (cubby_lock_check(lock, &error) == 0)
        return EXIT_YES;
    if (cubby_error_reason(error) != CUBBY_REASON_STALE)
        return cli_fail(&error);
    if ((cli->option_flags & CUBBY_OPTION_STRICT) != 0) {
        (void)cli_fail(&error);
        return EXIT_ACCESS;
    }
    cli_warn(cli,
             "%s was removed or replaced while it was locked, and from then on excluded nobody",
             cli_path(cubby_error_path(error), room));
    cubby_error_free(&error);
    return EXIT_YES;
}

static int run_on_file(struct cli *cli)
{
    cubby_lock *lock;
    int status = child_prepare();

    if (status == EXIT_YES)
        status = wait_for_file(cli, cli_value(cli, LOCK_FILE), flags_of(cli), &lock);
    if (status != EXIT_YES)
        return status;

    struct child_result result = child_run_file_locked(lock, cli->tail);

    status = check_file(cli, lock);
    if (result.status == EXIT_YES)
        result.status = status;
    return child_release_lock(&lock, result);
}

static int check_options(const struct cli *cli)
{
    int slots;

    if (cli->has_timeout && cli_has(cli, NOWAIT))
        return cli_fail_usage(cli, "give --timeout or --nowait, not both");
    if (cli_has(cli, SLOTS) && cli_has(cli, SHARED))
        return cli_fail_usage(cli, "give --slots or --shared, not both");
    if (!cli_has(cli, LOCK_FILE))
        return read_slots(cli, &slots);
    if (cli_has(cli, SLOTS) || cli->key != NULL)
        return cli_fail_usage(cli, "--%s goes with a NAME, not with --file",
                              cli->key != NULL ? "key" : "slots");
    if (cli->tail != NULL && cli->tail != cli->operands)
        return cli_fail_usage(cli, "give a NAME or --file, not both");
    return PARSED;
}

static int run(struct cli *cli)
{
    bool has_file = cli_has(cli, LOCK_FILE);
    int status = check_options(cli);

    if (status == PARSED)
        status = target_expect_command(cli, has_file ? 0 : 1);
    if (status != PARSED)
        return status;
    if (cli_has(cli, NOWAIT))
        cli->timeout_ms = 0;
    return has_file ? run_on_file(cli) : target_run(cli, cli->operands[0], run_in_root);
}

const struct command lock_command = {
    .name = "lock",
    .summary = "run a command under a lock",
    .help = "usage: cubby lock NAME [OPTION...] -- CMD...\n"
            "       cubby lock --file PATH [OPTION...] -- CMD...\n\n"
            "Runs CMD while holding the lock NAME, and exits with its status. Waiters get it in\n"
            "order of arrival. CMD finds CUBBY_OWNER_DIED=1 in its environment if the last\n"
            "holder died holding the lock.\n\n"
            "  --file PATH   flock this file instead, which excludes other users and flock(1)\n"
            "                too, but keeps no order and tells of no death\n"
            "  --slots N     let up to N commands hold NAME at once\n"
            "  --shared      hold it together with other --shared holders\n"
            "  --timeout T   exit 75 after waiting this long: 5, 0.5, 500ms, 2m\n"
            "  --nowait      exit 75 at once if the lock is held\n" BUSY_EXIT_HELP KEY_HELP,
    .options = (const struct option[]){{"nowait", no_argument, NULL, NOWAIT},
                                       {"shared", no_argument, NULL, SHARED},
                                       {"slots", required_argument, NULL, SLOTS},
                                       {"file", required_argument, NULL, LOCK_FILE},
                                       {0}},
    .takes_name = true,
    .takes_timeout = true,
    .run = run,
};
