/* The entries directly in a root. */
#ifndef CBY_ROOT_ENTRY_H
#define CBY_ROOT_ENTRY_H

#include "os/stat.h"
#include "root/name.h"
#include "root/root.h"

/* 0, or -ESTALE if the root has been removed. */
int cby_root_check(const cubby_root *root, cubby_error **error);

/* Records errno as "cannot DOING" for entry, or as -ESTALE if the root's removal is the cause. */
int cby_root_fail_errno(const cubby_root *root, const char *entry, const char *doing,
                        cubby_error **error);

/*
 * 0 if status is that of the user's own entry of this type (CUBBY_TYPE_FILE...); otherwise -EACCES.
 */
int cby_root_check_entry(const cubby_root *root, const char *entry, const struct cby_stat *status,
                         cubby_type type, cubby_error **error);

/* After entry failed to open: -EACCES if it is of the wrong type or owner, else the fault. */
int cby_root_fail_open(const cubby_root *root, const char *entry, cubby_type type,
                       const char *doing, cubby_error **error);

/* 1 if entry is there and right, 0 if it is absent from a root that still exists. */
int cby_root_find(const cubby_root *root, const char *entry, cubby_type type,
                  struct cby_stat *status, cubby_error **error);

/* Writes the entry for a caller's name, and refuses a wrong one that is there. root may be NULL. */
int cby_root_locate(const cubby_root *root, const char *name, const char *suffix, cubby_type type,
                    char entry[static CBY_ENTRY_SIZE], cubby_error **error);

/* Unlinks entry, if it is there and right. */
int cby_root_remove(const cubby_root *root, const char *entry, cubby_type type,
                    cubby_error **error);

/*
 * Unlinks name, which may be open, from a directory in the root, as unlink(2) would. NFS keeps such
 * a file under a hidden name until it is closed, and that must not keep the directory from going.
 */
int cby_root_unlink_open(const cubby_root *root, int dir, const char *name);

/* Renames entry to a temporary name, which cubby_root_clean would remove. It returns as rename(2)
 * does.
 */
int cby_root_move_aside(const cubby_root *root, const char *entry,
                        char temporary[static CBY_RANDOM_NAME_SIZE]);

/* 1 if entry is a directory with this byte locked; 0 if not, or if it is absent. */
int cby_root_byte_is_locked(const cubby_root *root, const char *entry, int64_t byte,
                            cubby_error **error);

/* 1 if entry is a scratch directory that is open; 0 if not, or if it is absent. */
int cby_root_is_in_use(const cubby_root *root, const char *entry, cubby_error **error);

/* The entry's whole path, malloc'ed. */
int cby_root_entry_path(const cubby_root *root, const char *entry, char **path,
                        cubby_error **error);

#endif
