/* Random bytes. Like arc4random(3), this ends the process rather than give predictable ones. */
#include "os/windows/bsd.h"

#include "os/windows/nt.h"

#include <bcrypt.h>

void cby_arc4random_buf(void *buffer, size_t size)
{
    if (!NT_SUCCESS(BCryptGenRandom(NULL, buffer, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG)))
        abort();
}

uint32_t cby_arc4random(void)
{
    uint32_t number;

    cby_arc4random_buf(&number, sizeof(number));
    return number;
}
