// Lines that --fix changes, and findings that it must leave.
#include "system.h"

#define SHARED 0666
#define SET_MODE(path) chmod(path, 0640)
void keep(int fd);
const char *name_of(int which);

void descriptors(const char *path, const char *other, uid_t owner)
{
    int fd = open(path, O_WRONLY | O_CREAT, 0600);
    FILE *file = fopen(other, "w");
    if (fd < 0 || !file)
        return;
    chmod(path, 0640); // becomes: fchmod(fd, 0640);
    chown(path, owner, getgid()); // becomes: fchown(fd, owner, getgid());
    chmod(other, S_IRUSR); // becomes: fchmod(fileno(file), S_IRUSR);
    SET_MODE(path);
    keep(fd);
    chmod(path, 0600);
}

void doubtful_descriptors(const char *path, const char *other)
{
    int untested = open(path, O_RDONLY);
    chmod(path, 0600);
    {
        int inner = open(other, O_RDONLY);
        if (inner < 0)
            return;
    }
    chmod(other, 0600);
    int fd = open(name_of(1), O_RDONLY);
    if (fd >= 0)
        chmod(name_of(1), 0600);
}

void modes(const char *elsewhere)
{
    creat("/tmp/a", 0666); // becomes: creat("/tmp/a", 0600);
    mkdir("/tmp/b", S_IRWXU | S_IRWXG); // becomes: mkdir("/tmp/b", 0700);
    mkdir("/tmp/c", 01777);
    creat("/tmp/d", SHARED);
    creat(elsewhere ? elsewhere : "/tmp/e", 0644);
}
