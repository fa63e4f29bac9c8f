/* The record's text: TOKEN, PID, STARTED, VERSION and KEY, with tabs between them. */
#include "daemon/record.h"

#include "os/bsd.h"
#include "os/file.h"

#include <stdio.h>

#define TEXT_SIZE 1024

/* Copies the field at *text, and moves on to the next. False if there is no next. */
static bool take_field(char **text, char *field, size_t size)
{
    char *end = strchr(*text, '\t');

    if (end == NULL)
        return false;
    *end = '\0';
    (void)strlcpy(field, *text, size);
    *text = end + 1;
    return true;
}

static bool parse(char *text, struct cby_record *record)
{
    char token[24], pid[24];

    if (!take_field(&text, token, sizeof(token)) || !take_field(&text, pid, sizeof(pid)) ||
        !take_field(&text, record->started, sizeof(record->started)) ||
        !take_field(&text, record->version, sizeof(record->version)))
        return false;
    (void)strlcpy(record->key, text, sizeof(record->key));
    record->token = strtoll(token, NULL, 16);
    record->pid = strtoll(pid, NULL, 10);
    return record->token > CBY_BYTE_IN_USE && record->token < INT64_MAX;
}

int cby_record_read(const cubby_root *root, const char *sibling, struct cby_record *record,
                    cubby_error **error)
{
    char entry[CBY_ENTRY_SIZE], text[TEXT_SIZE];

    cby_name_sibling(entry, sibling, CBY_SUFFIX_RECORD);

    ssize_t length = cby_readlink_at(root->fd, entry, text, sizeof(text) - 1);

    if (length < 0)
        return errno == ENOENT ? 0
                               : cby_root_fail_open(root, entry, CUBBY_TYPE_SYMLINK,
                                                    "read the server's record", error);
    text[length] = '\0';
    return parse(text, record);
}

int cby_record_is_live(const cubby_root *root, const char *sibling, int64_t token,
                       cubby_error **error)
{
    char lock[CBY_ENTRY_SIZE];

    cby_name_sibling(lock, sibling, CBY_SUFFIX_SERVER);
    return cby_root_byte_is_locked(root, lock, token, error);
}

int cby_record_read_live(const cubby_root *root, const char *sibling, struct cby_record *record,
                         cubby_error **error)
{
    int found = cby_record_read(root, sibling, record, error);

    return found <= 0 ? found : cby_record_is_live(root, sibling, record->token, error);
}

int cby_record_write(const struct cby_lockdir *lockdir, const struct cby_record *record)
{
    char entry[CBY_ENTRY_SIZE], text[TEXT_SIZE];

    cby_name_sibling(entry, lockdir->entry, CBY_SUFFIX_RECORD);
    (void)snprintf(text, sizeof(text), "%llx\t%lld\t%s\t%s\t%s", (unsigned long long)record->token,
                   (long long)record->pid, record->started, record->version, record->key);
    if ((cby_unlink_at(lockdir->dir, CBY_STAGING) < 0 && errno != ENOENT) ||
        cby_symlink_at(text, lockdir->dir, CBY_STAGING) < 0)
        return -1;
    return cby_rename_at(lockdir->dir, CBY_STAGING, lockdir->root->fd, entry);
}
