/* The name that an entry has on disk. macOS's volumes by default take "A" and "a" for one name. */
#ifndef CBY_OS_SPELLING_H
#define CBY_OS_SPELLING_H

#include "os/system.h"

/* 255 characters of UTF-8. */
#define CBY_SPELLING_SIZE 768

/* 1, with the entry's own name in stored, if that is not name. Otherwise 0. */
int cby_other_spelling(int dir, const char *name, char stored[static CBY_SPELLING_SIZE]);

#endif
