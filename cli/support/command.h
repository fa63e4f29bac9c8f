/* What a command declares, and the parsed command line that it is given. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <cubby.h>
#include <getopt.h>

struct cli;

/* A command's own options take codes from here up. */
#define FIRST_OPTION_CODE 300

struct command {
    const char *name;
    const char *summary; /* one line for cubby --help */
    const char *help;    /* for cubby NAME --help, starting with "usage: " */
    /* Its long options, ending in a zeroed one. A code that is a letter is a short option too. */
    const struct option *options;
    bool takes_name;    /* accepts --key */
    bool takes_timeout; /* and --busy-exit */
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
    bool has_busy_exit;
    int busy_exit;
    bool gave_up; /* a wait ended in EXIT_BUSY, which CMD's own 75 is not */

    struct given_option *given; /* the command's own options, in order */
    size_t given_count;
    char **operands; /* NULL-terminated; those after "--" included */
    size_t operand_count;
    char **tail; /* the part of operands after "--", or NULL when there was no "--" */
};

/* Not an exit status: the command line is good so far. */
#define PARSED (-1)

bool cli_has(const struct cli *cli, int code);
/* The last value given for the option, or NULL. */
const char *cli_value(const struct cli *cli, int code);

#endif
