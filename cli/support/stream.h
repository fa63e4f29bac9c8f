/* Reading and writing descriptors that a parent may have left non-blocking. Failure sets errno. */
#ifndef CLI_STREAM_H
#define CLI_STREAM_H

#include <stdbool.h>
#include <sys/types.h>

ssize_t stream_read(int fd, void *buffer, size_t size);
bool stream_write(int fd, const void *data, size_t size);

/* Like stream_read of standard input, but a non-blocking one that is empty is a failure. */
ssize_t stream_read_input(void *buffer, size_t size);

/* fflush(3) of standard output. */
bool stream_flush_output(void);

/* Sleeps until fd, unless it is -1, can be read, or the delay has passed. */
bool stream_await(int fd, int delay_ms);

bool stream_is_terminal(int fd);

#endif
