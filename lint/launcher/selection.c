/* Decides which files are analysed, and with whose flags. */
#include "selection.h"

#include "alloc.h"
#include "compare.h"
#include "database.h"
#include "file.h"
#include "flags.h"
#include "message.h"
#include "path.h"
#include "string_list.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The first entry of the sorted database whose path is not less than this one. */
static size_t first_entry_from(const struct units *database, const char *path)
{
    size_t low = 0;

    for (size_t high = database->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(database->items[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds the entries for a file, or those beneath a directory. False if there is none. */
static bool add_listed(struct units *units, const struct units *database, const char *path)
{
    size_t before = units->count;

    for (size_t i = first_entry_from(database, path); i < database->count; i++) {
        const struct unit *entry = &database->items[i];
        /* NOLINTNEXTLINE(cubby-path-prefix-compare): this only ends the scan of a sorted list. */
        if (!starts_with(entry->path, path))
            break;
        if (equal(entry->path, path) ||
            (entry->language != LANGUAGE_OTHER && path_beneath(path, entry->path) != NULL))
            units_add_like(units, entry, entry->file)->language = entry->language;
    }
    return units->count > before;
}

/* The entry in a compatible language with the longest common path prefix: ideally x.c for x.h. */
static const struct unit *nearest_entry(const struct units *database, const char *path)
{
    enum language language = language_of(path);
    const struct unit *nearest = NULL;
    size_t longest = 0;

    for (size_t i = 0; i < database->count; i++) {
        const struct unit *entry = &database->items[i];
        size_t shared = 0;
        if (entry->language == LANGUAGE_OTHER ||
            (language != LANGUAGE_HEADER && language != entry->language))
            continue;
        while (path[shared] != '\0' && path[shared] == entry->path[shared])
            shared++;
        if (shared > longest) {
            longest = shared;
            nearest = entry;
        }
    }
    return nearest;
}

static void add_unlisted(struct units *units, const struct units *database, const char *file,
                         const struct options *options)
{
    char *path = path_canonical(file);
    struct stat status;
    bool regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    const struct unit *model = regular ? nearest_entry(database, path) : NULL;

    if (model == NULL) {
        struct unit *unit = units_add(units, options->directory, file);
        if (access(path, F_OK) == 0)
            unit_fail(unit, copy("the compilation database has no entry for it"));
    } else {
        struct unit *unit = units_add_like(units, model, file);
        /* Warn only for a source file: no database lists headers. */
        if (unit->language != LANGUAGE_HEADER)
            print_error("%s is not in the compilation database; using the flags of %s",
                        options_display_path(options, path),
                        options_display_path(options, model->path));
        else if (model->language == LANGUAGE_CXX)
            strings_add(&unit->flags, "-xc++-header");
    }
    free(path);
}

static void add_named(struct units *units, const struct units *database, const char *name,
                      const struct options *options)
{
    char *file = path_join(options->directory, name);
    char *path = path_canonical(file);

    if (options->database == NULL)
        units_add(units, options->directory, file);
    else if (!add_listed(units, database, path))
        add_unlisted(units, database, file, options);
    free(path);
    free(file);
}

static bool add_all(struct units *units, const struct units *database,
                    const struct options *options)
{
    if (!add_listed(units, database, "/")) {
        print_error("%s: the compilation database lists no C or C++ file", options->database);
        return false;
    }
    size_t others = database->count - units->count;
    if (others > 0)
        print_error("skipping %zu %s neither C nor C++", others,
                    others == 1 ? "entry that is" : "entries that are");
    return true;
}

static void check_readable(struct unit *unit)
{
    const char *problem = regular_file_problem(unit->file);
    struct stat status;

    if (stat(unit->file, &status) == 0 && S_ISDIR(status.st_mode))
        unit_fail(unit, copy("it is a directory; name its files, or use -p"));
    else if (problem != NULL)
        unit_fail(unit, copy(problem));
    else if (unit->language == LANGUAGE_OTHER)
        unit_fail(unit, copy("its name is not that of a C or C++ file; if it is one, add -- -x c "
                             "or -- -x c++"));
}

bool units_select(struct units *units, const struct options *options)
{
    struct units database = {0};
    bool selected = options->database == NULL || database_read(&database, options);

    units_sort_unique(&database);
    if (selected && options->files.count == 0)
        selected = add_all(units, &database, options);
    for (size_t i = 0; selected && i < options->files.count; i++)
        add_named(units, &database, options->files.items[i], options);
    units_free(&database);
    for (size_t i = 0; i < units->count; i++) {
        flags_add(&units->items[i], &options->flags);
        check_readable(&units->items[i]);
    }
    units_sort_unique(units);
    return selected;
}
