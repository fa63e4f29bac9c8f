/* cubby check: the path policy's answer for each path, one JSON line each, as the paths arrive. */
#include "cmd/commands.h"
#include "os/system.h"
#include "support/answers.h"
#include "support/command.h"
#include "support/exit_status.h"
#include "support/json.h"
#include "support/lines.h"
#include "support/message.h"
#include "support/rule_options.h"

#include <stdlib.h>
#include <string.h>

enum {
    NUL_SEPARATED = '0',
    ALLOW_ALL = FIRST_OPTION_CODE,
    BASE,
    STDIN,
    VERIFY_ROOTS,
    WRITE,
    ON_DISK,
};

/* Bytes that an editor or another tool, not the user, probably added to a line. */
enum encoding_issue {
    ISSUE_CR,
    ISSUE_BOM,
    ISSUE_UTF16,
    ISSUE_COUNT,
};

/* The steps below return 0 to go on, or else the status to exit with. */
struct check {
    const struct cli *cli;
    cubby_policy *policy;
    bool plain_roots; /* no root or base needs an escape in JSON */
    uint64_t flags;   /* for cubby_policy_check */
    bool any_answer;
    bool any_refusal;
    bool warned[ISSUE_COUNT];
    bool warned_of_limit;
    unsigned long long line_number;
    struct answers answers;
};

static int add_path(struct check *check, int code, const char *path)
{
    size_t length = strlen(path);
    cubby_error *error = NULL;

    if (!json_is_utf8(path, length))
        return cli_fail_usage(check->cli, "%s: %s must be UTF-8", path,
                              (rule_flags(code) & CUBBY_RULE_GLOB) != 0 ? "patterns"
                                                                        : "roots and the base");
    if (json_plain_length(path, length) < length)
        check->plain_roots = false;

    int result = code == RULE_ALLOW ? cubby_policy_allow(check->policy, path, &error)
                 : rule_restricts(code)
                     ? cubby_policy_restrict(check->policy, path, rule_flags(code), &error)
                     : cubby_policy_set_base(check->policy, path, &error);

    return result < 0 ? cli_fail(&error) : 0;
}

static int build_policy(struct check *check)
{
    const struct cli *cli = check->cli;
    uint64_t review = cli_has(cli, VERIFY_ROOTS) ? CUBBY_REVIEW_DISK : 0;
    cubby_error *error = NULL;

    if (cubby_policy_new(&check->policy, &error) < 0 ||
        (cli_has(cli, ALLOW_ALL) && cubby_policy_allow_all(check->policy, &error) < 0))
        return cli_fail(&error);
    /* On Windows, every path in an answer has backslashes. */
    check->plain_roots = !CBY_WINDOWS;
    for (size_t i = 0; i < cli->given_count; i++) {
        const struct given_option *option = &cli->given[i];
        int status = option->value != NULL ? add_path(check, option->code, option->value) : 0;

        if (status != 0)
            return status;
    }
    return cubby_policy_review(check->policy, review, cli->options, &error) < 0 ? cli_fail(&error)
                                                                                : 0;
}

/* Warns once for each issue, so that warnings cannot fill a pipe that the caller never reads. */
static int warn_once(struct check *check, enum encoding_issue issue)
{
    static const char *const causes[] = {
        [ISSUE_CR] = "ends in a carriage return, which counts as part of the name; "
                     "convert Windows (CRLF) line endings to LF",
        [ISSUE_BOM] = "starts with a byte order mark (BOM), which counts as part of the name; "
                      "write UTF-8 without one",
        [ISSUE_UTF16] = "starts with a UTF-16 byte order mark (BOM); convert the input to UTF-8",
    };

    if ((check->cli->option_flags & CUBBY_OPTION_STRICT) != 0) {
        cli_message("standard input: line %llu %s", check->line_number, causes[issue]);
        return EXIT_ACCESS;
    }
    if (!check->warned[issue])
        cli_warn(check->cli, "standard input: line %llu %s", check->line_number, causes[issue]);
    check->warned[issue] = true;
    return 0;
}

