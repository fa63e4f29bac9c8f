/* The calls and constants that the rules add to Linux. Other headers give them BSD's names. */
#ifndef BSD_RULES_H
#define BSD_RULES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Each is a number that Linux does not use for the same argument. */
#define BSD_O_SEARCH 0x40000000
#define BSD_F_FULLFSYNC 51
#define BSD_EFTYPE 200
#define BSD_CS_DARWIN_USER_TEMP_DIR 65537

#define BSD_RENAME_EXCL 0x4U
#define BSD_MNT_RDONLY 0x1U
#define BSD_MNT_LOCAL 0x1000U
#define BSD_MNT_IGNORE_OWNERSHIP 0x200000U
#define BSD_FWRITE 0x2U

struct bsd_statfs {
    unsigned f_flags;
    char f_fstypename[16];
};

int bsd_fstatfs(int fd, struct bsd_statfs *status);
ssize_t bsd_list_attributes(int fd, void *names, size_t size, bool as_freebsd);
ssize_t bsd_get_attribute(int fd, const char *prefix, const char *name, void *value, size_t size);
int bsd_set_attribute(int fd, const char *prefix, const char *name, const void *value, size_t size);
int issetugid(void);
int renameatx_np(int from, const char *source, int to, const char *destination, unsigned flags);
int sysctlbyname(const char *name, void *old, size_t *old_size, void *new, size_t new_size);

#endif
