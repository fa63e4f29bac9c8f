/* Reads the environment, the user database and, on Linux, /proc. */
#include "os/identity.h"

#include "os/fd.h"

#include <ctype.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef __linux__
#include <sys/sysctl.h>
#endif

#define LARGEST_PASSWD_ENTRY (1U << 20)

const char *cby_getenv(const char *name)
{
#ifdef __linux__
    const char *value = secure_getenv(name);
#else
    const char *value = issetugid() ? NULL : getenv(name);
#endif

    return value != NULL && *value != '\0' ? value : NULL;
}

#ifdef __linux__

#define UID_MAP "/proc/self/uid_map"
#define OVERFLOW_UID "/proc/sys/kernel/overflowuid"
#define BOOT_ID "/proc/sys/kernel/random/boot_id"
/* The kernel allows 340 lines of 33 bytes. */
#define UID_MAP_SIZE 11264

static int read_text(const char *path, char *text, size_t size)
{
    int fd = CBY_RETRY(open(path, O_RDONLY | O_CLOEXEC));
    ssize_t count = fd < 0 ? -1 : 1;
    size_t length = 0;

    while (count > 0 && length < size - 1) {
        count = CBY_RETRY(read(fd, text + length, size - 1 - length));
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

static int read_boot_id(char *text, size_t size)
{
    return read_text(BOOT_ID, text, size);
}

#else

int cby_user_identify(struct cby_user *user, cubby_error **error)
{
    (void)error;
    user->effective = user->named = geteuid();
    return 0;
}

int cby_owner_is_unmapped(uid_t owner, bool *unmapped, cubby_error **error)
{
    (void)owner;
    (void)error;
    *unmapped = false;
    return 0;
}

#ifdef __APPLE__
#define BOOT_ID "kern.bootsessionuuid"

static int read_boot_id(char *text, size_t size)
{
    return sysctlbyname(BOOT_ID, text, &size, NULL, 0);
}
#else
#define BOOT_ID "kern.boot_id"

static int read_boot_id(char *text, size_t size)
{
    unsigned char id[16];
    size_t length = sizeof(id);

    if (sysctlbyname(BOOT_ID, id, &length, NULL, 0) < 0)
        return -1;
    return snprintf(text, size, "%02x%02x%02x%02x", id[0], id[1], id[2], id[3]);
}
#endif

#endif

int cby_boot_id(char id[static CBY_BOOT_ID_LENGTH + 1], cubby_error **error)
{
    char text[64] = "";

    if (read_boot_id(text, sizeof(text)) < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, BOOT_ID, "cannot read the boot id");
    for (size_t i = 0; i < CBY_BOOT_ID_LENGTH; i++) {
        if (!isxdigit((unsigned char)text[i]))
            return cby_fail(error, EBADMSG, CUBBY_REASON_SYSTEM, BOOT_ID, "this is no boot id");
        id[i] = (char)(text[i] | 0x20);
    }
    id[CBY_BOOT_ID_LENGTH] = '\0';
    return 0;
}

/* 1 if another user's directory, or a link, is as far as path can be followed. Cuts path short. */
static int is_out_of_reach(uid_t user, char *path)
{
    struct stat status;
    char *slash;

    while (CBY_RETRY(lstat(path, &status)) < 0) {
        if (errno != EACCES || (slash = strrchr(path, '/')) == path)
            return -1;
        *slash = '\0';
    }
    if (S_ISLNK(status.st_mode) || status.st_uid == user)
        return S_ISLNK(status.st_mode);
    if (CBY_RETRY(faccessat(AT_FDCWD, path, X_OK, AT_EACCESS)) == 0)
        return 0;
    return errno == EACCES ? 1 : -1;
}

/* Any other refusal may be a sandbox's, and passing over the home would part us from the others. */
static int check_refusal(uid_t user, const char *home, cubby_error **error)
{
    char *path = strdup(home);
    int explained = path != NULL ? is_out_of_reach(user, path) : -1;
    int code = explained < 0 ? errno : EACCES;

    free(path);
    if (explained > 0)
        return 0;
    return cby_fail(error, code, CUBBY_REASON_SYSTEM, home, "cannot examine the home");
}

static int take_if_owned(const struct cby_user *user, const char *path, char **home,
                         cubby_error **error)
{
    struct stat status;

    if (path == NULL || *path != '/')
        return 0;
    if (CBY_RETRY(stat(path, &status)) < 0) {
        if (errno == ENOENT || errno == ENOTDIR)
            return 0;
        if (errno == EACCES)
            return check_refusal(user->effective, path, error);
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, path, "cannot examine the home");
    }
    if (!S_ISDIR(status.st_mode) || status.st_uid != user->effective)
        return 0;
    *home = strdup(path);
    return *home != NULL ? 0 : cby_fail_memory(error);
}

static int take_passwd_home(const struct cby_user *user, char **home, cubby_error **error)
{
    int code = ERANGE, result = 0;

    for (size_t size = 4096; (code == ERANGE || code == EINTR) && size <= LARGEST_PASSWD_ENTRY;
         size *= 4) {
        struct passwd entry, *found = NULL;
        char *storage = malloc(size);

        code = storage != NULL ? getpwuid_r(user->named, &entry, storage, size, &found) : ENOMEM;
        if (code == 0 && found != NULL)
            result = take_if_owned(user, found->pw_dir, home, error);
        free(storage);
    }
    if (code == 0 || code == ENOENT || code == ESRCH)
        return result;
    return cby_fail(error, code, CUBBY_REASON_SYSTEM, NULL, "cannot look up the home of uid %lu",
                    (unsigned long)user->named);
}

int cby_user_home(const struct cby_user *user, char **home, cubby_error **error)
{
    *home = NULL;

    int result = take_if_owned(user, cby_getenv("HOME"), home, error);

    return result < 0 || *home != NULL ? result : take_passwd_home(user, home, error);
}