static bool starts_with(const char *line, size_t length, const char *mark)
{
    return length >= strlen(mark) && memcmp(line, mark, strlen(mark)) == 0;
}

static int check_encoding(struct check *check, const char *line, size_t length, char separator)
{
    int status = 0;

    if (starts_with(line, length, "\xef\xbb\xbf"))
        status = warn_once(check, ISSUE_BOM);
    else if (starts_with(line, length, "\xff\xfe") || starts_with(line, length, "\xfe\xff"))
        status = warn_once(check, ISSUE_UTF16);
    if (status == 0 && separator == '\n' && length > 0 && line[length - 1] == '\r')
        status = warn_once(check, ISSUE_CR);
    return status;
}

static int answer(struct check *check, const char *input, size_t length)
{
    bool plain = json_plain_length(input, length) == length;
    cubby_decision *decision;
    cubby_error *error = NULL;

    check->any_answer = true;
    if (!plain && !json_is_utf8(input, length)) {
        answer_encoding(&check->answers, input, length);
        check->any_refusal = true;
        return 0;
    }
    if (cubby_policy_check(check->policy, input, length, check->flags, check->cli->options,
                           &decision, &error) < 0)
        return cli_fail(&error);
    answer_decision(&check->answers, input, length, decision, plain && check->plain_roots);
    check->any_refusal |= decision->verdict != CUBBY_VERDICT_ALLOW;
    cubby_decision_free(&decision);
    return 0;
}

static void reject_long_line(struct check *check)
{
    if (!check->warned_of_limit)
        cli_message("standard input: line %llu is longer than the limit of %d MiB, and is rejected",
                    check->line_number, LINE_LIMIT_MIB);
    answer_too_long(&check->answers);
    check->warned_of_limit = check->any_answer = check->any_refusal = true;
}

/* Flushes the answers before blocking: the writer may be waiting for one before it goes on. */
static int wait_for_input(struct check *check, struct lines *lines)
{
    if (!answers_flush(&check->answers))
        return EXIT_SYSTEM; /* run prints the error */
    if (lines_fill(lines))
        return 0;
    (void)cli_fail_errno("standard input");
    return EXIT_SYSTEM;
}

/* Lines on Windows end in CRLF, and no name there holds a carriage return. */
static int answer_line(struct check *check, const char *line, size_t length, char separator)
{
    if (CBY_WINDOWS && separator == '\n' && length > 0 && line[length - 1] == '\r')
        length--;

    int status = check_encoding(check, line, length, separator);

    return status != 0 ? status : answer(check, line, length);
}

static int answer_lines(struct check *check, char separator)
{
    struct lines lines = {.separator = separator};
    enum line_status found;
    const char *line = NULL;
    size_t length = 0;
    int status = 0;

    while (status == 0 && (found = lines_next(&lines, &line, &length)) != LINE_END) {
        check->line_number += found != LINE_NEED_MORE;
        if (found == LINE_NEED_MORE)
            status = wait_for_input(check, &lines);
        else if (found == LINE_TOO_LONG)
            reject_long_line(check);
        else
            status = answer_line(check, line, length, separator);
    }
    lines_free(&lines);
    return status;
}

static int answer_all(struct check *check)
{
    const struct cli *cli = check->cli;
    int status = 0;

    for (size_t i = 0; i < cli->operand_count && status == 0; i++)
        status = answer(check, cli->operands[i], strlen(cli->operands[i]));
    if (status == 0 && (cli_has(cli, STDIN) || cli_has(cli, NUL_SEPARATED)))
        status = answer_lines(check, cli_has(cli, NUL_SEPARATED) ? '\0' : '\n');
    if (status == 0 && !check->any_answer)
        return cli_fail_usage(cli, "no paths to check; give them after '--', or on --stdin");
    return status == 0 && check->any_refusal ? EXIT_NO : status;
}

