/*
 * What tests need that differs between systems. The Makefile picks the NAME_linux.c, NAME_bsd.c,
 * NAME_darwin.c and NAME_freebsd.c files of this directory by SYSTEM. Each call returns as a system
 * call does, with ENOSYS where the system has nothing like it.
 */
#ifndef TESTS_SYSTEM_H
#define TESTS_SYSTEM_H

#include <sys/types.h>

/* Mounts made from here on end with the process. */
int make_mounts_private(void);
int bind_mount(const char *source, const char *target);
/* settings may be NULL. */
int mount_tmpfs(const char *target, const char *settings);
int remove_mount(const char *target);

/* After a change of uid, lets the user see into this process again, as an exec would. */
int allow_inspection(void);
/* This process is killed when its parent ends. */
int die_with_parent(void);
/* Descendants that lose their parent become this process's children. */
int adopt_orphans(void);

/* Swaps two names, in one step where the system can. */
int exchange_names(const char *one, const char *other);
/* The process at the other end of a Unix socket. */
pid_t peer_pid(int fd);
/* How many descriptors are open. */
int open_descriptors(void);

#endif
