/* Times, owners and DACLs. Windows has no groups. */
#include "os/attributes.h"

#include "os/windows/handle.h"
#include "os/windows/open.h"
#include "os/windows/times.h"

#define OWNER_AND_DACL (OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION)
#define LARGEST_DESCRIPTOR 0x20000

static const struct cby_open_request for_times = {FILE_WRITE_ATTRIBUTES, .links = CBY_LINKS_OPENED};

int cby_chown_fd(int fd, uid_t uid, gid_t gid)
{
    (void)fd, (void)uid, (void)gid;
    errno = EPERM;
    return -1;
}

int cby_chown_at(int dir, const char *name, uid_t uid, gid_t gid)
{
    (void)name;
    return cby_chown_fd(dir, uid, gid);
}

/* Wine would take attributes of 0 for "not read-only", so the file's own are given again. */
static int set_mtime(HANDLE file, const struct cby_stat *status)
{
    FILE_BASIC_INFORMATION old, new = {0};
    NTSTATUS result = cby_nt_get(file, FileBasicInformation, &old, sizeof(old));

    new.LastWriteTime.QuadPart =
        (status->mtime_seconds + CBY_SECONDS_TO_1970) * CBY_TICKS_PER_SECOND +
        status->mtime_nanoseconds / CBY_NANOSECONDS_PER_TICK;
    if (NT_SUCCESS(result)) {
        new.FileAttributes = cby_is_wine() ? old.FileAttributes : 0;
        result = cby_nt_set(file, FileBasicInformation, &new, sizeof(new));
    }
    return NT_SUCCESS(result) ? 0 : cby_nt_fail(result);
}

/* A handle that has written sets the time again when it closes, unless it was given one itself. */
int cby_set_mtime_fd(int fd, const struct cby_stat *status)
{
    int result = set_mtime(cby_handle_of(fd), status);

    return result < 0 && errno == EACCES ? cby_set_mtime_at(fd, ".", status) : result;
}

int cby_set_mtime_at(int dir, const char *name, const struct cby_stat *status)
{
    HANDLE file = cby_nt_open(dir, name, &for_times);
    int result = file != NULL ? set_mtime(file, status) : -1;

    cby_nt_close(&file);
    return result;
}

int cby_pin(int dir, const char *name)
{
    return cby_descriptor_for(cby_nt_open(dir, name, &(struct cby_open_request){0}), 0);
}

int cby_acl_clear(int fd)
{
    (void)fd;
    return 0;
}

/* Windows drops the mark of a DACL that follows its directory's, unless it is asked for anew. */
static int apply_descriptor(HANDLE file, PSECURITY_DESCRIPTOR descriptor)
{
    SECURITY_DESCRIPTOR_CONTROL control;
    DWORD revision;

    if (!GetSecurityDescriptorControl(descriptor, &control, &revision) ||
        ((control & SE_DACL_AUTO_INHERITED) != 0 &&
         !SetSecurityDescriptorControl(descriptor, SE_DACL_AUTO_INHERIT_REQ,
                                       SE_DACL_AUTO_INHERIT_REQ)))
        return cby_win32_fail();
    /* Few may give a file away. The caller compares the owners afterwards, and warns. */
    if (SetKernelObjectSecurity(file, OWNER_AND_DACL, descriptor) ||
        SetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, descriptor))
        return 0;
    return cby_win32_fail();
}

/* A uid does not say who the owner is, so the owner is copied here too. */
int cby_acl_copy(int from, int to, bool same_group, mode_t *mode)
{
    struct cby_open_request request = {WRITE_DAC | WRITE_OWNER, .links = CBY_LINKS_OPENED};
    HANDLE file = cby_nt_reopen(cby_handle_of(to), &request);
    void *descriptor = file != NULL ? malloc(LARGEST_DESCRIPTOR) : NULL;
    DWORD size = LARGEST_DESCRIPTOR;
    int result = -1;

    (void)same_group, (void)mode;
    if (descriptor != NULL)
        result =
            GetKernelObjectSecurity(cby_handle_of(from), OWNER_AND_DACL, descriptor, size, &size)
                ? apply_descriptor(file, descriptor)
                : cby_win32_fail();
    free(descriptor);
    cby_nt_close(&file);
    /* A volume without DACLs has none to lose. */
    if (result < 0 && errno == ENOTSUP)
        return 0;
    if (result < 0 && errno == EACCES)
        errno = EPERM;
    return result;
}
