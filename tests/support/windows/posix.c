/* What posix.h declares, and what the shared headers of tests/support do on Windows. */
#include "os/socket.h"
#include "os/stat.h"
#include "os/stream.h"
#include "os/user.h"

#include "support/windows/posix.h"

#include "support/child.h"
#include "support/seccomp_filter.h"
#include "support/windows/harness.h"

/* In seconds from Windows's first year, 1601. */
#define UNIX_EPOCH 11644473600

static struct cby_stat status_of(const char *path)
{
    struct cby_stat status;

    assert_sys(cby_lstat_path(path, &status));
    return status;
}

int stat(const char *path, struct stat *status)
{
    struct cby_stat found = status_of(path);

    *status = (struct stat){.st_dev = found.device,
                            .st_ino = found.inode,
                            .st_size = found.size,
                            .st_blocks = found.blocks,
                            .st_mtim = {found.mtime_seconds, (long)found.mtime_nanoseconds}};
    return 0;
}

unsigned mode_of(const char *path)
{
    return status_of(path).mode;
}

int link(const char *source, const char *destination)
{
    assert_win(CreateHardLinkW(wide(destination), wide(source), NULL));
    return 0;
}

int rename(const char *source, const char *destination)
{
    assert_win(MoveFileExW(wide(source), wide(destination), 0));
    return 0;
}

int truncate(const char *path, off_t size)
{
    int fd = open(path, O_WRONLY), result = fd < 0 ? -1 : cby_truncate(fd, size);

    cby_close(&fd);
    return result;
}

int utimensat(int dir, const char *path, const struct timespec times[2], int flags)
{
    uint64_t ticks = (uint64_t)(times[1].tv_sec + UNIX_EPOCH) * 10000000 + times[1].tv_nsec / 100;
    FILETIME written = {(DWORD)ticks, (DWORD)(ticks >> 32)};
    HANDLE file = CreateFileW(wide(path), FILE_WRITE_ATTRIBUTES, FILE_SHARE_VALID_FLAGS, NULL,
                              OPEN_EXISTING, 0, NULL);

    ck_assert(dir == AT_FDCWD && flags == 0);
    assert_win(SetFileTime(file, NULL, NULL, &written));
    assert_win(CloseHandle(file));
    return 0;
}

uid_t geteuid(void)
{
    return cby_effective_uid();
}

gid_t getegid(void)
{
    return status_of(scratch_dir()).gid;
}

int glob(const char *pattern, int flags, void *on_error, glob_t *found)
{
    const char *slash = strrchr(pattern, '/');
    int length = slash != NULL ? (int)(slash + 1 - pattern) : 0;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide(pattern), &entry);

    ck_assert(flags == 0 && on_error == NULL);
    found->gl_pathc = 0;
    if (search == INVALID_HANDLE_VALUE)
        return -1;
    do {
        ck_assert_uint_lt(found->gl_pathc, COUNT(found->gl_pathv));
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            found->gl_pathv[found->gl_pathc++] =
                strdup(text("%.*s%s", length, pattern, narrow(entry.cFileName)));
    } while (FindNextFileW(search, &entry));
    assert_win(FindClose(search));
    return found->gl_pathc > 0 ? 0 : -1;
}

void globfree(glob_t *found)
{
    while (found->gl_pathc > 0)
        free(found->gl_pathv[--found->gl_pathc]);
}

int poll(struct pollfd *watched, unsigned count, int timeout_ms)
{
    ck_assert(timeout_ms >= 0 && (count == 0 || watched->fd == -1));
    Sleep((DWORD)timeout_ms);
    return 0;
}

typedef int visitor(const char *, const struct stat *, int, struct FTW *);

static void walk(int dir, const char *path, visitor *visit)
{
    cby_stream *stream;
    const char *name;

    assert_sys(cby_stream_open(cby_open_at(dir, path, O_RDONLY | O_DIRECTORY, 0), &stream));
    while (cby_stream_next(stream, &name) == 0 && name != NULL) {
        struct cby_stat status;

        assert_ok(visit(name, NULL, 0, &(struct FTW){0}));
        assert_sys(cby_stat_at(cby_stream_fd(stream), name, &status));
        if (status.type == CUBBY_TYPE_DIRECTORY)
            walk(cby_stream_fd(stream), name, visit);
    }
    cby_stream_close(&stream);
}

int nftw(const char *path, visitor *visit, int descriptors, int flags)
{
    (void)descriptors, (void)flags;
    walk(AT_FDCWD, path, visit);
    return 0;
}

int lacking(const char *call, ...)
{
    ck_abort_msg("Windows has no %s", call);
}

void link_if_possible(const char *target, const char *path)
{
    (void)target, (void)path;
}

void become_user(uid_t uid)
{
    (void)lacking("setuid", uid);
}

void enter_mount_namespace(void)
{
    (void)lacking("mount namespace");
}

pid_t fork_child(void)
{
    return lacking("fork");
}

void signal_child(pid_t pid, int signal_number)
{
    (void)lacking("kill", pid, signal_number);
}

int wait_for_child(pid_t pid)
{
    return lacking("waitpid", pid);
}

int cby_unix_bind(const char *path)
{
    return lacking("bind", path);
}

int bind_mount(const char *source, const char *target)
{
    return lacking("mount", source, target);
}

int mount_tmpfs(const char *target, const char *settings)
{
    return lacking("mount", target, settings);
}

int remove_mount(const char *target)
{
    return lacking("umount", target);
}

int resolvers_here(void)
{
    return 1;
}

const char *in_root(const char *name)
{
    return text("app-%u%s%s", (unsigned)geteuid(), *name != '\0' ? "/" : "", name);
}
