// main() vets the directory before anything in work.c runs.
#include "system.h"

int make_private(const char *directory);
void work(void);
void on_exit_too(void);

int main(void)
{
    if (make_private("/tmp/app") < 0)
        return 1;
    atexit(on_exit_too);
    work();
    return 0;
}
