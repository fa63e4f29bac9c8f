/* Times, owners and DACLs. Windows has no groups, and cubby keeps no extended attributes there. */
#include "os/attributes.h"

#include "os/windows/handle.h"
#include "os/windows/open.h"
#include "os/windows/times.h"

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

/* Takes over file, which may be NULL after a failure. */
static int set_mtime(HANDLE file, const struct cby_stat *status)
{
    FILE_BASIC_INFORMATION basic = {.LastWriteTime.QuadPart =
                                        (status->mtime_seconds + CBY_SECONDS_TO_1970) *
                                            CBY_TICKS_PER_SECOND +
                                        status->mtime_nanoseconds / CBY_NANOSECONDS_PER_TICK};

    if (file == NULL)
        return -1;

    NTSTATUS result = cby_nt_set(file, FileBasicInformation, &basic, sizeof(basic));

    cby_nt_close(&file);
    return NT_SUCCESS(result) ? 0 : cby_nt_fail(result);
}

int cby_set_mtime_fd(int fd, const struct cby_stat *status)
{
    return set_mtime(cby_nt_reopen(cby_handle_of(fd), &for_times), status);
}

int cby_set_mtime_at(int dir, const char *name, const struct cby_stat *status)
{
    return set_mtime(cby_nt_open(dir, name, &for_times), status);
}

int cby_pin(int dir, const char *name)
{
    return cby_descriptor_for(cby_nt_open(dir, name, &(struct cby_open_request){0}), 0);
}

ssize_t cby_xattr_list(int fd, char *names, size_t size)
{
    (void)fd, (void)names, (void)size;
    errno = ENOTSUP;
    return -1;
}

ssize_t cby_xattr_get(int fd, const char *name, void *value, size_t size)
{
    (void)name;
    return cby_xattr_list(fd, value, size);
}

int cby_xattr_set(int fd, const char *name, const void *value, size_t size)
{
    (void)name, (void)value;
    return (int)cby_xattr_list(fd, NULL, size);
}

bool cby_xattr_is_plain(const char *name)
{
    (void)name;
    return true;
}

int cby_acl_clear(int fd)
{
    (void)fd;
    return 0;
}

int cby_acl_copy(int from, int to, bool same_group, mode_t *mode)
{
    (void)from, (void)to, (void)same_group, (void)mode;
    errno = ENOTSUP;
    return -1;
}
