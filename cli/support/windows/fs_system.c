/* Signals, the audit log and paths, on Windows. */
#include "support/fs_system.h"

#include "base/windows_path.h"
#include "os/file.h"

#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* STATUS_CONTROL_C_EXIT, by which cmd.exe knows that Ctrl-C ended a program. */
#define INTERRUPTED ((int)0xc000013a)

/* Windows has no such limit. */
void fs_survive_size_limit(void)
{
}

/* The C library restores the default action before it calls a handler. */
void fs_catch_signals(void (*handler)(int))
{
    (void)signal(SIGINT, handler);
    (void)signal(SIGBREAK, handler);
}

void fs_die_of_signal(int number)
{
    (void)number;
    exit(INTERRUPTED);
}

int fs_open_log(const char *file)
{
    return cby_open_at(AT_FDCWD, file, O_WRONLY | O_CREAT | O_APPEND, 0600);
}

char *fs_real_path(const char *path)
{
    char *real = cby_realpath(path);

    if (real != NULL)
        cby_windows_path_unmap(real, '/');
    return real;
}

/* Its start decides, and a server's name has at most 255 bytes. */
bool fs_is_absolute(const char *path)
{
    char start[512 + CBY_WINDOWS_SPARE];
    enum cby_windows_form form = cby_windows_path_map(path, strnlen(path, 512), start, NULL);

    return form == CBY_WINDOWS_ABSOLUTE || form == CBY_WINDOWS_VERBATIM;
}

static int folded(char byte)
{
    return byte == '\\' ? '/' : tolower((unsigned char)byte);
}

/* Only ASCII is folded. The callers compare real paths too, which the disk has respelled. */
bool fs_is_within(const char *path, const char *root)
{
    size_t at = 0;

    while (root[at] != '\0' && folded(root[at]) == folded(path[at]))
        at++;
    return at > 0 && root[at] == '\0' &&
           (path[at] == '\0' || folded(path[at]) == '/' || folded(root[at - 1]) == '/');
}

void fs_cut_name(char *path)
{
    char *end = strchr(path, '\0');

    while (folded(*end) != '/')
        end--;
    *end = '\0';
}
