/* Runs clang-tidy on each unit, several at once, and checks that it really analysed it. */
#include "runner.h"

#include "alloc.h"
#include "compare.h"
#include "config.h"
#include "diagnostics.h"
#include "exit_status.h"
#include "flags.h"
#include "message.h"
#include "process.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_DETAILS = 10
};

/* The plugin prints this line to show that it ran: clang-tidy exits 0 even if it did not. */
static const char handshake[] = "cubby-lint: analysed";

struct job {
    struct unit *unit; /* NULL while the slot is free */
    struct process process;
    struct strings refused; /* flags that clang would not take for this unit */
};

struct runner {
    const struct options *options;
    const struct toolchain *toolchain;
    struct findings *findings;
    struct strings *refused; /* for any unit */
    struct strings unknown;  /* the refused flags that clang does not know at all */
};

static void build_command(struct strings *argv, const struct runner *runner, const struct job *job)
{
    const struct strings *flags = &job->unit->flags;

    strings_take(argv, format("--load=%s", runner->toolchain->plugin));
    strings_take(argv, format("--export-fixes=/proc/self/fd/%d", job->process.fds[STREAM_EXPORT]));
    strings_add(argv, "--quiet");
    /* Pass flags as --extra-arg-before: given a bad one after "--", clang-tidy drops them all. */
    for (size_t i = 0; i < flags->count; i++)
        if (!strings_contain(&runner->unknown, flags->items[i]) &&
            !strings_contain(&job->refused, flags->items[i]))
            strings_take(argv, format("--extra-arg-before=%s", flags->items[i]));
    /* -Wno-everything hides warnings that are errors by default; -w, those made so by pragma. */
    strings_add(argv, "--extra-arg=-Wno-everything");
    strings_add(argv, "--extra-arg=-w");
    strings_add(argv, job->unit->file);
    strings_add(argv, "--");
}

static bool start(const struct runner *runner, struct job *job)
{
    char *config = config_argument(job->unit, runner->options);
    struct strings argv = {0};

    if (config == NULL)
        return false;
    strings_add(&argv, runner->toolchain->clang_tidy);
    strings_take(&argv, config);
    bool started = process_open(&job->process);
    if (started) {
        build_command(&argv, runner, job);
        started = process_start(&job->process, job->unit->directory, argv.items);
    }
    if (!started) {
        unit_fail(job->unit, format("cannot start clang-tidy: %s", strerror(errno)));
        process_close(&job->process);
    }
    strings_free(&argv);
    return started;
}

static void add_once(struct strings *list, const char *text)
{
    if (!strings_contain(list, text))
        strings_add(list, text);
}

/*
 * Finds the flags that clang's errors refuse, and returns whether any is new. A fixed list of
 * gcc-only flags would go stale.
 */
static bool learn_refused_flags(struct runner *runner, struct job *job,
                                const struct findings *errors)
{
    size_t before = job->refused.count;

    for (size_t i = 0; i < errors->count; i++) {
        const struct remark *error = &errors->items[i].remarks[0];
        for (size_t j = 0; error->location.path == NULL && j < job->unit->flags.count; j++) {
            const char *flag = job->unit->flags.items[j];
            if (!flag_is_refused(flag, error->text))
                continue;
            add_once(&job->refused, flag);
            add_once(runner->refused, flag);
            if (starts_with(error->text, "unknown argument"))
                add_once(&runner->unknown, flag);
        }
    }
    return job->refused.count > before;
}

static void add_detail(struct unit *unit, char *line)
{
    if (unit->details.count < MAX_DETAILS) {
        strings_take(&unit->details, line);
        return;
    }
    if (unit->details.count == MAX_DETAILS)
        strings_add(&unit->details, "(and more)");
    free(line);
}

static void fail_for_errors(struct unit *unit, const struct findings *errors,
                            const struct options *options)
{
    bool only_limits = true;

    for (size_t i = 0; i < errors->count; i++) {
        const struct remark *error = &errors->items[i].remarks[0];
        only_limits = only_limits && starts_with(error->text, LIMIT_PREFIX);
        add_detail(unit, text_heading(error, "error", options));
    }
    if (only_limits)
        unit_fail(unit, copy("the analysis reached a limit"));
    else if (options->database == NULL && options->flags.count == 0)
        unit_fail(unit, copy("it does not compile; if it needs flags, give them after --, or -p"));
    else
        unit_fail(unit, copy("it does not compile"));
}

