/* Reads the uid map and the boot id from /proc. */
#include "os/identity.h"

#if CBY_LINUX

#include "os/fd.h"
#include "os/file.h"
#include "os/stat.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#define UID_MAP "/proc/self/uid_map"
#define OVERFLOW_UID "/proc/sys/kernel/overflowuid"
#define BOOT_ID "/proc/sys/kernel/random/boot_id"
/* The kernel allows 340 lines of 33 bytes. */
#define UID_MAP_SIZE 11264
/* Under gVisor, about 30 bytes for each processor come before the start time. */
#define PROC_STAT_SIZE 16384

const char *cby_getenv(const char *name)
{
    const char *value = secure_getenv(name);

    return value != NULL && *value != '\0' ? value : NULL;
}

static int read_text(const char *path, char *text, size_t size)
{
    int fd = cby_open(path, O_RDONLY);
    ssize_t count = fd < 0 ? -1 : 1;
    size_t length = 0;

    while (count > 0 && length < size - 1) {
        count = cby_read(fd, text + length, size - 1 - length);
        length += count > 0 ? (size_t)count : 0;
    }
    text[length] = '\0';
    cby_close(&fd);
    return count < 0 ? -1 : 0;
}

/* Without /proc, or user namespaces, every uid is taken to be itself. */
static int read_uid_map(uid_t *root_outside, bool *is_whole, cubby_error **error)
{
    char text[UID_MAP_SIZE], *at = text;

    *root_outside = 0;
    *is_whole = true;
    if (read_text(UID_MAP, text, sizeof(text)) < 0)
        return errno == ENOENT ? 0
                               : cby_fail(error, errno, CUBBY_REASON_SYSTEM, UID_MAP,
                                          "cannot tell which user this is");
    *is_whole = false;
    for (;;) {
        unsigned long inside = strtoul(at, &at, 10);
        unsigned long outside = strtoul(at, &at, 10);
        unsigned long count = strtoul(at, &at, 10);

        if (count == 0)
            return 0;
        if (inside == 0)
            *root_outside = (uid_t)outside;
        *is_whole = count == UINT32_MAX;
    }
}

int cby_user_identify(struct cby_user *user, cubby_error **error)
{
    bool is_whole;

    user->effective = user->named = geteuid();
    return user->effective == 0 ? read_uid_map(&user->named, &is_whole, error) : 0;
}

int cby_owner_is_unmapped(uid_t owner, bool *unmapped, cubby_error **error)
{
    uid_t root_outside;
    bool is_whole;
    char text[16];
    int result = read_uid_map(&root_outside, &is_whole, error);

    *unmapped = false;
    if (result < 0 || is_whole)
        return result;
    if (read_text(OVERFLOW_UID, text, sizeof(text)) < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, OVERFLOW_UID, "cannot read it");
    *unmapped = owner == strtoul(text, NULL, 10);
    return 0;
}

/* gVisor gives this version whatever its release. */
static bool is_gvisor(void)
{
    struct utsname system;

    return uname(&system) == 0 &&
           strcmp(system.version, "#1 SMP Sun Jan 10 15:06:54 PST 2016") == 0;
}

/*
 * Early gVisor has no boot id. The second in which the sandbox started stands in, and the time of
 * its /proc tells apart two sandboxes that started together. No other kernel gets a stand-in: its
 * processes that can read the real id would choose another root.
 */
static int read_start_time(char *text, size_t size)
{
    char lines[PROC_STAT_SIZE];
    struct cby_stat proc;

    if (read_text("/proc/stat", lines, sizeof(lines)) < 0 || cby_stat_path("/proc", &proc) < 0)
        return -1;

    const char *field = strstr(lines, "\nbtime ");

    if (field == NULL) {
        errno = ENOENT;
        return -1;
    }
    return snprintf(text, size, "%08lx-%llx", strtoul(field + strlen("\nbtime "), NULL, 10),
                    (unsigned long long)proc.mtime_nanoseconds);
}

static int read_boot_id(char *text, size_t size)
{
    int result = read_text(BOOT_ID, text, size);

    return result < 0 && errno == ENOENT && is_gvisor() ? read_start_time(text, size) : result;
}

int cby_read_boot_id(char *text, size_t size, const char **source, cubby_error **error)
{
    *source = BOOT_ID;
    if (read_boot_id(text, size) < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, BOOT_ID, "cannot read the boot id");
    return 0;
}

#endif
