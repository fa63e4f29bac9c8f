/* The command's standard descriptors: bytes as they are, and UTF-8 to and from a console. */
#ifndef CBY_OS_WINDOWS_CONSOLE_H
#define CBY_OS_WINDOWS_CONSOLE_H

#include <stdbool.h>
#include <sys/types.h>

/* Stops the C library from translating line ends, and from ending input at Ctrl-Z. */
void cby_standard_set_binary(void);

/* After a failed write: sets errno to EPIPE if the reader has gone, which is otherwise EINVAL. */
void cby_name_broken_pipe(void);

/* Unlike isatty, it says no for NUL. */
bool cby_is_console(int fd);

/* From now on, a console shows what standard output and standard error get as UTF-8. */
int cby_console_begin(void);

/* Waits until all of that is shown, and gives the descriptors back to the console. */
int cby_console_end(void);

/* Reads typed text as UTF-8, with lines that end in a newline alone. Ctrl-Z ends the input. */
ssize_t cby_console_read(int fd, void *buffer, size_t size);

#endif
