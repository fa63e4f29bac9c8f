/* strlcpy, strtonum, getpeereid, arc4random and closefrom: from libbsd, or the system's own. */
#ifndef CBY_OS_BSD_H
#define CBY_OS_BSD_H

#include "os/system.h"

#if CBY_LINUX
#include <bsd/stdlib.h>
#include <bsd/string.h>
#include <bsd/unistd.h>
#elif CBY_WINDOWS
#include "os/windows/bsd.h"
#else
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern char **environ;
#endif

#endif
