/* Polls between calls of cubby_wait_step, so that it can print a message during a long wait. */
#include "support/waiting.h"

#include "support/command.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/stream.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ANNOUNCE_AFTER_MS 1000

static int64_t now_ms(void)
{
    struct timespec now = {0};

    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void describe_holders(const cubby_item *item, char *text, size_t size)
{
    if (item->holder_count == 0 && *item->detail != '\0')
        (void)snprintf(text, size, ": %s", item->detail);
    for (size_t i = 0; i < item->holder_count && strlen(text) + 40 < size; i++)
        (void)snprintf(text + strlen(text), size - strlen(text), "%s %lld",
                       i == 0 ? ", held by process" : ",", (long long)item->holders[i]);
}

/*
 * Prints what is being waited for. A failure of cubby_root_status is ignored: only the holders'
 * pids are lost, and the wait itself reports any real fault.
 */
static void announce(const struct target *target, const char *kind)
{
    cubby_report *report = NULL;
    cubby_error *error = NULL;
    char holders[256] = "", room[PATH_MAX];

    if (cubby_root_status(target->root, &report, &error) < 0)
        cubby_error_free(&error);
    for (const cubby_item *item; (item = cubby_report_next(report)) != NULL;) {
        if (strcmp(item->kind, kind) == 0 && strcmp(item->name, target->name) == 0)
            describe_holders(item, holders, sizeof(holders));
    }
    cubby_report_free(&report);
    cli_message("waiting for %s '%s' in %s%s", kind, target->name,
                cli_path(cubby_root_path(target->root), room), holders);
}

/* Prints the error, except that -q hides a "busy" error: the exit status already says it. */
static int fail(struct cli *cli, cubby_error **error)
{
    cli->gave_up = cubby_error_reason(*error) == CUBBY_REASON_BUSY;
    if (!cli->quiet || !cli->gave_up)
        return cli_fail(error);
    cubby_error_free(error);
    return EXIT_BUSY;
}

int wait_until_done(const struct target *target, cubby_wait *wait, const char *kind)
{
    int64_t announce_at = now_ms() + ANNOUNCE_AFTER_MS;
    bool may_announce = !target->cli->quiet;
    cubby_error *error = NULL;
    int result;

    while ((result = cubby_wait_step(wait, &error)) == -EINPROGRESS) {
        if (may_announce && now_ms() >= announce_at) {
            may_announce = false;
            if (stream_is_terminal(STDERR_FILENO))
                announce(target, kind);
        }
        if (!stream_await(cubby_wait_fd(wait), cubby_wait_delay_ms(wait)))
            return cli_fail_errno("cannot wait");
    }
    return result < 0 ? fail(target->cli, &error) : EXIT_YES;
}

int wait_and_close(const struct target *target, cubby_wait **wait, const char *kind)
{
    int status = wait_until_done(target, *wait, kind);

    cubby_wait_close(wait);
    return status;
}

/* Only a blocking call can sleep in flock(2), as the file's other users do. */
int wait_for_file(struct cli *cli, const char *path, uint64_t flags, cubby_lock **lock)
{
    int64_t left = cli->timeout_ms;
    bool may_announce =
        !cli->quiet && (left < 0 || left > ANNOUNCE_AFTER_MS) && stream_is_terminal(STDERR_FILENO);
    cubby_error *error = NULL;
    int result = cubby_lock_file(path, flags, cli->options, may_announce ? ANNOUNCE_AFTER_MS : left,
                                 lock, &error);

    if (may_announce && cubby_error_reason(error) == CUBBY_REASON_BUSY) {
        cubby_error_free(&error);
        cli_message("waiting for the lock on '%s'", path);
        result = cubby_lock_file(path, flags, cli->options,
                                 left < 0 ? left : left - ANNOUNCE_AFTER_MS, lock, &error);
    }
    return result < 0 ? fail(cli, &error) : EXIT_YES;
}
