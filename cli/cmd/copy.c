/* cubby copy: a file or a tree, from beneath one directory to beneath another. */
#include "cmd/commands.h"
#include "support/audit.h"
#include "support/command.h"
#include "support/fs_options.h"
#include "support/fs_roots.h"
#include "support/fs_system.h"
#include "support/message.h"
#include "support/stream.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define REDRAW_MS 100

struct progress {
    struct cli *cli;
    bool enabled;
    int width; /* of the line that is showing */
    int64_t due_ms;
};

static volatile sig_atomic_t caught_signal;

static void catch_signal(int number)
{
    caught_signal = number;
}

static void erase(struct progress *progress)
{
    if (progress->width > 0)
        (void)fprintf(stderr, "\r%*s\r", progress->width, "");
    progress->width = 0;
}

static bool show_progress(void *context, uint64_t entries, uint64_t bytes)
{
    struct progress *progress = context;
    struct timespec now;

    if (progress->enabled && clock_gettime(CLOCK_MONOTONIC, &now) == 0) {
        int64_t now_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;

        if (now_ms >= progress->due_ms) {
            progress->due_ms = now_ms + REDRAW_MS;
            progress->width = fprintf(stderr, "\rcopying: entry %" PRIu64 ", %.1f MiB", entries,
                                      (double)bytes / (1 << 20));
        }
    }
    return caught_signal == 0;
}

static void report(void *context, cubby_severity severity, const cubby_error *error)
{
    struct progress *progress = context;

    erase(progress);
    cli_report(progress->cli, severity, error);
}

static int set_limit(const struct cli *cli, int code, cubby_limit limit)
{
    cubby_error *error = NULL;
    uint64_t value = 0;
    int status = fs_number_option(cli, code, &value);

    if (status != 0 || !cli_has(cli, code))
        return status;
    return cubby_options_set_limit(cli->options, limit, value, &error) < 0 ? cli_fail(&error) : 0;
}

/* Reads a number that the byte end follows, and moves *text past both. */
static bool read_id(const char **text, char end, uint32_t *id)
{
    char *stop;
    unsigned long long number = strtoull(*text, &stop, 10);
    bool is_good = **text >= '0' && **text <= '9' && *stop == end && number < UINT32_MAX;

    *id = (uint32_t)number;
    *text = stop + 1;
    return is_good;
}

static int set_owner(const struct cli *cli)
{
    const char *text = cli_value(cli, FS_OWNER), *rest = text;
    uint32_t uid, gid;

    if (text == NULL)
        return 0;
    if (!read_id(&rest, ':', &uid) || !read_id(&rest, '\0', &gid))
        return cli_fail_usage(cli, "bad --owner '%s'; write UID:GID, in numbers", text);
    cubby_options_set_owner(cli->options, uid, gid);
    return 0;
}

static int check_usage(const struct cli *cli)
{
    int status = cli->operand_count == 2 ? 0 : cli_fail_usage(cli, "copy takes SRC and DST");

    if (status == 0)
        status = set_owner(cli);
    if (status == 0)
        status = set_limit(cli, FS_MAX_BYTES, CUBBY_LIMIT_BYTES);
    if (status == 0)
        status = set_limit(cli, FS_MAX_ENTRIES, CUBBY_LIMIT_ENTRIES);
    return status != 0 ? status : set_limit(cli, FS_MAX_DEPTH, CUBBY_LIMIT_DEPTH);
}

static int copy(struct cli *cli, cubby_dir *from, cubby_dir *to)
{
    struct progress progress = {.cli = cli,
                                .enabled = !cli->quiet && stream_is_terminal(STDERR_FILENO)};
    uint64_t flags = (cli_has(cli, FS_NO_REPLACE) ? CUBBY_COPY_NO_REPLACE : 0) |
                     (cli_has(cli, FS_NO_SYNC) ? CUBBY_COPY_NO_SYNC : 0) |
                     (cli_has(cli, FS_SKIP_UNSAFE) ? CUBBY_COPY_SKIP_UNSAFE : 0) |
                     (cli_has(cli, FS_SKIP_UNREADABLE) ? CUBBY_COPY_SKIP_UNREADABLE : 0) |
                     (cli_has(cli, FS_KEEP_LINKS) ? CUBBY_COPY_KEEP_LINKS : 0) |
                     (cli_has(cli, FS_KEEP_TIMES) ? CUBBY_COPY_KEEP_TIMES : 0) |
                     (cli_has(cli, FS_ALLOW_HARDLINKS) ? CUBBY_COPY_ALLOW_HARDLINKS : 0);
    cubby_error *error = NULL;

    cubby_options_set_progress(cli->options, show_progress, &progress);
    cubby_options_set_reporter(cli->options, report, &progress);
    /* After a signal, the copy stops at its next step and removes its temporary files. */
    fs_catch_signals(catch_signal);

    int result =
        cubby_dir_copy(from, cli->operands[0], to, cli->operands[1], flags, cli->options, &error);

    erase(&progress);
    cubby_options_set_progress(cli->options, NULL, NULL);
    cubby_options_set_reporter(cli->options, cli_report, cli);
    return result < 0 ? cli_fail(&error) : 0;
}

