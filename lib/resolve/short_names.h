/*
 * Windows's 8.3 short names, which only a build for Windows has. A caller's path is spelled out
 * before the rules see it. lib/os opens nothing by a short name, so a race can only refuse.
 */
#ifndef CBY_RESOLVE_SHORT_NAMES_H
#define CBY_RESOLVE_SHORT_NAMES_H

#include "resolve/entry.h"

/* *longer, which is to be freed, is a normalised path with long names, or NULL if path has them. */
int cby_spell_out(cubby_dir *dir, const char *path, char **longer, cubby_error **error);

/* Refuses to make an entry whose name is the short name of another. */
int cby_short_name_check(const struct cby_entry *entry, cubby_error **error);

#endif
