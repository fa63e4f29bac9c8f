/*
 * The parts of POSIX that tests/unit uses and Windows lacks. There it comes before every source
 * that is shared with Unix. Calls that have a counterpart in lib/os are that. The rest only
 * compile: a test that reaches one fails, and belongs in tests/windows/skipped.
 */
#ifndef TESTS_WINDOWS_POSIX_H
#define TESTS_WINDOWS_POSIX_H

#include "os/fd.h"
#include "os/file.h"

#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* lib/os makes no descriptor inheritable. */
#undef O_CLOEXEC
#define O_CLOEXEC 0

#define open(path, flags) cby_open_at(AT_FDCWD, path, flags, 0)
#define mkdir(path, mode) cby_mkdir_at(AT_FDCWD, path, mode)
#define rmdir(path) cby_rmdir_at(AT_FDCWD, path)
#define unlink(path) cby_unlink_at(AT_FDCWD, path)
#define chmod(path, mode) cby_chmod_at(AT_FDCWD, path, mode)
#define rename posix_rename
#define pread cby_read_at
#define pwrite(fd, data, size, at) (cby_write_all_at(fd, data, size, at) < 0 ? -1 : (size))
#undef truncate
#define truncate posix_truncate
#define stat posix_stat
#define lstat posix_stat

struct stat {
    uint64_t st_dev, st_ino, st_rdev;
    off_t st_size, st_blocks;
    struct timespec st_mtim;
};

typedef struct {
    size_t gl_pathc;
    char *gl_pathv[128];
} glob_t;

struct pollfd {
    int fd;
    short events;
};

int stat(const char *path, struct stat *status);
int link(const char *source, const char *destination);
int rename(const char *source, const char *destination);
int truncate(const char *path, off_t size);
int utimensat(int dir, const char *path, const struct timespec times[2], int flags);
uid_t geteuid(void);
gid_t getegid(void);
/* Only the last name may have wildcards. */
int glob(const char *pattern, int flags, void *on_error, glob_t *found);
void globfree(glob_t *found);
/* Only sleeps: there is no descriptor to watch. */
int poll(struct pollfd *watched, unsigned count, int timeout_ms);
/* Gives visit only each name. */
#define nftw posix_nftw
int nftw(const char *path, int (*visit)(const char *, const struct stat *, int, struct FTW *),
         int descriptors, int flags);

int lacking(const char *call, ...);

#define chown(...) lacking("chown", __VA_ARGS__)
#define fcntl(...) lacking("fcntl", __VA_ARGS__)
#define flock(...) lacking("flock", __VA_ARGS__)
#define getppid() lacking("getppid")
#define getrusage(...) lacking("getrusage", __VA_ARGS__)
#define mkdirat(...) lacking("mkdirat", __VA_ARGS__)
#define mkfifo(...) lacking("mkfifo", __VA_ARGS__)
#define mkfifoat(...) lacking("mkfifoat", __VA_ARGS__)
#define mknod(...) lacking("mknod", __VA_ARGS__)
#define openat(...) lacking("openat", __VA_ARGS__)
#define pause() lacking("pause")
#define pipe(...) lacking("pipe", __VA_ARGS__)
#define setrlimit(...) lacking("setrlimit", __VA_ARGS__)
#define symlink(...) lacking("symlink", __VA_ARGS__)
#define waitpid(...) lacking("waitpid", __VA_ARGS__)
#define WIFSTOPPED(...) lacking("WIFSTOPPED", __VA_ARGS__)

enum {
    FD_CLOEXEC = 1,
    F_GETFD,
    F_GETFL,
    LOCK_EX,
    LOCK_NB,
    POLLIN,
    RLIMIT_NOFILE,
    RUSAGE_SELF,
    SIGKILL,
    SIGSTOP,
    WUNTRACED,
};

struct rlimit {
    int rlim_cur, rlim_max;
};

struct rusage {
    long ru_nvcsw;
};

#endif
