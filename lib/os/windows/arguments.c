/* Has the C library split the command line again, this time in UTF-16. */
#include "os/windows/arguments.h"

#include "os/windows/text.h"

#include <corecrt_startup.h>

int cby_arguments(int *argc, char ***argv)
{
    if (_configure_wide_argv(_crt_argv_unexpanded_arguments) != 0) {
        errno = ENOMEM;
        return -1;
    }

    int count = __argc;
    char **words = calloc((size_t)count + 1, sizeof(*words));

    if (words == NULL)
        return -1;
    *argv = words;
    for (*argc = 0; *argc < count; ++*argc) {
        words[*argc] = cby_to_utf8(__wargv[*argc], -1);
        if (words[*argc] == NULL)
            return -1;
    }
    return 0;
}
