/* Fetches for many steps at once, since the processor waits no longer for ten addresses than for one. It goes
 * in stages: a message tells its arc, a node its own arcs, and those its neighbours. */
#include "drivers/sim/lookahead.h"

enum {
    CACHED_NODES = 10000,
    RECENT_STEPS = 50000,
    STEPS_AT_ONCE = 32,
    FETCHED_PORTS = 8,
};

void lookahead_init(struct lookahead *lookahead, const struct asynet_run *run)
{
    *lookahead = (struct lookahead){.run = asynet_nodes(run) > CACHED_NODES ? run : NULL};
}

/* The checks make their memories when they first need them. */
static void note_memories(struct lookahead *lookahead)
{
    while (lookahead->memories_seen < lookahead->run->memories.count) {
        const struct memory *memory = &lookahead->run->memories.at[lookahead->memories_seen++];

        FOR_EACH_FIELD (field, memory->record)
            if (field->shape == ASYNET_EACH_NODE && lookahead->table_count < LOOKAHEAD_TABLES)
                lookahead->tables[lookahead->table_count++] = (struct node_table){
                    field_items(field, memory->value, (struct extent){0}).at, field->size};
    }
}

static void fetch_message(const struct message *message)
{
    prefetch(message);
    prefetch((const char *)message + CACHE_LINE);
}

static void fetch_state(const struct lookahead *lookahead, asynet_id node)
{
    prefetch(world_state_of(&lookahead->run->world, node));
    for (size_t i = 0; i < lookahead->table_count; i++)
        prefetch(lookahead->tables[i].rows + (size_t)node * lookahead->tables[i].row_bytes);
}

static void fetch_receiver(const struct lookahead *lookahead, asynet_id node)
{
    const struct world *world = &lookahead->run->world;

    prefetch(world_node(world, node));
    prefetch(&world->setup->topology.first_arc[node]);
    fetch_state(lookahead, node);
}

static void fetch_own_arcs(const struct world *world, asynet_id node)
{
    const struct topology *topology = &world->setup->topology;
    int32_t arc = topology->first_arc[node];

    prefetch(&topology->head[arc]);
    prefetch(&topology->reverse[arc]);
    world_prefetch_arc(world, arc);
}

static struct arc_range first_arcs(const struct topology *topology, asynet_id node)
{
    int32_t first = topology->first_arc[node];

    return (struct arc_range){first, (int32_t)least(topology->first_arc[node + 1], first + FETCHED_PORTS)};
}

/* A message names its receiver's port, and checks compare a node with its neighbours. */
static void fetch_neighbours(const struct world *world, asynet_id node)
{
    const struct topology *topology = &world->setup->topology;

    for (struct arc_range arcs = first_arcs(topology, node); arcs.first < arcs.end; arcs.first++) {
        prefetch(&topology->first_arc[topology->head[arcs.first]]);
        prefetch(world_state_of(world, topology->head[arcs.first]));
    }
}

/* The messages before and behind this one, and those that its receiver's next will join. */
static void fetch_queues(const struct world *world, const struct message *message)
{
    fetch_message(message->next);
    prefetch(&message->previous->next);
    for (struct arc_range arcs = first_arcs(&world->setup->topology, message->view.to); arcs.first < arcs.end;
         arcs.first++)
        fetch_message(world->oldest[arcs.first] ? world->oldest[arcs.first] : message);
}

static bool was_idle(const struct world *world, asynet_id node)
{
    return (uint32_t)world->step.number - world_node(world, node)->latest_step > RECENT_STEPS;
}

/* What a node needs only to send is worth the wait if it has long been idle; if not, that is still near. But
 * where messages queue on arcs, so many are in flight that nothing stays near. */
static void fetch_for_sending(const struct lookahead *lookahead, const struct message **messages, int count,
                              bool is_crowded)
{
    const struct world *world = &lookahead->run->world;
    asynet_id senders[STEPS_AT_ONCE];
    int sender_count = 0;

    for (int i = 0; i < count; i++) {
        senders[sender_count] = messages[i]->view.to;
        sender_count += is_crowded || was_idle(world, messages[i]->view.to);
    }
    for (int i = 0; i < sender_count; i++)
        fetch_own_arcs(world, senders[i]);
    for (int i = 0; i < sender_count; i++)
        fetch_neighbours(world, senders[i]);
    for (int i = 0; is_crowded && i < count; i++) {
        fetch_state(lookahead, messages[i]->view.from);
        fetch_queues(world, messages[i]);
    }
}

static __attribute__((noinline, flatten)) void fetch_steps(struct lookahead *lookahead,
                                                           const struct entry *entries, int64_t entry_count)
{
    const struct world *world = &lookahead->run->world;
    const struct message *messages[STEPS_AT_ONCE];
    int count = 0;
    bool is_crowded = false;

    note_memories(lookahead);
    for (int i = 0; i < entry_count; i++)
        if (entries[i].kind == DUE_MESSAGE) {
            fetch_message(messages[count++] = entries[i].item);
            fetch_receiver(lookahead, entries[i].index);
        }
    for (int i = 0; i < count; i++) {
        prefetch(&world->oldest[messages[i]->arc]);
        prefetch(&world->received[messages[i]->arc]);
        is_crowded |= messages[i]->next != messages[i];
    }
    fetch_for_sending(lookahead, messages, count, is_crowded);
}

void look_ahead(struct lookahead *lookahead, const struct agenda *agenda)
{
    size_t next = agenda->taken - 1;

    if (lookahead->run && next % STEPS_AT_ONCE == 0)
        fetch_steps(lookahead, &agenda->batch.at[next],
                    least((int64_t)(agenda->batch.count - next), STEPS_AT_ONCE));
}
