/* CommonCrypto's SHA-256, from libmd. */
#ifndef BSD_RULES_COMMON_DIGEST_H
#define BSD_RULES_COMMON_DIGEST_H

#include <sha2.h>

typedef SHA2_CTX CC_SHA256_CTX;

#define CC_SHA256_Init SHA256Init
#define CC_SHA256_Update SHA256Update
#define CC_SHA256_Final SHA256Final

#endif
