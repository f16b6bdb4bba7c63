/* Which messages a datagram carries. A carrier says only which part of its channel's stream it sent. The
 * manifest knows where in that stream each message lies, so only a run that is traced pays for the answer. */
#ifndef ENGINE_WIRE_MANIFEST_H
#define ENGINE_WIRE_MANIFEST_H

#include "engine/node/event.h"
#include "engine/scenario/faults/conditions.h"
#include "engine/wire/codec.h"

struct manifest_entry {
    int64_t id;
    struct cargo place;
};

typedef VECTOR(struct manifest_entry) manifest_entries;

struct manifest {
    const struct conditions *conditions;
    int32_t arc_count;
    manifest_entries *arcs; /* each in the order of sending */
    msgpack_sbuffer encoded;
};

void manifest_init(struct manifest *manifest, const struct conditions *conditions);
void manifest_free(struct manifest *manifest);

/* Every message, as it is sent. */
void manifest_add(struct manifest *manifest, const struct message *message);
/* The `count` messages of which the datagram has any byte. They last until the next is added. */
const struct manifest_entry *manifest_find(const struct manifest *manifest,
                                           const struct datagram_event *datagram, size_t *count);

#endif
