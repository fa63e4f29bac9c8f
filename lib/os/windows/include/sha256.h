/* libmd's interface to SHA-256, over the system's. The context lies on the stack, so no call fails.
 */
#ifndef CBY_OS_WINDOWS_SHA256_H
#define CBY_OS_WINDOWS_SHA256_H

#include "os/windows/nt.h"

#include <bcrypt.h>

typedef struct {
    BCRYPT_HASH_HANDLE hash;
    uint64_t object[128];
} SHA256_CTX;

static inline void cby_sha256_check(NTSTATUS status)
{
    if (!NT_SUCCESS(status))
        abort();
}

static inline void SHA256_Init(SHA256_CTX *context)
{
    cby_sha256_check(BCryptCreateHash(BCRYPT_SHA256_ALG_HANDLE, &context->hash,
                                      (PUCHAR)context->object, sizeof(context->object), NULL, 0,
                                      0));
}

static inline void SHA256_Update(SHA256_CTX *context, const uint8_t *data, uint32_t size)
{
    cby_sha256_check(BCryptHashData(context->hash, (PUCHAR)data, size, 0));
}

static inline void SHA256_Final(uint8_t digest[static 32], SHA256_CTX *context)
{
    cby_sha256_check(BCryptFinishHash(context->hash, digest, 32, 0));
    (void)BCryptDestroyHash(context->hash);
}

#endif
