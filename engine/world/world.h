/* The whole network as an observer sees it: every node's state, every message in flight, and the counts.
 *
 * A driver feeds it steps and faults in order of time. The simulator invents them; the launcher reads them
 * from the journal of a real run. Steps are deterministic, so taking them again here gives the very states
 * that the processes had.
 *
 * Anyone may read a world, but only the files of this folder write it, or touch its stepper. A member that is
 * added needs its line in state.c. Tests hold the code to both. */
#ifndef ENGINE_WORLD_WORLD_H
#define ENGINE_WORLD_WORLD_H

#include "engine/node/stepper.h"
#include "engine/world/mishap.h"

/* A test compiles the other folders with this set to const. */
#ifndef READ_ONLY
#define READ_ONLY
#endif

struct delay_sample {
    int32_t arc, delay_us;
};

typedef VECTOR(struct message *) message_log;

struct world {
    READ_ONLY struct {
        struct stepper stepper;
        const struct setup *setup;
        struct owner driver;
        VECTOR(struct listener) listeners;

        /* Time and progress. */
        struct asynet_step step;
        int64_t now_us, last_delivery_us;
        int64_t last_work_us; /* of a start, a delivery, a note, a foreground timer or a busy round's end */
        int32_t unstarted;    /* nodes that are up */
        int last_busy_round, last_own_round;
        asynet_id idle_nodes; /* those before this one have begun a later round than the last busy one */
        struct work_count {
            int64_t unstarted, foreground_timers, background_timers;
        } paused; /* the part of those counts that waits at paused nodes */

        /* In flight. A doubtful message may never arrive: the channel is raw, the link is cut, or the sender
         * is down. */
        int64_t in_flight, certain, doubtful, certain_background;
        struct message *READ_ONLY *oldest; /* per arc */
        READ_ONLY uint64_t *busy;          /* for a search: a bit for each arc that has any */
        READ_ONLY uint32_t *received;      /* per arc: one more than the largest serial delivered */
        message_log *logs; /* per arc of a raw channel, where any may come again: all, by serial */
        bool undrained;    /* a raw channel may still hold copies */

        /* What has gone wrong. */
        bool was_cut;
        int64_t fault_count; /* crashes included */
        VECTOR(asynet_id) crashed;
        int chosen_restarts; /* by a search */
        VECTOR(struct mishap) mishaps;
        int64_t mishap_counts[MISHAP_KINDS]; /* without those that were mended */

        /* What the nodes have done. */
        READ_ONLY int64_t *sent; /* per type */
        int64_t message_count, delivered, lost_to_crashes;
        int snapshots;
        asynet_id forgetful; /* the first node to restart once a snapshot had begun, or no node */
        VECTOR(struct asynet_note) notes;
        READ_ONLY int32_t *pasts; /* for a causal algorithm: n for each node */

        /* Below the channel. */
        int64_t datagrams, datagram_bytes, retransmissions, arrivals;
        uint8_t *sample_counts; /* per arc; NULL unless delays are measured */
        VECTOR(struct delay_sample) samples;
    };
};

void world_init(struct world *world, const struct setup *setup);
void world_free(struct world *world);

/* The one driver hears what nodes do once the world has taken note of it. Listeners hear of everything. */
void world_attach_driver(struct world *world, struct owner driver);
void world_add_listener(struct world *world, struct listener listener);

/* What a driver does. */
void world_set_time(struct world *world, int64_t now_us);
/* As stepper_step(). The step's message stays in `step`, for the checks, until world_end_step(). */
bool world_step(struct world *world, int64_t time_us, const struct event *cause, struct failure *failure);
void world_end_step(struct world *world);
const struct fault *world_apply_fault(struct world *world);
/* For a search, whose crashes are not planned: now, or after so many more sends, where 0 calls it off. */
void world_crash(struct world *world, asynet_id node);
void world_crash_after(struct world *world, asynet_id node, int64_t sends);
/* Likewise. A node that is up crashes first. */
void world_restart(struct world *world, asynet_id node);

/* True once a round has begun everywhere, with nothing to do. */
bool world_rounds_are_over(struct world *world);

void world_measure_delays(struct world *world);
void world_sample_delay(struct world *world, int32_t arc, int64_t delay_us);
/* `kind` is EVENT_DATAGRAM as it leaves, and EVENT_ARRIVAL as it arrives. */
void world_note_datagram(struct world *world, int64_t time_us, enum event_kind kind,
                         struct datagram_event datagram);

/* To run a user's checks under the guard, or to take steps in a forked process that has no further use for
 * the world. */
struct stepper *world_lend_stepper(struct world *world);

static inline const struct conditions *world_conditions(const struct world *world)
{
    return &world->stepper.conditions;
}

static inline const struct stepper *world_stepper(const struct world *world)
{
    return &world->stepper;
}

static inline int64_t world_next_fault(const struct world *world)
{
    return conditions_next_fault(world_conditions(world));
}

static inline const struct asynet_node *world_node(const struct world *world, asynet_id node)
{
    return &world->stepper.nodes[node];
}

/* Nodes and messages are many, so they keep only the low bits of a step's number. */
static inline int64_t world_recall_step(const struct world *world, uint32_t low_bits)
{
    return world->step.number - (uint32_t)((uint32_t)world->step.number - low_bits);
}

static inline const void *world_state_of(const struct world *world, asynet_id node)
{
    return stepper_state(&world->stepper, node);
}

/* NEVER if the timer is not running. */
static inline int64_t world_deadline(const struct world *world, asynet_id node, int timer)
{
    return *stepper_deadline(&world->stepper, node, timer);
}

/* These three leave out the nodes that are paused. */
static inline bool world_has_unstarted(const struct world *world)
{
    return world->unstarted > world->paused.unstarted;
}

static inline bool world_has_foreground_timers(const struct world *world)
{
    return world->stepper.foreground_timers > world->paused.foreground_timers;
}

static inline bool world_has_background_timers(const struct world *world)
{
    return world->stepper.background_timers > world->paused.background_timers;
}

static inline int64_t world_effects_of_step(const struct world *world)
{
    return world->stepper.in_step.effects;
}

/* Hints that a node will soon send on this arc. */
static inline void world_prefetch_arc(const struct world *world, int32_t arc)
{
    prefetch(&world->oldest[arc]);
    prefetch(&world->stepper.serials[arc]);
    prefetch(&world->stepper.conditions.links.delay_us[arc]);
}

#endif
