/*
 * JSON strings in ASCII alone, so that no reader can find a line break or a terminal control in
 * one. This depends on nothing else in cli/.
 *
 * A byte that is not part of well-formed UTF-8 is shown as U+FFFD, which every JSON parser accepts.
 * To lose nothing, write a name with json_put_member, which then adds the exact bytes in hex.
 */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Writes "TEXT", quotes included. As with fputs, a failed write shows in ferror. */
void json_put_string(const char *text, FILE *stream);

/* Writes "KEY":"TEXT", followed by ,"KEY_hex":"78ff" when text is not UTF-8. key is plain ASCII. */
void json_put_member(const char *key, const char *text, FILE *stream);

bool json_is_utf8(const char *text, size_t length);

/* How many bytes at the start of text need no escape. */
size_t json_plain_length(const char *text, size_t length);

/* The longest escape of one character: a surrogate pair. */
#define JSON_CHARACTER_MAX 12

/*
 * Escapes whole characters from *text up to end, as many as surely fit, and moves *text past them.
 * Returns the bytes written, with no quotes or terminator. size is at least JSON_CHARACTER_MAX.
 */
size_t json_escape(char *buffer, size_t size, const char **text, const char *end);

/* Writes the two lower-case hex digits of byte. */
void json_hex(char digits[static 2], unsigned char byte);

#endif
