/* What each entry of a root is, and whether a live process uses it. */
#include "inspect/scan.h"

#include "daemon/socket.h"
#include "inspect/listing.h"
#include "os/bsd.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/owned.h"
#include "root/domain.h"
#include "sync/lockdir.h"
#include "sync/queue.h"
#include "sync/subdir.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Examining an entry returns 0, a negative errno, or this. */
#define VANISHED 1

static const struct kind {
    const char *pattern, *word, *state;
    cubby_type type;
    enum cby_form form;
    bool reports_death;
} kinds[] = {
    {"[!.]*" CBY_SUFFIX_LOCK, "lock", NULL, CUBBY_TYPE_DIRECTORY, CBY_FORM_LOCK, true},
    {"[!.]*" CBY_SUFFIX_QUEUE, "queue", NULL, CUBBY_TYPE_DIRECTORY, CBY_FORM_QUEUE, false},
    {"[!.]*" CBY_SUFFIX_SLOTS, "slot", NULL, CUBBY_TYPE_DIRECTORY, CBY_FORM_SLOTS, false},
    {"[!.]*" CBY_SUFFIX_SLOTS "/[1-9]*" CBY_SLOT_INFIX "[1-9]*", "slot", NULL, CUBBY_TYPE_DIRECTORY,
     CBY_FORM_LOCK, true},
    {"[!.]*" CBY_SUFFIX_GATE, "gate", NULL, CUBBY_TYPE_DIRECTORY, CBY_FORM_LOCK, false},
    {"[!.]*" CBY_SUFFIX_ONCE, "once", NULL, CUBBY_TYPE_DIRECTORY, CBY_FORM_LOCK, true},
    {"[!.]*" CBY_SUFFIX_SERVER, "server", NULL, CUBBY_TYPE_DIRECTORY, CBY_FORM_LOCK, false},
    {"[!.]*" CBY_SUFFIX_SOCKET, "socket", NULL, CUBBY_TYPE_SOCKET, CBY_FORM_SOCKET, false},
    {"[!.]*" CBY_SUFFIX_FLAG, "flag", "set", CUBBY_TYPE_FILE, CBY_FORM_FILE, false},
    {"[!.]*" CBY_SUFFIX_DONE, "once", "done", CUBBY_TYPE_FILE, CBY_FORM_FILE, false},
    {"[!.]*" CBY_SUFFIX_LOG, "log", "present", CUBBY_TYPE_FILE, CBY_FORM_LOG, false},
    {"[!.]*" CBY_SUFFIX_CONTROL, "control", NULL, CUBBY_TYPE_FIFO, CBY_FORM_CONTROL, false},
    {"[!.]*" CBY_SUFFIX_RECORD, "record", NULL, CUBBY_TYPE_SYMLINK, CBY_FORM_CONTROL, false},
    {"[!.]*" CBY_SUFFIX_SPILL, "spill", "present", CUBBY_TYPE_FILE, CBY_FORM_FILE, false},
    {CBY_RANDOM_PATTERN CBY_SUFFIX_SCRATCH, "scratch", NULL, CUBBY_TYPE_DIRECTORY, CBY_FORM_SCRATCH,
     false},
    {CBY_TEMPFILE_PREFIX CBY_RANDOM_PATTERN CBY_SUFFIX_TEMPFILE, "draft", "present", CBY_TYPE_NONE,
     CBY_FORM_TEMPFILE, false},
};

static const struct kind *kind_of(const char *entry)
{
    for (size_t i = 0; i < sizeof(kinds) / sizeof(*kinds); i++) {
        if (strlen(entry) < CBY_ENTRY_SIZE && fnmatch(kinds[i].pattern, entry, FNM_PATHNAME) == 0)
            return &kinds[i];
    }
    return NULL;
}

static int set_state(struct cby_entry_info *info, enum cby_life life, const char *state,
                     const char *detail)
{
    info->life = life;
    info->item.state = state;
    info->item.detail = detail;
    return 0;
}

static int set_held(struct cby_entry_info *info, const struct cby_lockdir *lockdir,
                    const char *fifo, const char *state, cubby_error **error)
{
    info->has_fifo = cby_stat_at(lockdir->dir, fifo, &info->fifo) == 0;
    if (!info->has_fifo && errno != ENOENT)
        return cby_root_fail_errno(lockdir->root, lockdir->entry, "examine the lock", error);
    return set_state(info, CBY_LIFE_IN_USE, state, NULL);
}

static int examine_holders(struct cby_entry_info *info, const struct cby_lockdir *lockdir,
                           cubby_error **error)
{
    int writer = cby_lockdir_holder_state(lockdir, CBY_HELD, false, NULL, error);

    if (writer == CBY_HOLDER_LIVE || writer == CBY_HOLDER_RELEASED)
        return set_held(info, lockdir, CBY_HELD, "held", error);

    int readers =
        writer < 0 ? writer : cby_lockdir_holder_state(lockdir, CBY_SHARED, false, NULL, error);

    if (readers < 0)
        return readers;
    if (readers == CBY_HOLDER_LIVE || readers == CBY_HOLDER_RELEASED)
        return set_held(info, lockdir, CBY_SHARED, "shared", error);
    if (writer == CBY_HOLDER_ABSENT)
        return set_state(info, CBY_LIFE_DEAD, "free", NULL);
    if (!info->reports_death)
        return set_state(info, CBY_LIFE_DEAD, "died", NULL);
    return set_state(info, CBY_LIFE_DEAD_UNREPORTED, "died",
                     "its holder died; it is free, and the next holder will be told");
}

