/* Taking and releasing a slot, and finding holders who disagree about their number. */
#include "sync/slots.h"

#include "os/bsd.h"
#include "sync/subdir.h"

#include <stdio.h>

struct slots {
    const cubby_root *root;
    char directory[CBY_ENTRY_SIZE];
    uint32_t count;
};

/* How many slots a name in NAME.slots speaks of, or 0 if it is no slot's name. */
static uint32_t count_in(const char *name)
{
    size_t digits = strspn(name, "0123456789");

    if (digits == 0 || strlen(name) >= strlen(CBY_LONGEST_SLOT) ||
        strncmp(name + digits, CBY_SLOT_INFIX, strlen(CBY_SLOT_INFIX)) != 0)
        return 0;
    return (uint32_t)strtonum(name + digits + strlen(CBY_SLOT_INFIX), 1, CUBBY_SLOTS_MAX, NULL);
}

static void init_slot(struct cby_lockdir *slot, const struct slots *slots, const char *name)
{
    cby_lockdir_init(slot, slots->root, slots->directory, false);
    (void)strlcat(slot->entry, "/", sizeof(slot->entry));
    (void)strlcat(slot->entry, name, sizeof(slot->entry));
}

/* A slot of another lock domain counts as held, since nothing can prove its holder dead. */
static int is_held(const struct slots *slots, const char *name, cubby_error **error)
{
    struct cby_lockdir slot;

    init_slot(&slot, slots, name);

    int opened = cby_lockdir_open(&slot, error);
    int state = opened == 0 ? cby_lockdir_holder_state(&slot, CBY_HELD, false, NULL, error) : 0;

    cby_lockdir_close(&slot);
    if (opened < 0 || state < 0)
        return cby_error_result(error);
    return opened == CBY_LOCKDIR_ELSEWHERE || state == CBY_HOLDER_LIVE;
}

static int refuse_other_count(void *context, const char *name, cubby_error **error)
{
    const struct slots *slots = context;
    uint32_t theirs = count_in(name);
    int held = theirs != 0 && theirs != slots->count ? is_held(slots, name, error) : 0;

    if (held <= 0)
        return held;
    return cby_fail_at(error, EINVAL, CUBBY_REASON_INVALID, slots->root->path, slots->directory,
                       "its holders count %lu slot%s, and you count %lu; give the same number "
                       "everywhere, or change it while nobody holds one",
                       (unsigned long)theirs, theirs == 1 ? "" : "s", (unsigned long)slots->count);
}

int cby_slots_check_count(const cubby_root *root, const char *entry, uint32_t count,
                          cubby_error **error)
{
    struct slots slots = {.root = root, .count = count};

    cby_name_sibling(slots.directory, entry, CBY_SUFFIX_SLOTS);
    return cby_subdir_list(root, slots.directory, refuse_other_count, &slots, error) < 0
               ? cby_error_result(error)
               : 0;
}

static int try_one(const struct slots *slots, uint32_t index, struct cby_lockdir *slot,
                   cubby_error **error)
{
    char name[sizeof(CBY_LONGEST_SLOT) + 2];
    int result, tries = 0;

    (void)snprintf(name, sizeof(name), "%hu" CBY_SLOT_INFIX "%hu", (unsigned short)index,
                   (unsigned short)slots->count);
    init_slot(slot, slots, name);
    while ((result = cby_lockdir_try(slot, error)) < 0 &&
           (cby_error_ignore(error, ENOENT) || cby_error_ignore(error, ESTALE) ||
            cby_subdir_should_retry(slots->root, slots->directory, &tries, error))) {
        if (cby_subdir_make(slots->root, slots->directory, error) < 0)
            return cby_error_result(error);
    }
    if (result != 0)
        cby_lockdir_close(slot);
    return result;
}

/* The count is checked after taking, so of two racers with different counts one sees the other. */
int cby_slot_try(const cubby_root *root, const char *entry, uint32_t count,
                 struct cby_lockdir *slot, cubby_error **error)
{
    struct slots slots = {.root = root, .count = count};
    int result = CBY_LOCKDIR_TAKEN, busy = CBY_LOCKDIR_TAKEN;

    cby_name_sibling(slots.directory, entry, CBY_SUFFIX_SLOTS);
    for (uint32_t index = 1; result > 0 && index <= count; index++) {
        result = try_one(&slots, index, slot, error);
        if (result == CBY_LOCKDIR_ELSEWHERE)
            busy = result;
    }
    if (result > 0)
        return busy;
    if (result < 0)
        (void)cby_subdir_remove(root, slots.directory, error);
    else if (cby_slots_check_count(root, entry, count, error) < 0)
        return cby_slot_release(slot, cby_lockdir_release_unused, error);
    return result;
}

int cby_slot_release(struct cby_lockdir *slot, cby_release_fn *release, cubby_error **error)
{
    char directory[CBY_ENTRY_SIZE];

    (void)strlcpy(directory, slot->entry, strcspn(slot->entry, "/") + 1);
    (void)release(slot, error);
    (void)cby_subdir_remove(slot->root, directory, error);
    return *error != NULL ? cby_error_result(error) : 0;
}
