/* Quotes arguments. It works on text alone. */
#include "support/windows/command_line.h"

#include <stdlib.h>
#include <string.h>

/*
 * /d skips the registry's AutoRun commands, /v:off makes ! plain, /e:on is what scripts expect, and
 * with /s, cmd.exe removes exactly the outermost quotes.
 */
#define BATCH_START "cmd.exe /d /e:on /v:off /s /c \""

#define PLAIN_FOR_BATCH                                                                            \
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789#$*+-./:?@\\_"

/* A backslash is plain, unless its run ends at a quote. Then each is escaped, as is the quote. */
static char *put_quoted(char *end, const char *word)
{
    *end++ = '"';
    for (; *word != '\0'; word++) {
        size_t run = strspn(word, "\\");
        size_t written = word[run] == '"' ? 2 * run + 1 : word[run] == '\0' ? 2 * run : run;

        end = (char *)memset(end, '\\', written) + written;
        word += run;
        if (*word == '\0')
            break;
        *end++ = *word;
    }
    return stpcpy(end, "\"");
}

/* Cygwin's programs, and some others, expand wildcards and braces that are not quoted. */
static bool is_plain_for_program(const char *word)
{
    return strpbrk(word, " \t\n\v\r\"'*?[{~") == NULL;
}

/* A plain word stays bare, since a script sees the quotes in %1. */
static bool is_plain_for_batch(const char *word)
{
    return word[strspn(word, PLAIN_FOR_BATCH)] == '\0';
}

/* The program's own name knows no escapes, and needs none: no path has a quote. */
static char *join(const char *start, const char *program, char *const *arguments,
                  bool (*is_plain)(const char *), const char *finish)
{
    size_t size = strlen(start) + strlen(program) + strlen(finish) + sizeof("\"\"");

    for (char *const *word = arguments; *word != NULL; word++)
        size += 2 * strlen(*word) + sizeof(" \"\"");

    char *line = malloc(size);

    if (line == NULL)
        return NULL;

    char *end = stpcpy(stpcpy(stpcpy(stpcpy(line, start), "\""), program), "\"");

    for (char *const *word = arguments; *word != NULL; word++) {
        *end++ = ' ';
        end = **word != '\0' && is_plain(*word) ? stpcpy(end, *word) : put_quoted(end, *word);
    }
    (void)stpcpy(end, finish);
    return line;
}

char *command_line_for_program(const char *program, char *const *arguments)
{
    return join("", program, arguments, is_plain_for_program, "");
}

char *command_line_for_batch(const char *script, char *const *arguments)
{
    return join(BATCH_START, script, arguments, is_plain_for_batch, "\"");
}

/* A quote would end the quoting, % expands a variable, and a newline ends the command. */
bool command_line_is_safe_for_batch(const char *word)
{
    for (const unsigned char *at = (const unsigned char *)word; *at != '\0'; at++) {
        if (*at == '"' || *at == '%' || (*at < ' ' && *at != '\t'))
            return false;
    }
    return true;
}

size_t command_line_length(const char *line)
{
    size_t length = 0;

    for (const unsigned char *at = (const unsigned char *)line; *at != '\0'; at++)
        length += *at >= 0xf0 ? 2 : (*at & 0xc0) != 0x80;
    return length;
}
