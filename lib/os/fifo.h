/* FIFOs, whose readers learn from the kernel whether any writer still has them open. */
#ifndef CBY_OS_FIFO_H
#define CBY_OS_FIFO_H

#include "os/system.h"

#include <cubby.h>
#include <stdbool.h>

/* Windows has none, so a file stands in. It never has data, and cannot be polled. */
#define CBY_FIFO_TYPE (CBY_WINDOWS ? CUBBY_TYPE_FILE : CUBBY_TYPE_FIFO)
#define CBY_POLLS_FIFOS (!CBY_WINDOWS)

/* Whether poll(2) wakes when a FIFO's last writer has gone. On macOS only data wakes it. */
#define CBY_POLL_SEES_FIFO_END (!CBY_DARWIN)

enum cby_fifo_state {
    CBY_FIFO_NO_WRITER,
    CBY_FIFO_HAS_DATA,
    CBY_FIFO_HAS_WRITER, /* and is empty, so polling it waits for data or the last writer's end */
};

int cby_fifo_make(int dir, const char *name);
/* Renames a FIFO over another, which may be open. */
int cby_fifo_replace(int dir, const char *source, const char *destination);

/* Makes a non-blocking FIFO readable, which wakes all who poll it. A full one is no failure. */
int cby_fifo_wake(int fd);
/* The same, with a short string as the first bytes. */
int cby_fifo_wake_with(int fd, const char *note);

/* Returns the cby_fifo_state of a non-blocking FIFO. drain also empties it. */
int cby_fifo_probe(int fd, bool drain);

#endif
