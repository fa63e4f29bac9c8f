/* cubby(1): finds the command, runs it, and checks that its output was written. */
#include "cmd/commands.h"
#include "support/arguments.h"
#include "support/command.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const struct command *const commands[] = {
    &path_command,  &lock_command,  &flag_command,   &socket_command,
    &once_command,  &spill_command, &status_command, &doctor_command,
    &clean_command, &fs_command,    &copy_command,   &check_command,
    NULL,
};

/*
 * Opens /dev/null on each closed standard descriptor, which the next open would otherwise take. It
 * is opened in the wrong direction, so that using the descriptor still fails.
 */
static bool reserve_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        int direction = fd == STDIN_FILENO ? O_WRONLY : O_RDONLY;

        if (fcntl(fd, F_GETFD) < 0 && errno == EBADF && open("/dev/null", direction) != fd)
            return false;
    }
    return true;
}

static int finish_output(int status)
{
    if (fflush(stdout) != 0)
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
    if (!reserve_standard_descriptors())
        return cli_fail_errno("/dev/null");

    int status = cli_parse(&cli, commands, argc, argv);

    if (status == PARSED)
        status = cli.command->run(&cli);
    if (cli.gave_up && cli.has_busy_exit)
        status = cli.busy_exit;
    cli_free(&cli);
    status = finish_output(status);
    signals_die_if_interrupted(status);
    return status;
}
