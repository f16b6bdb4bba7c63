#include "drivers/real/transport.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "channel/wire.h"

/* Big-endian. */
struct __attribute__((packed)) stamp {
    uint32_t arc, number, epoch;
    uint64_t sent_us, hold_us;
};

static const struct topology *topology_of(const struct transport *transport)
{
    return &transport->conditions->setup->topology;
}

static bool spans_hosts(const struct transport *transport)
{
    return transport->conditions->setup->net == NET_HOSTS;
}

/* What shapes beneath the sockets cannot be trusted with a cut. It hears of a partition a moment late, and a
 * bit that it flips may lie in a header where it does no harm. Nor can the receiver, which may be paused. */
static bool must_drop_here(const struct transport *transport, int32_t arc)
{
    struct link_model model = conditions_link(transport->conditions, arc);

    return model.loss >= 1 || (transport->addressing.shaped && model.corrupt >= 1);
}

static void transmit(void *context, const struct datagram *label, const void *bytes,
                     const struct datagram_event *event)
{
    static uint8_t
        datagram[sizeof(struct stamp) + CARRIER_DATAGRAM_LIMIT + WIRE_RAW_OVERHEAD + SEAL_OVERHEAD];
    struct transport *transport = context;
    const struct topology *topology = topology_of(transport);
    size_t size = sizeof(struct stamp) + label->size;

    transport->owner.note(transport->owner.context, EVENT_DATAGRAM, *event);
    if (must_drop_here(transport, label->arc))
        return;
    *(struct stamp *)datagram =
        (struct stamp){htobe32((uint32_t)label->arc), htobe32(label->number), htobe32(label->epoch),
                       htobe64((uint64_t)transport_now(transport)), htobe64((uint64_t)label->due_us)};
    memcpy(datagram + sizeof(struct stamp), bytes, label->size);
    if (transport->addressing.seal)
        size = seal_close(transport->addressing.seal, datagram, size);
    endpoint_send(
        &transport->endpoints[(topology_tail(topology, label->arc) - transport->addressing.first_node) %
                              transport->endpoint_count],
        &transport->addressing.addresses[topology->head[label->arc]], datagram, size);
}

static bool is_expected(const struct transport *transport, const union address *from,
                        const struct datagram *label)
{
    const struct topology *topology = topology_of(transport);

    return label->arc >= 0 && label->arc < topology_arc_count(topology) && label->sent_us >= 0 &&
           label->sent_us < NEVER / 4 && label->due_us >= 0 && label->due_us < NEVER / 4 &&
           (uint32_t)(topology->head[label->arc] - transport->addressing.first_node) <
               (uint32_t)transport->addressing.node_count &&
           (transport->addressing.seal ||
            address_equal(from, &transport->addressing.addresses[topology_tail(topology, label->arc)]));
}

static void receive(void *context, const union address *from, uint8_t *bytes, size_t size)
{
    struct transport *transport = context;
    const struct stamp *stamp = (const struct stamp *)bytes;
    struct datagram *copies[2];

    if ((transport->addressing.seal && !seal_open(transport->addressing.seal, bytes, &size)) ||
        size < sizeof *stamp)
        return;

    struct datagram label = {.arc = (int32_t)be32toh(stamp->arc),
                             .number = be32toh(stamp->number),
                             .epoch = be32toh(stamp->epoch),
                             .sent_us = (int64_t)be64toh(stamp->sent_us),
                             .due_us = (int64_t)be64toh(stamp->hold_us),
                             .size = (uint32_t)(size - sizeof *stamp)};

    if (!is_expected(transport, from, &label))
        return;

    struct link_model model = link_table_get(&transport->conditions->links, label.arc);
    struct shaper *shaper =
        &transport->shapers[topology_of(transport)->reverse[label.arc] - transport->carrier.first_arc];

    if (spans_hosts(transport)) {
        transport->origin_us -= most(0, label.sent_us + 1 - transport_now(transport));
        label.sent_us = transport_now(transport);
    }
    /* It is due already, and keeps its place among the timers even if this process was held up. */
    if (transport->addressing.shaped)
        model = (struct link_model){
            .delay_us = link_model_spread_us(&model)
                            ? transport_now(transport) - label.sent_us
                            : least(model.delay_us, transport_now(transport) - label.sent_us)};
    for (int i = 0, count = shaper_pass(shaper, &model, &label, stamp + 1, copies); i < count; i++) {
        transport->last_due_us = most(transport->last_due_us, copies[i]->due_us);
        delay_line_add(&transport->line, copies[i]);
    }
}

