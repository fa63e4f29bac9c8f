/*
 * Digests what a parse depended on. The content of the files that it read is not enough: a new
 * header can shadow one of them, or change the answer of __has_include. So each header name is also
 * looked up in every directory in which the compiler might look for it.
 */
#include "dependencies.h"

#include "alloc.h"
#include "file.h"
#include "includes.h"
#include "path.h"

#include <string.h>

struct file {
    const struct input *input;
    char *directory;
    struct includes includes;
    bool usable;
    char digest[DIGEST_SIZE]; /* of its path, its content and the headers beside it */
};

/* The files that have one name, in all directories of the search path. */
struct lookup {
    bool usable;
    uint8_t digest[SHA256_DIGEST_LENGTH];
};

static bool is_settled(const struct input *input)
{
    return !input->changed && !input->uncertain;
}

/* Adds the file that has this name in the directory, if any. Returns whether that is settled. */
static bool add_candidate(SHA2_CTX *hash, struct inputs *inputs, const char *directory,
                          const char *name)
{
    char *path = path_join(directory, name);
    struct stat status;
    bool found = stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
    const struct input *input = found ? inputs_get(inputs, path) : NULL;

    digest_add(hash, found ? input->path : "");
    free(path);
    return !found || is_settled(input);
}

/* Reads only a regular file: a pipe would give other bytes than the compiler got, or block. */
static bool add_content(SHA2_CTX *hash, struct file *file)
{
    size_t size;
    char *text = S_ISREG(file->input->status.st_mode) ? read_file(file->input->path, &size) : NULL;

    if (text == NULL)
        return false;
    digest_add(hash, file->input->path);
    digest_add_bytes(hash, text, size);
    includes_scan(&file->includes, text, size);
    free(text);
    return true;
}

static const struct file *get_file(struct dependencies *dependencies, const char *name)
{
    struct file *file = table_get(&dependencies->files, name);
    SHA2_CTX hash;

    if (file != NULL)
        return file;
    file = must_alloc(calloc(1, sizeof(*file)));
    file->input = inputs_get(dependencies->inputs, name);
    file->directory = copy(name);
    path_ascend(file->directory);
    SHA256Init(&hash);
    file->usable = add_content(&hash, file);
    for (size_t i = 0; i < file->includes.quoted.count; i++)
        file->usable &= add_candidate(&hash, dependencies->inputs, file->directory,
                                      file->includes.quoted.items[i]);
    SHA256End(&hash, file->digest);
    inputs_refresh(dependencies->inputs, name);
    return table_add(&dependencies->files, name, file);
}

static const struct lookup *get_lookup(struct dependencies *dependencies, const char *name)
{
    struct lookup *lookup = table_get(&dependencies->lookups, name);
    SHA2_CTX hash;

    if (lookup != NULL)
        return lookup;
    lookup = must_alloc(malloc(sizeof(*lookup)));
    lookup->usable = true;
    SHA256Init(&hash);
    for (size_t i = 0; i < dependencies->directories.count; i++)
        lookup->usable &=
            add_candidate(&hash, dependencies->inputs, dependencies->directories.items[i], name);
    SHA256Final(lookup->digest, &hash);
    return table_add(&dependencies->lookups, name, lookup);
}

static bool add_lookup(SHA2_CTX *hash, struct dependencies *dependencies, const char *name)
{
    const struct lookup *lookup = get_lookup(dependencies, name);

    SHA256Update(hash, lookup->digest, sizeof(lookup->digest));
    return lookup->usable;
}

static bool add_lookups(SHA2_CTX *hash, struct dependencies *dependencies,
                        const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (!add_lookup(hash, dependencies, names->items[i]))
            return false;
    return true;
}

/* A name from a macro or from -include is in no text, so try each that leads to the file. */
static bool add_own_names(SHA2_CTX *hash, struct dependencies *dependencies, const char *path)
{
    for (size_t i = 0; i < dependencies->directories.count; i++) {
        const char *name = path_beneath(dependencies->directories.items[i], path);
        if (name != NULL && !add_lookup(hash, dependencies, name))
            return false;
    }
    return true;
}

/* Keeps the look-ups of one search path only, to bound memory. Neighbouring units share theirs. */
static void set_directories(struct dependencies *dependencies, const struct strings *files,
                            const struct strings *search_path)
{
    struct strings directories = {0};

    for (size_t i = 0; i < search_path->count; i++)
        strings_take(&directories, path_canonical(search_path->items[i]));
    for (size_t i = 0; i < files->count; i++) {
        const struct file *file = get_file(dependencies, files->items[i]);
        if (file->includes.computed)
            strings_add_once(&directories, file->directory);
    }
    if (strings_compare(&directories, &dependencies->directories) != 0)
        table_free(&dependencies->lookups, free);
    strings_free(&dependencies->directories);
    dependencies->directories = directories;
}

bool dependencies_digest(struct dependencies *dependencies, const struct strings *files,
                         const struct strings *search_path, char digest[DIGEST_SIZE])
{
    SHA2_CTX hash;

    set_directories(dependencies, files, search_path);
    SHA256Init(&hash);
    for (size_t i = 0; i < files->count; i++) {
        const struct file *file = get_file(dependencies, files->items[i]);
        digest_add(&hash, file->digest);
        if (!file->usable || !is_settled(file->input) ||
            !add_lookups(&hash, dependencies, &file->includes.quoted) ||
            !add_lookups(&hash, dependencies, &file->includes.angled) ||
            !add_own_names(&hash, dependencies, file->input->path))
            return false;
    }
    SHA256End(&hash, digest);
    return true;
}

static void file_free(void *item)
{
    struct file *file = item;

    includes_free(&file->includes);
    free(file->directory);
    free(file);
}

void dependencies_free(struct dependencies *dependencies)
{
    table_free(&dependencies->files, file_free);
    table_free(&dependencies->lookups, free);
    strings_free(&dependencies->directories);
}
