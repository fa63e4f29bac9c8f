/* A finding for each check of 0.1. known.sarif is what its cubby-lint printed for this file. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *check_then_use(const char *path)
{
    if (access(path, F_OK) == 0)
        return NULL;
    return fopen(path, "w");
}

int fixed_tmp_path(void)
{
    return open("/tmp/app.log", O_WRONLY | O_CREAT, 0600);
}

int the_same_line_again(void)
{
    return open("/tmp/app.log", O_WRONLY | O_CREAT, 0600);
}

FILE *insecure_temp_name(void)
{
    char path[] = "/tmp/draft-XXXXXX";

    close(mkstemp(path));
    return fopen(path, "w");
}

int loose_permissions(void)
{
    char path[] = "/tmp/dump-XXXXXX";
    int fd = mkstemp(path);

    if (fd >= 0)
        fchmod(fd, 0666);
    return fd;
}

int path_prefix_compare_is_inside(const char *path, const char *root)
{
    return strncmp(path, root, strlen(root)) == 0;
}

int realpath_then_open(const char *path)
{
    char real[4096];

    if (realpath(path, real) == NULL || strncmp(real, "/srv/uploads/", 13) != 0)
        return -1;
    return open(real, O_RDONLY);
}

void swallowed_eacces(const char *lock_path, void (*job)(void))
{
    if (mkdir(lock_path, 0700) != 0)
        return;
    job();
    rmdir(lock_path);
}
