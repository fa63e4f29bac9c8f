/*
 * execvp(3) would not do: musl's runs no script that lacks #!, and glibc's hands even another
 * machine's binary to the shell.
 */
#include "support/exec.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_PATH "/bin:/usr/bin"
#define SHELL "/bin/sh"

/* 0, or why the file is no script. As for the shells, a NUL in its first line makes it a binary. */
static int check_script(const char *path)
{
    char head[128];
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? -1 : read(fd, head, sizeof(head));
    int code = length < 0 ? errno : 0;

    if (fd >= 0)
        (void)close(fd);
    for (ssize_t i = 0; i < length && head[i] != '\n'; i++) {
        if (head[i] == '\0')
            return ENOEXEC;
    }
    return code;
}

static int exec_file(char *path, char **words)
{
    char **argv = words + EXEC_SPARE_WORDS, *name = argv[0];

    (void)execv(path, argv);

    int code = errno == ENOEXEC ? check_script(path) : errno;

    if (code != 0)
        return code;
    words[0] = "sh";
    words[1] = "--";
    argv[0] = path;
    (void)execv(SHELL, words);
    argv[0] = name;
    return ENOEXEC;
}

/* An empty directory is the current one. */
static int exec_in(const char *directory, size_t length, char **words)
{
    const char *name = words[EXEC_SPARE_WORDS];
    size_t size = strlen(name) + 1;
    char path[PATH_MAX];

    if (length + 1 + size > sizeof(path))
        return ENAMETOOLONG;
    memcpy(path, directory, length);
    if (length > 0)
        path[length++] = '/';
    memcpy(path + length, name, size);
    return exec_file(path, words);
}

static bool is_absent(int code)
{
    return code == ENOENT || code == ENOTDIR || code == ENAMETOOLONG || code == ESTALE ||
           code == ENODEV || code == ETIMEDOUT;
}

int exec_command(char **words)
{
    char *name = words[EXEC_SPARE_WORDS];
    const char *list = getenv("PATH");
    int failure = ENOENT;

    if (*name == '\0' || strchr(name, '/') != NULL)
        return exec_file(name, words);
    for (list = list != NULL ? list : DEFAULT_PATH;; list++) {
        size_t length = strcspn(list, ":");
        int code = exec_in(list, length, words);

        if (code == EACCES)
            failure = code;
        else if (!is_absent(code))
            return code;
        list += length;
        if (*list == '\0')
            return failure;
    }
}
