/*
 * Causes with several uses, or with notes far from the warning. 0.1 gave a warning for each use.
 * known.sarif is what its cubby-lint printed for this file.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void state_path(char *path, size_t size, int id)
{
    snprintf(path, size, "/tmp/state-%d", id);
}

static FILE *start_writing(const char *name)
{
    return fopen(name, "w");
}

int one_name_used_twice(int id, int append)
{
    char path[64];

    state_path(path, sizeof(path), id);
    if (append)
        return open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    return creat(path, 0600);
}

FILE *through_a_wrapper(void)
{
    return start_writing("/tmp/report.txt");
}

int one_resolution_used_thrice(const char *path, int how)
{
    char real[4096];

    if (realpath(path, real) == NULL || strncmp(real, "/srv/uploads/", 13) != 0)
        return -1;
    if (how == 0)
        return open(real, O_RDONLY);
    if (how == 1)
        return chmod(real, 0600);
    return open(real, O_WRONLY | O_TRUNC);
}
