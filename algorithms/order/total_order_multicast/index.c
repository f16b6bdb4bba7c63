/* A hash table by id, and a heap by priority. Entries move, so both name them by their tickets. Nothing is
 * taken out when an entry changes or leaves; what is out of date is passed over when it is met. */
#include "algorithms/order/total_order_multicast/index.h"

#include <string.h>

#include "algorithms/common/sorted.h"

enum { LONG_QUEUE = 32, SLOTS_PER_ENTRY = 4 };

static int by_ticket(const void *one, const void *other)
{
    return compare_numbers(((const struct entry *)one)->ticket, ((const struct entry *)other)->ticket);
}

/* NULL if it has left. */
static struct entry *holder_of(struct state *state, int32_t ticket)
{
    struct entry *entry = sorted_find(&state->queue, &(struct entry){.ticket = ticket}, by_ticket);

    return entry && !entry->has_left ? entry : NULL;
}

/* The heap. */

static bool is_above(struct mark one, struct mark other)
{
    return priority_precedes(one.priority, other.priority) ||
           (!priority_precedes(other.priority, one.priority) && one.ticket < other.ticket);
}

static void push_mark(struct index *index, const struct entry *entry)
{
    struct mark mark = {entry->priority, entry->ticket};
    int at = index->heap.count;

    asynet_append(&index->heap, &mark);
    for (; at && is_above(mark, index->heap.at[(at - 1) / 2]); at = (at - 1) / 2)
        index->heap.at[at] = index->heap.at[(at - 1) / 2];
    index->heap.at[at] = mark;
}

static void pop_mark(struct index *index)
{
    struct mark *heap = index->heap.at;
    int last = index->heap.count - 1, at = 0;

    for (int child; (child = 2 * at + 1) < last; at = child) {
        child += child + 1 < last && is_above(heap[child + 1], heap[child]);
        if (!is_above(heap[child], heap[last]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[last];
    asynet_remove(&index->heap, last);
}

void index_rank(struct state *state, const struct entry *entry)
{
    push_mark(&state->index, entry);
}

struct entry *index_head(struct state *state)
{
    for (; state->index.heap.count; pop_mark(&state->index)) {
        struct mark top = state->index.heap.at[0];
        struct entry *entry = holder_of(state, top.ticket);

        if (entry && !priority_precedes(top.priority, entry->priority))
            return entry;
    }
    return NULL;
}

/* The hash table. */

static int first_slot(const struct index *index, struct multicast_id id)
{
    uint64_t scattered = ((uint64_t)id.sender << 20 ^ (uint64_t)id.number) * 0x9e3779b97f4a7c15U;

    return (int)((scattered >> 32) % (uint64_t)index->slots.count);
}

static void enter(struct index *index, struct entry *entry)
{
    int slot = first_slot(index, entry->id);

    while (index->slots.at[slot])
        slot = (slot + 1) % index->slots.count;
    index->slots.at[slot] = entry->ticket = ++index->tickets;
    push_mark(index, entry);
}

struct entry *index_find(struct state *state, struct multicast_id id)
{
    const struct index *index = &state->index;

    for (int slot = first_slot(index, id); index->slots.at[slot]; slot = (slot + 1) % index->slots.count) {
        struct entry *entry = holder_of(state, index->slots.at[slot]);

        if (entry && multicast_is_same(entry->id, id))
            return entry;
    }
    return NULL;
}

/* Growing and shrinking. */

bool index_is_used(const struct state *state)
{
    return state->index.slots.count > 0;
}

static void drop_index(struct state *state)
{
    asynet_clear(&state->index.slots);
    asynet_clear(&state->index.heap);
    state->index.tickets = 0;
    for (int i = 0; i < state->queue.count; i++)
        state->queue.at[i].ticket = 0;
}

static void build_index(struct state *state)
{
    drop_index(state);
    while (state->index.slots.count < SLOTS_PER_ENTRY * state->queue.count)
        asynet_append(&state->index.slots, NULL);
    for (int i = 0; i < state->queue.count; i++)
        enter(&state->index, &state->queue.at[i]);
}

void index_add(struct state *state, struct entry *entry)
{
    if (2 * state->index.tickets < state->index.slots.count)
        enter(&state->index, entry);
    else if (index_is_used(state) || state->queue.count > LONG_QUEUE)
        build_index(state);
}

/* Taking an entry out would move all behind it, so it leaves a gap until the step's removals are done. */
void index_remove(struct state *state, struct entry *entry)
{
    entry->has_left = true;
    sorted_add(&state->index.gaps, &(int64_t){entry - state->queue.at}, sorted_by_value);
}

void index_close_gaps(struct state *state)
{
    const int64_t *gaps = state->index.gaps.at;
    int count = state->index.gaps.count;

    for (int i = 0; i < count; i++) {
        int64_t first = gaps[i] + 1, end = i + 1 < count ? gaps[i + 1] : state->queue.count;

        memmove(&state->queue.at[gaps[i] - i], &state->queue.at[first],
                (size_t)(end - first) * sizeof(struct entry));
    }
    for (int i = 0; i < count; i++)
        asynet_remove(&state->queue, state->queue.count - 1);
    asynet_clear(&state->index.gaps);
    if (state->queue.count < LONG_QUEUE / 2)
        drop_index(state);
}
