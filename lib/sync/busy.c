/* Finding a lock's holders among the processes that the system shows, and naming them. */
#include "sync/busy.h"

#include "base/errno_name.h"
#include "os/bsd.h"
#include "os/clock.h"
#include "os/fifo_writers.h"
#include "os/file.h"
#include "os/holders.h"
#include "sync/lockdir.h"

#include <stdarg.h>
#include <stdio.h>

#define MOST_NAMED 3
#define COMMAND_SIZE 101

static bool is_open(int state)
{
    return state == CBY_HOLDER_LIVE || state == CBY_HOLDER_RELEASED;
}

static int examine_fifos(const struct cby_lockdir *lockdir, struct cby_stat *fifo,
                         cubby_error **error)
{
    int state = cby_lockdir_holder_state(lockdir, CBY_HELD, false, NULL, error);
    bool is_writer = state == CBY_HOLDER_LIVE;

    if (state >= 0 && !is_writer)
        state = cby_lockdir_holder_state(lockdir, CBY_SHARED, false, NULL, error);
    if (!is_open(state))
        return state < 0 ? state : CBY_BUSY_NOBODY;
    if (cby_stat_at(lockdir->dir, is_writer ? CBY_HELD : CBY_SHARED, fifo) == 0)
        return is_writer ? CBY_BUSY_WRITER : CBY_BUSY_READERS;
    return cby_is_gone_errno(errno)
               ? CBY_BUSY_NOBODY
               : cby_root_fail_errno(lockdir->root, lockdir->entry, "examine the lock", error);
}

int cby_busy_examine(const cubby_root *root, const char *entry, struct cby_stat *fifo,
                     cubby_error **error)
{
    struct cby_lockdir lockdir;

    cby_lockdir_init(&lockdir, root, entry, false);

    int result = cby_lockdir_open(&lockdir, error);

    if (result == 0)
        result = examine_fifos(&lockdir, fifo, error);
    else if (result > 0)
        result = result == CBY_LOCKDIR_SCRIPT      ? CBY_BUSY_SCRIPT
                 : result == CBY_LOCKDIR_ELSEWHERE ? CBY_BUSY_ELSEWHERE
                                                   : CBY_BUSY_NOBODY;
    cby_lockdir_close(&lockdir);
    return result;
}

struct naming {
    char *text;
    size_t count;
    int64_t last;
};

CBY_PRINTF(2) static void append(const struct naming *naming, const char *format, ...)
{
    size_t length = strlen(naming->text);
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(naming->text + length, CBY_HOLDERS_TEXT_SIZE - length, format, arguments);
    va_end(arguments);
}

/* A scan lists each process's descriptors together, so a pid that is repeated follows itself. */
static void add_holder(void *context, int64_t pid)
{
    struct naming *naming = context;
    char command[COMMAND_SIZE];

    if (pid == naming->last)
        return;
    naming->last = pid;
    if (++naming->count > MOST_NAMED)
        return;
    append(naming, "%s process %lld", naming->count == 1 ? "; held by" : ",", (long long)pid);
    if (cby_process_command(pid, command, sizeof(command)))
        append(naming, " (%s%s)", command, strlen(command) == sizeof(command) - 1 ? "..." : "");
}

/* code is the errno with which the search failed, or 0. */
static void finish(const struct naming *naming, int code)
{
    char cause[160];

    if (naming->count > MOST_NAMED)
        append(naming, " and %zu more", naming->count - MOST_NAMED);
    if (code != 0) {
        cby_errno_describe(cause, sizeof(cause), code);
        append(naming, "; %scannot look for its holder", cause);
    }
}

static void name_fifo_writers(struct naming *naming, const struct cby_stat *fifo)
{
    static const char *const names[] = {CBY_HELD, CBY_SHARED, NULL};
    struct cby_fifo_writers writers = {0};
    int code = cby_fifo_writers_scan(&writers, names) < 0 ? errno : 0;

    for (size_t i = 0; i < writers.count; i++) {
        if (writers.items[i].device == fifo->device && writers.items[i].inode == fifo->inode)
            add_holder(naming, writers.items[i].pid);
    }
    free(writers.items);
    finish(naming, code);
}

void cby_busy_name_holders(cubby_root *root, const char *entry,
                           char text[static CBY_HOLDERS_TEXT_SIZE])
{
    struct naming naming = {.text = text};
    cubby_error *error = NULL;
    struct cby_stat fifo = {0};
    int result = cby_busy_examine(root, entry, &fifo, &error);
    int64_t started = cby_now();

    text[0] = '\0';
    cubby_error_free(&error);
    if (result != CBY_BUSY_WRITER && result != CBY_BUSY_READERS) {
        finish(&naming, result < 0 ? -result : 0);
    } else if (!cby_holder_cache_get(&root->holders, &fifo, started, text)) {
        name_fifo_writers(&naming, &fifo);
        cby_holder_cache_put(&root->holders, &fifo, started, cby_now(), text);
    }
}

void cby_busy_name_file_holders(const struct cby_stat *file,
                                char text[static CBY_HOLDERS_TEXT_SIZE])
{
    struct naming naming = {.text = text};

    text[0] = '\0';
    finish(&naming, cby_flock_holders(file, add_holder, &naming) < 0 ? errno : 0);
}
