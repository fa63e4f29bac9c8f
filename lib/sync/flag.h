/* The empty files behind flags and run-once. */
#ifndef CBY_SYNC_FLAG_H
#define CBY_SYNC_FLAG_H

#include "root/root.h"

/* 1 if this call made the file, 0 if it was there. */
int cby_flag_file_create(const cubby_root *root, const char *entry, cubby_error **error);

/* 1 if it is there, else 0. */
int cby_flag_file_exists(const cubby_root *root, const char *entry, cubby_error **error);

#endif
