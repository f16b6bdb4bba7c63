/* What the files of the world share, and nobody else may call. */
#ifndef ENGINE_WORLD_INSIDE_H
#define ENGINE_WORLD_INSIDE_H

#include "engine/world/flight.h"

static inline void world_tell(const struct world *world, const struct event *event)
{
    for (size_t i = 0; i < world->listeners.count; i++)
        world->listeners.at[i].hear(world->listeners.at[i].context, event);
}

void world_note_mishap(struct world *world, enum mishap_kind kind, const struct message *message,
                       const char *what);
void world_forget_notes(struct world *world, size_t kept);

/* A message that was just sent, and one that is being delivered. */
void flight_depart(struct world *world, const struct event *send);
void flight_arrive(struct world *world, struct message *message);
/* After a fault: looks again at which messages on the arc are doubtful, or loses them all to a crash. */
void flight_reconsider(struct world *world, int32_t arc);
void flight_forget(struct world *world, int32_t arc);

/* For going back to a checkpoint. They change no count, and the first takes over a reference. */
void flight_enqueue(struct world *world, struct message *message);
void flight_drop_all(struct world *world);

#endif
