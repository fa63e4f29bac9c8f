/* Warning about an entry. */
#ifndef CBY_FS_WARN_H
#define CBY_FS_WARN_H

#include "resolve/entry.h"

/* As cby_warn, of something that the system would not do to the entry. */
int cby_entry_warn_to(const struct cby_reporter *reporter, cubby_error **error,
                      const struct cby_entry *entry, const char *format, ...) CBY_PRINTF(4);
#define cby_entry_warn(error, entry, ...)                                                          \
    cby_entry_warn_to(&(entry)->dir->reporter, error, entry, __VA_ARGS__)

/* Turns the failure in *error into a warning that its path was skipped. */
int cby_warn_skipped(const struct cby_reporter *reporter, cubby_error **error);

#endif
