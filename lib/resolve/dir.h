/* Opening directory handles. */
#ifndef CBY_RESOLVE_DIR_H
#define CBY_RESOLVE_DIR_H

#include "resolve/handle.h"

/* A handle with default options on the directory fd, which stays the caller's. */
int cby_dir_adopt(int fd, const char *label, const struct cby_reporter *reporter, cubby_dir **dir,
                  cubby_error **error);

/* cubby_dir_open and cubby_dir_open_sub. options is not NULL. */
int cby_dir_open(const char *path, const cubby_options *options, cubby_dir **dir,
                 cubby_error **error);
int cby_dir_open_sub(cubby_dir *dir, const char *path, cubby_dir **sub, cubby_error **error);

/* Opens one of the policy's outermost roots, with its rules. */
int cby_dir_open_root(const char *root, const cubby_policy *policy, const cubby_options *options,
                      cubby_dir **dir, cubby_error **error);

/* A handle like dir for fd, which is the directory at path in it. Takes over fd. */
int cby_dir_new_sub(const cubby_dir *dir, const char *path, int fd, cubby_dir **sub,
                    cubby_error **error);

#endif
