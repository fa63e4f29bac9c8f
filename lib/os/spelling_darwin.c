/* getattrlistat(2). */
#include "os/spelling.h"

#if CBY_DARWIN

#include "base/utf8.h"
#include "os/bsd.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <sys/attr.h>

int cby_other_spelling(int dir, const char *name, char stored[static CBY_SPELLING_SIZE])
{
    struct attrlist wanted = {.bitmapcount = ATTR_BIT_MAP_COUNT, .commonattr = ATTR_CMN_NAME};
    struct {
        uint32_t size;
        attrreference_t name;
        char text[CBY_SPELLING_SIZE];
    } reply = {0};

    if (CBY_RETRY(getattrlistat(dir, name, &wanted, &reply, sizeof(reply) - 1, FSOPT_NOFOLLOW)) < 0)
        return -1;
    (void)strlcpy(stored, (const char *)&reply.name + reply.name.attr_dataoffset,
                  CBY_SPELLING_SIZE);
    if (strchr(name, '/') != NULL)
        name = strrchr(name, '/') + 1;
    /* A mount point gives its volume's name, and a hard link may give one of its others. */
    if (cby_is_ascii(name, strlen(name)) && cby_is_ascii(stored, strlen(stored)) &&
        strcasecmp(name, stored) != 0)
        return 0;
    return strcmp(name, stored) != 0;
}

#endif
