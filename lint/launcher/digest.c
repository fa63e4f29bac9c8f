/* Feeds strings and lists to libmd's SHA-256. */
#include "digest.h"

#include <string.h>

void digest_add_bytes(SHA2_CTX *hash, const char *bytes, size_t size)
{
    SHA256Update(hash, (const uint8_t *)bytes, size);
}

void digest_add(SHA2_CTX *hash, const char *text)
{
    digest_add_bytes(hash, text, strlen(text) + 1);
}

void digest_add_list(SHA2_CTX *hash, const struct strings *list)
{
    SHA256Update(hash, (const uint8_t *)&list->count, sizeof(list->count));
    for (size_t i = 0; i < list->count; i++)
        digest_add(hash, list->items[i]);
}
