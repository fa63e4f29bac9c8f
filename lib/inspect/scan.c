/* What each entry of a root is, and whether anything living uses it. */
#include "inspect/scan.h"

#include "daemon/socket.h"
#include "inspect/listing.h"
#include "os/bsd.h"
#include "os/byte_lock.h"
#include "os/fd.h"
#include "sync/lockdir.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>

/* Looking at an entry returns 0, a negative errno, or this. */
#define VANISHED 1

static const struct kind {
    const char *pattern, *word, *state;
    mode_t type;
    enum cby_form form;
    bool tells_of_death;
} kinds[] = {
    {"[!.]*.lock", "lock", NULL, S_IFDIR, CBY_FORM_LOCK, true},
    {"[!.]*.gate", "gate", NULL, S_IFDIR, CBY_FORM_LOCK, false},
    {"[!.]*.once", "once", NULL, S_IFDIR, CBY_FORM_LOCK, true},
    {"[!.]*.server", "server", NULL, S_IFDIR, CBY_FORM_LOCK, false},
    {"[!.]*.sock", "socket", NULL, S_IFSOCK, CBY_FORM_SOCKET, false},
    {"[!.]*.flag", "flag", "set", S_IFREG, CBY_FORM_FILE, false},
    {"[!.]*.done", "once", "done", S_IFREG, CBY_FORM_FILE, false},
    {"[!.]*.log", "log", "present", S_IFREG, CBY_FORM_FILE, false},
    {"[!.]*.spill", "spill", "present", S_IFREG, CBY_FORM_FILE, false},
    {"????????????????.tmp", "scratch", NULL, S_IFDIR, CBY_FORM_SCRATCH, false},
    {".cubby-????????????????.part", "draft", "present", 0, CBY_FORM_DRAFT, false},
};

static const struct kind *kind_of(const char *entry)
{
    for (size_t i = 0; i < sizeof(kinds) / sizeof(*kinds); i++) {
        if (strlen(entry) < CBY_ENTRY_SIZE && fnmatch(kinds[i].pattern, entry, 0) == 0)
            return &kinds[i];
    }
    return NULL;
}

static int conclude(struct cby_sighting *sighting, enum cby_life life, const char *state,
                    const char *detail)
{
    sighting->life = life;
    sighting->item.state = state;
    sighting->item.detail = detail;
    return 0;
}

static int conclude_held(struct cby_sighting *sighting, const struct cby_claim *claim,
                         const char *fifo, const char *state, cubby_error **error)
{
    sighting->has_fifo =
        CBY_RETRY(fstatat(claim->dir, fifo, &sighting->fifo, AT_SYMLINK_NOFOLLOW)) == 0;
    if (!sighting->has_fifo && errno != ENOENT)
        return cby_root_fault(claim->root, claim->entry, "examine the lock", error);
    return conclude(sighting, CBY_LIFE_KEPT, state, NULL);
}

static int look_inside_lock(struct cby_sighting *sighting, const struct cby_claim *claim,
                            cubby_error **error)
{
    int writer = cby_claim_pulse(claim, CBY_HELD, false, NULL, error);

    if (writer == CBY_PULSE_LIVE || writer == CBY_PULSE_STIRRED)
        return conclude_held(sighting, claim, CBY_HELD, "held", error);

    int readers = writer < 0 ? writer : cby_claim_pulse(claim, CBY_SHARED, false, NULL, error);

    if (readers < 0)
        return readers;
    if (readers == CBY_PULSE_LIVE || readers == CBY_PULSE_STIRRED)
        return conclude_held(sighting, claim, CBY_SHARED, "shared", error);
    if (writer == CBY_PULSE_ABSENT)
        return conclude(sighting, CBY_LIFE_DEAD, "free", NULL);
    if (!sighting->tells_of_death)
        return conclude(sighting, CBY_LIFE_DEAD, "died", NULL);
    return conclude(sighting, CBY_LIFE_MOURNED, "died",
                    "its holder died; it is free, and the next holder will be told");
}

