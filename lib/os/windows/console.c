/* The modes of the standard descriptors, and the console's code page. */
#include "os/windows/console.h"

#include "os/windows/handle.h"

#include <fcntl.h>
#include <io.h>

/* The code page belongs to the console, so it is put back, and left alone unless we write there. */
static UINT code_page;

void cby_standard_set_binary(void)
{
    for (int fd = 0; fd <= 2; fd++)
        (void)_setmode(fd, _O_BINARY);
}

void cby_name_broken_pipe(void)
{
    if (errno == EINVAL && (_doserrno == ERROR_NO_DATA || _doserrno == ERROR_PIPE_NOT_CONNECTED))
        errno = EPIPE;
}

bool cby_is_console(int fd)
{
    DWORD mode;

    return _isatty(fd) != 0 && GetConsoleMode(cby_handle_of(fd), &mode);
}

void cby_console_begin(void)
{
    int saved = errno;

    code_page = cby_is_console(1) || cby_is_console(2) ? GetConsoleOutputCP() : 0;
    if (code_page != 0)
        (void)SetConsoleOutputCP(CP_UTF8);
    errno = saved;
}

void cby_console_end(void)
{
    if (code_page != 0)
        (void)SetConsoleOutputCP(code_page);
}
