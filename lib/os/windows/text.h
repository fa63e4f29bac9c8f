/* Between UTF-8 and Windows's UTF-16. The results are malloc'ed; ill-formed text is EILSEQ. */
#ifndef CBY_OS_WINDOWS_TEXT_H
#define CBY_OS_WINDOWS_TEXT_H

#include "os/windows/nt.h"

/* A length of -1 stands for a terminated string. */
WCHAR *cby_to_utf16(const char *text, int length);
char *cby_to_utf8(const WCHAR *text, int length);

/* A path, mapped or not, as a native call takes it: \??\C:\a. It may be of any length. */
WCHAR *cby_to_nt_path(const char *path);

/* An absolute path in the mapped form. */
char *cby_to_mapped_path(const WCHAR *path);

#endif
