/* The hold-back queue: a list in the order of arrival, which is simply looked through. Only a long one asks
 * index.c, which gives the same answers sooner. */
#include "algorithms/order/total_order_multicast/index.h"

void queue_add(struct state *state, struct entry entry)
{
    index_add(state, asynet_append(&state->queue, &entry));
}

void queue_set_priority(struct state *state, struct entry *entry, struct priority priority)
{
    entry->priority = priority;
    if (index_is_used(state))
        index_rank(state, entry);
}

struct entry *queue_find(struct state *state, struct multicast_id id)
{
    if (index_is_used(state))
        return index_find(state, id);
    for (int i = 0; i < state->queue.count; i++)
        if (multicast_is_same(state->queue.at[i].id, id))
            return &state->queue.at[i];
    return NULL;
}

struct entry *queue_head(struct state *state)
{
    struct entry *first = NULL;

    if (index_is_used(state))
        return index_head(state);
    for (int i = 0; i < state->queue.count; i++)
        if (!first || priority_precedes(state->queue.at[i].priority, first->priority))
            first = &state->queue.at[i];
    return first;
}

void queue_remove(struct state *state, struct entry *entry)
{
    if (index_is_used(state))
        index_remove(state, entry);
    else
        asynet_remove(&state->queue, (int)(entry - state->queue.at));
}

void queue_close_gaps(struct state *state)
{
    if (index_is_used(state))
        index_close_gaps(state);
}
