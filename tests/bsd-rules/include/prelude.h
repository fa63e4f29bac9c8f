/*
 * Comes before every file of the product, and makes the macros that it tests those of macOS 14 or
 * FreeBSD 14. That the product uses nothing else of Linux's is for tests/cross to show.
 */
#ifndef BSD_RULES_PRELUDE_H
#define BSD_RULES_PRELUDE_H

#include <bsd/stdlib.h>
#include <bsd/string.h>
#include <bsd/unistd.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <bsd_rules.h>

#undef __linux__
#undef __linux
#undef O_PATH
#undef O_TMPFILE
#undef RENAME_NOREPLACE
#define EFTYPE BSD_EFTYPE

#ifdef BSD_RULES_DARWIN
#define __APPLE__ 1
#undef SI_KERNEL
#undef SOCK_CLOEXEC
#undef SOCK_NONBLOCK
#define O_SEARCH (BSD_O_SEARCH | O_DIRECTORY)
#define F_FULLFSYNC BSD_F_FULLFSYNC
#define RENAME_EXCL BSD_RENAME_EXCL
#define _CS_DARWIN_USER_TEMP_DIR BSD_CS_DARWIN_USER_TEMP_DIR
#define st_mtimespec st_mtim
#else
#define __FreeBSD__ 14
#undef F_OFD_GETLK
#undef F_OFD_SETLK
#undef F_OFD_SETLKW
#define O_SEARCH BSD_O_SEARCH
#endif

#endif
