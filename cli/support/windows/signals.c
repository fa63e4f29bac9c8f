/* The console itself sends Ctrl-C to CMD, so there is nothing to pass on. */
#include "support/signals.h"

/* On Windows, the status is itself the death: CMD's STATUS_CONTROL_C_EXIT becomes ours. */
void signals_die_if_interrupted(int status)
{
    (void)status;
}
