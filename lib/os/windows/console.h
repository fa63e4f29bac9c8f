/* The command's standard descriptors: bytes as they are, and UTF-8 on a console. */
#ifndef CBY_OS_WINDOWS_CONSOLE_H
#define CBY_OS_WINDOWS_CONSOLE_H

#include <stdbool.h>

/* Stops the C library from translating line ends, and from ending input at Ctrl-Z. */
void cby_standard_set_binary(void);

/* After a failed write: sets errno to EPIPE if the reader has gone, which is otherwise EINVAL. */
void cby_name_broken_pipe(void);

/* Unlike isatty, it says no for NUL. */
bool cby_is_console(int fd);

/* Between these two calls the console, if there is one, shows what is written to it as UTF-8. */
void cby_console_begin(void);
void cby_console_end(void);

#endif
