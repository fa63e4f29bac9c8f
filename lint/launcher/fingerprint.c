/* Hashes a finding by the text of its lines, which stays the same when they move. */
#include "fingerprint.h"

#include "alloc.h"

#include <ctype.h>
#include <string.h>

/* Hashes a line without its white space, so that indentation and line endings change nothing. */
void fingerprint_add(SHA2_CTX *hash, struct span line)
{
    size_t start = 0;

    for (size_t i = 0; i <= line.length; i++) {
        if (i < line.length && !isspace((unsigned char)line.text[i]))
            continue;
        digest_add_bytes(hash, line.text + start, i - start);
        start = i + 1;
    }
    digest_add_bytes(hash, "\n", 1);
}

void fingerprint_start(SHA2_CTX *hash, const char *check, const struct location *warning)
{
    SHA256Init(hash);
    fingerprint_add(hash, (struct span){check, strlen(check)});
    fingerprint_add(hash, source_line(warning->source, warning->line));
}

char *fingerprint_end(SHA2_CTX *hash, char digits[FINGERPRINT_SIZE])
{
    char all[DIGEST_SIZE];

    memcpy(digits, SHA256End(hash, all), FINGERPRINT_SIZE - 1);
    digits[FINGERPRINT_SIZE - 1] = '\0';
    return digits;
}

char *fingerprint_line(const char *check, const struct location *location,
                       char digits[FINGERPRINT_SIZE])
{
    SHA2_CTX hash;

    fingerprint_start(&hash, check, location);
    return fingerprint_end(&hash, digits);
}

char *fingerprint_trace(const struct finding *finding, char digits[FINGERPRINT_SIZE])
{
    SHA2_CTX hash;

    fingerprint_start(&hash, finding->check, &finding->remarks[0].location);
    for (size_t i = 1; i < finding->remark_count; i++) {
        const struct location *note = &finding->remarks[i].location;
        fingerprint_add(&hash, source_line(note->source, note->line));
    }
    return fingerprint_end(&hash, digits);
}

/* The nearest line that is not blank, above the location or below it. */
static struct span neighbour(const struct location *location, bool below)
{
    size_t last = location->source != NULL ? location->source->line_count : 0;

    for (size_t line = location->line; below ? line < last : line > 1;) {
        line = below ? line + 1 : line - 1;
        struct span text = source_line(location->source, line);
        if (strspn(text.text, " \t\v\f") < text.length)
            return text;
    }
    return (struct span){"", 0};
}

char *fingerprint_context(const struct location *location, char digits[FINGERPRINT_SIZE])
{
    const struct span lines[] = {neighbour(location, false), neighbour(location, true)};
    char *both = format("%.*s%.*s", (int)lines[0].length, lines[0].text, (int)lines[1].length,
                        lines[1].text);
    SHA2_CTX hash;

    SHA256Init(&hash);
    fingerprint_add(&hash, (struct span){both, strlen(both)});
    free(both);
    return fingerprint_end(&hash, digits);
}
