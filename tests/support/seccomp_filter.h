/* Real seccomp filters, which make this kernel answer as an old one or a sandbox would. */
#ifndef TESTS_SECCOMP_FILTER_H
#define TESTS_SECCOMP_FILTER_H

#include <stdbool.h>

/* Each lasts for the life of the process and its children, and says whether it was installed. */
bool refuse_call(const char *name, int code);
/* O_TMPFILE fails as it does on NFS. */
bool refuse_nameless_files(void);
/* linkat with AT_EMPTY_PATH fails as it does for a user before Linux 6.10. */
bool refuse_linking_descriptors(void);

enum resolver {
    RESOLVER_KERNEL,
    RESOLVER_WALK_ENOSYS,
    RESOLVER_WALK_EPERM,
    RESOLVER_OLD_KERNEL, /* nor statx, renameat2, copy_file_range or O_TMPFILE */
    RESOLVER_COUNT,
};

extern const char *const resolver_names[RESOLVER_COUNT];

/* How many of them differ. macOS and FreeBSD walk under any filter. */
int resolvers_here(void);

/* RESOLVER_COUNT for an unknown name. */
enum resolver resolver_named(const char *name);
bool use_resolver(enum resolver resolver);

#endif
