/* macOS's lists of processes and descriptors, with the fields that cubby reads. */
#ifndef BSD_RULES_LIBPROC_H
#define BSD_RULES_LIBPROC_H

#include <stdint.h>

#define PROC_UID_ONLY 4
#define PROC_PIDLISTFDS 1
#define PROC_PIDFDVNODEINFO 1
#define PROX_FDTYPE_VNODE 1
#define PROX_FDTYPE_SOCKET 2

struct proc_fdinfo {
    int32_t proc_fd;
    uint32_t proc_fdtype;
};

struct vinfo_stat {
    uint32_t vst_dev;
    uint16_t vst_mode;
    uint64_t vst_ino;
};

struct vnode_fdinfo {
    struct {
        uint32_t fi_openflags;
    } pfi;
    struct {
        struct vinfo_stat vi_stat;
    } pvi;
};

int proc_listpids(uint32_t type, uint32_t uid, void *buffer, int size);
int proc_pidinfo(int pid, int flavor, uint64_t argument, void *buffer, int size);
int proc_pidpath(int pid, void *buffer, uint32_t size);
int proc_pidfdinfo(int pid, int fd, int flavor, void *buffer, int size);

#endif
