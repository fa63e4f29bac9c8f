/* The quickest way to make a child that only execs. It is a macro so the command can use it. */
#ifndef CBY_OS_VFORK_H
#define CBY_OS_VFORK_H

#include "os/system.h"

#include <unistd.h>

/* The caller must work whether or not memory is shared: emulators make vfork a fork too. */
#if CBY_LINUX
#define CBY_VFORK() vfork()
#else
#define CBY_VFORK() fork()
#endif

#endif
