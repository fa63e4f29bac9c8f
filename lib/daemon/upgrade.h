/* Making sure that a connection leads to a server of the version that was asked for. */
#ifndef CBY_DAEMON_UPGRADE_H
#define CBY_DAEMON_UPGRADE_H

#include "daemon/stop.h"

/* All zero to begin with. */
struct cby_upgrade {
    int64_t token;   /* of the record that had our version, or 0 */
    int64_t evicted; /* the token of the last server that we asked to leave */
    int64_t unbound_since;
    struct cby_doubt doubt;
};

/* An attempt to make before connecting: 0 unless a server of another version holds the name. */
int cby_upgrade_before(cubby_wait *wait, struct cby_upgrade *upgrade, const char *version,
                       cubby_error **error);

/* An attempt to make after connecting: 0 if the connection is to a server of that version. */
int cby_upgrade_after(cubby_wait *wait, struct cby_upgrade *upgrade, cubby_error **error);

#endif
