/* Prints what the normaliser of confined access makes of each line, as the model does. */
#include "policy/normalize.h"
#include "support/json.h"

#include <stdlib.h>

int main(void)
{
    static const char *const faults[] = {
        [CBY_PATH_EMPTY] = "empty",
        [CBY_PATH_NUL] = "nul",
        [CBY_PATH_ABSOLUTE] = "absolute",
        [CBY_PATH_ESCAPES] = "escapes",
    };
    char *line = NULL;
    size_t size = 0;

    for (ssize_t length; (length = getline(&line, &size, stdin)) > 0;) {
        char *buffer = malloc((size_t)length);
        struct cby_normal normal;

        if (buffer == NULL)
            abort();

        enum cby_path_fault fault =
            cby_normalize_relative(line, (size_t)length - 1, buffer, &normal);

        (void)fputs(fault == CBY_PATH_OK ? "ok " : faults[fault], stdout);
        if (fault == CBY_PATH_OK)
            json_put_string(buffer, stdout);
        (void)putchar('\n');
        free(buffer);
    }
    free(line);
    return fflush(stdout) != 0 || ferror(stdout);
}
