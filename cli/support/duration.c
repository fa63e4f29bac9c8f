/* Parses the value of --timeout and of --grace. */
#include "support/duration.h"

#include <stdlib.h>
#include <string.h>

#define MAX_MS (366.0 * 24 * 60 * 60 * 1000)

bool duration_parse(const char *text, int64_t *milliseconds)
{
    static const struct {
        const char *suffix;
        double milliseconds;
    } units[] = {{"", 1000}, {"ms", 1}, {"s", 1000}, {"m", 60000}, {"h", 3600000}};
    char *end;
    double number = strtod(text, &end);

    /* Accept only digits and a point: strtod also takes signs, exponents, hex and "inf". */
    if (end == text || end != text + strspn(text, "0123456789."))
        return false;
    for (size_t i = 0; i < sizeof(units) / sizeof(*units); i++) {
        double total = number * units[i].milliseconds;

        if (strcmp(end, units[i].suffix) == 0 && total <= MAX_MS) {
            /* Round up, because a timeout of 0 means "do not wait". */
            *milliseconds = (int64_t)(total + 0.999);
            return true;
        }
    }
    return false;
}
