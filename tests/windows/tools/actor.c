/*
 * What the tests of the command run under cubby, and what runs cubby where a shell cannot.
 *   actor ROLE [WORD...] [-- COMMAND...]    main lists the roles
 */
#include <windows.h>

#include <corecrt_startup.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdbool.h>
#include <stdio.h>
#include <wchar.h>

#define LONGEST 32768
#define PATIENCE_MS 30000
#define EXIT_BROKEN 99

static void need(bool is_true, const char *what)
{
    if (is_true)
        return;
    (void)fprintf(stderr, "actor: cannot %s (Windows error %lu)\n", what, GetLastError());
    exit(EXIT_BROKEN);
}

static void put(const WCHAR *text, char end)
{
    static char bytes[3 * LONGEST];

    need(WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof(bytes), NULL, NULL) > 0, "print");
    (void)printf("%s%c", bytes, end);
    (void)fflush(stdout);
}

static HANDLE open_inheritable(const WCHAR *path, DWORD creation)
{
    SECURITY_ATTRIBUTES inherited = {sizeof(inherited), NULL, TRUE};
    HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, creation, 0, NULL);

    need(file != INVALID_HANDLE_VALUE, "open a file");
    return file;
}

static void await_file(const WCHAR *path)
{
    for (int waited = 0; GetFileAttributesW(path) == INVALID_FILE_ATTRIBUTES; waited += 5) {
        need(waited < PATIENCE_MS, "see the awaited file");
        Sleep(5);
    }
}

