#include "engine/wire/carrier.h"

#include <stdlib.h>

#include "base/units.h"
#include "channel/packing.h"
#include "channel/wire.h"

enum {
    QUEUE_BYTES = 256 << 20,
    REAL_SLACK_US = 15000, /* processes share a few cores, and may answer this late */
    MOST_UNPACKED_ARCS = 50000,
};

struct carrier_arc {
    union {
        struct channel *channel; /* made on first use */
        struct packed_channel *packed;
    };
    int64_t deadline_us; /* or 0 */
    uint32_t datagrams;
    bool touched, is_packed;
};

static struct channel *create_channel(const struct setup *setup, struct channel_options options)
{
    options.slack_us = setup->net == NET_SIM ? 0 : REAL_SLACK_US;
    options.queue_bytes = QUEUE_BYTES;
    return channel_create(&options);
}

static void pack(const struct carrier *carrier, struct carrier_arc *state)
{
    struct packed_channel *packed = carrier->model ? channel_pack(state->channel, carrier->model) : NULL;

    if (packed)
        state->packed = packed;
    state->is_packed = packed;
}

static struct channel *unpack(const struct carrier *carrier, struct carrier_arc *state)
{
    if (state->is_packed)
        state->channel = channel_unpack(state->packed, carrier->model);
    state->is_packed = false;
    return state->channel;
}

static void drop_channel(struct carrier_arc *state)
{
    if (state->is_packed)
        free(state->packed);
    else
        channel_free(state->channel);
    state->channel = NULL;
    state->is_packed = false;
    state->deadline_us = 0;
}

double carrier_memory(int32_t arc_count)
{
    enum { CHANNEL_BYTES = 900, PACKED_BYTES = 80 };

    return arc_count * (double)(sizeof(struct carrier_arc) +
                                (arc_count > MOST_UNPACKED_ARCS ? PACKED_BYTES : CHANNEL_BYTES));
}

void carrier_init(struct carrier *carrier, const struct conditions *conditions, int32_t first_arc,
                  int32_t arc_count, struct carrier_owner owner)
{
    *carrier = (struct carrier){
        .conditions = conditions,
        .owner = owner,
        .first_arc = first_arc,
        .arc_count = arc_count,
        .arcs = allocate((size_t)arc_count, sizeof *carrier->arcs),
        .zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE),
        .datagram = reallocate(NULL, CARRIER_DATAGRAM_LIMIT + WIRE_RAW_OVERHEAD, 1),
    };
    if (arc_count > MOST_UNPACKED_ARCS)
        carrier->model = create_channel(conditions->setup,
                                        (struct channel_options){.incarnation = 1, .peer_incarnation = 2});
}

void carrier_free(struct carrier *carrier)
{
    for (int32_t i = 0; i < carrier->arc_count; i++)
        drop_channel(&carrier->arcs[i]);
    channel_free(carrier->model);
    msgpack_sbuffer_destroy(&carrier->encoded);
    msgpack_zone_free(carrier->zone);
    free(carrier->arcs);
    free(carrier->touched.at);
    free(carrier->datagram);
}

static struct carrier_arc *served(const struct carrier *carrier, int32_t arc)
{
    return arc >= carrier->first_arc && arc - carrier->first_arc < carrier->arc_count
               ? &carrier->arcs[arc - carrier->first_arc]
               : NULL;
}

static int64_t one_way_us(const struct conditions *conditions, int32_t arc)
{
    struct link_model model = conditions_link(conditions, arc);

    return model.delay_us + link_model_spread_us(&model) +
           (model.rate_bps ? 8 * SECOND * (CHANNEL_DATAGRAM_BYTES + 100) / model.rate_bps : 0);
}

static int64_t round_trip_us(const struct conditions *conditions, int32_t arc)
{
    return most(1, one_way_us(conditions, arc) +
                       one_way_us(conditions, conditions->setup->topology.reverse[arc]));
}

static struct channel *channel_on(struct carrier *carrier, int32_t arc)
{
    const struct conditions *conditions = carrier->conditions;
    struct carrier_arc *state = served(carrier, arc);
    int32_t back = conditions->setup->topology.reverse[arc];
    uint64_t first = 2 * (uint64_t)conditions_epoch(conditions, arc) + 1;

    if (!state->channel)
        state->channel = create_channel(conditions->setup, (struct channel_options){
                                                               .incarnation = first + (arc > back),
                                                               .peer_incarnation = first + (arc < back),
                                                               .rtt_hint_us = round_trip_us(conditions, arc),
                                                           });
    carrier_touch(carrier, arc);
    return unpack(carrier, state);
}

static void transmit(struct carrier *carrier, int32_t arc, int64_t now_us, size_t size, int64_t hold_us,
                     struct channel_contents contents)
{
    struct datagram label = {
        .sent_us = now_us,
        .due_us = hold_us,
        .arc = arc,
        .number = served(carrier, arc)->datagrams++,
        .epoch = conditions_epoch(carrier->conditions, arc),
        .size = (uint32_t)size,
    };
    struct datagram_event event = {
        .arc = arc,
        .bytes = (int32_t)size,
        .is_retransmission = contents.is_retransmission,
        .number = label.number,
        .cargo = {label.epoch, contents.begin, contents.end},
        .is_ack = contents.has_ack && contents.begin == contents.end,
    };

