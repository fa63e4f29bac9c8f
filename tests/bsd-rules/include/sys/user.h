/* FreeBSD's tables of processes and descriptors, with the fields that cubby reads. */
#ifndef BSD_RULES_SYS_USER_H
#define BSD_RULES_SYS_USER_H

#include <stdint.h>
#include <sys/types.h>

#define CTL_KERN 1
#define KERN_PROC 14
#define KERN_PROC_UID 5
#define KERN_PROC_PATHNAME 12
#define KERN_PROC_FILEDESC 33
#define KF_TYPE_VNODE 1
#define KF_TYPE_FIFO 4
#define KF_FLAG_WRITE 0x2

struct kinfo_proc {
    pid_t ki_pid;
};

struct kinfo_file {
    int kf_structsize, kf_type, kf_flags;
    union {
        struct {
            uint64_t kf_file_fsid, kf_file_fileid;
        } kf_file;
    } kf_un;
    char kf_path[1024];
};

/* Old C libraries for Linux have another call of this name. */
#define sysctl bsd_sysctl
int sysctl(const int *name, unsigned length, void *old, size_t *old_size, const void *new,
           size_t new_size);

#endif
