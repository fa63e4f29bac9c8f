/* openat2(2). */
#include "os/beneath.h"

#if CBY_LINUX

#include <fcntl.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's numbers, spelled out so that a build on an old system serves a new one. */
#ifndef SYS_openat2
#define SYS_openat2 437
#endif
#define KERNEL_NO_XDEV 0x1
#define KERNEL_NO_MAGICLINKS 0x2
#define KERNEL_NO_SYMLINKS 0x4
#define KERNEL_BENEATH 0x8
#define KERNEL_REGULAR (UINT64_C(1) << 32)

int cby_open_beneath(int dir, const char *path, int flags, unsigned how)
{
    struct {
        uint64_t flags, mode, resolve;
    } request = {(unsigned)(flags | O_CLOEXEC), 0,
                 KERNEL_BENEATH | KERNEL_NO_SYMLINKS | KERNEL_NO_MAGICLINKS};

    if ((how & CBY_BENEATH_CROSS_MOUNTS) == 0)
        request.resolve |= KERNEL_NO_XDEV;
    if ((how & CBY_BENEATH_REGULAR) != 0)
        request.flags |= KERNEL_REGULAR;
    return (int)CBY_RETRY(syscall(SYS_openat2, dir, path, &request, sizeof(request)));
}

#endif
