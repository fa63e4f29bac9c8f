/* Prints the inputs on which the C and the model are compared, one to a line. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

/* The empty piece gives absolute paths, doubled slashes and trailing ones. "wx" nearly is "w". */
static const char *const alphabet[] = {"", ".", "..", "w", "wx", "d", "..."};

static void print_every_path(int pieces)
{
    size_t total = 1;

    for (int i = 0; i < pieces; i++)
        total *= COUNT(alphabet);
    for (size_t number = 0; number < total; number++) {
        size_t digits = number;

        for (int i = 1; i <= pieces; i++, digits /= COUNT(alphabet))
            (void)printf("%s%c", alphabet[digits % COUNT(alphabet)], i < pieces ? '/' : '\n');
    }
}

/* Our own generator, so that a failure repeats on any system. */
static size_t below(size_t bound)
{
    static uint64_t state = 1;

    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(state >> 33) % bound;
}

static void print_random_name(void)
{
    for (size_t length = 1 + below(below(8) == 0 ? 40 : 3); length > 0; length--) {
        int byte = below(8) == 0 ? (int)below(128) : "wd.x"[below(4)];

        (void)putchar(byte == '\n' ? '\0' : byte);
    }
}

static void print_random_path(void)
{
    static const char *const starts[] = {"", "", "", "/", "/w/", "/w/d/", "/wx/", "/d/w/"};

    (void)fputs(starts[below(COUNT(starts))], stdout);
    for (size_t pieces = 1 + below(20); pieces > 0; pieces--) {
        if (below(4) == 0)
            print_random_name();
        else
            (void)fputs(below(6) == 0 ? ".." : alphabet[below(COUNT(alphabet))], stdout);
        (void)putchar(pieces > 1 ? '/' : '\n');
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("usage: paths MOST_PIECES RANDOM_COUNT\n", stderr);
        return 2;
    }
    for (int pieces = 1; pieces <= strtol(argv[1], NULL, 10); pieces++)
        print_every_path(pieces);
    for (long count = strtol(argv[2], NULL, 10); count > 0; count--)
        print_random_path();
    return fflush(stdout) != 0 || ferror(stdout);
}
