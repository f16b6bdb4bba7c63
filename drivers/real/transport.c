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

static const struct topology *topology_of(const struct wires *wires)
{
    return &wires->conditions->setup->topology;
}

static bool spans_hosts(const struct wires *wires)
{
    return wires->conditions->setup->net == NET_HOSTS;
}

/* What shapes beneath the sockets cannot be trusted with a cut. It hears of a partition a moment late, and a
 * bit that it flips may lie in a header where it does no harm. */
static bool must_drop_here(const struct wires *wires, int32_t arc)
{
    struct link_model model = conditions_link(wires->conditions, arc);

    return wires->wiring.shaped && (model.loss >= 1 || model.corrupt >= 1);
}

static void transmit(void *context, const struct datagram *label, const void *bytes, bool retransmission)
{
    static uint8_t
        datagram[sizeof(struct stamp) + CARRIER_DATAGRAM_LIMIT + WIRE_RAW_OVERHEAD + SEAL_OVERHEAD];
    struct wires *wires = context;
    const struct topology *topology = topology_of(wires);
    size_t size = sizeof(struct stamp) + label->size;

    wires->owner.note(wires->owner.context, &(struct event){.kind = EVENT_DATAGRAM,
                                                            .index = label->arc,
                                                            .number = label->number,
                                                            .bound = label->size,
                                                            .flag = retransmission});
    if (must_drop_here(wires, label->arc))
        return;
    *(struct stamp *)datagram =
        (struct stamp){htobe32((uint32_t)label->arc), htobe32(label->number), htobe32(label->epoch),
                       htobe64((uint64_t)wires_now(wires)), htobe64((uint64_t)label->due_us)};
    memcpy(datagram + sizeof(struct stamp), bytes, label->size);
    if (wires->wiring.seal)
        size = seal_close(wires->wiring.seal, datagram, size);
    endpoint_send(&wires->endpoints[(topology_tail(topology, label->arc) - wires->wiring.first_node) %
                                    wires->endpoint_count],
                  &wires->wiring.addresses[topology->head[label->arc]], datagram, size);
}

static bool is_expected(const struct wires *wires, const union address *from, const struct datagram *label)
{
    const struct topology *topology = topology_of(wires);

    return label->arc >= 0 && label->arc < topology_arc_count(topology) && label->sent_us >= 0 &&
           label->sent_us < NEVER / 4 && label->due_us >= 0 && label->due_us < NEVER / 4 &&
           (uint32_t)(topology->head[label->arc] - wires->wiring.first_node) <
               (uint32_t)wires->wiring.node_count &&
           (wires->wiring.seal ||
            address_equal(from, &wires->wiring.addresses[topology_tail(topology, label->arc)]));
}

static void receive(void *context, const union address *from, uint8_t *bytes, size_t size)
{
    struct wires *wires = context;
    const struct stamp *stamp = (const struct stamp *)bytes;
    struct datagram *copies[2];

    if ((wires->wiring.seal && !seal_open(wires->wiring.seal, bytes, &size)) || size < sizeof *stamp)
        return;

    struct datagram label = {.arc = (int32_t)be32toh(stamp->arc),
                             .number = be32toh(stamp->number),
                             .epoch = be32toh(stamp->epoch),
                             .sent_us = (int64_t)be64toh(stamp->sent_us),
                             .due_us = (int64_t)be64toh(stamp->hold_us),
                             .size = (uint32_t)(size - sizeof *stamp)};

    if (!is_expected(wires, from, &label))
        return;

    struct link_model model = conditions_link(wires->conditions, label.arc);
    struct shaper *shaper =
        &wires->shapers[topology_of(wires)->reverse[label.arc] - wires->carrier.first_arc];

    if (spans_hosts(wires)) {
        wires->origin_us -= most(0, label.sent_us + 1 - wires_now(wires));
        label.sent_us = wires_now(wires);
    }
    /* It is due already, and keeps its place among the timers even if this process was held up. */
    if (wires->wiring.shaped)
        model = (struct link_model){
            .delay_us = model.jitter_us ? wires_now(wires) - label.sent_us
                                        : least(model.delay_us, wires_now(wires) - label.sent_us)};
    for (int i = 0, count = shaper_pass(shaper, &model, &label, stamp + 1, copies); i < count; i++) {
        wires->last_due_us = most(wires->last_due_us, copies[i]->due_us);
        delay_line_add(&wires->line, copies[i]);
    }
}

