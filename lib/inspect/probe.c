/* The probes use the public calls, so they fail exactly where a user's calls would. */
#include "inspect/probe.h"

#include "os/fd.h"
#include "root/open.h"
#include "sync/lock.h"
#include "sync/lock_inherit.h"
#include "sync/lockdir.h"

#define NAME "probe"

/* Passing a lock on takes a byte lock, which some kernels refuse. */
static int probe_lock(cubby_root *root, cubby_error **error)
{
    cubby_lock *lock;

    if (cubby_lock_acquire(root, NAME, 0, 0, &lock, error) < 0)
        return cby_error_result(error);
    (void)cby_lock_set_token(lock, NULL, error);
    return cby_lock_end(&lock, cby_lockdir_release, error);
}

static int probe_flag(cubby_root *root, cubby_error **error)
{
    bool won;

    return cubby_flag_set(root, NAME, &won, error) < 0 ? cby_error_result(error)
                                                       : cubby_flag_clear(root, NAME, error);
}

static int probe_socket(cubby_root *root, cubby_error **error)
{
    cubby_error *later = NULL;
    cubby_server *server;
    int fd;

    if (cubby_socket_listen(root, NAME, 0, 0, &server, error) < 0)
        return cby_error_result(error);

    int connected = cubby_socket_connect(root, NAME, 0, 0, &fd, error);

    cby_close(&fd);

    int closed = cubby_server_close(&server, connected < 0 ? &later : error);

    cubby_error_free(&later);
    return connected < 0 ? connected : closed;
}

static int probe_in(const cubby_root *place, const char *path, cubby_error **error)
{
    cubby_root *root;
    int result = cby_root_open_path(path, &place->candidates, place->step, &root, error);

    if (result == 0)
        result = probe_lock(root, error);
    if (result == 0)
        result = probe_flag(root, error);
    if (result == 0 && !CBY_WINDOWS)
        result = probe_socket(root, error);
    cubby_root_close(&root);
    return result;
}

int cby_probe(cubby_root *place, cubby_error **error)
{
    cubby_error *later = NULL;
    cubby_scratch *scratch;

    if (cubby_scratch_open(place, &scratch, error) < 0)
        return cby_error_result(error);

    int probed = probe_in(place, cubby_scratch_path(scratch), error);
    int closed = cubby_scratch_close(&scratch, probed < 0 ? &later : error);

    cubby_error_free(&later);
    return probed < 0 ? probed : closed;
}