static int run(struct cli *cli)
{
    static const int roots[] = {FS_FROM, FS_TO};
    cubby_dir *dirs[] = {NULL, NULL};
    struct audit audit = {0};
    int status = check_usage(cli);

    if (status == 0)
        status = fs_prepare(cli, &audit);
    if (status == 0)
        status = fs_open_roots(cli, roots, 2, dirs);
    if (status == 0)
        status = copy(cli, dirs[0], dirs[1]);
    cubby_dir_close(&dirs[0]);
    cubby_dir_close(&dirs[1]);
    status = audit_close(&audit, status);
    if (caught_signal != 0)
        fs_die_of_signal(caught_signal);
    return status;
}

static const struct option options[] = {
    {"from", required_argument, NULL, FS_FROM},
    {"to", required_argument, NULL, FS_TO},
    {"skip-unsafe", no_argument, NULL, FS_SKIP_UNSAFE},
    {"skip-unreadable", no_argument, NULL, FS_SKIP_UNREADABLE},
    {"keep-links", no_argument, NULL, FS_KEEP_LINKS},
    {"keep-times", no_argument, NULL, FS_KEEP_TIMES},
    {"allow-hardlinks", no_argument, NULL, FS_ALLOW_HARDLINKS},
    {"owner", required_argument, NULL, FS_OWNER},
    {"no-replace", no_argument, NULL, FS_NO_REPLACE},
    {"no-sync", no_argument, NULL, FS_NO_SYNC},
    {"max-bytes", required_argument, NULL, FS_MAX_BYTES},
    {"max-entries", required_argument, NULL, FS_MAX_ENTRIES},
    {"max-depth", required_argument, NULL, FS_MAX_DEPTH},
    RULE_OPTIONS,
    {"audit", required_argument, NULL, FS_AUDIT},
    {"cross-mounts", no_argument, NULL, FS_CROSS_MOUNTS},
    {"portable-names", no_argument, NULL, FS_PORTABLE_NAMES},
    {0},
};

const struct command copy_command = {
    .name = "copy",
    .summary = "copy a file or a tree into or out of a directory that others can change",
    .help =
        "usage: cubby copy --from DIR --to DIR [OPTION]... SRC DST\n\n"
        "Copies SRC, beneath the first directory, to DST, beneath the second. Both are relative,\n"
        "and DST names the copy itself; a directory that exists there is merged into. A symlink,\n"
        "mount or special file on either side, or a source with hard links, is refused with\n"
        "status 65. Each file, and each new directory, appears whole or not at all. Permissions\n"
        "are the source's, less the umask and the set-id bits. A terminal is shown progress.\n\n"
        "options:\n"
        "  --from DIR, --to DIR  the directories to stay beneath\n"
        "  --skip-unsafe         warn of each entry within SRC that is refused, and carry on\n"
        "  --skip-unreadable     the same for each that may not be read\n"
        "  --keep-links          copy symlinks that provably stay inside SRC\n"
        "  --allow-hardlinks     copy files that have other names, each name as a file\n"
        "  --keep-times          keep modification times\n"
        "  --owner UID:GID       give what is made to this user and group\n"
        "  -n, --no-replace      fail if DST exists\n"
        "  --no-sync             do not wait for the disk\n"
        "  --max-bytes SIZE      in bytes, or ending in K, M, G or T (default: 64G)\n"
        "  --max-entries N       files and directories (default: 10000000)\n"
        "  --max-depth N         levels of directories within SRC (default: 256)\n"
        "  --deny PATH           refuse this absolute path and all beneath it; repeatable\n"
        "  --deny-glob PATTERN   the same for a gitignore pattern, such as .env or '*.pem'\n"
        "  --read-only PATH      refuse to change this absolute path and all beneath it\n"
        "  --read-only-glob PATTERN  the same for a pattern\n"
        "  --follow-allowed      follow symlinks in SRC and DST that end beneath their DIR\n"
        "  --allow DIR           a further directory that such links may end in; repeatable\n"
        "  --audit FILE          append a JSON line to FILE for each refusal\n"
        "  --cross-mounts        allow the copy to cross mounts\n"
        "  --portable-names      refuse names that are unsafe on Windows\n",
    .options = options,
    .run = run,
};
