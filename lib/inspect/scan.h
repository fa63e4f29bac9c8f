/* Scanning a root's entries, without taking any lock. */
#ifndef CBY_INSPECT_SCAN_H
#define CBY_INSPECT_SCAN_H

#include "root/entry.h"

#include <limits.h>

enum cby_form {
    CBY_FORM_FILE,
    CBY_FORM_LOCK,
    CBY_FORM_QUEUE,
    CBY_FORM_SLOTS, /* their directory; each slot has the form of a lock */
    CBY_FORM_SOCKET,
    CBY_FORM_LOG,
    CBY_FORM_CONTROL, /* a supervisor's FIFO or record */
    CBY_FORM_SCRATCH,
    CBY_FORM_TEMPFILE
};

enum cby_life {
    CBY_LIFE_IN_USE,  /* in use, or a plain file, which has no owner to die */
    CBY_LIFE_UNKNOWN, /* a script's lock or another domain's entry: nothing can be proved */
    CBY_LIFE_DEAD,
    CBY_LIFE_DEAD_UNREPORTED, /* dead, and the next holder is to learn of it */
};

struct cby_entry_info {
    const char *entry;
    char name[NAME_MAX + 1];
    enum cby_form form;
    bool reports_death;
    enum cby_life life;
    cubby_item item; /* without holders */
    char detail[96]; /* for an item whose detail is no constant */
    bool has_fifo;
    struct cby_stat fifo; /* what the holders have open */
    /* Why the entry is wrong or could not be examined, or NULL. The visitor may take it. */
    cubby_error *failure;
};

typedef int cby_scan_fn(void *context, struct cby_entry_info *info, cubby_error **error);

/* Visits the entries in the order of their names. */
int cby_scan(const cubby_root *root, cby_scan_fn *visit, void *context, cubby_error **error);

#endif
