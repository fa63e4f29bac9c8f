/* Where an open directory is. Only a build for Windows has this, where no directory has a "..". */
#ifndef CBY_OS_FINAL_PATH_H
#define CBY_OS_FINAL_PATH_H

/* Opens the directory above dir, by its path, so it serves only for advice. ENOENT at the top. */
int cby_open_above(int dir);

#endif
