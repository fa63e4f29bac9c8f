/* The macros of macOS 14. */
#ifndef BSD_RULES_PRELUDE_DARWIN_H
#define BSD_RULES_PRELUDE_DARWIN_H

#include <prelude.h>

#define __APPLE__ 1
#undef SI_KERNEL
#undef SOCK_CLOEXEC
#undef SOCK_NONBLOCK
#define O_SEARCH (BSD_O_SEARCH | O_DIRECTORY)
#define F_FULLFSYNC BSD_F_FULLFSYNC
#define RENAME_EXCL BSD_RENAME_EXCL
#define _CS_DARWIN_USER_TEMP_DIR BSD_CS_DARWIN_USER_TEMP_DIR
#define FWRITE BSD_FWRITE
#define st_mtimespec st_mtim

#endif
