/* SHA-256, from libmd or the system. */
#ifndef CBY_OS_SHA256_H
#define CBY_OS_SHA256_H

#include <stddef.h>

#define CBY_SHA256_HEX_SIZE 65

/* Writes the digest in lower-case hex. */
void cby_sha256_hex(const void *data, size_t size, char hex[static CBY_SHA256_HEX_SIZE]);

#endif
