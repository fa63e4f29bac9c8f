/* Proving that a directory can serve as a root, by using it. */
#ifndef CBY_INSPECT_PROBE_H
#define CBY_INSPECT_PROBE_H

#include "root/root.h"

/* Tries a lock, a flag and a socket in a scratch directory of place, and removes them again. */
int cby_probe(cubby_root *place, cubby_error **error);

#endif
