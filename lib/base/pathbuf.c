/* A path that grows on the heap, so that no tree is too deep for it. */
#include "base/pathbuf.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

int cby_pathbuf_push(struct cby_pathbuf *pathbuf, const char *name, size_t length,
                     cubby_error **error)
{
    if (length == 1 && *name == '.')
        return 0;

    char *text = cby_array_grow(pathbuf->text, &pathbuf->capacity, pathbuf->length + length + 2, 1);

    if (text == NULL)
        return cby_fail_memory(error);
    pathbuf->text = text;
    if (pathbuf->length > 0)
        text[pathbuf->length++] = '/';
    memcpy(text + pathbuf->length, name, length);
    cby_pathbuf_cut(pathbuf, pathbuf->length + length);
    return 0;
}

void cby_pathbuf_pop(struct cby_pathbuf *pathbuf)
{
    size_t start = (size_t)(cby_pathbuf_name(pathbuf) - pathbuf->text);

    cby_pathbuf_cut(pathbuf, start > 0 ? start - 1 : 0);
}

void cby_pathbuf_cut(struct cby_pathbuf *pathbuf, size_t length)
{
    pathbuf->length = length;
    if (pathbuf->text != NULL)
        pathbuf->text[length] = '\0';
}

const char *cby_pathbuf_path(const struct cby_pathbuf *pathbuf)
{
    return pathbuf->length > 0 ? pathbuf->text : ".";
}

const char *cby_pathbuf_name(const struct cby_pathbuf *pathbuf)
{
    size_t start = pathbuf->length;

    while (start > 0 && pathbuf->text[start - 1] != '/')
        start--;
    return cby_pathbuf_path(pathbuf) + start;
}

void cby_pathbuf_free(struct cby_pathbuf *pathbuf)
{
    free(pathbuf->text);
    *pathbuf = (struct cby_pathbuf){0};
}