static void deliver(void *context, struct message *message)
{
    struct wires *wires = context;

    wires->owner.deliver(wires->owner.context, message);
}

static void wake_channel(void *context, int32_t arc, int64_t time_us)
{
    struct wires *wires = context;

    wires->channel_us = least(wires->channel_us, time_us);
}

static void settle(void *context)
{
    struct wires *wires = context;

    wires->owner.wake(wires->owner.context);
}

void wires_init(struct wires *wires, const struct conditions *conditions, struct wiring wiring,
                struct wires_owner owner)
{
    const struct topology *topology = &conditions->setup->topology;
    int32_t first = topology->first_arc[wiring.first_node],
            arcs = topology->first_arc[wiring.first_node + wiring.node_count] - first;

    *wires = (struct wires){.conditions = conditions,
                            .wiring = wiring,
                            .owner = owner,
                            .shapers = allocate((size_t)arcs, sizeof *wires->shapers),
                            .channel_us = NEVER};
    carrier_init(&wires->carrier, conditions, first, arcs,
                 (struct carrier_owner){transmit, deliver, wake_channel, wires});
    for (int32_t i = 0; i < arcs; i++)
        wires->shapers[i].random =
            random_stream(conditions->setup->seed, STREAM_SHAPER, (uint64_t)topology->reverse[first + i]);
}

void wires_listen(struct wires *wires, uv_loop_t *loop)
{
    wires->endpoint_count = spans_hosts(wires) ? 1 : wires->wiring.node_count;
    wires->endpoints = allocate((size_t)wires->endpoint_count, sizeof *wires->endpoints);
    for (int i = 0; i < wires->endpoint_count; i++)
        endpoint_start(&wires->endpoints[i], loop, wires->wiring.sockets[i],
                       (struct endpoint_owner){receive, settle, wires});
}

void wires_free(struct wires *wires)
{
    carrier_free(&wires->carrier);
    delay_line_free(&wires->line);
    free(wires->endpoints);
    free(wires->shapers);
}

void wires_read(struct wires *wires)
{
    for (int i = 0; i < wires->endpoint_count; i++)
        while (endpoint_read(&wires->endpoints[i]))
            continue;
}

int64_t wires_next(const struct wires *wires)
{
    return least(delay_line_next(&wires->line), wires->channel_us);
}

static void wake_channels(struct wires *wires)
{
    struct carrier *carrier = &wires->carrier;
    int64_t due_us = wires->channel_us;

    wires->channel_us = NEVER;
    for (int32_t arc = carrier->first_arc; arc < carrier->first_arc + carrier->arc_count; arc++)
        if (carrier_deadline(carrier, arc) > due_us)
            wires->channel_us = least(wires->channel_us, carrier_deadline(carrier, arc));
        else if (conditions_is_up(wires->conditions, topology_tail(topology_of(wires), arc)))
            carrier_touch(carrier, arc);
}

void wires_advance(struct wires *wires)
{
    if (wires->channel_us < delay_line_next(&wires->line)) {
        wake_channels(wires);
        return;
    }

    struct datagram *datagram = delay_line_take(&wires->line);
    int64_t now_us = wires_now(wires);

    if (conditions_is_up(wires->conditions, topology_of(wires)->head[datagram->arc]) &&
        datagram->epoch == conditions_epoch(wires->conditions, datagram->arc)) {
        wires->owner.note(wires->owner.context, &(struct event){.kind = EVENT_ARRIVAL,
                                                                .index = datagram->arc,
                                                                .number = datagram->number,
                                                                .bound = now_us - datagram->sent_us});
        carrier_receive(&wires->carrier, now_us, datagram);
    }
    free(datagram);
}
