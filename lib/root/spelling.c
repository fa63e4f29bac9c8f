/* Refuses an entry that was made under another spelling. */
#include "root/spelling.h"

#include "os/spelling.h"

int cby_spelling_check(int dir, const char *label, const char *name, cubby_error **error)
{
    char stored[CBY_SPELLING_SIZE];
    int differs = cby_other_spelling(dir, name, stored);

    if (differs < 0)
        return errno == ENOENT ? 0
                               : cby_fail_at(error, errno, CUBBY_REASON_SYSTEM, label, name,
                                             "cannot examine it");
    if (differs == 0)
        return 1;
    return cby_fail_at(
        error, EACCES, CUBBY_REASON_SQUATTED, label, name,
        "this volume takes it for '%s', which exists; spell the name one way, or put "
        "what differs in a key",
        stored);
}
