/* Parses the value of --slots and of --busy-exit. */
#include "support/number.h"

#include "support/message.h"

#include <stdlib.h>
#include <string.h>

int number_parse(const struct cli *cli, const char *option, const char *text, int least, int most,
                 int *value)
{
    long number = strtol(text, NULL, 10);

    if (*text == '\0' || text[strspn(text, "0123456789")] != '\0' || number < least ||
        number > most)
        return cli_fail_usage(cli, "bad --%s '%s'; write a whole number from %d to %d", option,
                              text, least, most);
    *value = (int)number;
    return PARSED;
}
