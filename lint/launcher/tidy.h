/* One run of clang-tidy with the plugin, in either phase. */
#ifndef LINT_TIDY_H
#define LINT_TIDY_H

#include "findings.h"
#include "process.h"
#include "string_list.h"
#include "table.h"
#include "toolchain.h"

/* The plugin writes a unit's summary to the file that the first names, or checks a program. */
#define SUMMARY_VARIABLE "CUBBY_LINT_SUMMARY"
#define PROGRAM_VARIABLE "CUBBY_LINT_PROGRAM"

struct tidy_command {
    const struct toolchain *toolchain;
    const char *config;
    const char *directory;
    const char *file;
    const struct strings *flags;
    const char *variable; /* which tells the plugin the phase */
    const char *value;
};

struct tidy_result {
    struct findings findings;
    struct findings errors;     /* the compiler's, and the limits that the analysis reached */
    struct strings messages;    /* the other lines of standard error */
    struct strings search_path; /* for headers, if the flags had -v; each is absolute */
    bool confirmed;             /* the plugin ran to its end */
    char *failure;              /* what went wrong that the errors do not explain, or NULL */
};

/* Sets this process up to run clang-tidy. Prints the reason if it returns false. */
bool tidy_prepare(void);
/* Returns NULL, or why it could not start. */
char *tidy_start(struct process *process, const struct tidy_command *command);
/* Reads what the ended process wrote. `directory` is where it ran. */
void tidy_finish(struct tidy_result *result, struct process *process,
                 const struct toolchain *toolchain, const char *directory, struct table *sources);
void tidy_result_free(struct tidy_result *result);

#endif
