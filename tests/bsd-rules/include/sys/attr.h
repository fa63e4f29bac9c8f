/* getattrlistat(2), for a name. */
#ifndef BSD_RULES_SYS_ATTR_H
#define BSD_RULES_SYS_ATTR_H

#include <stddef.h>
#include <stdint.h>

#define ATTR_BIT_MAP_COUNT 5
#define ATTR_CMN_NAME 0x1
#define FSOPT_NOFOLLOW 0x1

struct attrlist {
    uint16_t bitmapcount;
    uint32_t commonattr;
};

typedef struct {
    int32_t attr_dataoffset;
    uint32_t attr_length;
} attrreference_t;

int getattrlistat(int dir, const char *path, void *wanted, void *reply, size_t size,
                  unsigned long options);

#endif
