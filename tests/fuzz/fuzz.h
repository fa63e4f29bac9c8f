/* What the fuzz targets share: a slow and obvious normaliser, to compare the real one with. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* run passes this as -max_len. */
#define FUZZ_MAX 256

#define require(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn static inline void fuzz_fail(const char *file, int line, const char *condition)
{
    (void)fprintf(stderr, "%s:%d: false: %s\n", file, line, condition);
    abort();
}

/* Exactly this size, so that ASan sees a step past the end. */
static inline char *allocate(size_t size)
{
    char *memory = malloc(size > 0 ? size : 1);

    require(memory != NULL);
    return memory;
}

struct naive_path {
    char text[2 * FUZZ_MAX + 2];
    bool escapes;
    bool ends_in_name;
};

/* input has no NUL. */
static inline struct naive_path naive_normalize(const char *base, const char *input, size_t length)
{
    struct naive_path path = {.text = ""};
    char copy[FUZZ_MAX + 1] = "", *rest = copy;
    size_t depth = 0;

    memcpy(copy, input, length);
    if (*copy != '/' && strcmp(base, "/") != 0)
        (void)snprintf(path.text, sizeof(path.text), "%s", base);

    bool relative = *copy != '/';

    for (const char *piece; (piece = strsep(&rest, "/")) != NULL;) {
        bool up = strcmp(piece, "..") == 0;

        path.ends_in_name = !up && strcmp(piece, ".") != 0 && *piece != '\0';
        if (path.ends_in_name) {
            (void)stpcpy(stpcpy(strchr(path.text, '\0'), "/"), piece);
            depth++;
        } else if (up && depth > 0) {
            *strrchr(path.text, '/') = '\0';
            depth--;
        } else if (up && relative) {
            path.escapes = true;
        }
    }
    if (*path.text == '\0')
        memcpy(path.text, "/", 2);
    return path;
}

#endif
