/* The state of one cubby_dir_copy, and what is done for each entry of it. */
#ifndef CBY_FS_COPY_ENTRY_H
#define CBY_FS_COPY_ENTRY_H

#include "resolve/entry.h"

struct cby_copy {
    const cubby_options *options;
    const struct cby_reporter *reporter;
    bool replace, sync, skip_unsafe, skip_unreadable, keep_links, keep_times, allow_hardlinks;
    bool is_unreadable; /* the failure at hand is a source that may not be read */
    uint64_t entries, bytes;
    const cubby_dir *audited; /* the handle whose side is being worked on, for the audit */
    cubby_error **error;
};

/* One thing to copy, and where to. */
struct cby_copy_pair {
    struct cby_entry source, destination;
    struct cby_stat source_status;
    struct cby_stat destination_status; /* CBY_TYPE_NONE when nothing is there */
    bool in_tempdir;                    /* the destination lies within a temporary directory */
    bool is_synced_later;               /* along with all of that directory */
    bool is_top;                        /* it is the copy's own operands */
};

/* Counts the pair against the limits, applies both handles' rules and sets each status. */
int cby_copy_examine(struct cby_copy *copy, struct cby_copy_pair *pair);
/* Tells the caller how far the copy has come, which may cancel it. */
int cby_copy_progress(struct cby_copy *copy, const struct cby_entry *source);
/* Passes on the result of examining or opening the source, naming any option that would help. */
int cby_copy_advise(struct cby_copy *copy, const struct cby_copy_pair *pair, int result);
/* Gives the new file or directory fd the time and the owner that were asked for. */
int cby_copy_stamp(struct cby_copy *copy, int fd, const struct cby_stat *source, bool is_new,
                   const struct cby_entry *entry);
/* Turns what is to be skipped into a warning. Any other result passes through. */
int cby_copy_skip(struct cby_copy *copy, int result);

/* Tells the audit of a refusal. */
void cby_copy_audit(const struct cby_copy *copy, const cubby_error *refusal);

#endif
