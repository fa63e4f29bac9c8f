/* Describes an open handle. */
#include "os/stat.h"

#include "os/windows/file_id.h"
#include "os/windows/handle.h"
#include "os/windows/open.h"
#include "os/windows/reparse.h"
#include "os/windows/security.h"
#include "os/windows/times.h"

static int describe(HANDLE file, struct cby_stat *status)
{
    FILE_STANDARD_INFORMATION standard;
    FILE_BASIC_INFORMATION basic;

    if (file == NULL)
        return -1;

    NTSTATUS result = cby_nt_get(file, FileBasicInformation, &basic, sizeof(basic));

    if (NT_SUCCESS(result))
        result = cby_nt_get(file, FileStandardInformation, &standard, sizeof(standard));
    if (!NT_SUCCESS(result))
        return cby_nt_fail(result);
    *status = (struct cby_stat){
        .size = standard.EndOfFile.QuadPart,
        .blocks = standard.AllocationSize.QuadPart / 512,
        .links = standard.NumberOfLinks,
        .mtime_seconds = basic.LastWriteTime.QuadPart / CBY_TICKS_PER_SECOND - CBY_SECONDS_TO_1970,
        .mtime_nanoseconds =
            basic.LastWriteTime.QuadPart % CBY_TICKS_PER_SECOND * CBY_NANOSECONDS_PER_TICK,
    };
    if (cby_type_of_handle(file, &status->type, NULL) < 0 || cby_read_file_id(file, status) < 0 ||
        cby_read_security(file, status) < 0)
        return -1;
    /* On a directory, the attribute only tells Explorer to look for desktop.ini. */
    if ((basic.FileAttributes & FILE_ATTRIBUTE_READONLY) != 0 && !standard.Directory)
        status->mode &= ~0222;
    return 0;
}

static int describe_name(int dir, const char *name, enum cby_links links, struct cby_stat *status)
{
    HANDLE file = cby_nt_open(dir, name, &(struct cby_open_request){.links = links});
    int result = describe(file, status);

    cby_nt_close(&file);
    return result;
}

int cby_stat_fd(int fd, struct cby_stat *status)
{
    return describe(cby_handle_of(fd), status);
}

int cby_stat_at(int dir, const char *name, struct cby_stat *status)
{
    return describe_name(dir, name, CBY_LINKS_OPENED, status);
}

int cby_stat_path(const char *path, struct cby_stat *status)
{
    return describe_name(AT_FDCWD, path, CBY_LINKS_FOLLOWED, status);
}

int cby_lstat_path(const char *path, struct cby_stat *status)
{
    return cby_stat_at(AT_FDCWD, path, status);
}

/* A mount point is a link here, so all that a handle reaches is on one mount. */
int cby_stat_with_mount(int dir, const char *name, struct cby_stat *status)
{
    if ((*name == '\0' ? cby_stat_fd(dir, status) : cby_stat_at(dir, name, status)) < 0)
        return -1;
    status->has_mount_id = true;
    return 0;
}