static int run(struct cli *cli)
{
    /* Paths must follow "--", or an untrusted one named "--allow-all" would change the policy. */
    if (cli->operand_count > 0 && cli->tail != cli->operands)
        return cli_fail_usage(cli, "put '--' before the path '%s'", cli->operands[0]);
    if (!cli_has(cli, RULE_ALLOW) && !cli_has(cli, ALLOW_ALL))
        return cli_fail_usage(cli, "give at least one --allow DIR, or --allow-all");

    cubby_error *error = NULL;

    cli->option_flags |= cli_has(cli, RULE_FOLLOW_ALLOWED) ? CUBBY_OPTION_FOLLOW_ALLOWED : 0;
    if (cubby_options_set_flags(cli->options, cli->option_flags, &error) < 0)
        return cli_fail(&error);

    struct check *check = calloc(1, sizeof(*check));

    if (check == NULL)
        return cli_fail_errno("check");
    check->cli = cli;
    check->flags =
        (cli_has(cli, WRITE) ? CUBBY_CHECK_WRITE : 0) |
        (cli_has(cli, ON_DISK) || cli_has(cli, RULE_FOLLOW_ALLOWED) ? CUBBY_CHECK_DISK : 0);

    int status = build_policy(check);

    if (status == 0)
        status = answer_all(check);
    if (!answers_flush(&check->answers)) {
        (void)cli_fail_errno("standard output");
        status = EXIT_SYSTEM;
    }
    cubby_policy_free(&check->policy);
    free(check);
    return status;
}

static const struct option options[] = {
    {"allow-all", no_argument, NULL, ALLOW_ALL},
    RULE_OPTIONS,
    {"write", no_argument, NULL, WRITE},
    {"on-disk", no_argument, NULL, ON_DISK},
    {"base", required_argument, NULL, BASE},
    {"stdin", no_argument, NULL, STDIN},
    {"null", no_argument, NULL, NUL_SEPARATED},
    {"verify-roots", no_argument, NULL, VERIFY_ROOTS},
    {0},
};

const struct command check_command = {
    .name = "check",
    .summary = "say whether an allow/deny policy admits each path",
    .help =
        "usage: cubby check (--allow DIR | --allow-all)... [OPTION]... [-- PATH...]\n\n"
        "Prints one JSON line for each path: allow, deny or reject. A path is allowed when it\n"
        "is within an allowed root and no denied one. Only its spelling counts, so open an\n"
        "allowed path with 'cubby fs', which refuses symlinks.\n\n"
        "  --allow DIR     allow DIR and all beneath it; each DIR is absolute and canonical\n"
        "  --allow-all     allow every path that is not denied\n"
        "  --deny DIR      deny DIR and all beneath it; a deny always wins\n"
        "  --deny-glob PATTERN  deny what a gitignore pattern matches in an allowed root\n"
        "  --read-only DIR, --read-only-glob PATTERN  deny these only with --write\n"
        "  --write         ask whether each path may be written\n"
        "  --on-disk       also deny what 'cubby fs' would refuse: symlinks, mounts, and other\n"
        "                  spellings of a denied name on a volume that folds case or Unicode\n"
        "  --follow-allowed  like --on-disk, but follow symlinks that end in an allowed root\n"
        "  --base DIR      where relative paths start, and which they may not leave\n"
        "                  (default: the first --allow, else /)\n"
        "  --verify-roots  warn of a root or base that is missing or behind a symlink\n"
        "  --stdin         after any PATH, read a path from each line (up to 16 MiB),\n"
        "                  answering before waiting for more\n"
        "  -0, --null      like --stdin, but each path ends in NUL\n\n"
        "exit status: 0 all allowed, 1 some denied or rejected, 2 usage or no path,\n"
        "  74 system error, 77 a warning under --strict\n",
    .options = options,
    .run = run,
};
