/* SHA-256, from libmd or the system. */
#include "os/sha256.h"

#include "os/system.h"

#include <stdint.h>
#include <sys/types.h>

#if CBY_DARWIN
#include <CommonCrypto/CommonDigest.h>
#define SHA256_CTX CC_SHA256_CTX
#define SHA256_Init CC_SHA256_Init
#define SHA256_Update CC_SHA256_Update
#define SHA256_Final CC_SHA256_Final
#else
#include <sha256.h>
#endif

/* CommonCrypto takes 32-bit lengths. */
#define LARGEST_PIECE (1U << 30)

void cby_sha256_hex(const void *data, size_t size, char hex[static CBY_SHA256_HEX_SIZE])
{
    const uint8_t *at = data;
    uint8_t digest[32];
    SHA256_CTX context;

    SHA256_Init(&context);
    while (size > 0) {
        uint32_t piece = size < LARGEST_PIECE ? (uint32_t)size : LARGEST_PIECE;

        SHA256_Update(&context, at, piece);
        at += piece;
        size -= piece;
    }
    SHA256_Final(digest, &context);
    for (size_t i = 0; i < sizeof(digest); i++) {
        *hex++ = "0123456789abcdef"[digest[i] >> 4];
        *hex++ = "0123456789abcdef"[digest[i] & 0xf];
    }
    *hex = '\0';
}
