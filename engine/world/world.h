/* The whole network as an observer sees it: every node's state, every message in flight, and the counts.
 *
 * A driver feeds it steps and faults in order of time. The simulator invents them; the launcher reads them
 * from the journal of a real run. Handlers are deterministic, so running them again here gives the very
 * states that the processes had. */
#ifndef ENGINE_WORLD_WORLD_H
#define ENGINE_WORLD_WORLD_H

#include "engine/node/stepper.h"

enum axiom { AXIOM_INTEGRITY, AXIOM_NO_LOSS, AXIOM_NO_DUPLICATION, AXIOM_ORDER, AXIOMS };

/* How often something went wrong, and the first time that it did. */
struct breach {
    int64_t count, step;
    char *first;
};

struct delay_sample {
    int32_t arc, delay_us;
};

typedef VECTOR(struct message *) message_log;

struct world {
    const struct setup *setup;
    struct stepper stepper;
    struct listener driver;
    VECTOR(struct listener) listeners;

    /* From here to `crashed` all are plain values, which a checkpoint copies in one piece. */
    struct asynet_step step;
    int64_t now_us, last_delivery_us;
    int64_t last_work_us;  /* of a start, a delivery, a note, a foreground timer or the end of a busy round */
    int64_t hopeless_step; /* the latest after which a check gave the run up */
    int32_t unstarted;     /* nodes that are up */

    /* In flight. A doubtful message may never arrive: the channel is raw, the link is cut, or the sender is
     * down. */
    int64_t in_flight, certain, doubtful, certain_background;
    int64_t fault_count; /* counts what spoils a drain that is under way */
    bool undrained;      /* a raw channel may still hold copies */

    int64_t message_count, delivered, lost_to_crashes, cut_off;
    bool was_cut;
    int snapshots;
    asynet_id forgetful; /* the first node to restart once a snapshot had begun, or no node */
    int last_busy_round, last_own_round;
    asynet_id idle_nodes; /* those before this one have begun a later round than the last busy one */

    VECTOR(asynet_id) crashed;
    int64_t *sent; /* per type */
    struct breach axioms[AXIOMS], late, broken_cut;

    /* Per arc. */
    struct message **oldest; /* in flight */
    uint64_t *busy;          /* for a search: a bit for each that has any */
    uint32_t *received;      /* one more than the largest serial delivered */
    message_log *logs;       /* on a raw channel, where any message may come again: all of them, by serial */

    VECTOR(struct asynet_note) notes;
    int32_t *pasts; /* for a causal algorithm: n for each node */

    int64_t datagrams, datagram_bytes, retransmissions, arrivals;
    uint8_t *sample_counts; /* per arc; NULL unless delays are measured */
    VECTOR(struct delay_sample) samples;
};

void world_init(struct world *world, const struct setup *setup);
void world_free(struct world *world);

bool world_step(struct world *world, int64_t time_us, const struct event *cause, struct failure *failure);
const struct fault *world_apply_fault(struct world *world);

/* The message that a receiver says it got, if it was sent so. If not, that breaks an axiom. */
struct message *world_find(struct world *world, int32_t arc, uint32_t serial, uint64_t hash);
void world_lose(struct world *world, struct message *message);
/* The links hold no message up to this id, so those that are doubtful are lost. */
void world_give_up(struct world *world, int64_t last_id);
/* True once a round has begun everywhere, with nothing to do. */
bool world_rounds_are_over(struct world *world);

void world_measure_delays(struct world *world);
void world_sample_delay(struct world *world, int32_t arc, int64_t delay_us);
void world_note_datagram(struct world *world, int64_t time_us,
                         const struct event *event); /* leaving or arriving */

/* For checkpoints. The first takes a reference, and changes no count. */
void world_enqueue(struct world *world, struct message *message);
void world_forget_notes(struct world *world, size_t kept);

/* For a search: the arcs with a message in flight. */
#define FOR_EACH_BUSY_ARC(arc, world) \
    for (int32_t(arc) = world_next_busy(world, 0); (arc) >= 0; (arc) = world_next_busy(world, (arc) + 1))

static inline int32_t world_next_busy(const struct world *world, int32_t from)
{
    for (; from < world->setup->links.arc_count; from = (from | 63) + 1)
        if (world->busy[from / 64] >> from % 64)
            return from + __builtin_ctzll(world->busy[from / 64] >> from % 64);
    return -1;
}

static inline void world_set_oldest(struct world *world, int32_t arc, struct message *message)
{
    world->oldest[arc] = message;
    if (world->busy)
        world->busy[arc / 64] =
            (world->busy[arc / 64] & ~(UINT64_C(1) << arc % 64)) | (uint64_t)(message != NULL) << arc % 64;
}

static inline struct message *world_next_in_flight(const struct world *world, const struct message *message)
{
    return message->next == world->oldest[message->arc] ? NULL : message->next;
}

#endif
