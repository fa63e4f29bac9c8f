/* Lexical normalising. tests/proofs holds the model that this is tested against. */
#include "policy/normalize.h"

#include <string.h>

/* The names so far, each followed by a slash, lie between floor and top. */
struct stack {
    char *floor;
    char *top;
};

/* Each byte is pushed once and popped at most once, which keeps the walk linear. */
static bool pop(struct stack *stack)
{
    if (stack->top == stack->floor)
        return false;
    do
        stack->top--;
    while (stack->top > stack->floor && stack->top[-1] != '/');
    return true;
}

static void push(struct stack *stack, const char *name, size_t length)
{
    memcpy(stack->top, name, length);
    stack->top[length] = '/';
    stack->top += length + 1;
}

/*
 * Returns false when a relative input escapes. Each piece is copied above the top as it is scanned,
 * and kept only if it is a name: most are too short to repay calls to memchr and memcpy.
 */
static inline bool walk(struct stack *stack, const char *input, size_t length,
                        bool *must_be_directory)
{
    bool relative = *input != '/';

    for (size_t at = 0; at <= length; at++) {
        char *piece = stack->top;
        size_t size = 0;

        while (at < length && input[at] != '/')
            piece[size++] = input[at++];

        bool stays = size == 0 || (size == 1 && piece[0] == '.');
        bool climbs = size == 2 && piece[0] == '.' && piece[1] == '.';

        if (!stays && !climbs) {
            piece[size] = '/';
            stack->top += size + 1;
        } else if (climbs && !pop(stack) && relative) {
            return false;
        }
        *must_be_directory = stays || climbs;
    }
    return true;
}

static enum cby_path_fault check_bytes(const char *input, size_t length)
{
    if (length == 0)
        return CBY_PATH_EMPTY;
    return memchr(input, '\0', length) != NULL ? CBY_PATH_NUL : CBY_PATH_OK;
}

enum cby_path_fault cby_normalize_relative(const char *input, size_t length, char *buffer,
                                           struct cby_normal *normal)
{
    enum cby_path_fault fault = check_bytes(input, length);
    struct stack stack = {buffer, buffer};

    if (fault != CBY_PATH_OK)
        return fault;
    if (*input == '/')
        return CBY_PATH_ABSOLUTE;
    if (!walk(&stack, input, length, &normal->must_be_directory))
        return CBY_PATH_ESCAPES;
    if (stack.top == buffer)
        push(&stack, ".", 1);
    normal->length = (size_t)(stack.top - buffer) - 1;
    buffer[normal->length] = '\0';
    return CBY_PATH_OK;
}

enum cby_path_fault cby_normalize(const char *base, size_t base_length, const char *input,
                                  size_t length, char *buffer, struct cby_normal *normal)
{
    enum cby_path_fault fault = check_bytes(input, length);
    struct stack stack = {buffer, buffer};

    if (fault != CBY_PATH_OK)
        return fault;
    push(&stack, base, *input == '/' || base_length == 1 ? 0 : base_length);
    stack.floor = stack.top;
    if (!walk(&stack, input, length, &normal->must_be_directory))
        return CBY_PATH_ESCAPES;
    normal->length = stack.top == buffer + 1 ? 1 : (size_t)(stack.top - buffer) - 1;
    buffer[normal->length] = '\0';
    return CBY_PATH_OK;
}
