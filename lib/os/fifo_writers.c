/*
 * Reads /proc/PID/fd. /proc/locks would name the process that took a lock, which may have handed
 * it to a child and ended.
 */
#include "os/fifo_writers.h"

#include "os/bsd.h"
#include "os/fd.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>

struct cby_fifo_writer {
    dev_t device;
    ino_t inode;
    int64_t pid;
};

static int compare_fifos(const struct cby_fifo_writer *a, const struct cby_fifo_writer *b)
{
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

#ifdef __linux__

static int compare(const void *left, const void *right)
{
    const struct cby_fifo_writer *a = left, *b = right;
    int order = compare_fifos(a, b);

    return order != 0 ? order : (a->pid > b->pid) - (a->pid < b->pid);
}

static int add(struct cby_fifo_writers *writers, const struct stat *fifo, int64_t pid)
{
    if (writers->count == writers->capacity) {
        size_t capacity = writers->capacity * 2 + 16;
        struct cby_fifo_writer *grown = reallocarray(writers->entries, capacity, sizeof(*grown));

        if (grown == NULL)
            return -1;
        writers->entries = grown;
        writers->capacity = capacity;
    }
    writers->entries[writers->count++] = (struct cby_fifo_writer){fifo->st_dev, fifo->st_ino, pid};
    return 0;
}

/* Processes come and go, and other users' are closed to us. */
static int ignore_if_hidden(void)
{
    return errno == ENOENT || errno == ESRCH || errno == EACCES || errno == EPERM ? 0 : -1;
}

/* The name comes first, because a stat of any other descriptor could hang on a dead server. */
static int add_if_wanted(struct cby_fifo_writers *writers, int64_t pid, int table,
                         const char *number, const char *const *names)
{
    char target[PATH_MAX];
    struct stat fifo;
    ssize_t length = CBY_RETRY(readlinkat(table, number, target, sizeof(target) - 1));

    if (length < 0)
        return errno == ENAMETOOLONG ? 0 : ignore_if_hidden();
    target[length] = '\0';

    const char *slash = strrchr(target, '/');

    while (slash != NULL && *names != NULL && strcmp(slash + 1, *names) != 0)
        names++;
    if (slash == NULL || *names == NULL)
        return 0;
    /* The link's own mode shows how the descriptor was opened. */
    if (CBY_RETRY(fstatat(table, number, &fifo, AT_SYMLINK_NOFOLLOW)) < 0)
        return ignore_if_hidden();
    if ((fifo.st_mode & S_IWUSR) == 0)
        return 0;
    return CBY_RETRY(fstatat(table, number, &fifo, 0)) < 0 ? ignore_if_hidden()
                                                           : add(writers, &fifo, pid);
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
        *result = ignore_if_hidden();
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
        return ignore_if_hidden();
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
        return ignore_if_hidden();
    while (result == 0 && (name = next_name(processes, &result)) != NULL) {
        int64_t pid = strtonum(name, 1, INT_MAX, NULL);

        if (pid > 0)
            result = scan_process(writers, pid, names);
    }

    int code = errno;

    (void)closedir(processes);
    if (writers->count > 0)
        qsort(writers->entries, writers->count, sizeof(*writers->entries), compare);
    errno = code;
    return result;
}

#else

int cby_fifo_writers_scan(struct cby_fifo_writers *writers, const char *const *names)
{
    (void)writers;
    (void)names;
    return 0;
}

#endif

static size_t first_not_below(const struct cby_fifo_writers *writers,
                              const struct cby_fifo_writer *key)
{
    size_t low = 0, high = writers->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (compare_fifos(&writers->entries[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int cby_fifo_writers_of(const struct cby_fifo_writers *writers, const struct stat *fifo,
                        int64_t **pids, size_t *count)
{
    const struct cby_fifo_writer key = {fifo->st_dev, fifo->st_ino, 0};
    size_t first = first_not_below(writers, &key), end = first;

    *pids = NULL;
    *count = 0;
    while (end < writers->count && compare_fifos(&writers->entries[end], &key) == 0)
        end++;
    if (end == first)
        return 0;
    *pids = calloc(end - first, sizeof(**pids));
    if (*pids == NULL)
        return -1;
    for (size_t i = first; i < end; i++) {
        if (*count == 0 || (*pids)[*count - 1] != writers->entries[i].pid)
            (*pids)[(*count)++] = writers->entries[i].pid;
    }
    return 0;
}

void cby_fifo_writers_free(struct cby_fifo_writers *writers)
{
    free(writers->entries);
    *writers = (struct cby_fifo_writers){0};
}
