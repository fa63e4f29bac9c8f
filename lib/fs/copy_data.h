/* Moves a regular file's bytes into a new, empty file. These return as system calls do. */
#ifndef CBY_FS_COPY_DATA_H
#define CBY_FS_COPY_DATA_H

#include "os/stat.h"

struct cby_copy_data {
    int from, to;
    off_t offset;   /* how far it has come, holes included */
    off_t size;     /* where to stop, or -1 for the end of the file */
    off_t data_end; /* where the next hole starts */
    bool by_kernel;
    bool done;
    char *buffer;
};

/* Takes the bytes that the source has according to status; what is added later stays behind. */
struct cby_copy_data cby_copy_data_begin(int from, const struct cby_stat *status, int to);
/* Moves a few megabytes at most. Repeat it until done is set. */
int cby_copy_data_step(struct cby_copy_data *data);
/* Keeps errno. The descriptors stay open. */
void cby_copy_data_end(struct cby_copy_data *data);

#endif
