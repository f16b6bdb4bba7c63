/* A message tells its arc, and its receiver tells its own arcs. So those are fetched a step later, once what
 * leads to them has arrived. */
#include "drivers/sim/lookahead.h"

enum { CACHED_NODES = 10000, RECENT_STEPS = 50000, CACHE_LINE = 64, STEPS_AHEAD = 2 };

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

static void fetch_message_and_receiver(const struct lookahead *lookahead, const struct entry *entry)
{
    const struct world *world = &lookahead->run->world;
    asynet_id node = entry->index;

    prefetch(entry->item);
    prefetch((char *)entry->item + CACHE_LINE);
    prefetch((char *)entry->item + sizeof(struct message));
    prefetch(world_node(world, node));
    prefetch(world_state_of(world, node));
    prefetch(&world->setup->topology.first_arc[node]);
    for (size_t i = 0; i < lookahead->table_count; i++)
        prefetch(lookahead->tables[i].rows + (size_t)node * lookahead->tables[i].row_bytes);
}

/* What a node needs only to send is worth the wait if it has long been idle. If not, that is still near. */
static bool was_idle(const struct world *world, asynet_id node)
{
    return (uint32_t)world->step.number - world_node(world, node)->latest_step > RECENT_STEPS;
}

static void fetch_arcs(const struct world *world, const struct entry *entry)
{
    const struct topology *topology = &world->setup->topology;
    const struct message *message = entry->item;

    prefetch(&world->oldest[message->arc]);
    prefetch(&world->received[message->arc]);
    if (was_idle(world, entry->index)) {
        int32_t arc = topology->first_arc[entry->index];

        prefetch(&topology->head[arc]);
        prefetch(&topology->reverse[arc]);
        world_prefetch_arc(world, arc);
    }
}

static bool is_message(const entry_list *batch, ptrdiff_t at)
{
    return (size_t)at < batch->count && batch->at[at].kind == DUE_MESSAGE;
}

/* For the entries that follow this one. */
static inline void fetch_after(const struct lookahead *lookahead, entry_list batch, ptrdiff_t at)
{
    if (is_message(&batch, at + STEPS_AHEAD))
        fetch_message_and_receiver(lookahead, &batch.at[at + STEPS_AHEAD]);
    if (is_message(&batch, at + 1))
        fetch_arcs(&lookahead->run->world, &batch.at[at + 1]);
}

/* Nothing was fetched yet for the first entries of a batch. */
static __attribute__((noinline)) void catch_up(struct lookahead *lookahead, entry_list batch)
{
    note_memories(lookahead);
    for (ptrdiff_t at = -STEPS_AHEAD; at < 0; at++)
        fetch_after(lookahead, batch, at);
}

__attribute__((flatten)) void look_ahead(struct lookahead *lookahead, const struct agenda *agenda)
{
    if (!lookahead->run)
        return;
    if (agenda->taken == 1)
        catch_up(lookahead, agenda->batch);
    fetch_after(lookahead, agenda->batch, (ptrdiff_t)agenda->taken - 1);
}
