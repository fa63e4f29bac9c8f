/*
 * Parses the command line. Only the table format of getopt_long(3) is used: the function accepts
 * abbreviations, which a later option could make ambiguous, and loses the position of "--".
 */
#include "support/arguments.h"

#include "support/duration.h"
#include "support/exit_status.h"
#include "support/help.h"
#include "support/message.h"
#include "support/number.h"
#include "support/startup.h"

#include <stdlib.h>
#include <string.h>

enum {
    SCOPE = 256,
    PARENT,
    STRICT,
    KEY,
    TIMEOUT,
    BUSY_EXIT
};

static const struct option global_options[] = {
    {"app", required_argument, NULL, 'a'},       {"scope", required_argument, NULL, SCOPE},
    {"parent", required_argument, NULL, PARENT}, {"strict", no_argument, NULL, STRICT},
    {"quiet", no_argument, NULL, 'q'},           {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},         {0},
};
static const struct option name_options[] = {{"key", required_argument, NULL, KEY}, {0}};
static const struct option timeout_options[] = {{"timeout", required_argument, NULL, TIMEOUT},
                                                {"busy-exit", required_argument, NULL, BUSY_EXIT},
                                                {0}};

struct parser {
    struct cli *cli;
    const struct command *const *commands;
    char **next;
};

/* Looks for a long name of this length, or, when name is NULL, for the letter. */
static const struct option *search(const struct option *table, const char *name, size_t length,
                                   int letter)
{
    for (; table != NULL && table->name != NULL; table++) {
        if (name == NULL ? table->val == letter
                         : strlen(table->name) == length && memcmp(table->name, name, length) == 0)
            return table;
    }
    return NULL;
}

static const struct option *find_option(const struct command *command, const char *name,
                                        size_t length, int letter, bool *is_own)
{
    const struct option *found = NULL;

    if (command != NULL)
        found = search(command->options, name, length, letter);
    *is_own = found != NULL;
    if (found == NULL && command != NULL && command->takes_name)
        found = search(name_options, name, length, letter);
    if (found == NULL && command != NULL && command->takes_timeout)
        found = search(timeout_options, name, length, letter);
    return found != NULL ? found : search(global_options, name, length, letter);
}

static int set_scope(struct cli *cli, const char *word)
{
    static const char *const words[] = {
        [CUBBY_SCOPE_AUTO] = "auto",
        [CUBBY_SCOPE_BOOT] = "boot",
        [CUBBY_SCOPE_PERSISTENT] = "persistent",
    };
    cubby_error *error = NULL;

    for (size_t i = 0; i < sizeof(words) / sizeof(*words); i++) {
        if (strcmp(word, words[i]) != 0)
            continue;
        return cubby_options_set_scope(cli->options, (cubby_scope)i, &error) < 0 ? cli_fail(&error)
                                                                                 : PARSED;
    }
    return cli_fail_usage(cli, "unknown scope '%s'; use auto, boot or persistent", word);
}

static int apply_value(struct cli *cli, int code, const char *value)
{
    cubby_error *error = NULL;

    switch (code) {
    case 'a':
        cli->app = value;
        return PARSED;
    case SCOPE:
        return set_scope(cli, value);
    case PARENT:
        return cubby_options_set_parent(cli->options, value, &error) < 0 ? cli_fail(&error)
                                                                         : PARSED;
    case KEY:
        cli->key = value;
        return PARSED;
    case BUSY_EXIT:
        cli->has_busy_exit = true;
        return number_parse(cli, "busy-exit", value, 0, 255, &cli->busy_exit);
    default:
        cli->has_timeout = true;
        if (duration_parse(value, &cli->timeout_ms))
            return PARSED;
        return cli_fail_usage(cli, "bad duration '%s'; write 5, 0.5, 500ms, 2m or 1h, up to a year",
                              value);
    }
}

static int apply_switch(const struct parser *parser, int code)
{
    struct cli *cli = parser->cli;
    cubby_error *error = NULL;

    switch (code) {
    case STRICT:
        cli->option_flags = CUBBY_OPTION_STRICT;
        return cubby_options_set_flags(cli->options, cli->option_flags, &error) < 0
                   ? cli_fail(&error)
                   : PARSED;
    case 'q':
        cli->quiet = true;
        return PARSED;
    case 'h':
        help_print(cli, parser->commands);
        return EXIT_YES;
    default:
        (void)printf("cubby %s\n", cubby_version());
        return EXIT_YES;
    }
}

