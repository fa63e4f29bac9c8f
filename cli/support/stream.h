/* Reading and writing descriptors that a parent may have left non-blocking. Failure sets errno. */
#ifndef CLI_STREAM_H
#define CLI_STREAM_H

#include <stdbool.h>
#include <sys/types.h>

ssize_t stream_read(int fd, void *buffer, size_t size);
bool stream_write(int fd, const void *data, size_t size);

#endif
