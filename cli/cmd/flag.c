/* cubby flag: sets, tests, clears or waits for a flag. */
#include "cmd/commands.h"
#include "support/command.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/target.h"
#include "support/waiting.h"

#include <string.h>

static int run_query(const struct target *target,
                     int (*query)(cubby_root *, const char *, bool *, cubby_error **))
{
    cubby_error *error = NULL;
    bool yes;

    if (query(target->root, target->name, &yes, &error) < 0)
        return cli_fail(&error);
    return yes ? EXIT_YES : EXIT_NO;
}

static int set(const struct target *target)
{
    return run_query(target, cubby_flag_set);
}

static int test(const struct target *target)
{
    return run_query(target, cubby_flag_test);
}

static int clear(const struct target *target)
{
    cubby_error *error = NULL;

    return cubby_flag_clear(target->root, target->name, &error) < 0 ? cli_fail(&error) : EXIT_YES;
}

static int await(const struct target *target)
{
    cubby_error *error = NULL;
    cubby_wait *wait;

    if (cubby_wait_for_flag(target->root, target->name, target->cli->timeout_ms, &wait, &error) < 0)
        return cli_fail(&error);
    return wait_and_close(target, &wait, "flag");
}

static int run(struct cli *cli)
{
    static const struct {
        const char *word;
        int (*action)(const struct target *);
    } actions[] = {{"set", set}, {"test", test}, {"clear", clear}, {"wait", await}};

    for (size_t i = 0; cli->operand_count == 2 && i < sizeof(actions) / sizeof(*actions); i++) {
        if (strcmp(cli->operands[0], actions[i].word) == 0)
            return target_run(cli, cli->operands[1], actions[i].action);
    }
    return cli_fail_usage(cli, "give set, test, clear or wait, and one NAME");
}

const struct command flag_command = {
    .name = "flag",
    .summary = "set, test, clear or wait for a flag",
    .help = "usage: cubby flag set|test|clear|wait NAME [OPTION...]\n\n"
            "  set           exit 0 for exactly one caller, and 1 for the rest\n"
            "  test          exit 0 if the flag is set, and 1 if not\n"
            "  clear         unset it; exit 0 even if it was not set\n"
            "  wait          exit 0 once it is set\n\n"
            "  --timeout T   exit 75 after waiting this long; only wait ever waits\n" BUSY_EXIT_HELP
                KEY_HELP,
    .takes_name = true,
    .takes_timeout = true,
    .run = run,
};