/* value is the text attached to the option, as in --name=value or -nvalue, or NULL. */
static int take_option(struct parser *parser, const struct option *option, bool is_own,
                       const char *value)
{
    struct cli *cli = parser->cli;

    if (option->has_arg == no_argument && value != NULL)
        return cli_fail_usage(cli, "--%s takes no value", option->name);
    if (option->has_arg == required_argument && value == NULL) {
        if (*parser->next == NULL)
            return cli_fail_usage(cli, "--%s needs a value", option->name);
        value = *parser->next++;
    }
    if (!is_own)
        return value != NULL ? apply_value(cli, option->val, value)
                             : apply_switch(parser, option->val);
    cli->given[cli->given_count++] = (struct given_option){option->val, value};
    return PARSED;
}

static int take_long_option(struct parser *parser, const char *name)
{
    size_t length = strcspn(name, "=");
    bool is_own;
    const struct option *option = find_option(parser->cli->command, name, length, 0, &is_own);

    if (option == NULL)
        return cli_fail_usage(parser->cli, "unknown option '--%s'", name);
    return take_option(parser, option, is_own, name[length] == '=' ? name + length + 1 : NULL);
}

static int take_short_options(struct parser *parser, const char *letters)
{
    int status = PARSED;

    while (*letters != '\0' && status == PARSED) {
        char letter = *letters++;
        bool is_own;
        const struct option *option = find_option(parser->cli->command, NULL, 0, letter, &is_own);

        if (option == NULL)
            return cli_fail_usage(parser->cli, "unknown option '-%c'", letter);
        if (option->has_arg == required_argument)
            return take_option(parser, option, is_own, *letters != '\0' ? letters : NULL);
        status = take_option(parser, option, is_own, NULL);
    }
    return status;
}

static int take_word(struct parser *parser, char *word)
{
    struct cli *cli = parser->cli;

    if (cli->command != NULL && cli->command->takes_no_operands)
        return cli_fail_usage(cli, "unexpected '%s'; name the app with -a", word);
    if (cli->command != NULL) {
        cli->operands[cli->operand_count++] = word;
        return PARSED;
    }
    for (const struct command *const *command = parser->commands; *command != NULL; command++) {
        if (strcmp((*command)->name, word) == 0) {
            cli->command = *command;
            return PARSED;
        }
    }
    return cli_fail_usage(cli, "unknown command '%s'", word);
}

static int take_argument(struct parser *parser)
{
    struct cli *cli = parser->cli;
    char *argument = *parser->next++;

    if (cli->tail != NULL || argument[0] != '-' || argument[1] == '\0')
        return take_word(parser, argument);
    if (argument[1] != '-')
        return take_short_options(parser, argument + 1);
    if (argument[2] != '\0')
        return take_long_option(parser, argument + 2);
    if (cli->command != NULL)
        cli->tail = cli->operands + cli->operand_count;
    return PARSED;
}

static int allocate(struct cli *cli, int argc, char **argv)
{
    cubby_error *error = NULL;
    size_t max_options = 1;

    /* Each letter of an argument can be an option. */
    for (int i = 1; i < argc; i++)
        max_options += argv[i][0] == '-' ? strlen(argv[i]) : 0;
    cli->given = calloc(max_options, sizeof(*cli->given));
    cli->operands = calloc((size_t)argc + 1, sizeof(*cli->operands));
    if (cli->given == NULL || cli->operands == NULL)
        return cli_fail_errno("reading the command line");
    if (cubby_options_new(&cli->options, &error) < 0)
        return cli_fail(&error);
    cubby_options_set_reporter(cli->options, cli_report, cli);
    return PARSED;
}

int cli_parse(struct cli *cli, const struct command *const *commands, int argc, char **argv)
{
    struct parser parser = {cli, commands, argc > 0 ? argv + 1 : argv};
    const char *app = startup_getenv("CUBBY_APP");
    int status = allocate(cli, argc, argv);

    cli->app = app != NULL && *app != '\0' ? app : "cubby";
    cli->timeout_ms = -1;
    while (status == PARSED && *parser.next != NULL)
        status = take_argument(&parser);
    if (status == PARSED && cli->command == NULL)
        return cli_fail_usage(cli, "no command given");
    return status;
}

void cli_free(struct cli *cli)
{
    cubby_options_free(&cli->options);
    free(cli->given);
    free(cli->operands);
}
