/* Carries messages as datagrams: the codec, and a channel on each arc unless the run is raw. It has no I/O
 * and no clock, so real processes and the simulator share it. */
#ifndef ENGINE_WIRE_CARRIER_H
#define ENGINE_WIRE_CARRIER_H

#include "channel/channel.h"
#include "engine/node/event.h"
#include "engine/scenario/faults/conditions.h"
#include "engine/wire/codec.h"
#include "net/shaper.h"

enum { CARRIER_DATAGRAM_LIMIT = 60000 };

struct carrier_owner {
    /* `label` gives the arc, number, epoch, size and time, and in `due_us` a planned extra delay. */
    void (*transmit)(void *context, const struct datagram *label, const void *bytes,
                     const struct datagram_event *event);
    void (*deliver)(void *context, struct message *message);
    void (*wake)(void *context, int32_t arc, int64_t time_us); /* call carrier_touch() then; may be NULL */
    void *context;
};

struct carrier {
    const struct conditions *conditions;
    struct carrier_owner owner;
    int32_t first_arc, arc_count; /* those whose tails it serves */
    struct carrier_arc *arcs;
    struct channel *model; /* if the arcs are many: their channels are packed between uses, by this one */
    VECTOR(int32_t) touched;
    msgpack_sbuffer encoded;
    msgpack_zone *zone;
    uint8_t *datagram;
};

void carrier_init(struct carrier *carrier, const struct conditions *conditions, int32_t first_arc,
                  int32_t arc_count, struct carrier_owner owner);
void carrier_free(struct carrier *carrier);
/* About the bytes that it takes, once every arc has been used. */
double carrier_memory(int32_t arc_count);

bool carrier_send(struct carrier *carrier, int64_t now_us, const struct message *message,
                  struct failure *failure);
/* A datagram has come over its arc. */
void carrier_receive(struct carrier *carrier, int64_t now_us, const struct datagram *datagram);
/* After the conditions have applied it. */
void carrier_on_fault(struct carrier *carrier, const struct fault *fault);

void carrier_touch(struct carrier *carrier, int32_t arc);
/* Transmits what is due on every arc that was touched or used. */
void carrier_flush(struct carrier *carrier, int64_t now_us);
int64_t carrier_deadline(const struct carrier *carrier, int32_t arc);

#endif
