/* Memory, strings, paths and messages: the parts of cubby-lint that know nothing of linting. */
#ifndef LINT_UTIL_H
#define LINT_UTIL_H

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum {
    EXIT_CLEAN = 0,
    EXIT_FINDINGS = 1,
    EXIT_TROUBLE = 2
};

/* Prints "cubby-lint: ..." on standard error, with the whole sentence escaped. */
void complain(const char *text, ...) PRINTF_LIKE(1, 2);

/* Running out of memory ends the program with EXIT_TROUBLE, so none of these returns NULL. */
void *must(void *allocated) __attribute__((returns_nonnull));
char *copy(const char *text);
char *copy_n(const char *text, size_t length);
char *format(const char *text, ...) PRINTF_LIKE(1, 2);
/* Returns the array of `count` items with one more, zeroed, at its end. */
void *grow(void *items, size_t count, size_t item_size);

/* A list that owns its strings. Once it has any, a NULL follows the last, as exec wants. */
struct strings {
    char **items;
    size_t count;
};

void strings_take(struct strings *list, char *text);
void strings_add(struct strings *list, const char *text);
void strings_add_all(struct strings *list, const struct strings *more);
bool strings_contain(const struct strings *list, const char *text);
int strings_compare(const struct strings *a, const struct strings *b);
void strings_sort(struct strings *list);
void strings_free(struct strings *list);

bool equal(const char *a, const char *b);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
/* Tells whether `text` matches one of the blank-separated patterns, which may end in `*`. */
bool matches_any(const char *text, const char *patterns);
int compare_sizes(size_t a, size_t b);

/* The length of the UTF-8 character at `text`, or 0 if there is no valid one. */
size_t utf8_length(const char *text, size_t available);
/* The length of the byte order mark at `text`: 3 or 0. */
size_t bom_length(const char *text);
/* Spells control characters other than tab, and bytes that are not UTF-8, as \xNN. */
char *escape_n(const char *text, size_t length);
char *escape(const char *text);

/* These read to the end, below 512 MiB, and add a NUL. On failure they set errno and give NULL. */
char *read_descriptor(int fd, size_t *size);
char *read_file(const char *path, size_t *size);

const char *path_base(const char *path);
/* Cuts the last component off an absolute path. False at the root. */
bool path_ascend(char *path);
char *path_join(const char *directory, const char *path);
/* The real path, or a copy of `path` if it has none. */
char *path_canonical(const char *path);
/* The part of `path` that is beneath `directory`, or NULL. Both are canonical. */
const char *path_beneath(const char *directory, const char *path);

#endif