/* Splits clang-tidy's messages into lines, and tells whether the handshake was among them. */
static bool split_messages(struct strings *lines, char *messages)
{
    bool confirmed = false;

    for (char *line; (line = strsep(&messages, "\n")) != NULL;) {
        if (equal(line, handshake))
            confirmed = true;
        else if (line[0] != '\0')
            strings_add(lines, line);
    }
    return confirmed;
}

static void check_outcome(const struct runner *runner, struct job *job, int status,
                          const struct findings *errors)
{
    const char *program = runner->toolchain->clang_tidy;
    struct unit *unit = job->unit;
    struct strings lines = {0};
    bool confirmed = split_messages(&lines, job->process.texts[STREAM_ERR]);

    if (WIFSIGNALED(status))
        unit_fail(unit, format("%s died of signal %d (%s)", program, WTERMSIG(status),
                               strsignal(WTERMSIG(status))));
    else if (errors->count > 0)
        fail_for_errors(unit, errors, runner->options);
    else if (WEXITSTATUS(status) != 0)
        unit_fail(unit, format("%s exited with status %d", program, WEXITSTATUS(status)));
    else if (!confirmed)
        unit_fail(unit, format("the plugin %s did not run in %s; are they for the same LLVM?",
                               runner->toolchain->plugin, program));
    if (unit->failure != NULL && unit->details.count == 0)
        for (size_t i = 0; i < lines.count; i++)
            add_detail(unit, copy(lines.items[i]));
    strings_free(&lines);
}

/* Collects the result of a job. True if the unit is to be tried again, with fewer flags. */
static bool finish(struct runner *runner, struct job *job, int status)
{
    struct findings findings = {0};
    struct findings errors = {0};
    bool again = false;

    if (process_collect(&job->process)) {
        diagnostics_read(job->unit, &job->process, &findings, &errors);
        again = learn_refused_flags(runner, job, &errors);
        if (!again) {
            check_outcome(runner, job, status, &errors);
            findings_move(runner->findings, &findings, &runner->options->disabled);
        }
    } else {
        unit_fail(job->unit, format("cannot read clang-tidy's output: %s", strerror(errno)));
    }
    findings_free(&findings);
    findings_free(&errors);
    process_close(&job->process);
    return again;
}

static void release(struct job *job)
{
    job->unit = NULL;
    strings_free(&job->refused);
}

/* Waits for any child. True if that frees a slot. */
static bool reap(struct runner *runner, struct job *jobs)
{
    int status;
    pid_t pid = wait(&status);

    if (pid < 0) {
        print_error("cannot wait for clang-tidy: %s", strerror(errno));
        _exit(EXIT_TROUBLE);
    }
    for (struct job *job = jobs; job < jobs + runner->options->jobs; job++) {
        if (job->unit == NULL || job->process.pid != pid)
            continue;
        if (finish(runner, job, status) && start(runner, job))
            return false;
        release(job);
        return true;
    }
    return false;
}

/* Starts the unit in a free slot. The caller makes sure that there is one. */
static bool launch(const struct runner *runner, struct job *jobs, struct unit *unit)
{
    struct job *job = jobs;

    while (job->unit != NULL)
        job++;
    job->unit = unit;
    if (unit->failure == NULL && start(runner, job))
        return true;
    release(job);
    return false;
}

static bool shows_progress(void)
{
    const char *terminal = getenv("TERM");

    return isatty(STDERR_FILENO) && (terminal == NULL || !equal(terminal, "dumb"));
}

void runner_run(struct units *units, const struct options *options,
                const struct toolchain *toolchain, struct findings *findings,
                struct strings *refused)
{
    struct runner runner = {options, toolchain, findings, refused, {0}};
    struct job *jobs = must_alloc(calloc(options->jobs, sizeof(*jobs)));
    bool progress = shows_progress();
    size_t next = 0;
    size_t running = 0;

    while (next < units->count || running > 0) {
        if (next < units->count && running < options->jobs) {
            running += launch(&runner, jobs, &units->items[next++]);
            continue;
        }
        if (progress)
            fprintf(stderr, "\rcubby-lint: %zu/%zu files", next - running, units->count);
        running -= reap(&runner, jobs);
    }
    if (progress)
        fputs("\r\033[K", stderr);
    strings_free(&runner.unknown);
    free(jobs);
}
