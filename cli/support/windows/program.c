/*
 * Searches PATH and PATHEXT. CreateProcess's own search would not do: it tries the current
 * directory first, and knows only .exe.
 */
#include "support/windows/program.h"

#include "os/identity.h"
#include "os/windows/spawn.h"

#include <stdio.h>

#define DEFAULT_EXTENSIONS ".COM;.EXE;.BAT;.CMD"

struct search {
    const char *extensions;
    char *found;
    int failure; /* the errno, should nothing be found */
};

static bool try_file(struct search *search, const char *stem, const char *extension, size_t length)
{
    char *path;

    if (asprintf(&path, "%s%.*s", stem, (int)length, extension) < 0) {
        search->failure = ENOMEM;
        return true;
    }
    search->found = cby_program_path(path);

    int code = search->found == NULL ? errno : 0;

    free(path);
    if (code == EACCES || code == ENOMEM)
        search->failure = code;
    return code == 0 || code == ENOMEM;
}

static bool has_extension(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot != NULL && strpbrk(dot, "/\\") == NULL;
}

/* A file without an extension does not count: beside npm.cmd lies npm, a script for sh. */
static bool try_extensions(struct search *search, const char *stem)
{
    if (has_extension(stem) && try_file(search, stem, "", 0))
        return true;
    for (const char *at = search->extensions; *(at += strspn(at, ";")) != '\0';) {
        size_t length = strcspn(at, ";");

        if (try_file(search, stem, at, length))
            return true;
        at += length;
    }
    return false;
}

/* Copies the first directory of list, whose quotes may hide a semicolon. Returns the rest. */
static const char *take_directory(const char *list, char *directory)
{
    for (bool is_quoted = false; *list != '\0' && (is_quoted || *list != ';'); list++) {
        if (*list == '"')
            is_quoted = !is_quoted;
        else
            *directory++ = *list;
    }
    *directory = '\0';
    return *list == ';' ? list + 1 : list;
}

/* An empty entry is skipped, so that a stray semicolon does not add the current directory. */
static void try_directories(struct search *search, const char *list, const char *name)
{
    char *stem = malloc(strlen(list) + 1 + strlen(name) + 1);

    if (stem == NULL)
        search->failure = ENOMEM;
    for (bool is_over = stem == NULL; !is_over && *list != '\0';) {
        list = take_directory(list, stem);

        char *end = strchr(stem, '\0');

        if (end == stem)
            continue;
        (void)stpcpy(strchr("/\\", end[-1]) != NULL ? end : stpcpy(end, "\\"), name);
        is_over = try_extensions(search, stem);
    }
    free(stem);
}

char *program_find(const char *name)
{
    const char *extensions = cby_getenv("PATHEXT"), *list = cby_getenv("PATH");
    struct search search = {extensions != NULL ? extensions : DEFAULT_EXTENSIONS, NULL, ENOENT};

    if (strpbrk(name, "/\\:") != NULL)
        return try_extensions(&search, name) ? search.found : cby_program_path(name);
    if (*name != '\0' && list != NULL)
        try_directories(&search, list, name);
    errno = search.failure;
    return search.found;
}

/* Windows ignores dots and spaces at the end of a name. */
bool program_is_batch(const char *path)
{
    size_t length = strlen(path);

    while (length > 0 && strchr(". ", path[length - 1]) != NULL)
        length--;
    return length >= 4 && (_strnicmp(path + length - 4, ".bat", 4) == 0 ||
                           _strnicmp(path + length - 4, ".cmd", 4) == 0);
}
