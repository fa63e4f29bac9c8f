/* Splits compile commands and response files into words. No shell ever sees them. */
#include "words.h"

#include "alloc.h"
#include "file.h"
#include "path.h"
#include "utf8.h"

#include <errno.h>
#include <string.h>

/* Response files may name others; the limit ends a cycle. */
enum {
    MAX_RESPONSE_FILES = 64
};

static const char blanks[] = " \t\r\n";

/* Copies the word at `*text` without its quotes, and moves past it. */
static bool take_word(const char **text, char *word)
{
    const char *at = *text;
    char quote = '\0';

    for (; *at != '\0' && (quote != '\0' || strchr(blanks, *at) == NULL); at++) {
        bool escapes = *at == '\\' && at[1] != '\0' &&
                       (quote == '\0' || (quote == '"' && strchr("\"\\$`", at[1]) != NULL));
        if (escapes)
            *word++ = *++at;
        else if (*at == quote)
            quote = '\0';
        else if (quote == '\0' && (*at == '"' || *at == '\''))
            quote = *at;
        else
            *word++ = *at;
    }
    *word = '\0';
    *text = at;
    return quote == '\0';
}

bool words_split(struct strings *words, const char *text)
{
    char *word = must_alloc(malloc(strlen(text) + 1));
    bool closed = true;

    for (text += strspn(text, blanks); *text != '\0'; text += strspn(text, blanks)) {
        closed = take_word(&text, word);
        strings_add(words, word);
    }
    free(word);
    return closed;
}

static char *read_response_file(struct strings *words, const char *directory, const char *name)
{
    char *path = path_join(directory, name);
    char *text = read_file(path, NULL);
    char *problem = NULL;

    if (text == NULL)
        problem = format("response file %s: %s", path, strerror(errno));
    else if (!words_split(words, text + bom_length(text)))
        problem = format("response file %s has an unclosed quote", path);
    free(text);
    free(path);
    return problem;
}

static void push_reversed(struct strings *stack, const struct strings *words)
{
    for (size_t i = words->count; i > 0; i--)
        strings_add(stack, words->items[i - 1]);
}

char *words_expand(struct strings *expanded, const struct strings *words, const char *directory)
{
    struct strings pending = {0};
    size_t files = 0;
    char *problem = NULL;

    push_reversed(&pending, words);
    while (problem == NULL && pending.count > 0) {
        char *word = pending.items[--pending.count];
        struct strings inner = {0};
        if (word[0] != '@')
            strings_add(expanded, word);
        else if (++files > MAX_RESPONSE_FILES)
            problem = format("its flags use more than %d response files", MAX_RESPONSE_FILES);
        else
            problem = read_response_file(&inner, directory, word + 1);
        push_reversed(&pending, &inner);
        strings_free(&inner);
        free(word);
    }
    strings_free(&pending);
    return problem;
}
