/* The environment, the user and the boot. */
#include "os/identity.h"

#include "os/sha256.h"
#include "os/windows/text.h"
#include "os/windows/token.h"

#include <stdio.h>

#define BOOT_SOURCE "the boot time"
#define LONGEST_VALUE 32768

/* Each value that a variable has had is kept, since callers borrow it. */
struct value {
    struct value *next;
    char text[];
};

static const char *keep(const char *text)
{
    static SRWLOCK lock = SRWLOCK_INIT;
    static struct value *values;
    struct value *value;

    AcquireSRWLockExclusive(&lock);
    for (value = values; value != NULL && strcmp(value->text, text) != 0;)
        value = value->next;
    if (value == NULL && (value = malloc(sizeof(*value) + strlen(text) + 1)) != NULL) {
        (void)stpcpy(value->text, text);
        value->next = values;
        values = value;
    }
    ReleaseSRWLockExclusive(&lock);
    return value != NULL ? value->text : NULL;
}

/*
 * getenv would give the ANSI code page, and miss what Node or Python has set. A value that cannot
 * be converted must not pass for unset, so it becomes one that no caller accepts.
 */
const char *cby_getenv(const char *name)
{
    WCHAR wide_name[64];
    DWORD size = MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, ARRAYSIZE(wide_name)) > 0
                     ? GetEnvironmentVariableW(wide_name, NULL, 0)
                     : 0;

    if (size <= 1)
        return NULL;

    WCHAR *wide = calloc(LONGEST_VALUE, sizeof(*wide));
    char *text =
        wide != NULL
            ? cby_to_utf8(wide, (int)GetEnvironmentVariableW(wide_name, wide, LONGEST_VALUE))
            : NULL;
    const char *kept = text != NULL ? keep(text) : NULL;

    free(text);
    free(wide);
    return kept != NULL ? kept : "(unreadable)";
}

int cby_user_identify(struct cby_user *user, cubby_error **error)
{
    if (cby_user_sid() == NULL)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, NULL, "cannot tell who the user is");
    user->effective = user->named = cby_uid_of(cby_user_sid());
    return 0;
}

int cby_owner_is_unmapped(uid_t owner, bool *unmapped, cubby_error **error)
{
    (void)owner, (void)error;
    *unmapped = false;
    return 0;
}

/* Setting the clock moves the boot time and its bias alike, so their difference lasts the boot. */
static NTSTATUS read_boot_time(uint64_t *time)
{
    struct {
        uint64_t boot_time, now, zone_bias, zone, boot_time_bias, sleep_time;
    } times = {0};
    NTSTATUS status =
        NtQuerySystemInformation(SystemTimeOfDayInformation, &times, sizeof(times), NULL);

    *time = times.boot_time - times.boot_time_bias;
    return status;
}

/* It is read until it stays, in case the clock was set between the two fields. */
int cby_read_boot_id(char *text, size_t size, const char **source, cubby_error **error)
{
    char digest[CBY_SHA256_HEX_SIZE];
    uint64_t time = 0, before;

    *source = BOOT_SOURCE;
    do {
        before = time;

        NTSTATUS status = read_boot_time(&time);

        if (!NT_SUCCESS(status) && cby_nt_fail(status) < 0)
            return cby_fail(error, errno, CUBBY_REASON_SYSTEM, BOOT_SOURCE, "cannot read it");
    } while (time != before);
    cby_sha256_hex(&time, sizeof(time), digest);
    (void)snprintf(text, size, "%.32s", digest);
    return 0;
}
