/* Opening, cutting and reading a server's log. */
#include "daemon/log.h"

#include "os/bsd.h"
#include "os/content.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/temp_dir.h"

#include <fnmatch.h>
#include <stdio.h>

#define LARGEST_LOG ((off_t)2 << 20)
#define KEPT_END ((off_t)512 << 10)
#define CHUNK 16384
#define COPY_TRIES 16

#define PREFIX "cubby: "
#define CUT_NOTICE                                                                                 \
    PREFIX "earlier output was dropped to keep this log small, as was any written during the "     \
           "cut\n"
#define ENDING_PATTERN PREFIX "[0-9]*T*Z: process [0-9]* ended with *"
#define WITH_STATUS " ended with status "

static int open_checked(const cubby_root *root, const char *entry, int flags, int *fd,
                        cubby_error **error)
{
    struct cby_stat status;

    *fd = cby_open_at(root->fd, entry, flags | O_NOFOLLOW | O_NONBLOCK, 0600);
    if (*fd < 0 && errno == ENOENT && (flags & O_ACCMODE) == O_RDONLY)
        return 0;
    if (*fd < 0 || cby_stat_fd(*fd, &status) < 0)
        return cby_root_fail_open(root, entry, CUBBY_TYPE_FILE, "open the server's log", error);
    return cby_root_check_entry(root, entry, &status, CUBBY_TYPE_FILE, error);
}

int cby_log_open(const cubby_root *root, const char *sibling, int *appender, int *editor,
                 cubby_error **error)
{
    char entry[CBY_ENTRY_SIZE];

    cby_name_sibling(entry, sibling, CBY_SUFFIX_LOG);
    if (open_checked(root, entry, O_WRONLY | O_APPEND | O_CREAT, appender, error) < 0)
        return cby_error_result(error);
    if (cby_chmod_fd(*appender, 0600) < 0 || cby_keep_from_cleaner(*appender) < 0 ||
        cby_set_blocking(*appender, true) < 0)
        return cby_root_fail_errno(root, entry, "prepare the server's log", error);
    return open_checked(root, entry, O_RDWR, editor, error);
}

static void take_if_ending(const char *text, size_t size, char line[static CBY_LOG_LINE_SIZE])
{
    char found[CBY_LOG_LINE_SIZE];
    const char *end = memchr(text, '\n', size < sizeof(found) ? size : sizeof(found));

    if (end == NULL)
        return;
    memcpy(found, text, (size_t)(end - text));
    found[end - text] = '\0';
    if (fnmatch(ENDING_PATTERN, found, 0) == 0 &&
        strstr(found, "Z: process ") == found + strlen(PREFIX) + CBY_DATE_SIZE - 2)
        memcpy(line, found, (size_t)(end - text) + 1);
}

/* Gives "" if there is none. A log is cut before an ending is added, so none lies far into it. */
static int find_last_ending(int fd, char line[static CBY_LOG_LINE_SIZE])
{
    char chunk[CHUNK];
    ssize_t count = CHUNK;

    *line = '\0';
    for (off_t offset = 0; count == CHUNK && offset < 2 * LARGEST_LOG;
         offset += CHUNK - CBY_LOG_LINE_SIZE) {
        if ((count = cby_read_at(fd, chunk, CHUNK, offset)) < 0)
            return -1;
        for (const char *at = chunk, *end = chunk + count;
             (at = memmem(at, (size_t)(end - at), PREFIX, strlen(PREFIX))) != NULL; at++)
            take_if_ending(at, (size_t)(end - at), line);
    }
    return 0;
}

/*
 * Copies the end to the front, following the server while it adds more. *size is how far that got.
 * Returns 1 if the server outran the copy. What it writes between the last read and the truncation
 * is dropped, which the notice says.
 */
static int copy_end(int fd, const char *ending, off_t *size)
{
    char chunk[CHUNK];
    off_t from = cby_find_end(fd) - KEPT_END;
    ssize_t count = snprintf(chunk, sizeof(chunk), "%s%s" CUT_NOTICE, ending, *ending ? "\n" : "");

    if (from < 0)
        return -1;
    for (*size = 0; count > 0 && *size < 2 * KEPT_END; from += count) {
        if (cby_write_all_at(fd, chunk, (size_t)count, *size) < 0)
            return -1;
        *size += count;
        count = cby_read_at(fd, chunk, sizeof(chunk), from);
    }
    return count < 0 ? -1 : count > 0;
}

