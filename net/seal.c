#include "net/seal.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>

#include "base/os/files.h"

enum { KEY_FILE_LIMIT = 1 << 20, TAG_BYTES = crypto_aead_xchacha20poly1305_ietf_ABYTES };

_Static_assert(sizeof((struct seal){0}).nonce == crypto_aead_xchacha20poly1305_ietf_NPUBBYTES,
               "a whole nonce");

static struct seal seal_from(const void *bytes, size_t size, const struct seal *parent)
{
    struct seal seal = {0};

    crypto_generichash(seal.key, sizeof seal.key, bytes, size, parent ? parent->key : NULL,
                       parent ? sizeof parent->key : 0);
    randombytes_buf(seal.nonce.life, sizeof seal.nonce.life);
    return seal;
}

bool seal_load(struct seal *seal, const char *path, struct failure *failure)
{
    size_t size;

    if (sodium_init() < 0)
        return FAIL(failure, "libsodium cannot start");

    char *bytes = file_read(path, KEY_FILE_LIMIT, &size, failure);

    if (!bytes)
        return false;
    while (size && isspace((unsigned char)bytes[size - 1]))
        size--;
    *seal = seal_from(bytes, size, NULL);
    sodium_memzero(bytes, size);
    free(bytes);
    return size >= SEAL_SHORTEST_KEY ||
           REFUSE(failure,
                  "a key needs at least %d bytes; make one with `head -c 32 /dev/urandom | base64 > FILE`",
                  SEAL_SHORTEST_KEY);
}

struct seal seal_derive(const struct seal *seal, const void *occasion, size_t size)
{
    return seal_from(occasion, size, seal);
}

size_t seal_close(struct seal *seal, uint8_t *datagram, size_t size)
{
    uint8_t *nonce = datagram + size + TAG_BYTES;

    seal->nonce.counter++;
    memcpy(nonce, &seal->nonce, sizeof seal->nonce);
    crypto_aead_xchacha20poly1305_ietf_encrypt(datagram, NULL, datagram, size, NULL, 0, NULL, nonce,
                                               seal->key);
    return size + SEAL_OVERHEAD;
}

bool seal_open(const struct seal *seal, uint8_t *datagram, size_t *size)
{
    if (*size < SEAL_OVERHEAD)
        return false;
    *size -= SEAL_OVERHEAD;
    return crypto_aead_xchacha20poly1305_ietf_decrypt(datagram, NULL, NULL, datagram, *size + TAG_BYTES, NULL,
                                                      0, datagram + *size + TAG_BYTES, seal->key) == 0;
}
