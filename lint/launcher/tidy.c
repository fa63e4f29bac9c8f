/* Starts clang-tidy, and checks that the plugin really ran in it. */
#include "tidy.h"

#include "alloc.h"
#include "compare.h"
#include "diagnostics.h"
#include "message.h"
#include "path.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

/* The plugin prints this line to show that it ran: clang-tidy exits 0 even if it did not. */
static const char handshake[] = "cubby-lint: analysed";
/* When the plugin cannot go on, as with a bad model, it prints this and the reason, and exits. */
static const char refusal[] = "cubby-lint: ";

bool tidy_prepare(void)
{
    /* Reset SIGCHLD: while it is ignored, the kernel discards clang-tidy's exit status. */
    if (signal(SIGCHLD, SIG_DFL) != SIG_ERR && setenv("CUBBY_LINT_HANDSHAKE", "1", 1) == 0 &&
        unsetenv(SUMMARY_VARIABLE) == 0 && unsetenv(PROGRAM_VARIABLE) == 0)
        return true;
    print_error("cannot prepare to run clang-tidy: %s", strerror(errno));
    return false;
}

static void build_arguments(struct strings *argv, const struct tidy_command *command, int export)
{
    strings_add(argv, command->toolchain->clang_tidy);
    strings_take(argv, format("--config=%s", command->config));
    strings_take(argv, format("--load=%s", command->toolchain->plugin));
    strings_take(argv, format("--export-fixes=/proc/self/fd/%d", export));
    strings_add(argv, "--quiet");
    /* Pass flags as --extra-arg-before: given a bad one after "--", clang-tidy drops them all. */
    for (size_t i = 0; i < command->flags->count; i++)
        strings_take(argv, format("--extra-arg-before=%s", command->flags->items[i]));
    /* -Wno-everything hides warnings that are errors by default; -w, those made so by pragma. */
    strings_add(argv, "--extra-arg=-Wno-everything");
    strings_add(argv, "--extra-arg=-w");
    strings_add(argv, command->file);
    strings_add(argv, "--");
}

char *tidy_start(struct process *process, const struct tidy_command *command)
{
    struct strings argv = {0};
    char *setting = format("%s=%s", command->variable, command->value);
    char *problem = NULL;
    bool started = process_open(process);

    if (started) {
        build_arguments(&argv, command, process->fds[STREAM_EXPORT]);
        started = process_start(process, command->directory, argv.items, setting);
    }
    if (!started) {
        problem = format("cannot start clang-tidy: %s", strerror(errno));
        process_close(process);
    }
    strings_free(&argv);
    free(setting);
    return problem;
}

/* A directory that clang ignores now counts too: it may exist in a later run. */
static void add_search_directory(struct strings *search_path, char *line, const char *directory)
{
    char *quote = strchr(line, '"');

    if (starts_with(line, "ignoring ") && quote != NULL && ends_with(quote + 1, "\"")) {
        line[strlen(line) - 1] = '\0';
        strings_take(search_path, path_join(directory, quote + 1));
    } else if (line[0] == ' ' && line[1] != ' ' && line[1] != '"') {
        strings_take(search_path, path_join(directory, line + 1));
    }
}

static void read_messages(struct tidy_result *result, char *text, const char *directory)
{
    bool verbose = false;

    for (char *line; (line = strsep(&text, "\n")) != NULL;) {
        if (equal(line, "clang Invocation:"))
            verbose = strstr(text != NULL ? text : "", "\nEnd of search list.\n") != NULL;
        else if (equal(line, "End of search list."))
            verbose = false;
        else if (verbose)
            add_search_directory(&result->search_path, line, directory);
        else if (equal(line, handshake))
            result->confirmed = true;
        else if (result->failure == NULL && starts_with(line, refusal))
            result->failure = copy(line + strlen(refusal));
        else if (line[0] != '\0')
            strings_add(&result->messages, line);
    }
}

static char *find_failure(const struct tidy_result *result, int status,
                          const struct toolchain *toolchain)
{
    const char *program = toolchain->clang_tidy;

    if (WIFSIGNALED(status))
        return format("%s died of signal %d (%s)", program, WTERMSIG(status),
                      strsignal(WTERMSIG(status)));
    if (result->errors.count > 0)
        return NULL;
    if (WEXITSTATUS(status) != 0)
        return format("%s exited with status %d", program, WEXITSTATUS(status));
    if (!result->confirmed)
        return format("the plugin %s did not run in %s; are they for the same LLVM?",
                      toolchain->plugin, program);
    return NULL;
}

void tidy_finish(struct tidy_result *result, struct process *process,
                 const struct toolchain *toolchain, const char *directory, struct table *sources)
{
    *result = (struct tidy_result){0};
    if (!process_collect(process)) {
        result->failure = format("cannot read clang-tidy's output: %s", strerror(errno));
        return;
    }
    read_messages(result, process->texts[STREAM_ERR], directory);
    if (result->failure == NULL)
        result->failure =
            diagnostics_read(process, directory, sources, &result->findings, &result->errors);
    if (result->failure == NULL)
        result->failure = find_failure(result, process->status, toolchain);
}

void tidy_result_free(struct tidy_result *result)
{
    findings_free(&result->findings);
    findings_free(&result->errors);
    strings_free(&result->messages);
    strings_free(&result->search_path);
    free(result->failure);
}