static int examine_lock(const cubby_root *root, struct cby_entry_info *info, cubby_error **error)
{
    struct cby_lockdir lockdir;

    cby_lockdir_init(&lockdir, root, info->entry, false);

    int result = cby_lockdir_open(&lockdir, error);

    if (result == 0)
        result = examine_holders(info, &lockdir, error);
    else if (result == CBY_LOCKDIR_SCRIPT)
        result = set_state(info, CBY_LIFE_UNKNOWN, "script", CBY_SCRIPT_ADVICE);
    else if (result == CBY_LOCKDIR_ELSEWHERE)
        result = set_state(info, CBY_LIFE_UNKNOWN, "elsewhere", CBY_ELSEWHERE_ADVICE);
    cby_lockdir_close(&lockdir);
    return result > 0 ? VANISHED : result;
}

static int examine_queue(const cubby_root *root, struct cby_entry_info *info, cubby_error **error)
{
    struct cby_queue_census census;
    int found = cby_queue_count(root, info->entry, &census, error);

    if (found <= 0)
        return found < 0 ? found : VANISHED;
    if (census.waiting + census.stopped == 0)
        return set_state(info, CBY_LIFE_DEAD, "stale", NULL);
    (void)snprintf(info->detail, sizeof(info->detail), "%zu waiting, %zu stopped", census.waiting,
                   census.stopped);
    return set_state(info, CBY_LIFE_IN_USE, "live", info->detail);
}

static int note_entry(void *has_entries, const char *name, cubby_error **error)
{
    (void)name, (void)error;
    *(bool *)has_entries = true;
    return 0;
}

/* The directory gets a row only when it has no slots, which have theirs. */
static int examine_slots(const cubby_root *root, struct cby_entry_info *info, cubby_error **error)
{
    bool has_entries = false;
    int found = cby_subdir_list(root, info->entry, note_entry, &has_entries, error);

    if (found <= 0 || has_entries)
        return found < 0 ? found : VANISHED;
    return set_state(info, CBY_LIFE_DEAD, "free", NULL);
}

/* 1 if the entry belongs to another domain's server, else 0. */
static int is_served_elsewhere(const cubby_root *root, const struct cby_entry_info *info,
                               cubby_error **error)
{
    char lock[CBY_ENTRY_SIZE];
    struct cby_lockdir lockdir;

    if (info->form != CBY_FORM_SOCKET && info->form != CBY_FORM_CONTROL)
        return 0;
    cby_name_sibling(lock, info->entry, CBY_SUFFIX_SERVER);
    cby_lockdir_init(&lockdir, root, lock, false);

    int result = cby_lockdir_open(&lockdir, error);

    cby_lockdir_close(&lockdir);
    return result < 0 ? result : result == CBY_LOCKDIR_ELSEWHERE;
}

/*
 * Another domain's server refuses us although it lives. One with its in-use byte locked is known
 * to live. So neither is probed with a connection.
 */
static int examine_socket(const cubby_root *root, struct cby_entry_info *info, cubby_error **error)
{
    int result = is_served_elsewhere(root, info, error);

    if (result > 0)
        return set_state(
            info, CBY_LIFE_UNKNOWN, "elsewhere",
            "its server is in another mount or sandbox, and cannot be reached from here");
    if (result == 0)
        result = cby_socket_is_served(root, info->entry, error);
    if (result >= 0)
        result = result > 0 ? CBY_SOCKET_TAKEN : cby_socket_probe(root, info->entry, error);
    if (result < 0 || result == CBY_SOCKET_ABSENT)
        return result < 0 ? result : VANISHED;
    return result == CBY_SOCKET_TAKEN ? set_state(info, CBY_LIFE_IN_USE, "live", NULL)
                                      : set_state(info, CBY_LIFE_DEAD, "stale", NULL);
}

/* While the server's lock is held, these belong to its row and get none of their own. */
static int examine_control(const cubby_root *root, struct cby_entry_info *info, cubby_error **error)
{
    char lock[CBY_ENTRY_SIZE];
    struct cby_entry_info holder = {.entry = lock};

    cby_name_sibling(lock, info->entry, CBY_SUFFIX_SERVER);

    int result = examine_lock(root, &holder, error);

    if (result < 0 || (result == 0 && holder.life != CBY_LIFE_DEAD))
        return result < 0 ? result : VANISHED;
    return set_state(info, CBY_LIFE_DEAD, "stale", NULL);
}