static void deliver(void *context, struct message *message)
{
    struct transport *transport = context;

    transport->owner.deliver(transport->owner.context, message);
}

static void wake_channel(void *context, int32_t arc, int64_t time_us)
{
    struct transport *transport = context;

    transport->channel_us = least(transport->channel_us, time_us);
}

static void settle(void *context)
{
    struct transport *transport = context;

    transport->owner.wake(transport->owner.context);
}

void transport_init(struct transport *transport, const struct conditions *conditions,
                    struct addressing addressing, struct transport_owner owner)
{
    const struct topology *topology = &conditions->setup->topology;
    int32_t first = topology->first_arc[addressing.first_node],
            arcs = topology->first_arc[addressing.first_node + addressing.node_count] - first;

    *transport = (struct transport){.conditions = conditions,
                                    .addressing = addressing,
                                    .owner = owner,
                                    .shapers = allocate((size_t)arcs, sizeof *transport->shapers),
                                    .shaper_count = arcs,
                                    .channel_us = NEVER};
    carrier_init(&transport->carrier, conditions, first, arcs,
                 (struct carrier_owner){transmit, deliver, wake_channel, transport});
    for (int32_t i = 0; i < arcs; i++)
        transport->shapers[i].random =
            random_stream(conditions->setup->seed, STREAM_SHAPER, (uint64_t)topology->reverse[first + i]);
}

void transport_listen(struct transport *transport, uv_loop_t *loop)
{
    transport->endpoint_count = spans_hosts(transport) ? 1 : transport->addressing.node_count;
    transport->endpoints = allocate((size_t)transport->endpoint_count, sizeof *transport->endpoints);
    for (int i = 0; i < transport->endpoint_count; i++)
        endpoint_start(&transport->endpoints[i], loop, transport->addressing.sockets[i],
                       (struct endpoint_owner){receive, settle, transport});
}

void transport_free(struct transport *transport)
{
    for (int32_t i = 0; i < transport->shaper_count; i++)
        shaper_free(&transport->shapers[i]);
    carrier_free(&transport->carrier);
    delay_line_free(&transport->line);
    for (size_t i = 0; i < transport->waiting.count; i++)
        free(transport->waiting.at[i]);
    free(transport->waiting.at);
    free(transport->endpoints);
    free(transport->shapers);
}

void transport_on_fault(struct transport *transport, const struct fault *fault)
{
    carrier_on_fault(&transport->carrier, fault);
    for (size_t i = 0; i < transport->waiting.count; i++)
        delay_line_add(&transport->line, transport->waiting.at[i]);
    transport->waiting.count = 0;
}

void transport_read(struct transport *transport)
{
    for (int i = 0; i < transport->endpoint_count; i++)
        while (endpoint_read(&transport->endpoints[i]))
            continue;
}

int64_t transport_next(const struct transport *transport)
{
    return least(delay_line_next(&transport->line), transport->channel_us);
}

static void wake_channels(struct transport *transport)
{
    struct carrier *carrier = &transport->carrier;
    int64_t due_us = transport->channel_us;

    transport->channel_us = NEVER;
    for (int32_t arc = carrier->first_arc; arc < carrier->first_arc + carrier->arc_count; arc++)
        if (carrier_deadline(carrier, arc) > due_us)
            transport->channel_us = least(transport->channel_us, carrier_deadline(carrier, arc));
        else if (conditions_is_running(transport->conditions, topology_tail(topology_of(transport), arc)))
            carrier_touch(carrier, arc);
}

void transport_advance(struct transport *transport)
{
    if (transport->channel_us < delay_line_next(&transport->line)) {
        wake_channels(transport);
        return;
    }

    struct datagram *datagram = delay_line_take(&transport->line);
    int64_t now_us = transport_now(transport);

    if (conditions_is_paused(transport->conditions, topology_of(transport)->head[datagram->arc])) {
        PUSH(transport->waiting, datagram);
        return;
    }
    if (conditions_is_up(transport->conditions, topology_of(transport)->head[datagram->arc]) &&
        datagram->epoch == conditions_epoch(transport->conditions, datagram->arc)) {
        transport->owner.note(transport->owner.context, EVENT_ARRIVAL,
                              (struct datagram_event){datagram->arc, .number = datagram->number,
                                                      .delay_us = now_us - datagram->sent_us});
        carrier_receive(&transport->carrier, now_us, datagram);
    }
    free(datagram);
}