/* Starts what follows the first "--". A handle that is NULL stands for our own. */
static HANDLE start(DWORD flags, HANDLE input, HANDLE output)
{
    WCHAR *line = wcsstr(GetCommandLineW(), L" -- ");
    STARTUPINFOW startup = {.cb = sizeof(startup),
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = input != NULL ? input : GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = output != NULL ? output : GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = output != NULL ? output : GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION made;

    need(line != NULL && CreateProcessW(NULL, line + wcslen(L" -- "), NULL, NULL, TRUE, flags, NULL,
                                        NULL, &startup, &made),
         "start the command");
    return made.hProcess;
}

static int finish(HANDLE process)
{
    DWORD code = 0;

    need(WaitForSingleObject(process, INFINITE) == WAIT_OBJECT_0 &&
             GetExitCodeProcess(process, &code),
         "wait");
    return (int)code;
}

/* Ends each word with a NUL. The shell's library must split the line as the C library has. */
static int print_words(WCHAR **words)
{
    int count;
    WCHAR **again = CommandLineToArgvW(GetCommandLineW(), &count);

    need(again != NULL && count == __argc, "count the words alike");
    for (int i = 0; words[i] != NULL; i++) {
        need(wcscmp(words[i], again[i + 2]) == 0, "split the line alike");
        put(words[i], '\0');
    }
    return 0;
}

static int print_variable(WCHAR **words)
{
    static WCHAR value[LONGEST];

    put(GetEnvironmentVariableW(words[0], value, LONGEST) > 0 ? value : L"unset", '\n');
    return 0;
}

/* Like many programs, it refuses a file that another has open for writing. */
static int print_file(WCHAR **words)
{
    HANDLE file = words[0] == NULL ? GetStdHandle(STD_INPUT_HANDLE)
                                   : CreateFileW(words[0], GENERIC_READ, FILE_SHARE_READ, NULL,
                                                 OPEN_EXISTING, 0, NULL);
    char bytes[4096];

    need(file != INVALID_HANDLE_VALUE, "open the file");
    for (DWORD got; ReadFile(file, bytes, sizeof(bytes), &got, NULL) && got > 0;)
        (void)fwrite(bytes, 1, got, stdout);
    return 0;
}

static int exit_with(WCHAR **words)
{
    return (int)wcstoul(words[0], NULL, 0);
}

static int make_file(WCHAR **words)
{
    return !CloseHandle(open_inheritable(words[0], OPEN_ALWAYS));
}

/* Makes the file "started", and waits for the file "go". */
static int hold(WCHAR **words)
{
    (void)words;
    (void)CloseHandle(open_inheritable(L"started", OPEN_ALWAYS));
    await_file(L"go");
    put(L"finished", '\n');
    return 0;
}

static BOOL WINAPI note_event(DWORD event)
{
    (void)event;
    return CloseHandle(open_inheritable(L"interrupted", OPEN_ALWAYS));
}

static int hold_through_events(WCHAR **words)
{
    need(SetConsoleCtrlHandler(note_event, TRUE), "catch events");
    return hold(words);
}

static int run_behind(WCHAR **words)
{
    (void)words;
    return !CloseHandle(start(0, NULL, NULL));
}

static int run_for_status(WCHAR **words)
{
    (void)words;
    return printf("0x%X\n", (unsigned)finish(start(0, NULL, NULL))) < 0;
}

/* The roles below run in a console of their own, which this one makes. */
static int run_in_console(WCHAR **words)
{
    (void)words;
    return finish(start(CREATE_NO_WINDOW, NULL, NULL));
}

static void need_own_console(void)
{
    DWORD processes[2];

    need(GetConsoleProcessList(processes, 2) == 1, "use a console that others share");
}

static BOOL WINAPI ignore_event(DWORD event)
{
    (void)event;
    return TRUE;
}

/* Presses Ctrl-C or Ctrl-Break once "started" is there. */
static int interrupt(WCHAR **words)
{
    DWORD event = wcscmp(words[0], L"break") == 0 ? CTRL_BREAK_EVENT : CTRL_C_EVENT;

    need_own_console();
    need(SetConsoleCtrlHandler(NULL, FALSE) && SetConsoleCtrlHandler(ignore_event, TRUE),
         "catch events");

    HANDLE process = start(0, NULL, NULL);

    await_file(L"started");
    need(GenerateConsoleCtrlEvent(event, 0), "send the event");
    return finish(process);
}

/* Prints the rows that the command leaves on the screen. */
static int print_screen(WCHAR **words)
{
    CONSOLE_SCREEN_BUFFER_INFO info;
    static WCHAR row[LONGEST];

    (void)words;
    need_own_console();

    HANDLE screen = open_inheritable(L"CONOUT$", OPEN_EXISTING);
    int code = finish(start(0, NULL, screen));

    need(GetConsoleScreenBufferInfo(screen, &info), "measure the screen");
    for (SHORT y = 0; y < info.dwCursorPosition.Y; y++) {
        DWORD length;

        need(ReadConsoleOutputCharacterW(screen, row, (DWORD)info.dwSize.X, (COORD){0, y}, &length),
             "read the screen");
        while (length > 0 && row[length - 1] == L' ')
            length--;
        row[length] = L'\0';
        put(row, '\n');
    }
    return code;
}

/* Runs the command with half a surrogate pair in place of each ?. */
static int run_ill_formed(WCHAR **words)
{
    (void)words;
    for (WCHAR *at = GetCommandLineW(); (at = wcschr(at, L'?')) != NULL;)
        *at = 0xd800;
    return finish(start(0, NULL, NULL));
}

int main(void)
{
    static const struct {
        const WCHAR *name;
        int (*play)(WCHAR **words);
    } roles[] = {
        {L"words", print_words},      {L"variable", print_variable},
        {L"cat", print_file},         {L"exit", exit_with},
        {L"touch", make_file},        {L"hold", hold},
        {L"behind", run_behind},      {L"hold-through", hold_through_events},
        {L"status", run_for_status},  {L"ill-formed", run_ill_formed},
        {L"console", run_in_console}, {L"interrupt", interrupt},
        {L"screen", print_screen},
    };

    need(_configure_wide_argv(_crt_argv_unexpanded_arguments) == 0 && __argc > 1, "find a role");
    (void)_setmode(_fileno(stdout), _O_BINARY);
    for (size_t i = 0; i < ARRAYSIZE(roles); i++) {
        if (wcscmp(__wargv[1], roles[i].name) == 0)
            return roles[i].play(__wargv + 2);
    }
    need(false, "play that role");
}
