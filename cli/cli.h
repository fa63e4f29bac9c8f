/* What the commands of cubby(1) share. They see the library through cubby.h alone. */
#ifndef CLI_H
#define CLI_H

#include <cubby.h>
#include <getopt.h>
#include <stdio.h>

enum {
    EXIT_YES = 0,
    EXIT_NO = 1,
    EXIT_USAGE = 2,
    EXIT_REFUSED = 65,
    EXIT_MISSING = 66,
    EXIT_SYSTEM = 74,
    EXIT_BUSY = 75,
    EXIT_ACCESS = 77,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNAL_BASE = 128,
};

struct cli;

/* A command's own options take codes from here up. */
#define FIRST_OPTION_CODE 300

struct command {
    const char *name;
    const char *summary; /* one line for cubby --help */
    const char *help;    /* for cubby NAME --help, starting with "usage: " */
    /* Its own long options, ending in a zeroed one. A code that is a letter is a short option too.
     */
    const struct option *options;
    bool takes_name; /* accepts --key */
    bool takes_timeout;
    bool takes_no_operands;
    /* Returns the exit status. main flushes standard output and checks it. */
    int (*run)(struct cli *cli);
};

struct given_option {
    int code;
    const char *value; /* NULL when the option takes none */
};

/* The parsed command line. Options may stand before or after operands. */
struct cli {
    const struct command *command;
    const char *app;
    cubby_options *options; /* scope, parent, reporter and option_flags are set */
    uint64_t option_flags;  /* CUBBY_OPTION_STRICT or 0 */
    bool quiet;
    const char *key;
    bool has_timeout;
    int64_t timeout_ms; /* -1 unless given */

    struct given_option *given; /* the command's own options, in order */
    size_t given_count;
    char **operands; /* NULL-terminated; those after "--" included */
    size_t operand_count;
    char **tail; /* the part of operands after "--", or NULL when there was no "--" */
};

/* arguments.c */
#define PARSED (-1)
/* Returns PARSED, or the status to exit with. */
int cli_parse(struct cli *cli, const struct command *const *commands, int argc, char **argv);
void cli_free(struct cli *cli);
bool cli_has(const struct cli *cli, int code);
/* The last value given for the option, or NULL. */
const char *cli_value(const struct cli *cli, int code);

/* message.c. Each message is one line on standard error, escaped as a whole. */
#define CLI_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))

/* Prints and frees the error, and returns the exit status that it stands for. */
int cli_fail(cubby_error **error);
/* The same for a call of the command's own that set errno: "cubby: WHAT: strerror". */
int cli_fail_errno(const char *format, ...) CLI_PRINTF(1);
/* Says what is wrong and where help is. Returns EXIT_USAGE. */
int cli_fail_usage(const struct cli *cli, const char *format, ...) CLI_PRINTF(2);
/* "cubby: ...". */
void cli_say(const char *format, ...) CLI_PRINTF(1);
/* "cubby: warning: ...", unless -q was given. */
void cli_warn(const struct cli *cli, const char *format, ...) CLI_PRINTF(2);
/* Writes text with its control characters escaped, for listings. */
void cli_put_escaped(const char *text, FILE *stream);
/* The library's reporter; the context is the struct cli. */
void cli_report(void *context, cubby_severity severity, const cubby_error *error);

extern const struct command path_command, lock_command, flag_command, socket_command, once_command,
    spill_command, status_command, doctor_command, clean_command, fs_command, copy_command,
    check_command;

#endif
