/* cubby(1): finds the command, runs it, and checks that its output was written. */
#include "cmd/commands.h"
#include "support/arguments.h"
#include "support/command.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/signals.h"
#include "support/startup.h"
#include "support/stream.h"

static const struct command *const commands[] = {
    &path_command,  &lock_command,  &flag_command,   &socket_command,
    &once_command,  &spill_command, &status_command, &doctor_command,
    &clean_command, &fs_command,    &copy_command,   &check_command,
    NULL,
};

static int finish_output(int status)
{
    if (!stream_flush_output())
        (void)cli_fail_errno("standard output");
    else if (ferror(stdout) && status != EXIT_SYSTEM)
        cli_message("standard output: a write failed");
    else
        return status;
    return EXIT_SYSTEM;
}

int main(int argc, char **argv)
{
    struct cli cli = {0};

    cubby_supervise(argc, argv);

    int status = startup_prepare(&argc, &argv);

    if (status != EXIT_YES)
        return status;
    status = cli_parse(&cli, commands, argc, argv);
    if (status == PARSED)
        status = cli.command->run(&cli);
    if (cli.gave_up && cli.has_busy_exit)
        status = cli.busy_exit;
    cli_free(&cli);
    status = finish_output(status);
    signals_die_if_interrupted(status);
    return status;
}
