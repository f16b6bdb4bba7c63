/* The functions of <asynet/node.h>, but for those that a layer gives. */
#include <inttypes.h>
#include <math.h>

#include "engine/node/effects.h"

static int32_t arc_at(const struct asynet_node *node, asynet_port port)
{
    return node_setup(node)->topology.first_arc[node->id] + port;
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
    return node_setup(node)->settings;
}

int64_t asynet_uid(const struct asynet_node *node)
{
    return setup_uid(node_setup(node), node->id);
}

int64_t asynet_input(const struct asynet_node *node)
{
    return setup_input(node_setup(node), node->id);
}

bool asynet_is_root(const struct asynet_node *node)
{
    return node->id == asynet_root(node);
}

int asynet_degree(const struct asynet_node *node)
{
    return topology_degree(&node_setup(node)->topology, node->id);
}

bool asynet_can_send(const struct asynet_node *node, asynet_port port)
{
    return has_port(node, port) && topology_is_usable(&node_setup(node)->topology, arc_at(node, port));
}

/* NaN in a run without weights, which no user's file that calls this can have. */
double asynet_weight(const struct asynet_node *node, asynet_port port)
{
    return has_port(node, port) ? topology_weight(&node_setup(node)->topology, arc_at(node, port)) : INFINITY;
}

const struct asynet_record asynet_link_key_record =
    ASYNET_RECORD(struct asynet_link_key, ASYNET_FIELD(struct asynet_link_key, weight, ASYNET_WEIGHT),
                  ASYNET_FIELD(struct asynet_link_key, low_uid, ASYNET_MAYBE),
                  ASYNET_FIELD(struct asynet_link_key, high_uid, ASYNET_MAYBE));

struct asynet_link_key asynet_link_key(const struct asynet_node *node, asynet_port port)
{
    int64_t own = has_port(node, port) ? asynet_uid(node) : ASYNET_NONE,
            other = asynet_neighbour_uid(node, port);

    return (struct asynet_link_key){asynet_weight(node, port), least(own, other), most(own, other)};
}

int asynet_compare_links(struct asynet_link_key one, struct asynet_link_key other)
{
    if (one.weight != other.weight)
        return one.weight < other.weight ? -1 : 1;
    return one.low_uid != other.low_uid ? compare_int64(&one.low_uid, &other.low_uid)
                                        : compare_int64(&one.high_uid, &other.high_uid);
}

asynet_id asynet_self(const struct asynet_node *node)
{
    return node->id;
}

asynet_id asynet_root(const struct asynet_node *node)
{
    return node_setup(node)->root;
}

int asynet_network_size(const struct asynet_node *node)
{
    return node_setup(node)->topology.node_count;
}

asynet_id asynet_neighbour(const struct asynet_node *node, asynet_port port)
{
    return has_port(node, port) ? node_setup(node)->topology.head[arc_at(node, port)] : ASYNET_NO_NODE;
}

int64_t asynet_neighbour_uid(const struct asynet_node *node, asynet_port port)
{
    return has_port(node, port) ? setup_uid(node_setup(node), asynet_neighbour(node, port)) : ASYNET_NONE;
}

asynet_port asynet_port_to(const struct asynet_node *node, asynet_id neighbour)
{
    int32_t arc = topology_find_arc(&node_setup(node)->topology, node->id, neighbour);

    return arc < 0 ? ASYNET_NO_PORT : arc - arc_at(node, 0);
}

asynet_port asynet_successor(const struct asynet_node *node)
{
    return node_setup(node)->ring_ports ? node_setup(node)->ring_ports[node->id] : ASYNET_NO_PORT;
}

static void check_type(const struct asynet_node *node, int type, const void *body)
{
    const struct setup *setup = node_setup(node);

    if (type < 0 || type >= setup->own_messages)
        node_abort(node, "it sent a message of type %d, which is not in its table", type);
    if (!body != !setup->messages[type].record)
        node_abort(node,
                   body ? "it sent %s with a body, but that type has no record" : "it sent %s without a body",
                   setup->messages[type].name);
}

void asynet_send(struct asynet_node *node, asynet_port port, int type, const void *body)
{
    check_type(node, type, body);
    if (!has_port(node, port))
        node_abort(node, "it sent to port %d, which does not exist: its degree is %d", port,
                   asynet_degree(node));
    if (!asynet_can_send(node, port))
        node_abort(node, "it sent to port %d, against a one-way link", port);
    node_send(node, port, type, body);
}

void asynet_send_all_but(struct asynet_node *node, asynet_port except, int type, const void *body)
{
    check_type(node, type, body);
    for (asynet_port port = 0, degree = asynet_degree(node); port < degree; port++)
        if (port != except && topology_is_usable(&node_setup(node)->topology, arc_at(node, port)))
            node_send(node, port, type, body);
}

void asynet_send_all(struct asynet_node *node, int type, const void *body)
{
    asynet_send_all_but(node, ASYNET_NO_PORT, type, body);
}

static void set_own_timer(struct asynet_node *node, int timer, int64_t due_us)
{
    if (timer < 0 || timer >= node_setup(node)->own_timers)
        node_abort(node, "it used timer %d, which is not in its table", timer);
    node_count_effect(node);
    node_set_timer(node, timer, due_us);
}

void asynet_set_timer(struct asynet_node *node, int timer, int64_t after_us)
{
    if (after_us < 0 || after_us >= NEVER / 2 - node_now(node))
        node_abort(node, "it set a timer for %" PRId64 " microseconds from now", after_us);
    set_own_timer(node, timer, node_now(node) + after_us);
}

void asynet_cancel_timer(struct asynet_node *node, int timer)
{
    set_own_timer(node, timer, NEVER);
}

static int64_t draw(struct asynet_node *node, int64_t below, bool for_timer)
{
    if (below < 1)
        node_abort(node, "it drew a random number below %" PRId64, below);

    uint64_t life = (uint64_t)node_health(node).restarts;
    struct random random = random_stream(node_setup(node)->seed, STREAM_NODE,
                                         mix(life << 32 | (uint64_t)node->id, node->draws++));
    int64_t number = random_below(&random, below);

    if (node->stepper->owner.draw)
        number = node->stepper->owner.draw(node->stepper->owner.context, number, below, for_timer);
    node_count_effect(node);
    node_tell(node, &(struct event){.kind = EVENT_DRAW, .draw = {number, below}});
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
    int64_t reading_us = setup_clock(node_setup(node), node->id, node_now(node));

    node_count_effect(node);
    node_tell(node, &(struct event){.kind = EVENT_CLOCK, .reading_us = reading_us});
    return reading_us;
}

void asynet_note(struct asynet_node *node, int type, const void *body)
{
    if (type < 0 || type >= node_setup(node)->note_count)
        node_abort(node, "it made a note of type %d, which is not in its table", type);
    node_count_effect(node);
    node_tell(node, &(struct event){.kind = EVENT_NOTE, .note = {type, body}});
}

void *asynet_scratch(struct asynet_node *node, size_t count, size_t size)
{
    supervisor_heed();
    return arena_allocate(&node->stepper->in_step.scratch, count, size);
}
