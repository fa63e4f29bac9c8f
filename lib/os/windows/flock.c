/*
 * LockFileEx, which the system undoes when its process ends. It cannot lock a directory, so each
 * directory of a root has a byte in the root's table of locks, at its file id. A handle of the
 * table serves one flock, since handles are what exclude each other.
 */
#include "os/flock.h"

#include "base/layout.h"
#include "os/file.h"
#include "os/in_use.h"
#include "os/windows/file_id.h"
#include "os/windows/handle.h"
#include "os/windows/open.h"
#include "os/windows/reparse.h"

struct range {
    uint64_t start, length;
};

/* This overlaps whatever range another program locks. */
static const struct range whole_file = {0, UINT64_MAX};
/* A lock keeps others from reading its bytes, so cubby's own files lock one that none has. */
static const struct range beyond_end = {UINT64_C(1) << 62, 1};

static OVERLAPPED start_of(struct range range)
{
    return (OVERLAPPED){.Offset = (DWORD)range.start, .OffsetHigh = (DWORD)(range.start >> 32)};
}

static int lock(HANDLE file, struct range range, enum cby_flock_mode mode, DWORD flags)
{
    OVERLAPPED start = start_of(range);

    flags |= mode == CBY_FLOCK_EXCLUSIVE ? LOCKFILE_EXCLUSIVE_LOCK : 0;
    if (LockFileEx(file, flags, 0, (DWORD)range.length, (DWORD)(range.length >> 32), &start))
        return 0;
    if (GetLastError() != ERROR_LOCK_VIOLATION)
        return cby_win32_fail();
    errno = EWOULDBLOCK;
    return -1;
}

static int unlock(HANDLE file, struct range range)
{
    OVERLAPPED start = start_of(range);

    return UnlockFileEx(file, 0, (DWORD)range.length, (DWORD)(range.length >> 32), &start)
               ? 0
               : cby_win32_fail();
}

/* 1 or 0. */
static int is_directory(int fd)
{
    HANDLE file = cby_handle_of(fd);
    cubby_type type;

    if (file == NULL || cby_type_of_handle(file, &type, NULL) < 0)
        return -1;
    return type == CUBBY_TYPE_DIRECTORY;
}

static int refuse_directory(void)
{
    errno = ENOTSUP;
    return -1;
}

static int lock_whole_file(int fd, enum cby_flock_mode mode, DWORD flags)
{
    int found = is_directory(fd);

    if (found != 0)
        return found < 0 ? -1 : refuse_directory();
    return lock(cby_handle_of(fd), whole_file, mode, flags);
}

int cby_flock(int fd, enum cby_flock_mode mode)
{
    return lock_whole_file(fd, mode, LOCKFILE_FAIL_IMMEDIATELY);
}

int cby_flock_blocking(int fd, enum cby_flock_mode mode)
{
    return lock_whole_file(fd, mode, 0);
}

static int find_byte(int dir, struct range *byte)
{
    struct cby_stat status;

    if (cby_read_file_id(cby_handle_of(dir), &status) < 0)
        return -1;
    *byte = (struct range){status.inode % beyond_end.start, 1};
    return 0;
}

/* Nobody can remove the table while it is open: a second table would mean a second holder. */
static HANDLE open_table(int root)
{
    struct cby_open_request request = {.access = FILE_READ_DATA,
                                       .options = FILE_NON_DIRECTORY_FILE,
                                       .unshared = FILE_SHARE_DELETE,
                                       .creation = O_CREAT,
                                       .mode = 0600,
                                       .patience = CBY_OWN_PATIENCE};

    return cby_nt_open(root, CBY_LOCK_TABLE, &request);
}

static int lock_directory(int root, int dir, enum cby_flock_mode mode)
{
    HANDLE *table = cby_lock_handle_of(dir);
    struct range byte;

    cby_nt_close(table);
    if (find_byte(dir, &byte) < 0 || (*table = open_table(root)) == NULL)
        return -1;
    if (lock(*table, byte, mode, LOCKFILE_FAIL_IMMEDIATELY) == 0)
        return 0;
    cby_nt_close(table);
    return -1;
}

int cby_flock_in(int root, int fd, enum cby_flock_mode mode)
{
    int found = is_directory(fd);

    if (found <= 0)
        return found < 0 ? -1
                         : lock(cby_handle_of(fd), beyond_end, mode, LOCKFILE_FAIL_IMMEDIATELY);
    return root >= 0 ? lock_directory(root, fd, mode) : refuse_directory();
}

/* Closing would unlock too, but Windows does not promise when. */
int cby_flock_release(int fd)
{
    HANDLE *table = cby_lock_handle_of(fd);
    struct range byte;

    if (*table == NULL) {
        int found = is_directory(fd);

        return found != 0 ? (found < 0 ? -1 : 0) : unlock(cby_handle_of(fd), whole_file);
    }

    int result = find_byte(fd, &byte) < 0 ? -1 : unlock(*table, byte);

    cby_nt_close(table);
    return result;
}

int cby_in_use_set(int fd)
{
    (void)fd;
    return 0;
}

/* Only scratch directories are tested here. Their flock is exclusive, and testers' are shared. */
int cby_in_use_test(int root, int fd)
{
    if (lock_directory(root, fd, CBY_FLOCK_SHARED) == 0)
        return cby_flock_release(fd);
    return errno == EWOULDBLOCK ? 1 : -1;
}

int cby_in_use_is_shared(int fd)
{
    (void)fd;
    return 0;
}
