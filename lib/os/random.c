/* Names from arc4random(3). */
#include "os/random.h"

#include "os/bsd.h"

#include <stdio.h>

void cby_random_name(char name[static CBY_RANDOM_NAME_SIZE], const char *prefix, const char *suffix)
{
    (void)snprintf(name, CBY_RANDOM_NAME_SIZE, "%s%08x%08x%s", prefix, arc4random(), arc4random(),
                   suffix);
}
