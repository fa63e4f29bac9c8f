/*
 * Comes before every file of the product, and takes away the macros by which it would know Linux.
 * That the product uses nothing else of Linux's is for tests/cross to show.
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

#endif
