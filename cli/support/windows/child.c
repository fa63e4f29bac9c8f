/* Finds CMD, quotes its arguments, runs it in a job and waits for it to end. */
#include "support/child.h"

#include "os/windows/console.h"
#include "os/windows/spawn.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/windows/command_line.h"
#include "support/windows/program.h"

static const struct child_result cannot_run = {EXIT_CANNOT_RUN, CHILD_NEVER_RAN};

static struct child_result fail_to_run(const char *name)
{
    int code = errno;

    if (code == ENOEXEC)
        (void)cli_fail_errno("cannot run '%s', which is no program or batch file for this system",
                             name);
    else
        (void)cli_fail_errno("cannot run '%s'", name);
    return code == ENOENT ? (struct child_result){EXIT_NOT_FOUND, CHILD_NEVER_RAN} : cannot_run;
}

/* An errno says little of some refusals, such as that of a program that needs an administrator. */
static struct child_result fail_to_start(const char *name, uint32_t windows_error)
{
    if (errno == ENOENT || errno == ENOEXEC)
        return fail_to_run(name);
    (void)cli_fail_errno("cannot run '%s' (Windows error %lu)", name, (unsigned long)windows_error);
    return cannot_run;
}

/* CMD runs under the console's own code page. */
static struct child_result run_on_console(const char *name, const char *program, const char *line)
{
    uint32_t windows_error, status;

    cby_console_end();

    bool has_started = cby_spawn(program, line, &windows_error) == 0;
    bool has_ended = has_started && cby_spawn_wait(&status) == 0;

    cby_console_begin();
    if (!has_started)
        return fail_to_start(name, windows_error);
    if (!has_ended)
        return (struct child_result){cli_fail_errno("cannot wait for '%s'", name), CHILD_DIED};
    return (struct child_result){(int)status,
                                 cby_exit_is_death(status) ? CHILD_DIED : CHILD_EXITED};
}

/* Frees line, which is NULL if there was no memory for it. */
static struct child_result run_line(const char *name, const char *program, char *line,
                                    size_t longest)
{
    struct child_result result = cannot_run;

    if (line == NULL)
        return fail_to_run(name);
    if (command_line_length(line) <= longest)
        result = run_on_console(name, program, line);
    else
        cli_message("cannot run '%s': its command line has %zu characters, and the limit is %zu",
                    name, command_line_length(line), longest);
    free(line);
    return result;
}

static bool check_for_batch(const char *name, const char *word)
{
    if (command_line_is_safe_for_batch(word))
        return true;
    cli_message("cannot run '%s': a batch file cannot safely be given a double quote, a percent "
                "sign or a control character, as in '%s'",
                name, word);
    return false;
}

static struct child_result run_batch(const char *script, char **argv)
{
    if (!check_for_batch(argv[0], script))
        return cannot_run;
    for (char **word = argv + 1; *word != NULL; word++) {
        if (!check_for_batch(argv[0], *word))
            return cannot_run;
    }

    char *shell = cby_shell_path();

    if (shell == NULL)
        return fail_to_run("cmd.exe");

    struct child_result result =
        run_line(argv[0], shell, command_line_for_batch(script, argv + 1), LONGEST_BATCH_LINE);

    free(shell);
    return result;
}

int child_prepare(void)
{
    return cby_spawn_prepare() < 0 ? cli_fail_errno("cannot make a job for the command") : EXIT_YES;
}

int child_setenv(const char *name, const char *value)
{
    return _putenv_s(name, value != NULL ? value : "") == 0 ? 0 : -1;
}

struct child_result child_run(char **argv)
{
    char *path = program_find(argv[0]);

    if (path == NULL)
        return fail_to_run(argv[0]);

    struct child_result result =
        program_is_batch(path) ? run_batch(path, argv)
                               : run_line(argv[0], path, command_line_for_program(path, argv + 1),
                                          LONGEST_PROGRAM_LINE);

    free(path);
    return result;
}
