/* A growing list of strings. */
#ifndef LINT_STRING_LIST_H
#define LINT_STRING_LIST_H

#include <stdbool.h>
#include <stddef.h>

/* A list that owns its strings. Once it has any, a NULL follows the last, as exec wants. */
struct strings {
    char **items;
    size_t count;
};

void strings_take(struct strings *list, char *text);
void strings_add(struct strings *list, const char *text);
void strings_add_once(struct strings *list, const char *text);
void strings_add_all(struct strings *list, const struct strings *more);
bool strings_contain(const struct strings *list, const char *text);
int strings_compare(const struct strings *a, const struct strings *b);
void strings_sort(struct strings *list);
/* As strings_contain, but quick, for a list that is sorted. */
bool strings_search(const struct strings *list, const char *text);
void strings_free(struct strings *list);

#endif
