/*
 * Zig knows FreeBSD's libc but not its libmd. This declares the part of sha256(3) that cubby uses,
 * and sha256.c gives the linker those names. Nothing built with them is meant to run.
 */
#ifndef CUBBY_CROSS_SHA256_H
#define CUBBY_CROSS_SHA256_H

#include <stddef.h>

typedef struct {
    unsigned char opaque[104];
} SHA256_CTX;

void SHA256_Init(SHA256_CTX *context);
void SHA256_Update(SHA256_CTX *context, const void *data, size_t size);
void SHA256_Final(unsigned char digest[32], SHA256_CTX *context);

#endif
