/* cubby spill: saves standard input in a private file, named or anonymous. */
#include "cmd/commands.h"
#include "os/system.h"
#include "support/child.h"
#include "support/command.h"
#include "support/exit_status.h"
#include "support/janitor.h"
#include "support/message.h"
#include "support/spill_file.h"
#include "support/stream.h"
#include "support/target.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLACEHOLDER "{}"

enum {
    REMOVE = FIRST_OPTION_CODE
};

/* Takes a piece of input, and returns an exit status. */
typedef int sink_fn(void *context, const char *data, size_t size);

static int copy_stdin(sink_fn *sink, void *context)
{
    char buffer[1 << 16];
    int status = EXIT_YES;
    ssize_t count = 0;

    while (status == EXIT_YES && (count = stream_read_input(buffer, sizeof(buffer))) > 0)
        status = sink(context, buffer, (size_t)count);
    return count < 0 ? cli_fail_errno("standard input") : status;
}

static int to_writer(void *writer, const char *data, size_t size)
{
    cubby_error *error = NULL;

    return cubby_writer_write(writer, data, size, &error) < 0 ? cli_fail(&error) : EXIT_YES;
}

static int spill_named(const struct target *target)
{
    cubby_writer *writer = NULL;
    cubby_error *error = NULL;
    char *path;

    if (cubby_spill_begin(target->root, target->name, &writer, &error) < 0)
        return cli_fail(&error);

    int status = copy_stdin(to_writer, writer);

    if (status != EXIT_YES) {
        cubby_writer_abort(&writer);
        return status;
    }
    if (cubby_writer_commit(&writer, &error) < 0 ||
        cubby_spill_path(target->root, target->name, &path, &error) < 0)
        return cli_fail(&error);
    return target_print_path(path);
}

static int remove_named(const struct target *target)
{
    cubby_error *error = NULL;

    return cubby_spill_remove(target->root, target->name, &error) < 0 ? cli_fail(&error) : EXIT_YES;
}

static int to_descriptor(void *fd, const char *data, size_t size)
{
    return stream_write(*(int *)fd, data, size) ? EXIT_YES
                                                : cli_fail_errno("cannot write the spill file");
}

static char *substitute(const char *argument, const char *path)
{
    size_t count = 0;

    for (const char *at = argument; (at = strstr(at, PLACEHOLDER)) != NULL; at++)
        count++;

    char *result = malloc(strlen(argument) + count * strlen(path) + 1), *end = result;

    if (result == NULL)
        return NULL;
    for (const char *found; (found = strstr(argument, PLACEHOLDER)) != NULL;) {
        memcpy(end, argument, (size_t)(found - argument));
        end = stpcpy(end + (found - argument), path);
        argument = found + strlen(PLACEHOLDER);
    }
    (void)stpcpy(end, argument);
    return result;
}

static int run_with_path(const struct cli *cli, const char *path)
{
    char **argv = calloc(cli->operand_count + 1, sizeof(*argv));
    size_t count = 0;

    while (argv != NULL && count < cli->operand_count &&
           (argv[count] = substitute(cli->tail[count], path)) != NULL)
        count++;

    int status = argv != NULL && count == cli->operand_count
                     ? child_run(argv).status
                     : cli_fail_errno("cannot prepare the command");

    while (count > 0)
        free(argv[--count]);
    free(argv);
    return status;
}

static int fill_and_run(const struct cli *cli, int fd, const char *path)
{
    int status = copy_stdin(to_descriptor, &fd);

    /* Rewind, for a CMD that reads the descriptor itself. */
    if (status == EXIT_YES && lseek(fd, 0, SEEK_SET) < 0)
        status = cli_fail_errno("cannot rewind the spill file");
    return status == EXIT_YES ? run_with_path(cli, path) : status;
}

/* The file is closed before CMD runs: on Windows, many programs refuse one that has a writer. */
static int spill_in_directory(const struct cli *cli, const char *directory)
{
    char *path;
    int fd;

    if (asprintf(&path, "%s%sspill", directory, CBY_WINDOWS ? "\\" : "/") < 0)
        return cli_fail_errno("cannot name the spill file");

    int status = spill_file_create(path, &fd) ? copy_stdin(to_descriptor, &fd)
                                              : cli_fail_errno("cannot make '%s'", path);

    if (fd >= 0)
        (void)close(fd);
    if (status == EXIT_YES)
        status = run_with_path(cli, path);
    free(path);
    return status;
}

static int spill_in_scratch(const struct target *target)
{
    cubby_error *error = NULL;
    cubby_scratch *scratch;
    struct janitor janitor;

    if (cubby_scratch_open(target->root, &scratch, &error) < 0)
        return cli_fail(&error);

    int status = janitor_start(&janitor, scratch);

    if (status == EXIT_YES)
        status = spill_in_directory(target->cli, cubby_scratch_path(scratch));

    int removal = cubby_scratch_close(&scratch, &error) < 0 ? cli_fail(&error) : EXIT_YES;

    janitor_stop(&janitor);
    return status != EXIT_YES ? status : removal;
}

static int spill_anonymous(const struct target *target)
{
    char path[SPILL_PATH_SIZE];
    int fd, status = spill_file_open_nameless(target->root, &fd, path);

    if (fd < 0)
        return status == EXIT_YES ? spill_in_scratch(target) : status;
    status = fill_and_run(target->cli, fd, path);
    (void)close(fd);
    return status;
}

static int run(struct cli *cli)
{
    if (cli->tail == NULL && cli->operand_count == 1)
        return target_run(cli, cli->operands[0], cli_has(cli, REMOVE) ? remove_named : spill_named);
    if (cli->tail == NULL || cli->tail != cli->operands || *cli->tail == NULL ||
        cli_has(cli, REMOVE))
        return cli_fail_usage(cli, "give either one NAME, or '--' and a command");
    for (char **argument = cli->tail; *argument != NULL; argument++) {
        if (strstr(*argument, PLACEHOLDER) != NULL)
            return target_run(cli, NULL, spill_anonymous);
    }
    return cli_fail_usage(cli, "the command has no " PLACEHOLDER " to take the file's path");
}

const struct command spill_command = {
    .name = "spill",
    .summary = "put standard input in a private file",
    .help = "usage: cubby spill NAME [--remove] [--key K]\n"
            "       cubby spill -- CMD...\n\n"
            "Puts standard input in a 0600 file in the root. With a NAME, it prints the file's\n"
            "path, and the file stays. With CMD, the file has no name and ends with CMD, which\n"
            "gets a path to it in place of every {}.\n\n"
            "  --remove      remove the file NAME instead\n" KEY_HELP,
    .options = (const struct option[]){{"remove", no_argument, NULL, REMOVE}, {0}},
    .takes_name = true,
    .run = run,
};
