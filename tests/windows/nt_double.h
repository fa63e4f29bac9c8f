/*
 * A double of the NT calls, which shows reparse points and alternate streams where Wine has none.
 * A program that is linked with it gets these calls in place of ntdll's; Win32's calls do not.
 *
 * It follows Microsoft's pages on NtCreateFile, OBJECT_ATTRIBUTES, "Reparse Points and File
 * Operations", "Reparse Point Tags" and [MS-FSCC]. It is no proof of what Windows does.
 */
#ifndef TESTS_WINDOWS_NT_DOUBLE_H
#define TESTS_WINDOWS_NT_DOUBLE_H

#include "os/windows/nt.h"
#include "support/windows/harness.h"

/*
 * Makes an existing entry a reparse point, until it is next written to. An open follows it to
 * target, an absolute path, or else fails, unless the tag is one of a cloud's.
 */
void double_set_point(const char *path, const void *data, ULONG size, const char *target);
void double_set_tag(const char *path, ULONG tag);

/* Calls change before the open or the change of that number, counting from 0 now. NULL stops it. */
void double_interrupt(int call, void (*change)(void));

/* OBJ_DONT_REPARSE is then ignored, which leaves only cubby's own checks. */
void double_ignore_dont_reparse(void);

#endif
