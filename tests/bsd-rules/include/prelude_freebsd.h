/* The macros of FreeBSD 14. */
#ifndef BSD_RULES_PRELUDE_FREEBSD_H
#define BSD_RULES_PRELUDE_FREEBSD_H

#include <prelude.h>

#define __FreeBSD__ 14
#undef F_OFD_GETLK
#undef F_OFD_SETLK
#undef F_OFD_SETLKW
#define O_SEARCH BSD_O_SEARCH

#endif
