/*
 * Reads /proc/PID/fd. /proc/locks would name the process that took a lock, which may have handed
 * it to a child and ended.
 */
#include "os/fifo_writers.h"

#if CBY_LINUX

#include "os/bsd.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

/* The name is tested first, because a stat of any other file could hang on a dead file server. */
static int add_if_wanted(struct cby_fifo_writers *writers, int64_t pid, int table,
                         const char *number, const char *const *names)
{
    char target[PATH_MAX];
    struct stat fifo;
    ssize_t length = CBY_RETRY(readlinkat(table, number, target, sizeof(target) - 1));

    if (length < 0)
        return errno == ENAMETOOLONG ? 0 : cby_ignore_if_hidden();
    target[length] = '\0';

    const char *slash = strrchr(target, '/');

    while (slash != NULL && *names != NULL && strcmp(slash + 1, *names) != 0)
        names++;
    if (slash == NULL || *names == NULL)
        return 0;
    /* The link's own mode shows how the descriptor was opened. */
    if (CBY_RETRY(fstatat(table, number, &fifo, AT_SYMLINK_NOFOLLOW)) < 0)
        return cby_ignore_if_hidden();
    if ((fifo.st_mode & S_IWUSR) == 0)
        return 0;
    return CBY_RETRY(fstatat(table, number, &fifo, 0)) < 0
               ? cby_ignore_if_hidden()
               : cby_fifo_writers_add(writers, fifo.st_dev, fifo.st_ino, pid);
}

static DIR *open_table(const char *path)
{
    DIR *table;

    while ((table = opendir(path)) == NULL && errno == EINTR)
        continue;
    return table;
}

/* NULL at the end, and after a failure, which goes in *result. */
static const char *next_name(DIR *table, int *result)
{
    const struct dirent *entry;

    do {
        errno = 0;
        entry = readdir(table);
    } while (entry != NULL ? entry->d_name[0] == '.' : errno == EINTR);
    if (entry == NULL && errno != 0)
        *result = cby_ignore_if_hidden();
    return entry != NULL ? entry->d_name : NULL;
}

static int scan_process(struct cby_fifo_writers *writers, int64_t pid, const char *const *names)
{
    char path[sizeof("/proc//fd") + 20];
    const char *number;
    int result = 0;

    (void)snprintf(path, sizeof(path), "/proc/%lld/fd", (long long)pid);

    DIR *table = open_table(path);

    if (table == NULL)
        return cby_ignore_if_hidden();
    while (result == 0 && (number = next_name(table, &result)) != NULL)
        result = add_if_wanted(writers, pid, dirfd(table), number, names);
    (void)closedir(table);
    return result;
}

int cby_fifo_writers_scan(struct cby_fifo_writers *writers, const char *const *names)
{
    DIR *processes = open_table("/proc");
    const char *name;
    int result = 0;

    if (processes == NULL)
        return cby_ignore_if_hidden();
    while (result == 0 && (name = next_name(processes, &result)) != NULL) {
        int64_t pid = strtonum(name, 1, INT_MAX, NULL);

        if (pid > 0)
            result = scan_process(writers, pid, names);
    }

    int code = errno;

    (void)closedir(processes);
    errno = code;
    return result;
}

#endif
