/*
 * Decides when a cached summary is still right. Its key covers what is known before a parse. What
 * is known only afterwards is in the entry: the digest of the dependencies, the search path, the
 * refused flags, and then the plugin's file, which starts with the list of files read.
 */
#include "summary.h"

#include "alloc.h"
#include "file.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

static const char *const include_variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};

/* Reads strings up to an empty one, and returns what follows that, or NULL if there is none. */
static const char *read_list(struct strings *list, const char *at, const char *end)
{
    for (; at != NULL && at < end; at += strlen(at) + 1) {
        if (*at == '\0')
            return at + 1;
        strings_add(list, at);
    }
    return NULL;
}

static void write_list(FILE *stream, const struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        fwrite(list->items[i], strlen(list->items[i]) + 1, 1, stream);
    putc('\0', stream);
}

static bool read_files(struct summary *summary)
{
    return read_list(&summary->files, summary->bytes, summary->bytes + summary->size) != NULL &&
           summary->files.count > 0;
}

bool summary_read(struct summary *summary, const char *path)
{
    summary->bytes = read_file(path, &summary->size);
    return summary->bytes != NULL && read_files(summary);
}

void summary_free(struct summary *summary)
{
    free(summary->bytes);
    strings_free(&summary->files);
    strings_free(&summary->search_path);
    strings_free(&summary->refused);
    *summary = (struct summary){0};
}

/* Adds what changes clang's search path. It takes the C++ headers of the newest gcc installed. */
static void add_environment(SHA2_CTX *hash)
{
    glob_t installed = {0};

    for (size_t i = 0; i < COUNT(include_variables); i++) {
        const char *value = getenv(include_variables[i]);
        digest_add(hash, value != NULL ? value : "");
    }
    if (glob("/usr/lib{,64}/gcc{,-cross}/*/*", GLOB_BRACE, NULL, &installed) == 0)
        digest_add_list(hash, &(struct strings){installed.gl_pathv, installed.gl_pathc});
    globfree(&installed);
}

/* clang-tidy is known by its size and time: hashing it would take longer than a cached run. */
bool summary_key_init(SHA2_CTX *shared, const struct toolchain *toolchain)
{
    char plugin[DIGEST_SIZE];
    struct stat status;

    if (SHA256File(toolchain->plugin, plugin) == NULL || stat(toolchain->clang_tidy, &status) < 0)
        return false;
    char *tools =
        format("%s %s %s %jd %jd.%ld", CUBBY_VERSION, plugin, toolchain->clang_tidy,
               (intmax_t)status.st_size, (intmax_t)status.st_mtime, (long)status.st_mtim.tv_nsec);
    SHA256Init(shared);
    digest_add(shared, tools);
    add_environment(shared);
    free(tools);
    return true;
}

void summary_key(const SHA2_CTX *shared, const struct unit *unit, const char *config,
                 char key[DIGEST_SIZE])
{
    SHA2_CTX hash = *shared;

    digest_add(&hash, unit->directory);
    digest_add(&hash, unit->file);
    digest_add(&hash, unit->path);
    digest_add_list(&hash, &unit->flags);
    digest_add(&hash, config);
    SHA256End(&hash, key);
}

static bool unpack(struct summary *summary, const char *at, const char *end)
{
    at = read_list(&summary->refused, read_list(&summary->search_path, at, end), end);
    if (at == NULL)
        return false;
    summary->size = (size_t)(end - at);
    summary->bytes = memcpy(must_alloc(malloc(summary->size + 1)), at, summary->size + 1);
    return read_files(summary);
}

bool summary_load(struct summary *summary, struct cache *cache, const char *key,
                  struct dependencies *dependencies)
{
    char digest[DIGEST_SIZE];
    size_t size;
    char *entry = cache_read(cache, key, &size);
    bool current =
        entry != NULL && size > sizeof(digest) &&
        unpack(summary, entry + sizeof(digest), entry + size) &&
        dependencies_digest(dependencies, &summary->files, &summary->search_path, digest) &&
        memcmp(entry, digest, sizeof(digest)) == 0;

    free(entry);
    return current;
}

void summary_store(const struct summary *summary, struct cache *cache, const char *key,
                   struct dependencies *dependencies)
{
    char digest[DIGEST_SIZE];
    char *entry;
    size_t size;

    if (!dependencies_digest(dependencies, &summary->files, &summary->search_path, digest))
        return;
    FILE *stream = must_alloc(open_memstream(&entry, &size));
    fwrite(digest, sizeof(digest), 1, stream);
    write_list(stream, &summary->search_path);
    write_list(stream, &summary->refused);
    fwrite(summary->bytes, summary->size, 1, stream);
    bool complete = !ferror(stream);
    must_alloc(fclose(stream) == 0 && complete ? entry : NULL);
    cache_write(cache, key, entry, size);
    free(entry);
}
