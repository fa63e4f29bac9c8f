/* The list of translation units. */
#include "units.h"

#include "alloc.h"
#include "compare.h"
#include "path.h"

#include <string.h>

enum {
    MAX_DETAILS = 10
};

enum language language_of(const char *file)
{
    const char *suffix = strrchr(path_base(file), '.');

    if (suffix == NULL)
        return LANGUAGE_OTHER;
    if (matches_any(suffix, ".c .i"))
        return LANGUAGE_C;
    if (matches_any(suffix, ".cc .cpp .cxx .c++ .cp .C .CC .CPP .ii .cppm .hh .hpp .hxx .H"))
        return LANGUAGE_CXX;
    return equal(suffix, ".h") ? LANGUAGE_HEADER : LANGUAGE_OTHER;
}

struct unit *units_add(struct units *units, const char *directory, const char *file)
{
    units->items = grow(units->items, units->count, sizeof(*units->items));
    struct unit *unit = &units->items[units->count++];
    unit->directory = copy(directory);
    unit->file = path_join(directory, file);
    unit->path = path_canonical(unit->file);
    unit->language = language_of(file);
    return unit;
}

struct unit *units_add_like(struct units *units, const struct unit *model, const char *file)
{
    struct unit *unit = units_add(units, model->directory, file);

    strings_add_all(&unit->flags, &model->flags);
    if (model->failure != NULL)
        unit->failure = copy(model->failure);
    return unit;
}

void unit_fail(struct unit *unit, char *reason)
{
    if (unit->failure == NULL)
        unit->failure = reason;
    else
        free(reason);
}

void unit_add_detail(struct unit *unit, char *line)
{
    if (unit->details.count < MAX_DETAILS) {
        strings_take(&unit->details, line);
        return;
    }
    if (unit->details.count == MAX_DETAILS)
        strings_add(&unit->details, "(and more)");
    free(line);
}

void unit_add_details(struct unit *unit, const struct strings *lines)
{
    for (size_t i = 0; i < lines->count && i <= MAX_DETAILS; i++)
        unit_add_detail(unit, copy(lines->items[i]));
}

static void unit_free(struct unit *unit)
{
    free(unit->file);
    free(unit->path);
    free(unit->directory);
    free(unit->models);
    free(unit->failure);
    strings_free(&unit->flags);
    strings_free(&unit->details);
}

void units_free(struct units *units)
{
    for (size_t i = 0; i < units->count; i++)
        unit_free(&units->items[i]);
    free(units->items);
    *units = (struct units){0};
}

static int compare_units(const void *left, const void *right)
{
    const struct unit *a = left;
    const struct unit *b = right;
    int order = strcmp(a->path, b->path);

    if (order == 0)
        order = strcmp(a->directory, b->directory);
    if (order == 0)
        order = (a->failure != NULL) - (b->failure != NULL);
    return order != 0 ? order : strings_compare(&a->flags, &b->flags);
}

/* A file built twice with different flags stays twice: each build may compile other code. */
void units_sort_unique(struct units *units)
{
    size_t kept = 1;

    if (units->count == 0)
        return;
    qsort(units->items, units->count, sizeof(*units->items), compare_units);
    for (size_t i = 1; i < units->count; i++) {
        if (compare_units(&units->items[kept - 1], &units->items[i]) == 0)
            unit_free(&units->items[i]);
        else
            units->items[kept++] = units->items[i];
    }
    units->count = kept;
}
