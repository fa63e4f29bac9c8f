/*
 * A console reads bytes in its own code page. Changing that would garble the other programs that
 * share it, and outlast a kill. So output goes through a pipe to a thread, which writes UTF-16.
 */
#include "os/windows/console.h"

#include "os/windows/handle.h"

#include <fcntl.h>
#include <io.h>

#define CHUNK 4096

/* One pipe serves both descriptors, which keeps their order. */
static struct {
    HANDLE thread, console;
    int pipe;
    int saved[3]; /* by descriptor: the console that it had, or 0 */
} relay;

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

    return (fd <= 2 && relay.saved[fd] != 0) ||
           (_isatty(fd) != 0 && GetConsoleMode(cby_handle_of(fd), &mode));
}

/* The length of text without a character that is cut off at its end. */
static int whole_length(const unsigned char *text, int length)
{
    for (int back = 1; back <= 3 && back <= length; back++) {
        unsigned char byte = text[length - back];

        if ((byte & 0xc0) != 0x80)
            return (byte >= 0xf0   ? 4
                    : byte >= 0xe0 ? 3
                    : byte >= 0xc0 ? 2
                                   : 1) > back
                       ? length - back
                       : length;
    }
    return length;
}

/* Bytes that are not UTF-8 are shown as U+FFFD. */
static bool show(const char *text, int length)
{
    WCHAR wide[CHUNK];
    DWORD count = (DWORD)MultiByteToWideChar(CP_UTF8, 0, text, length, wide, CHUNK), written;

    for (DWORD done = 0; done < count; done += written) {
        if (!WriteConsoleW(relay.console, wide + done, count - done, &written, NULL))
            return false;
    }
    return true;
}

/* Returns a Windows error. It reads on after one, or the writers would block. */
static DWORD WINAPI run_relay(void *pipe)
{
    char text[CHUNK];
    DWORD error = 0, got;
    int kept = 0;

    while (ReadFile(pipe, text + kept, (DWORD)(CHUNK - kept), &got, NULL)) {
        int length = kept + (int)got, whole = whole_length((unsigned char *)text, length);

        if (!show(text, whole))
            error = GetLastError();
        kept = length - whole;
        memmove(text, text + whole, (size_t)kept);
    }
    return show(text, kept) ? error : GetLastError();
}

static int divert(int fd, int pipe)
{
    if (!cby_is_console(fd))
        return 0;

    int saved = _dup(fd);

    if (saved < 0)
        return -1;
    relay.saved[fd] = saved;
    if (relay.console == NULL)
        relay.console = cby_handle_of(saved);
    return _dup2(pipe, fd);
}

int cby_console_begin(void)
{
    int ends[2];

    if (!cby_is_console(1) && !cby_is_console(2))
        return 0;
    if (_pipe(ends, CHUNK, _O_BINARY | _O_NOINHERIT) < 0)
        return -1;
    relay.pipe = ends[0];
    relay.thread = CreateThread(NULL, 0, run_relay, cby_handle_of(relay.pipe), 0, NULL);

    int result = relay.thread == NULL     ? cby_win32_fail()
                 : divert(1, ends[1]) < 0 ? -1
                                          : divert(2, ends[1]);

    (void)_close(ends[1]);
    return result;
}

int cby_console_end(void)
{
    DWORD error = 0;

    if (relay.thread == NULL)
        return 0;
    for (int fd = 1; fd <= 2; fd++) {
        if (relay.saved[fd] != 0 && _dup2(relay.saved[fd], fd) < 0)
            return -1;
    }
    if (WaitForSingleObject(relay.thread, INFINITE) != WAIT_OBJECT_0 ||
        !GetExitCodeThread(relay.thread, &error))
        return cby_win32_fail();
    for (int fd = 1; fd <= 2; fd++) {
        if (relay.saved[fd] != 0)
            (void)_close(relay.saved[fd]);
    }
    (void)_close(relay.pipe);
    cby_nt_close(&relay.thread);
    memset(&relay, 0, sizeof(relay));
    SetLastError(error);
    return error == 0 ? 0 : cby_win32_fail();
}
