/*
 * Reads the first line as a pattern and the rest as a path. Compares the matcher with one that
 * tries every way, and checks that folding never loses a match.
 */
#include "policy/glob.h"
#include "base/utf8.h"
#include "fuzz.h"
#include "policy/fold.h"

#include <fnmatch.h>

struct names {
    char text[FUZZ_MAX + 1];
    const char *items[FUZZ_MAX + 1];
    size_t count;
};

static void split(struct names *names, const char *text)
{
    char *rest = names->text;

    (void)snprintf(names->text, sizeof(names->text), "%s", text);
    names->count = 0;
    for (const char *name; (name = strsep(&rest, "/")) != NULL;) {
        if (*name != '\0')
            names->items[names->count++] = name;
    }
}

static bool is_any_names(const char *name)
{
    return strlen(name) >= 2 && name[strspn(name, "*")] == '\0';
}

/* reached[n] says whether the names of the pattern so far can match the first n of the path. */
static enum cby_cover naive_cover(const char *text, const struct names *path)
{
    struct names pattern;
    const char *slash = strchr(text, '/');
    bool reached[FUZZ_MAX + 2] = {true};

    split(&pattern, text);
    for (size_t n = 0; n <= path->count && (slash == NULL || slash[1] == '\0'); n++)
        reached[n] = true;
    for (size_t i = 0; i < pattern.count; i++) {
        bool any = is_any_names(pattern.items[i]);

        for (size_t n = 1; any && n <= path->count; n++)
            reached[n] |= reached[n - 1];
        if (any && i + 1 < pattern.count)
            continue;
        for (size_t n = path->count; n > 0; n--)
            reached[n] = reached[n - 1] && fnmatch(pattern.items[i], path->items[n - 1], 0) == 0;
        reached[0] = false;
    }
    if (memchr(reached, true, path->count) != NULL)
        return CBY_COVER_ALL;
    if (!reached[path->count])
        return CBY_COVER_NONE;
    return text[strlen(text) - 1] == '/' ? CBY_COVER_DIRECTORY : CBY_COVER_ALL;
}

/* fnmatch differs from git on final spaces, classes and ranges; tests/cli compares those with git.
 */
static bool fnmatch_can_judge(const char *text)
{
    const char *bracket = strchr(text, '[');

    return text[strlen(text) - 1] != ' ' && (bracket == NULL || strpbrk(bracket + 1, "[-") == NULL);
}

/* Beyond ASCII, a pattern can split a character, or a name can fold to fewer bytes. */
static void check_folded(const char *text, const char *path, enum cby_cover cover)
{
    struct cby_glob glob;
    cubby_error *error = NULL;
    char *folded, *again;

    require(cby_glob_parse(text, true, &glob, &error) == 0);
    require(cby_fold(path, strlen(path), &folded, &error) == 0);
    require(cby_fold(folded, strlen(folded), &again, &error) == 0 && strcmp(folded, again) == 0);
    if (*folded != '\0')
        require(cby_glob_cover(&glob, folded, strlen(folded)) >= cover ||
                !cby_is_ascii(path, strlen(path)));
    free(again);
    free(folded);
    cby_glob_free(&glob);
}

static void check(const char *text, const struct cby_glob *glob, const struct names *names)
{
    char path[FUZZ_MAX + 2], *end = path;

    for (size_t i = 0; i < names->count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? "/" : ""), names->items[i]);

    size_t length = (size_t)(end - path);
    char *exact = memcpy(allocate(length), path, length);
    enum cby_cover cover = cby_glob_cover(glob, exact, length);

    require(!fnmatch_can_judge(text) || cover == naive_cover(text, names));
    /* A directory that the whole pattern matches has made progress in it. */
    require(cby_glob_progress(glob, exact, length) != 0 || cover != CBY_COVER_DIRECTORY);
    check_folded(text, path, cover);
    free(exact);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char input[FUZZ_MAX + 1] = "", *rest = input;
    struct cby_glob glob;
    struct names names;
    cubby_error *error = NULL;

    memcpy(input, data, size < FUZZ_MAX ? size : FUZZ_MAX);

    char *text = strdup(strsep(&rest, "\n"));

    split(&names, rest != NULL ? rest : "");
    if (cby_glob_parse(text, false, &glob, &error) < 0)
        require(cubby_error_errno(error) == EINVAL);
    else if (names.count > 0)
        check(text, &glob, &names);
    cubby_error_free(&error);
    cby_glob_free(&glob);
    free(text);
    return 0;
}
