/* Joins CMD's words into the one string that a program on Windows gets. */
#ifndef CLI_WINDOWS_COMMAND_LINE_H
#define CLI_WINDOWS_COMMAND_LINE_H

#include <stdbool.h>
#include <stddef.h>

/* The longest lines in UTF-16 units, without their terminators. */
#define LONGEST_PROGRAM_LINE 32766
#define LONGEST_BATCH_LINE 8191

/* The line, malloc'ed, that the C library splits into program and arguments again; or NULL. */
char *command_line_for_program(const char *program, char *const *arguments);

/* The line that makes cmd.exe run script. Every word must be safe for it. */
char *command_line_for_batch(const char *script, char *const *arguments);

/* False if cmd.exe would act on something in word, even between quotes. */
bool command_line_is_safe_for_batch(const char *word);

/* In UTF-16 units. */
size_t command_line_length(const char *line);

#endif
