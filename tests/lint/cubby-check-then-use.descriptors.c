// chmod and chown by name, of a file that is open.
#include "system.h"

void keep(int fd);

void at_hand(const char *path, uid_t owner)
{
    int fd = open(path, O_WRONLY | O_CREAT, 0600); // note: the file is opened here
    chmod(path, 0640); // warn: use fchmod on the descriptor
    chown(path, owner, 0); // warn: use fchown on the descriptor
    lchown(path, owner, 0);
    keep(fd);
    chmod(path, 0600); // warn
    close(fd);
    chmod(path, 0400); // strict
}

void stream_and_template(const char *path, char *pattern)
{
    FILE *file = fopen(path, "w");
    chmod(path, 0640); // warn
    int fd = mkstemp(pattern);
    chmod(pattern, 0640); // warn
    rename("other", path);
    chmod(path, 0600);
}

void not_at_hand(const char *path, const char *other, int perhaps)
{
    int fd = open(path, O_WRONLY);
    if (fd < 0)
        chmod(path, 0600);
    int place = open(other, O_PATH);
    chmod(other, 0600);
    if (perhaps)
        fd = open("perhaps", O_RDONLY);
    chmod("perhaps", 0600);
}

void open_may_have_failed(const char *path)
{
    bool opened = false;
    int fd = open(path, O_RDONLY);
    if (fd != -1)
        opened = true;
    if (!opened)
        chmod(path, 0600);
}

struct log {
    const char *path;
    int fd;
};

void in_a_member(struct log *log)
{
    log->fd = creat(log->path, 0600);
    chown(log->path, 0, 0); // warn
}