    carrier->owner.transmit(carrier->owner.context, &label, carrier->datagram, &event);
}

bool carrier_send(struct carrier *carrier, int64_t now_us, const struct message *message,
                  struct failure *failure)
{
    const struct setup *setup = carrier->conditions->setup;
    const msgpack_sbuffer *encoded = &carrier->encoded;
    size_t limit = setup->raw ? CARRIER_DATAGRAM_LIMIT : CHANNEL_MESSAGE_LIMIT;

    codec_encode(setup, message, &carrier->encoded);
    if (encoded->size > limit)
        return FAIL(failure, "node %s sent a message of %s; the limit on a %s channel is %s",
                    NAME_OF(&setup->topology, message->view.from),
                    show_count((int64_t)encoded->size, "byte").text, setup->raw ? "raw" : "reliable",
                    show_number((int64_t)limit).text);
    if (setup->raw) {
        transmit(carrier, message->arc, now_us,
                 wire_write_raw(carrier->datagram, encoded->data, encoded->size), message->hold_us,
                 (struct channel_contents){message->serial, message->serial + UINT64_C(1)});
        return true;
    }
    return channel_send(channel_on(carrier, message->arc), encoded->data, encoded->size) == CHANNEL_OK ||
           FAIL(failure, "node %s flooded its link to %s: more than %d MiB wait to be acknowledged",
                NAME_OF(&setup->topology, message->view.from), NAME_OF(&setup->topology, message->view.to),
                QUEUE_BYTES >> 20);
}

static void deliver(struct carrier *carrier, int32_t arc, const void *bytes, size_t size)
{
    const struct setup *setup = carrier->conditions->setup;
    struct message *message = codec_decode(setup, arc, bytes, size, carrier->zone);

    if (!message)
        return;
    carrier->owner.deliver(carrier->owner.context, message);
    message_release(setup, message);
}

void carrier_receive(struct carrier *carrier, int64_t now_us, const struct datagram *datagram)
{
    const struct conditions *conditions = carrier->conditions;
    const struct topology *topology = &conditions->setup->topology;
    asynet_id receiver = topology->head[datagram->arc];
    const void *bytes;
    size_t size;

    if (!conditions_is_up(conditions, receiver) ||
        datagram->epoch != conditions_epoch(conditions, datagram->arc))
        return;
    if (conditions->setup->raw) {
        if (wire_read_raw(datagram->bytes, datagram->size, &bytes, &size))
            deliver(carrier, datagram->arc, bytes, size);
        return;
    }

    struct channel *channel = channel_on(carrier, topology->reverse[datagram->arc]);

    channel_input(channel, now_us, datagram->bytes, datagram->size);
    while (conditions_is_up(conditions, receiver) && channel_receive(channel, &bytes, &size) == CHANNEL_OK)
        deliver(carrier, datagram->arc, bytes, size);
}

static void adapt(struct carrier *carrier, int32_t arc, bool restart)
{
    struct carrier_arc *state = served(carrier, arc);

    if (!state || !state->channel)
        return;
    if (restart) {
        drop_channel(state);
    } else if (conditions_is_running(carrier->conditions,
                                     topology_tail(&carrier->conditions->setup->topology, arc))) {
        channel_hint_rtt(unpack(carrier, state), round_trip_us(carrier->conditions, arc));
        pack(carrier, state);
        carrier_touch(carrier, arc);
    }
}

void carrier_on_fault(struct carrier *carrier, const struct fault *fault)
{
    const struct topology *topology = &carrier->conditions->setup->topology;
    struct arc_range arcs =
        fault->kind->reach == EVERY_LINK
            ? (struct arc_range){carrier->first_arc, carrier->first_arc + carrier->arc_count}
            : fault_arcs(fault, topology);

    for (int32_t arc = arcs.first; arc < arcs.end; arc++) {
        adapt(carrier, arc, fault->kind->revives);
        adapt(carrier, topology->reverse[arc], fault->kind->revives);
    }
}

void carrier_touch(struct carrier *carrier, int32_t arc)
{
    struct carrier_arc *state = served(carrier, arc);

    if (!state->touched)
        PUSH(carrier->touched, arc);
    state->touched = true;
}

void carrier_flush(struct carrier *carrier, int64_t now_us)
{
    for (size_t i = 0; i < carrier->touched.count; i++) {
        int32_t arc = carrier->touched.at[i];
        struct carrier_arc *state = served(carrier, arc);

        state->touched = false;
        if (!state->channel)
            continue;
        unpack(carrier, state);
        for (size_t size; (size = channel_output(state->channel, now_us, carrier->datagram));)
            transmit(carrier, arc, now_us, size, 0, channel_latest_output(state->channel));

        int64_t deadline_us = most(channel_deadline(state->channel), now_us + 1);

        if (carrier->owner.wake && deadline_us != NEVER && deadline_us != state->deadline_us)
            carrier->owner.wake(carrier->owner.context, arc, deadline_us);
        state->deadline_us = deadline_us;
        pack(carrier, state);
    }
    carrier->touched.count = 0;
}

int64_t carrier_deadline(const struct carrier *carrier, int32_t arc)
{
    int64_t deadline_us = served(carrier, arc)->deadline_us;

    return deadline_us ? deadline_us : NEVER;
}
