/* Encrypts and authenticates datagrams under a shared key, with libsodium's XChaCha20-Poly1305. A sealed
 * datagram is the ciphertext, the tag and the nonce. A nonce is 16 bytes drawn in each life and a counter, so
 * none is used twice across restarts. */
#ifndef NET_SEAL_H
#define NET_SEAL_H

#include <stdint.h>

#include "base/failure.h"

enum { SEAL_OVERHEAD = 16 + 24, SEAL_SHORTEST_KEY = 16 };

struct seal {
    uint8_t key[32];
    struct {
        uint8_t life[16];
        uint64_t counter;
    } nonce;
};

/* The key is the hash of the file, less any white space at its end. */
bool seal_load(struct seal *seal, const char *path, struct failure *failure);
/* Another key, for one occasion: what was sealed on any other cannot be opened with it. */
struct seal seal_derive(const struct seal *seal, const void *occasion, size_t size);

/* Both work in place. Closing needs room for the overhead, and returns the new size. */
size_t seal_close(struct seal *seal, uint8_t *datagram, size_t size);
bool seal_open(const struct seal *seal, uint8_t *datagram, size_t *size);

#endif
