/* Reads a console in UTF-16: its bytes would be in its own code page. */
#include "os/windows/console.h"
#include "os/windows/handle.h"

#define CHUNK 4096
#define CTRL_Z 0x1a

/* What was typed, and has not been read yet. */
static struct {
    char bytes[3 * (CHUNK + 1)];
    size_t start, end;
} typed;

/* Never stops between the halves of a surrogate pair. */
static bool read_units(HANDLE console, WCHAR wide[static CHUNK + 1], DWORD *count)
{
    DWORD more = 0;

    /* Ctrl-C makes a read give nothing, which must not pass for the end of the input. */
    do {
        SetLastError(0);
        if (!ReadConsoleW(console, wide, CHUNK, count, NULL))
            return false;
    } while (*count == 0 && GetLastError() == ERROR_OPERATION_ABORTED);
    if (*count > 0 && IS_HIGH_SURROGATE(wide[*count - 1]) &&
        !ReadConsoleW(console, wide + *count, 1, &more, NULL))
        return false;
    *count += more;
    return true;
}

static int read_typed(HANDLE console)
{
    WCHAR wide[CHUNK + 1];
    DWORD count;
    int kept = 0;

    while (kept == 0) {
        if (!read_units(console, wide, &count))
            return cby_win32_fail();
        if (count == 0 || *wide == CTRL_Z)
            return 0;
        for (DWORD i = 0; i < count; i++) {
            if (wide[i] != L'\r')
                wide[kept++] = wide[i];
        }
    }
    typed.start = 0;
    typed.end = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, kept, typed.bytes,
                                            sizeof(typed.bytes), NULL, NULL);
    return typed.end > 0 ? 0 : cby_win32_fail();
}

ssize_t cby_console_read(int fd, void *buffer, size_t size)
{
    if (typed.start == typed.end && read_typed(cby_handle_of(fd)) < 0)
        return -1;

    size_t left = typed.end - typed.start, count = size < left ? size : left;

    memcpy(buffer, typed.bytes + typed.start, count);
    typed.start += count;
    return (ssize_t)count;
}
