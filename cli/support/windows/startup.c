/* Makes the arguments UTF-8 and the standard descriptors binary, whatever the code page. */
#include "support/startup.h"

#include "os/identity.h"
#include "os/windows/arguments.h"
#include "os/windows/console.h"
#include "support/exit_status.h"
#include "support/message.h"

#include <errno.h>

int startup_prepare(int *argc, char ***argv)
{
    cby_standard_set_binary();
    /* The C library cannot buffer by lines, and a person is watching. */
    if (cby_is_console(_fileno(stdout)))
        (void)setvbuf(stdout, NULL, _IONBF, 0);
    if (atexit(cby_console_end) != 0)
        return cli_fail_errno("cannot prepare the console");
    cby_console_begin();
    if (cby_arguments(argc, argv) == 0)
        return EXIT_YES;
    if (errno != EILSEQ)
        return cli_fail_errno("reading the command line");
    cli_message("argument %d is not valid Unicode", *argc);
    return EXIT_USAGE;
}

const char *startup_getenv(const char *name)
{
    return cby_getenv(name);
}