static int examine_scratch(const cubby_root *root, struct cby_entry_info *info, cubby_error **error)
{
    if (cby_domain_is_others(root, info->entry))
        return set_state(info, CBY_LIFE_UNKNOWN, "elsewhere", CBY_ELSEWHERE_ADVICE);

    int in_use = cby_root_is_in_use(root, info->entry, error);

    if (in_use < 0)
        return in_use;
    return in_use ? set_state(info, CBY_LIFE_IN_USE, "live", NULL)
                  : set_state(info, CBY_LIFE_DEAD, "stale", NULL);
}

/* NFS keeps a file that was unlinked while open under such a name, until it is closed. */
static bool is_unlinked(const cubby_root *root, const char *entry)
{
    return root->volume.kind == CBY_VOLUME_NETWORK && strncmp(entry, ".nfs", strlen(".nfs")) == 0;
}

static bool is_lock_table(const char *entry)
{
    return CBY_WINDOWS && strcmp(entry, CBY_LOCK_TABLE) == 0;
}

static int examine(const cubby_root *root, struct cby_entry_info *info, cubby_error **error)
{
    const struct kind *kind = kind_of(info->entry);
    struct cby_stat status;

    (void)strlcpy(info->name, info->entry, sizeof(info->name));
    info->item.name = info->name;
    info->item.kind = kind != NULL ? kind->word : "other";
    info->item.state = kind != NULL ? kind->state : "present";
    if (kind == NULL)
        return is_unlinked(root, info->entry) || is_lock_table(info->entry) ? VANISHED : 0;
    *strrchr(info->name, '.') = '\0';
    info->form = kind->form;
    info->reports_death = kind->reports_death;

    int found = kind->type != CBY_TYPE_NONE
                    ? cby_root_find(root, info->entry, kind->type, &status, error)
                    : 1;

    /* Early gVisor cannot examine the socket or the FIFO of a server on its host. */
    if (found == -EPERM && is_served_elsewhere(root, info, error) > 0 &&
        cby_error_ignore(error, EPERM))
        found = 1;
    if (found <= 0)
        return found < 0 ? found : VANISHED;
    switch (kind->form) {
    case CBY_FORM_LOCK:
        return examine_lock(root, info, error);
    case CBY_FORM_QUEUE:
        return examine_queue(root, info, error);
    case CBY_FORM_SLOTS:
        return examine_slots(root, info, error);
    case CBY_FORM_SOCKET:
        return examine_socket(root, info, error);
    case CBY_FORM_CONTROL:
        return examine_control(root, info, error);
    case CBY_FORM_SCRATCH:
        return examine_scratch(root, info, error);
    default:
        return 0;
    }
}

static int scan_entry(const cubby_root *root, const char *entry, cby_scan_fn *visit, void *context,
                      cubby_error **error)
{
    struct cby_entry_info info = {.entry = entry};
    char *path;
    int result = cby_root_entry_path(root, entry, &path, error);

    info.item.path = path;
    if (result == 0 && examine(root, &info, &info.failure) != VANISHED)
        result = visit(context, &info, error);
    cubby_error_free(&info.failure);
    free(path);
    return result;
}

/* Adds the slots in entry, if it has any. An entry of the wrong type is left for its own row. */
static int list_slots(const cubby_root *root, const char *entry, struct cby_listing *slots,
                      cubby_error **error)
{
    const struct kind *kind = kind_of(entry);

    if (kind == NULL || kind->form != CBY_FORM_SLOTS)
        return 0;

    int fd = cby_open_owned(root->fd, entry, O_RDONLY | O_DIRECTORY);

    if (fd < 0)
        return cby_is_gone_errno(errno) || errno == ENOTDIR || errno == ELOOP
                   ? 0
                   : cby_root_fail_errno(root, entry, "open it", error);

    int result = cby_listing_read(slots, fd, root->path, error);

    cby_close(&fd);
    return result < 0 && cby_error_ignore(error, ENOENT) ? 0 : result;
}

/* Slots come before their directory, which a cleaner can then find empty. */
static int scan_slots(const cubby_root *root, const char *entry, cby_scan_fn *visit, void *context,
                      cubby_error **error)
{
    struct cby_listing slots = {0};
    char slot[2 * (NAME_MAX + 1)];
    int result = list_slots(root, entry, &slots, error);

    for (size_t i = 0; result == 0 && i < slots.count; i++) {
        (void)snprintf(slot, sizeof(slot), "%s/%s", entry, slots.names[i]);
        result = scan_entry(root, slot, visit, context, error);
    }
    cby_listing_free(&slots);
    return result;
}

int cby_scan(const cubby_root *root, cby_scan_fn *visit, void *context, cubby_error **error)
{
    struct cby_listing listing = {0};
    int result = cby_root_check(root, error);

    if (result == 0)
        result = cby_listing_read(&listing, root->fd, root->path, error);
    for (size_t i = 0; result == 0 && i < listing.count; i++) {
        result = scan_slots(root, listing.names[i], visit, context, error);
        if (result == 0)
            result = scan_entry(root, listing.names[i], visit, context, error);
    }
    cby_listing_free(&listing);
    return result;
}
