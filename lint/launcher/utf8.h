/* UTF-8: validating it, and escaping what is not safe to print. */
#ifndef LINT_UTF8_H
#define LINT_UTF8_H

#include <stddef.h>

/*
 * Decodes one character and returns its length. The longest start of a character that is not
 * complete, or else one bad byte, gives U+FFFD.
 */
size_t utf8_decode(const char *text, size_t available, unsigned long *code);
/* The length of the UTF-8 character at `text`, or 0 if there is no valid one. */
size_t utf8_length(const char *text, size_t available);
/* The length of the byte order mark at `text`: 3 or 0. */
size_t bom_length(const char *text);
/* Spells control characters other than tab, and bytes that are not UTF-8, as \xNN. */
char *escape_n(const char *text, size_t length);
char *escape(const char *text);

#endif
