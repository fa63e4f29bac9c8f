/* Durations as people write them. */
#ifndef CLI_DURATION_H
#define CLI_DURATION_H

#include <stdbool.h>
#include <stdint.h>

/* Reads "5", "0.5", "500ms", "5s", "2m" or "1h", up to a year. */
bool duration_parse(const char *text, int64_t *milliseconds);

#endif
