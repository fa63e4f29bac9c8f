/* What the rest of the library may know of a cubby_writer. */
#ifndef CBY_FS_WRITER_H
#define CBY_FS_WRITER_H

#include <cubby.h>

/* The temporary file that a commit puts in place. It stays the writer's. */
int cby_writer_fd(const cubby_writer *writer);

#endif
