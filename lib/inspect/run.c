/* The server's own row is left as it is, since scripts take the supervisor's pid from its end. */
#include "inspect/run.h"

#include <stdio.h>

static int describe_server(const cubby_root *root, const char *entry, struct cby_run_info *room,
                           char *words, size_t size, cubby_error **error)
{
    const struct cby_record *record = &room->record;
    int live = cby_record_read_live(root, entry, &room->record, error);

    if (live <= 0)
        return live;
    room->run = (cubby_run){record->pid, record->version, record->key, record->started, "", -1};
    (void)snprintf(words, size, "pid %lld%s%s%s%s, started %s", (long long)record->pid,
                   *record->version != '\0' ? ", version " : "", record->version,
                   *record->key != '\0' ? ", key " : "", record->key, record->started);
    return 1;
}

static int describe_ending(const cubby_root *root, const char *entry, struct cby_run_info *room,
                           char *words, size_t size, cubby_error **error)
{
    const struct cby_ending *ending = &room->ending;
    int found = cby_log_read_ending(root, entry, &room->ending, error);

    if (found <= 0)
        return found;
    room->run =
        (cubby_run){.pid = ending->pid, .ended = ending->date, .exit_status = ending->status};
    (void)snprintf(words, size, "at %s, %s", ending->date, ending->sentence);
    return 1;
}

int cby_run_describe(const cubby_root *root, struct cby_entry_info *info, struct cby_run_info *room,
                     cubby_error **error)
{
    char words[sizeof(room->detail) / 4];
    int found = 0;

    room->run = (cubby_run){0};
    if (info->form == CBY_FORM_SOCKET && info->life == CBY_LIFE_IN_USE)
        found = describe_server(root, info->entry, room, words, sizeof(words), error);
    else if (info->form == CBY_FORM_LOG)
        found = describe_ending(root, info->entry, room, words, sizeof(words), error);
    if (found <= 0)
        return found;
    (void)cubby_escape(room->detail, sizeof(room->detail), words);
    info->item.detail = room->detail;
    return 0;
}
