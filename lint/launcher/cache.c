/*
 * Keeps one file for each key in the user's cache directory. Runs share it without locks: an entry
 * appears by rename, and ends in a checksum, so a reader gets all of it or nothing.
 */
#include "cache.h"

#include "alloc.h"
#include "digest.h"
#include "file.h"
#include "message.h"
#include "path.h"

#include <bsd/stdlib.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_CACHE_SIZE = 1 << 30,
    DISK_BLOCK = 4096
};

struct entry {
    char *name;
    time_t used;
    off_t size;
};

/* The XDG specification says to ignore a relative path. */
static char *find_directory(void)
{
    const char *base = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");

    if (base != NULL && base[0] == '/')
        return path_join(base, "cubby-lint");
    return home != NULL && home[0] == '/' ? path_join(home, ".cache/cubby-lint") : NULL;
}

static bool make_directories(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        bool failed = mkdir(path, 0700) < 0 && errno != EEXIST;
        *slash = '/';
        if (failed)
            return false;
    }
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

/*
 * Returns NULL, or why the directory is unusable. It must be private: summaries quote the code, and
 * a forged one would hide findings.
 */
static const char *check_directory(DIR *directory)
{
    struct stat status;

    if (directory == NULL || fstat(dirfd(directory), &status) < 0)
        return strerror(errno);
    if (status.st_uid != geteuid())
        return "it belongs to another user";
    return (status.st_mode & 077) != 0 ? "other users have access to it; its mode must be 0700"
                                       : NULL;
}

void cache_open(struct cache *cache)
{
    cache->path = find_directory();
    if (cache->path == NULL) {
        print_error("running without a cache: neither XDG_CACHE_HOME nor HOME is an absolute path");
        return;
    }
    cache->directory = make_directories(cache->path) ? opendir(cache->path) : NULL;
    const char *problem = check_directory(cache->directory);
    if (problem != NULL) {
        print_error("running without a cache: %s: %s", cache->path, problem);
        cache_close(cache);
    }
}

void cache_warn(struct cache *cache, const char *action, const char *reason)
{
    if (!cache->warned)
        print_error("%s the cache %s: %s", action, cache->path, reason);
    cache->warned = true;
}

static void checksum(const char *key, const char *bytes, size_t size, char digest[DIGEST_SIZE])
{
    SHA2_CTX hash;

    SHA256Init(&hash);
    digest_add(&hash, key);
    digest_add_bytes(&hash, bytes, size);
    SHA256End(&hash, digest);
}

/* Checks the checksum and cuts it off. */
static bool unseal(const char *key, char *bytes, size_t *size)
{
    char digest[DIGEST_SIZE];

    if (*size < sizeof(digest))
        return false;
    *size -= sizeof(digest);
    checksum(key, bytes, *size, digest);
    bool intact = memcmp(bytes + *size, digest, sizeof(digest)) == 0;
    bytes[*size] = '\0';
    return intact;
}

char *cache_read(struct cache *cache, const char *key, size_t *size)
{
    int directory = dirfd(cache->directory);
    char *bytes = read_file_at(directory, key, size);

    if (bytes != NULL && unseal(key, bytes, size)) {
        /* Mark the entry as used. If that fails, it is only evicted sooner. */
        utimensat(directory, key, NULL, AT_SYMLINK_NOFOLLOW);
    } else if (bytes != NULL || errno != ENOENT) {
        cache_warn(cache, "ignoring an entry of",
                   bytes != NULL ? "it is damaged" : strerror(errno));
        free(bytes);
        bytes = NULL;
    }
    return bytes;
}

void cache_write(struct cache *cache, const char *key, const char *bytes, size_t size)
{
    int directory = dirfd(cache->directory);
    char *temporary = format("%s.%08x", key, arc4random());
    char digest[DIGEST_SIZE];
    int fd = openat(directory, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    checksum(key, bytes, size, digest);
    bool written = fd >= 0 && write_all(fd, bytes, size) && write_all(fd, digest, sizeof(digest));
    if (fd >= 0 && close(fd) < 0)
        written = false;
    if (written && renameat(directory, temporary, directory, key) == 0) {
        cache->grown = true;
    } else {
        cache_warn(cache, "cannot write to", strerror(errno));
        if (fd >= 0)
            unlinkat(directory, temporary, 0);
    }
    free(temporary);
}

/* Matches the temporary files of killed runs too, but nothing that the user put there. */
static bool is_entry_name(const char *name)
{
    size_t digits = strspn(name, "0123456789abcdef");

    return digits == DIGEST_SIZE - 1 && (name[digits] == '\0' || name[digits] == '.');
}

static struct entry *list_entries(DIR *directory, size_t *count)
{
    struct entry *entries = NULL;
    struct stat status;

    *count = 0;
    rewinddir(directory);
    for (const struct dirent *item; (item = readdir(directory)) != NULL;) {
        if (!is_entry_name(item->d_name) ||
            fstatat(dirfd(directory), item->d_name, &status, AT_SYMLINK_NOFOLLOW) < 0)
            continue;
        entries = grow(entries, *count, sizeof(*entries));
        entries[(*count)++] =
            (struct entry){copy(item->d_name), status.st_mtime, status.st_size + DISK_BLOCK};
    }
    return entries;
}

static int newest_first(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;

    return (a->used < b->used) - (a->used > b->used);
}

static void evict(struct cache *cache)
{
    DIR *directory = cache->directory;
    size_t count;
    struct entry *entries = list_entries(directory, &count);
    off_t total = 0;

    if (count > 1)
        qsort(entries, count, sizeof(*entries), newest_first);
    for (size_t i = 0; i < count; i++) {
        total += entries[i].size;
        /* Ignore ENOENT: another run may be evicting too. */
        if (total > MAX_CACHE_SIZE && unlinkat(dirfd(directory), entries[i].name, 0) < 0 &&
            errno != ENOENT)
            cache_warn(cache, "cannot shrink", strerror(errno));
        free(entries[i].name);
    }
    free(entries);
}

void cache_close(struct cache *cache)
{
    if (cache->directory != NULL) {
        if (cache->grown)
            evict(cache);
        closedir(cache->directory);
    }
    free(cache->path);
    *cache = (struct cache){0};
}
