/* SHA-256 digests of strings and lists. */
#ifndef LINT_DIGEST_H
#define LINT_DIGEST_H

#include "string_list.h"

#include <sys/types.h>

#include <sha2.h>

/* The size of a digest in hexadecimal, with its NUL. */
#define DIGEST_SIZE SHA256_DIGEST_STRING_LENGTH

void digest_add_bytes(SHA2_CTX *hash, const char *bytes, size_t size);
/* Both add an end mark, so that different sequences of calls hash different bytes. */
void digest_add(SHA2_CTX *hash, const char *text);
void digest_add_list(SHA2_CTX *hash, const struct strings *list);

#endif
