/* Windows has no janitor. The scratch directory of a killed command stays until `cubby clean`. */
#include "support/janitor.h"

#include "support/exit_status.h"

int janitor_start(struct janitor *janitor, cubby_scratch *scratch)
{
    (void)scratch;
    *janitor = (struct janitor){-1, -1};
    return EXIT_YES;
}

void janitor_stop(struct janitor *janitor)
{
    (void)janitor;
}