static int look_at_lock(const cubby_root *root, struct cby_sighting *sighting, cubby_error **error)
{
    struct cby_claim claim;

    cby_claim_init(&claim, root, sighting->entry, false);

    int result = cby_claim_open(&claim, error);

    if (result == 0)
        result = look_inside_lock(sighting, &claim, error);
    else if (result == CBY_CLAIM_SCRIPT)
        result = conclude(sighting, CBY_LIFE_SCRIPT, "script", CBY_SCRIPT_ADVICE);
    cby_claim_close(&claim);
    return result > 0 ? VANISHED : result;
}

/* A server that is known to live is spared the empty connection. */
static int look_at_socket(const cubby_root *root, struct cby_sighting *sighting,
                          cubby_error **error)
{
    int result = cby_socket_is_served(root, sighting->entry, error);

    if (result >= 0)
        result = result > 0 ? CBY_SOCKET_TAKEN : cby_socket_probe(root, sighting->entry, error);
    if (result < 0 || result == CBY_SOCKET_ABSENT)
        return result < 0 ? result : VANISHED;
    return result == CBY_SOCKET_TAKEN ? conclude(sighting, CBY_LIFE_KEPT, "live", NULL)
                                      : conclude(sighting, CBY_LIFE_DEAD, "stale", NULL);
}

static int look_at_scratch(const cubby_root *root, struct cby_sighting *sighting,
                           cubby_error **error)
{
    int in_use = cby_root_tag_test(root, sighting->entry, CBY_TAG_IN_USE, error);

    if (in_use < 0)
        return in_use;
    return in_use ? conclude(sighting, CBY_LIFE_KEPT, "live", NULL)
                  : conclude(sighting, CBY_LIFE_DEAD, "stale", NULL);
}

static int look(const cubby_root *root, struct cby_sighting *sighting, cubby_error **error)
{
    const struct kind *kind = kind_of(sighting->entry);
    struct stat status;

    (void)strlcpy(sighting->name, sighting->entry, sizeof(sighting->name));
    sighting->item.name = sighting->name;
    sighting->item.kind = kind != NULL ? kind->word : "other";
    sighting->item.state = kind != NULL ? kind->state : "present";
    if (kind == NULL)
        return 0;
    *strrchr(sighting->name, '.') = '\0';
    sighting->form = kind->form;
    sighting->tells_of_death = kind->tells_of_death;

    int found =
        kind->type != 0 ? cby_root_find(root, sighting->entry, kind->type, &status, error) : 1;

    if (found <= 0)
        return found < 0 ? found : VANISHED;
    switch (kind->form) {
    case CBY_FORM_LOCK:
        return look_at_lock(root, sighting, error);
    case CBY_FORM_SOCKET:
        return look_at_socket(root, sighting, error);
    case CBY_FORM_SCRATCH:
        return look_at_scratch(root, sighting, error);
    default:
        return 0;
    }
}

static int sight(const cubby_root *root, const char *entry, cby_sighting_fn *visit, void *context,
                 cubby_error **error)
{
    struct cby_sighting sighting = {.entry = entry};
    char *path;
    int result = cby_root_entry_path(root, entry, &path, error);

    sighting.item.path = path;
    if (result == 0 && look(root, &sighting, &sighting.failure) != VANISHED)
        result = visit(context, &sighting, error);
    cubby_error_free(&sighting.failure);
    free(path);
    return result;
}

int cby_survey(const cubby_root *root, cby_sighting_fn *visit, void *context, cubby_error **error)
{
    struct cby_listing listing = {0};
    int result = cby_root_check(root, error);

    if (result == 0)
        result = cby_listing_read(&listing, root->fd, root->path, error);
    for (size_t i = 0; result == 0 && i < listing.count; i++)
        result = sight(root, listing.names[i], visit, context, error);
    cby_listing_free(&listing);
    return result;
}