/* The last output matters most, so a copy that was outrun starts again from the new end. */
static int move_end_to_front(int fd, off_t *size)
{
    char ending[CBY_LOG_LINE_SIZE];
    int result = find_last_ending(fd, ending) < 0 ? -1 : 1;

    for (int left = COPY_TRIES; result > 0 && left > 0; left--)
        result = copy_end(fd, ending, size);
    return result;
}

off_t cby_log_trim(int editor)
{
    struct cby_stat status;
    off_t kept = 0;

    if (cby_stat_fd(editor, &status) < 0)
        return -1;
    if (status.size <= LARGEST_LOG)
        return status.size;

    /* The file is cut even if the copy fails, since a full disk may be the cause. */
    int moved = move_end_to_front(editor, &kept), code = errno;

    if (cby_truncate(editor, kept) < 0)
        return -1;
    errno = code;
    return moved < 0 ? -1 : status.size;
}

int cby_log_add_ending(int appender, int editor, const struct cby_record *record, int status,
                       const char *cause)
{
    char line[CBY_LOG_LINE_SIZE], date[CBY_DATE_SIZE], how[32] = "an unknown status", last = '\n';
    struct cby_stat log;

    if (cby_stat_fd(editor, &log) < 0 ||
        (log.size > 0 && cby_read_at(editor, &last, 1, log.size - 1) < 0))
        return -1;
    cby_date_now(date);
    if (status != CBY_UNKNOWN_STATUS)
        (void)snprintf(how, sizeof(how), "status %d", status);
    (void)snprintf(line, sizeof(line), "%s" PREFIX "%s: process %lld ended with %s%s%s%s%.200s\n",
                   last == '\n' ? "" : "\n", date, (long long)record->pid, how,
                   *record->version ? ", version " : "", record->version, *cause ? ", " : "",
                   cause);
    return cby_write_all(appender, line, strlen(line));
}

static void parse_ending(const char *line, struct cby_ending *ending)
{
    const char *date = line + strlen(PREFIX), *sentence = date + CBY_DATE_SIZE - 1 + strlen(": ");
    char *rest;

    (void)strlcpy(ending->date, date, sizeof(ending->date));
    (void)strlcpy(ending->sentence, sentence, sizeof(ending->sentence));
    ending->pid = strtoll(sentence + strlen("process "), &rest, 10);
    ending->status = strncmp(rest, WITH_STATUS, strlen(WITH_STATUS)) == 0
                         ? (int)strtol(rest + strlen(WITH_STATUS), NULL, 10)
                         : CBY_UNKNOWN_STATUS;
}

int cby_log_read_ending(const cubby_root *root, const char *sibling, struct cby_ending *ending,
                        cubby_error **error)
{
    char entry[CBY_ENTRY_SIZE], line[CBY_LOG_LINE_SIZE] = "";
    int fd;

    cby_name_sibling(entry, sibling, CBY_SUFFIX_LOG);

    int result = open_checked(root, entry, O_RDONLY, &fd, error);

    if (result == 0 && fd >= 0 && find_last_ending(fd, line) < 0)
        result = cby_root_fail_errno(root, entry, "read the server's log", error);
    cby_close(&fd);
    if (result < 0 || *line == '\0')
        return result;
    parse_ending(line, ending);
    return 1;
}

bool cby_ending_is_replacement(const struct cby_ending *ending, const char *old, const char *new)
{
    char words[CBY_LOG_LINE_SIZE];
    const char *details = strchr(ending->sentence, ',');

    (void)snprintf(words, sizeof(words), ", version %s, " CBY_REPLACED_BY "%s", old, new);
    return details != NULL && strcmp(details, words) == 0;
}

static int log_path(cubby_root *root, const char *name, char **path, cubby_error **error)
{
    char entry[CBY_ENTRY_SIZE];

    *path = NULL;
    if (cby_root_locate(root, name, CBY_SUFFIX_LOG, CUBBY_TYPE_FILE, entry, error) < 0)
        return cby_error_result(error);
    return cby_root_entry_path(root, entry, path, error);
}

int cubby_socket_log_path(cubby_root *root, const char *name, char **path, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, path) == 0)
        (void)log_path(root, name, path, &failure);
    return cby_root_return(root, failure, error);
}
