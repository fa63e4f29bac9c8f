/* Counts what a test has left open. */
#include "support/windows/harness.h"

#include <io.h>

#define MOST 1024

static void tolerate(const wchar_t *expression, const wchar_t *function, const wchar_t *file,
                     unsigned line, uintptr_t reserved)
{
    (void)expression, (void)function, (void)file, (void)line, (void)reserved;
}

static int count_file_handles(void)
{
    int count = 0;

    for (uintptr_t i = 1; i <= MOST; i++)
        count += GetFileType((HANDLE)(4 * i)) == FILE_TYPE_DISK;
    return count;
}

/* Real Windows opens files of its own on first use, so only under Wine do bare handles count. */
int count_descriptors(void)
{
    _invalid_parameter_handler before = _set_invalid_parameter_handler(tolerate);
    int count = 0;

    for (int fd = 0; fd < MOST; fd++)
        count += _get_osfhandle(fd) != -1;
    (void)_set_invalid_parameter_handler(before);
    return count + (is_wine() ? count_file_handles() : 0);
}
