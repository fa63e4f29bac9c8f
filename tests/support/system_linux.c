/* Namespaces, prctl(2) and /proc. */
#include "support/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Not every C library has renameat2 and its flags. */
#define KERNEL_EXCHANGE 0x2

int make_mounts_private(void)
{
    return unshare(CLONE_NEWNS) < 0 ? -1 : mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL);
}

int bind_mount(const char *source, const char *target)
{
    return mount(source, target, NULL, MS_BIND, NULL);
}

int mount_tmpfs(const char *target, const char *settings)
{
    return mount("none", target, "tmpfs", 0, settings);
}

int remove_mount(const char *target)
{
    return umount(target);
}

int allow_inspection(void)
{
    return prctl(PR_SET_DUMPABLE, 1);
}

int die_with_parent(void)
{
    return prctl(PR_SET_PDEATHSIG, SIGKILL);
}

int adopt_orphans(void)
{
    return prctl(PR_SET_CHILD_SUBREAPER, 1);
}

int exchange_names(const char *one, const char *other)
{
    return (int)syscall(SYS_renameat2, AT_FDCWD, one, AT_FDCWD, other, KERNEL_EXCHANGE);
}

pid_t peer_pid(int fd)
{
    struct ucred peer;
    socklen_t size = sizeof(peer);

    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) < 0 ? -1 : peer.pid;
}

/* ".", ".." and the listing's own descriptor do not count. */
int open_descriptors(void)
{
    DIR *table = opendir("/proc/self/fd");
    int count = 0;

    if (table == NULL)
        return -1;
    while (readdir(table) != NULL)
        count++;
    return closedir(table) < 0 ? -1 : count - 3;
}
