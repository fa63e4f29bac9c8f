/* An 8.3 short name reaches a file without saying which, so rules on names would miss it. */
#ifndef CBY_OS_WINDOWS_SHORT_NAME_H
#define CBY_OS_WINDOWS_SHORT_NAME_H

#include "os/windows/nt.h"

/* Whether the system could have made up this name. */
bool cby_may_be_short(const WCHAR *name);

/* EPERM if file, which was opened by name, has that only as its short name. */
int cby_refuse_short_name(HANDLE file, const WCHAR *name);

#endif
