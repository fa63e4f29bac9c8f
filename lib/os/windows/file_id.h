/* What tells one file from another. */
#ifndef CBY_OS_WINDOWS_FILE_ID_H
#define CBY_OS_WINDOWS_FILE_ID_H

#include "os/stat.h"
#include "os/windows/nt.h"

/* Sets the device and the inode in status. */
int cby_read_file_id(HANDLE file, struct cby_stat *status);

#endif
