/* The functions of <asynet/node.h>. */
#include <inttypes.h>

#include "engine/node/layers/layers.h"

static const struct setup *setup_of(const struct asynet_node *node)
{
    return node->stepper->setup;
}

static int32_t arc_at(const struct asynet_node *node, asynet_port port)
{
    return setup_of(node)->topology.first_arc[node->id] + port;
}

static bool has_port(const struct asynet_node *node, asynet_port port)
{
    return port >= 0 && port < asynet_degree(node);
}

void *asynet_state(struct asynet_node *node)
{
    return stepper_state(node->stepper, node->id);
}

const void *asynet_settings(const struct asynet_node *node)
{
    return setup_of(node)->settings;
}

int64_t asynet_uid(const struct asynet_node *node)
{
    return setup_uid(setup_of(node), node->id);
}

int64_t asynet_input(const struct asynet_node *node)
{
    return setup_input(setup_of(node), node->id);
}

bool asynet_is_root(const struct asynet_node *node)
{
    return node->id == asynet_root(node);
}

int asynet_degree(const struct asynet_node *node)
{
    return topology_degree(&setup_of(node)->topology, node->id);
}

bool asynet_can_send(const struct asynet_node *node, asynet_port port)
{
    return has_port(node, port) && topology_is_usable(&setup_of(node)->topology, arc_at(node, port));
}

asynet_id asynet_self(const struct asynet_node *node)
{
    return node->id;
}

asynet_id asynet_root(const struct asynet_node *node)
{
    return setup_of(node)->root;
}

int asynet_network_size(const struct asynet_node *node)
{
    return setup_of(node)->topology.node_count;
}

asynet_id asynet_neighbour(const struct asynet_node *node, asynet_port port)
{
    return has_port(node, port) ? setup_of(node)->topology.head[arc_at(node, port)] : ASYNET_NO_NODE;
}

int64_t asynet_neighbour_uid(const struct asynet_node *node, asynet_port port)
{
    return has_port(node, port) ? setup_uid(setup_of(node), asynet_neighbour(node, port)) : ASYNET_NONE;
}

asynet_port asynet_port_to(const struct asynet_node *node, asynet_id neighbour)
{
    int32_t arc = topology_find_arc(&setup_of(node)->topology, node->id, neighbour);

    return arc < 0 ? ASYNET_NO_PORT : arc - arc_at(node, 0);
}

asynet_port asynet_successor(const struct asynet_node *node)
{
    return setup_of(node)->ring_ports ? setup_of(node)->ring_ports[node->id] : ASYNET_NO_PORT;
}

static void check_type(const struct asynet_node *node, int type, const void *body)
{
    const struct setup *setup = setup_of(node);

    if (type < 0 || type >= setup->own_messages)
        stepper_abort(node, "it sent a message of type %d, which is not in its table", type);
    if (!body != !setup->messages[type].record)
        stepper_abort(
            node, body ? "it sent %s with a body, but that type has no record" : "it sent %s without a body",
            setup->messages[type].name);
}

void asynet_send(struct asynet_node *node, asynet_port port, int type, const void *body)
{
    check_type(node, type, body);
    if (!has_port(node, port))
        stepper_abort(node, "it sent to port %d, which does not exist: its degree is %d", port,
                      asynet_degree(node));
    if (!asynet_can_send(node, port))
        stepper_abort(node, "it sent to port %d, against a one-way link", port);
    stepper_send(node, port, type, body);
}

void asynet_send_all_but(struct asynet_node *node, asynet_port except, int type, const void *body)
{
    check_type(node, type, body);
    for (asynet_port port = 0, degree = asynet_degree(node); port < degree; port++)
        if (port != except && topology_is_usable(&setup_of(node)->topology, arc_at(node, port)))
            stepper_send(node, port, type, body);
}

void asynet_send_all(struct asynet_node *node, int type, const void *body)
{
    asynet_send_all_but(node, ASYNET_NO_PORT, type, body);
}

static void set_own_timer(struct asynet_node *node, int timer, int64_t due_us)
{
    if (timer < 0 || timer >= setup_of(node)->own_timers)
        stepper_abort(node, "it used timer %d, which is not in its table", timer);
    stepper_restrain(node);
    stepper_set_timer(node, timer, due_us);
}

void asynet_set_timer(struct asynet_node *node, int timer, int64_t after_us)
{
    if (after_us < 0 || after_us >= NEVER / 2 - node->stepper->now_us)
        stepper_abort(node, "it set a timer for %" PRId64 " microseconds from now", after_us);
    set_own_timer(node, timer, node->stepper->now_us + after_us);
}

void asynet_cancel_timer(struct asynet_node *node, int timer)
{
    set_own_timer(node, timer, NEVER);
}

static int64_t draw(struct asynet_node *node, int64_t below, bool for_timer)
{
    if (below < 1)
        stepper_abort(node, "it drew a random number below %" PRId64, below);

    uint64_t life = (uint64_t)conditions_health(&node->stepper->conditions, node->id).restarts;
    struct random random =
        random_stream(setup_of(node)->seed, STREAM_NODE, mix(life << 32 | (uint64_t)node->id, node->draws++));
    int64_t number = random_below(&random, below);

    if (node->stepper->draw)
        number = node->stepper->draw(node->stepper->owner.context, number, below, for_timer);
    stepper_restrain(node);
    stepper_emit(node, (struct event){.kind = EVENT_DRAW, .number = number, .bound = below});
    return number;
}

int64_t asynet_random(struct asynet_node *node, int64_t below)
{
    return draw(node, below, false);
}

void asynet_set_random_timer(struct asynet_node *node, int timer, int64_t after_us, int64_t spread_us)
{
    asynet_set_timer(node, timer, after_us + (spread_us ? draw(node, spread_us, true) : 0));
}

int64_t asynet_clock(struct asynet_node *node)
{
    int64_t reading_us = setup_clock(setup_of(node), node->id, node->stepper->now_us);

    stepper_restrain(node);
    stepper_emit(node, (struct event){.kind = EVENT_CLOCK, .number = reading_us});
    return reading_us;
}

int asynet_round(const struct asynet_node *node)
{
    return node->layers ? node->layers->round : 0;
}

void asynet_note(struct asynet_node *node, int type, const void *body)
{
    if (type < 0 || type >= setup_of(node)->note_count)
        stepper_abort(node, "it made a note of type %d, which is not in its table", type);
    stepper_restrain(node);
    stepper_emit(node, (struct event){.kind = EVENT_NOTE, .index = type, .body = body});
}

void *asynet_scratch(struct asynet_node *node, size_t count, size_t size)
{
    supervisor_heed();
    return arena_allocate(&node->stepper->scratch, count, size);
}

void asynet_snapshot(struct asynet_node *node)
{
    layers_of(node)->snapshot_wanted = true;
}
