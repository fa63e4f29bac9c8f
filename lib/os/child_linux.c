/* prctl(2), /proc, and the loader's list, which unlike dladdr needs no libdl in an old glibc. */
#include "os/child.h"

#if CBY_LINUX

#include "os/fd.h"
#include "os/file.h"
#include "os/proc.h"

#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

void cby_adopt_orphans(void)
{
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1);
}

bool cby_is_zombie(pid_t pid)
{
    char text[64];

    (void)snprintf(text, sizeof(text), "/proc/%ld/stat", (long)pid);

    int fd = cby_open(text, O_RDONLY);
    ssize_t count = fd < 0 ? -1 : cby_read(fd, text, sizeof(text) - 1);

    cby_close(&fd);
    text[count > 0 ? count : 0] = '\0';

    const char *after_name = strrchr(text, ')');

    return after_name != NULL && strncmp(after_name, ") Z", strlen(") Z")) == 0;
}

const char *cby_own_program(void)
{
    char path[CBY_FD_PATH_SIZE];

    return cby_fd_path_checked(path, 0) == 0 ? "/proc/self/exe" : NULL;
}

bool cby_program_path(pid_t pid, char *path, size_t size)
{
    (void)pid;
    if (size > 0)
        *path = '\0';
    return false;
}

static int take_if_ours(struct dl_phdr_info *object, size_t size, void *path)
{
    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        uintptr_t start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;

        if (object->dlpi_phdr[i].p_type == PT_LOAD &&
            (uintptr_t)take_if_ours - start < object->dlpi_phdr[i].p_memsz) {
            *(const char **)path = object->dlpi_name;
            return 1;
        }
    }
    return 0;
}

const char *cby_own_library(void)
{
    const char *path = NULL;

    (void)dl_iterate_phdr(take_if_ours, (void *)&path);
    return path != NULL && strstr(path, "/libcubby.") != NULL ? path : NULL;
}

#endif
