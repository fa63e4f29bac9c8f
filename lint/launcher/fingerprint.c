/* Hashes a finding by the text of its lines, which stays the same when they move. */
#include "fingerprint.h"

#include "alloc.h"

#include <ctype.h>
#include <sha2.h>

enum {
    FINGERPRINT_DIGITS = 32
};

/* Hashes a line without its white space, so that indentation and line endings change nothing. */
static void hash_line(SHA2_CTX *hash, const char *text)
{
    for (; text != NULL && *text != '\0'; text++)
        if (!isspace((unsigned char)*text))
            SHA256Update(hash, (const uint8_t *)text, 1);
    SHA256Update(hash, (const uint8_t *)"\n", 1);
}

static json_t *hash_end(SHA2_CTX *hash)
{
    char digits[SHA256_DIGEST_STRING_LENGTH];

    return json_stringn(SHA256End(hash, digits), FINGERPRINT_DIGITS);
}

json_t *finding_fingerprints(const struct finding *finding)
{
    SHA2_CTX trace;
    SHA2_CTX context;

    SHA256Init(&trace);
    hash_line(&trace, finding->check);
    for (size_t i = 0; i < finding->remark_count; i++)
        hash_line(&trace, finding->remarks[i].location.line_text);
    SHA256Init(&context);
    hash_line(&context, finding->remarks[0].location.neighbours);
    return must_alloc(
        json_pack("{so so}", TRACE_KEY, hash_end(&trace), CONTEXT_KEY, hash_end(&context)));
}
