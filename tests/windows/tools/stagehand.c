/*
 * What tests/scenarios needs from a Windows program.
 *   stagehand hold ANSWER FILE    is CMD under a lock or a turn, and leaves its order in FILE
 *   stagehand add-one             adds 1 to the file "counter"
 *   stagehand relay -- CMD...     runs CMD on Windows's pipes, since Node cannot use Unix's
 */
#include <stdio.h>
#include <windows.h>

#define FAILED_WORK 3
#define BROKEN 99
/* Windows's code of a crash. A Unix shell sees its low byte, which is that of a death by TERM. */
#define CRASHED STATUS_FLOAT_INEXACT_RESULT

static void need(BOOL is_true, const char *what)
{
    if (is_true)
        return;
    (void)fprintf(stderr, "stagehand: cannot %s (Windows error %lu)\n", what, GetLastError());
    exit(BROKEN);
}

static void save(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");

    need(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0, "write a file");
}

static int hold(const char *answer, const char *path)
{
    char order[32];

    printf("%s%s\n", answer, getenv("CUBBY_OWNER_DIED") != NULL ? " owner-died" : "");
    need(fflush(stdout) == 0 && fgets(order, sizeof(order), stdin) != NULL, "get an order");
    save(path, order);
    need(puts(".") >= 0 && fflush(stdout) == 0, "answer");
    if (strcmp(order, "finish\n") == 0)
        return 0;
    return strcmp(order, "fail\n") == 0 ? FAILED_WORK : (int)CRASHED;
}

static int add_one(void)
{
    FILE *file = fopen("counter", "rb");
    char text[32];

    need(file != NULL && fgets(text, sizeof(text), file) != NULL && fclose(file) == 0, "count");
    Sleep(1);
    (void)snprintf(text, sizeof(text), "%d\n", atoi(text) + 1);
    save("counter", text);
    return 0;
}

/* ends holds the handle to read and the one to write, which is closed at the end. */
static DWORD WINAPI pump(void *ends)
{
    HANDLE from = ((HANDLE *)ends)[0], to = ((HANDLE *)ends)[1];
    char data[4096];
    DWORD size;

    while (ReadFile(from, data, sizeof(data), &size, NULL) && size > 0)
        need(WriteFile(to, data, size, &size, NULL), "relay");
    return !CloseHandle(to);
}

static void end_children_with_us(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    HANDLE job = CreateJobObjectW(NULL, NULL);

    need(SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof(limits)) &&
             AssignProcessToJobObject(job, GetCurrentProcess()),
         "make a job");
}

static BOOL pass_on(HANDLE handle)
{
    return SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
}

/* CMD inherits our own output too, so whoever reads that to its end knows that CMD has gone. */
static int relay(void)
{
    static HANDLE input[2], output[2];
    STARTUPINFOW startup = {.cb = sizeof(startup),
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    wchar_t *separator = wcsstr(GetCommandLineW(), L" -- ");
    PROCESS_INFORMATION child;

    input[0] = GetStdHandle(STD_INPUT_HANDLE);
    output[1] = GetStdHandle(STD_OUTPUT_HANDLE);
    end_children_with_us();
    need(CreatePipe(&startup.hStdInput, &input[1], NULL, 0) &&
             CreatePipe(&output[0], &startup.hStdOutput, NULL, 0) && pass_on(startup.hStdInput) &&
             pass_on(startup.hStdOutput) && pass_on(output[1]),
         "make the pipes");
    need(separator != NULL &&
             CreateProcessW(NULL, separator + 4, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child),
         "start the command");
    need(CloseHandle(startup.hStdOutput) && CreateThread(NULL, 0, pump, input, 0, NULL) != NULL,
         "start relaying");
    return (int)pump(output);
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "hold") == 0)
        return hold(argv[2], argv[3]);
    if (argc == 2 && strcmp(argv[1], "add-one") == 0)
        return add_one();
    need(argc > 3 && strcmp(argv[1], "relay") == 0, "understand the arguments");
    return relay();
}
