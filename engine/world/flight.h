/* A world's messages in flight: a queue on each arc, from which they are delivered or lost. */
#ifndef ENGINE_WORLD_FLIGHT_H
#define ENGINE_WORLD_FLIGHT_H

#include "engine/world/world.h"

/* The message that a receiver says it got, if it was sent so. If not, that breaks an axiom. */
struct message *world_find(struct world *world, int32_t arc, uint32_t serial, uint64_t hash);
void world_lose(struct world *world, struct message *message);
/* For a search that is about to deliver the message: puts a copy right behind it. */
void world_duplicate(struct world *world, struct message *message);
/* The links hold no message up to this id, so those that are doubtful are lost. */
void world_give_up(struct world *world, int64_t last_id);
/* Says whether a raw channel may still hold copies of messages. */
void world_expect_copies(struct world *world, bool expected);

static inline struct message *world_next_in_flight(const struct world *world, const struct message *message)
{
    return message->next == world->oldest[message->arc] ? NULL : message->next;
}

static inline int32_t world_next_busy(const struct world *world, int32_t from)
{
    int32_t arcs = world->setup->links.arc_count;

    for (; from < arcs; from = (from | 63) + 1) {
        uint64_t later = world->busy[from >> 6] >> (from & 63);

        if (later)
            return from + __builtin_ctzll(later);
    }
    return -1;
}

/* For a search: the arcs with a message in flight. */
#define FOR_EACH_BUSY_ARC(arc, world) \
    for (int32_t(arc) = world_next_busy(world, 0); (arc) >= 0; (arc) = world_next_busy(world, (arc) + 1))

#endif
