/* Stores as much of a mode as Windows has: whether the entry is private, and a file read-only. */
#include "os/attributes.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/modes.h"
#include "os/windows/handle.h"
#include "os/windows/open.h"
#include "os/windows/security.h"

#include <aclapi.h>

static HANDLE reopen_for(int fd, ACCESS_MASK access)
{
    return cby_nt_reopen(cby_handle_of(fd),
                         &(struct cby_open_request){access, .links = CBY_LINKS_OPENED});
}

static int set_read_only(int fd, bool is_read_only)
{
    HANDLE file = reopen_for(fd, FILE_WRITE_ATTRIBUTES);
    FILE_BASIC_INFORMATION old, new = {0};

    if (file == NULL)
        return -1;

    NTSTATUS status = cby_nt_get(file, FileBasicInformation, &old, sizeof(old));

    if (NT_SUCCESS(status)) {
        new.FileAttributes = (old.FileAttributes & ~FILE_ATTRIBUTE_READONLY) |
                             (is_read_only ? FILE_ATTRIBUTE_READONLY : FILE_ATTRIBUTE_NORMAL);
        status = cby_nt_set(file, FileBasicInformation, &new, sizeof(new));
    }
    cby_nt_close(&file);
    return NT_SUCCESS(status) ? 0 : cby_nt_fail(status);
}

static int set_private_dacl(HANDLE file, bool is_directory, mode_t mode)
{
    struct cby_private_descriptor private;

    if (cby_describe_private(&private, is_directory, mode) < 0)
        return -1;
    return SetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, &private.descriptor)
               ? 0
               : cby_win32_fail();
}

static int inherit_dacl(HANDLE file)
{
    ACL empty;

    (void)InitializeAcl(&empty, sizeof(empty), ACL_REVISION);

    DWORD error = SetSecurityInfo(file, SE_FILE_OBJECT,
                                  DACL_SECURITY_INFORMATION | UNPROTECTED_DACL_SECURITY_INFORMATION,
                                  NULL, NULL, &empty, NULL);

    SetLastError(error);
    return error == ERROR_SUCCESS ? 0 : cby_win32_fail();
}

/* A volume without DACLs may take one and keep nothing, so the result is read back. */
static int set_privacy(int fd, bool is_directory, mode_t mode)
{
    /* With MAXIMUM_ALLOWED, SetSecurityInfo spares the children, which may be hard links. */
    HANDLE file = reopen_for(
        fd, WRITE_DAC | (is_directory && !cby_mode_is_private(mode) ? MAXIMUM_ALLOWED : 0));
    struct cby_stat status;

    if (file == NULL)
        return -1;

    int result =
        cby_mode_is_private(mode) ? set_private_dacl(file, is_directory, mode) : inherit_dacl(file);

    cby_nt_close(&file);
    if (result < 0 || !cby_mode_is_private(mode))
        return result;
    if (cby_stat_fd(fd, &status) < 0)
        return -1;
    errno = ENOTSUP;
    return cby_mode_is_private(status.mode) ? 0 : -1;
}

int cby_chmod_fd(int fd, mode_t mode)
{
    struct cby_stat status;

    if (cby_stat_fd(fd, &status) < 0)
        return -1;

    bool is_directory = status.type == CUBBY_TYPE_DIRECTORY;

    if (cby_mode_is_private(mode) != cby_mode_is_private(status.mode) &&
        (set_privacy(fd, is_directory, mode) < 0 || cby_stat_fd(fd, &status) < 0))
        return -1;
    if (is_directory || ((mode ^ status.mode) & S_IWUSR) == 0)
        return 0;
    return set_read_only(fd, (mode & S_IWUSR) == 0);
}

int cby_chmod_pinned(int fd, mode_t mode)
{
    return cby_chmod_fd(fd, mode);
}

int cby_chmod_at(int dir, const char *name, mode_t mode)
{
    int fd = cby_descriptor_for(cby_nt_open(dir, name, &(struct cby_open_request){0}), 0);
    int result = fd < 0 ? -1 : cby_chmod_fd(fd, mode);

    cby_close(&fd);
    return result;
}

int cby_chmod_directory(int dir, const char *name, mode_t mode)
{
    return cby_chmod_at(dir, name, mode);
}

int cby_chmod_no_follow(int dir, const char *name, mode_t mode)
{
    return cby_chmod_at(dir, name, mode);
}
