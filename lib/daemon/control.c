/* A request is "KIND TOKEN GRACE VERSION", padded with NULs to a size that a FIFO keeps whole. */
#include "daemon/control.h"

#include "os/bsd.h"
#include "os/fd.h"
#include "os/fifo.h"
#include "os/file.h"
#include "os/owned.h"

#include <stdio.h>

#define REQUEST_SIZE 256

/* Opened for reading too, so that a write never raises SIGPIPE. */
static int open_fifo(const cubby_root *root, const char *entry, int *fd, cubby_error **error)
{
    struct cby_stat status;
    int result = 0;

    *fd = cby_open_owned(root->fd, entry, O_RDWR | O_NONBLOCK | O_NOCTTY);
    if (*fd < 0 && errno == ENOENT)
        return 0;
    if (*fd < 0 || cby_stat_fd(*fd, &status) < 0)
        result = cby_root_fail_open(root, entry, CUBBY_TYPE_FIFO, "reach the supervisor", error);
    else
        result = cby_root_check_entry(root, entry, &status, CUBBY_TYPE_FIFO, error);
    if (result < 0)
        cby_close(fd);
    return result;
}

int cby_control_send(const cubby_root *root, const char *sibling, const struct cby_request *request,
                     cubby_error **error)
{
    char entry[CBY_ENTRY_SIZE], text[REQUEST_SIZE] = "";
    int fd;

    cby_name_sibling(entry, sibling, CBY_SUFFIX_CONTROL);
    (void)snprintf(text, sizeof(text), "%c %llx %lld %s", (int)request->kind,
                   (unsigned long long)request->token, (long long)request->grace_ms,
                   request->version);

    int result = open_fifo(root, entry, &fd, error);

    /* A full FIFO has a suspended reader. A stop is sent again until it takes effect or times out.
     */
    if (fd >= 0 && cby_write_all(fd, text, sizeof(text)) < 0 && errno != EAGAIN)
        result = cby_root_fail_errno(root, entry, "write to the supervisor", error);
    cby_close(&fd);
    return result;
}

int cby_control_receive(int fd, struct cby_request *request)
{
    char text[REQUEST_SIZE + 1] = "", *at;
    ssize_t count = cby_read(fd, text, REQUEST_SIZE);

    if (count <= 0)
        return count == 0 || errno == EAGAIN ? 0 : -1;
    request->kind = (unsigned char)text[0];
    request->token = strtoll(text + 1, &at, 16);
    request->grace_ms = strtoll(at, &at, 10);
    (void)strlcpy(request->version, *at == ' ' ? at + 1 : "", sizeof(request->version));
    return 1;
}

int cby_control_open(const cubby_root *root, const char *sibling, int *fd, cubby_error **error)
{
    char entry[CBY_ENTRY_SIZE];

    cby_name_sibling(entry, sibling, CBY_SUFFIX_CONTROL);
    if (cby_control_remove(root, sibling, error) < 0)
        return cby_error_result(error);
    if (cby_fifo_make(root->fd, entry) == 0 && open_fifo(root, entry, fd, error) < 0)
        return cby_error_result(error);
    return *fd >= 0 ? 0 : cby_root_fail_errno(root, entry, "make the supervisor's FIFO", error);
}

int cby_control_remove(const cubby_root *root, const char *sibling, cubby_error **error)
{
    char record[CBY_ENTRY_SIZE], fifo[CBY_ENTRY_SIZE];

    cby_name_sibling(record, sibling, CBY_SUFFIX_RECORD);
    cby_name_sibling(fifo, sibling, CBY_SUFFIX_CONTROL);
    if (cby_root_remove(root, record, CUBBY_TYPE_SYMLINK, error) < 0)
        return cby_error_result(error);
    return cby_root_remove(root, fifo, CUBBY_TYPE_FIFO, error);
}
