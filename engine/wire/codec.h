/* Messages as MessagePack: [serial, round, type, [field, ...]], where an array or a struct is an array too.
 * If a user's message has gaps between its fields, their bytes follow as a fifth item. */
#ifndef ENGINE_WIRE_CODEC_H
#define ENGINE_WIRE_CODEC_H

#include <msgpack.h>

#include "engine/node/message.h"

/* Replaces what the buffer holds. */
void codec_encode(const struct setup *setup, const struct message *message, msgpack_sbuffer *buffer);
/* NULL if the bytes are no message of this algorithm. */
struct message *codec_decode(const struct setup *setup, int32_t arc, const void *bytes, size_t size,
                             msgpack_zone *zone);

/* A node's state, likewise: [field, ...], and then the bytes of its gaps. Decoding is into a fresh one. */
void codec_encode_state(const struct setup *setup, asynet_id node, const void *state,
                        msgpack_sbuffer *buffer);
bool codec_decode_state(const struct setup *setup, asynet_id node, void *state, const char *bytes,
                        size_t size);

#endif
