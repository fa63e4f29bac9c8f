/*
 * A request to leave names its supervisor by token, so however many clients send one, and however
 * late, no other server is stopped. The name's lock then picks the one who starts the next.
 */
#include "daemon/upgrade.h"

#include "daemon/log.h"
#include "daemon/socket.h"
#include "daemon/stop.h"
#include "os/bsd.h"
#include "os/clock.h"

/* A server gets this long to listen, or two versions could evict each other before either serves.
 */
#define START_TIME (5 * CBY_SECOND)

static int warn_if_evicted_before(const cubby_wait *wait, const struct cby_record *record,
                                  const char *version, cubby_error **error)
{
    struct cby_ending ending;
    int found = cby_log_read_ending(wait->root, wait->entry, &ending, error);

    if (found <= 0 || !cby_ending_is_replacement(&ending, version, record->version))
        return found < 0 ? found : 0;
    return cby_warn(&wait->root->reporter, error, CUBBY_REASON_SPLIT, wait->root->path,
                    "versions '%s' and '%s' of the server at %s keep replacing each other; remove "
                    "one, or give each its own key",
                    version, record->version, wait->entry);
}

/* 1 while a server that does not listen is to be left alone. */
static int is_starting(const cubby_wait *wait, struct cby_upgrade *upgrade, cubby_error **error)
{
    int served = cby_socket_is_served(wait->root, wait->entry, error);

    if (served != 0)
        return served < 0 ? served : 0;
    if (upgrade->unbound_since == 0)
        upgrade->unbound_since = cby_now();
    return cby_now() - upgrade->unbound_since < START_TIME;
}

static int evict(cubby_wait *wait, struct cby_upgrade *upgrade, const struct cby_record *record,
                 const char *version, cubby_error **error)
{
    struct cby_request request = {CBY_REQUEST_STOP, record->token, CUBBY_DEFAULT_GRACE_MS, ""};
    int result = upgrade->evicted != record->token ? is_starting(wait, upgrade, error) : 0;

    if (result != 0)
        return result < 0
                   ? result
                   : cby_wait_backoff(wait, "a server of another version is starting or ending");
    if (upgrade->evicted != record->token &&
        warn_if_evicted_before(wait, record, version, error) < 0)
        return cby_error_result(error);
    upgrade->evicted = record->token;
    upgrade->unbound_since = 0;
    (void)strlcpy(request.version, version, sizeof(request.version));
    return cby_stop_attempt(wait, &request, error);
}

int cby_upgrade_before(cubby_wait *wait, struct cby_upgrade *upgrade, const char *version,
                       cubby_error **error)
{
    struct cby_record record;
    int found = cby_record_read(wait->root, wait->entry, &record, error);

    upgrade->token = 0;
    if (found > 0 && strcmp(record.version, version) == 0) {
        upgrade->token = record.token;
        return 0;
    }
    if (found > 0)
        found = cby_record_is_live(wait->root, wait->entry, record.token, error);
    return found <= 0 ? found : evict(wait, upgrade, &record, version, error);
}

/* A token that was recorded before we connected, and is still set, held the name all that time. */
int cby_upgrade_after(cubby_wait *wait, struct cby_upgrade *upgrade, cubby_error **error)
{
    int live = upgrade->token != 0
                   ? cby_record_is_live(wait->root, wait->entry, upgrade->token, error)
                   : 0;

    if (live != 0)
        return live < 0 ? live : 0;

    int result = cby_stop_without_record(wait, &upgrade->doubt,
                                         "tell the server's version, or replace it", error);

    return result != 0 ? result : cby_wait_transient(wait, "the server has just ended");
}
