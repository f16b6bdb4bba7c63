/* What the planned faults have done so far. Every process of a run works this out for itself from the plan
 * and the clock, so no fault needs a message. */
#ifndef ENGINE_SCENARIO_FAULTS_CONDITIONS_H
#define ENGINE_SCENARIO_FAULTS_CONDITIONS_H

#include "base/numbers.h"
#include "engine/scenario/setup.h"

struct health {
    bool down, has_crashed;
    bool paused; /* it is up, but takes no step and answers no datagram */
    int restarts;
    int64_t born_us, crashed_us; /* only a world knows the second */
    int64_t sends_left;          /* until it crashes; 0 if no such crash is due */
};

struct conditions {
    const struct setup *setup;
    size_t applied;          /* how many of the faults */
    struct health *health;   /* per node; NULL if no fault is planned */
    struct link_table links; /* a copy of the setup's if any fault is planned, else the same */
    const int32_t *sides;    /* of the partition in force, or NULL */
    bool *down_arcs;         /* NULL if no fault switches a link */
    VECTOR(const struct fault *) intercepts; /* drops and holds that wait for their message */
};

void conditions_init(struct conditions *conditions, const struct setup *setup);
void conditions_free(struct conditions *conditions);

/* Applies the next fault, and returns it. */
const struct fault *conditions_advance(struct conditions *conditions);
void conditions_crash(struct conditions *conditions, asynet_id node);
/* The drop or the hold that was waiting for such a message, or NULL. */
const struct fault *conditions_take_intercept(struct conditions *conditions, int32_t arc, int type);

/* With total loss across a partition, and on a link that is down. */
struct link_model conditions_link(const struct conditions *conditions, int32_t arc);
/* Whether the link loses everything, in either direction. */
bool conditions_is_severed(const struct conditions *conditions, int32_t arc);
/* The same, or an end of it is paused. */
bool conditions_is_cut(const struct conditions *conditions, int32_t arc);
/* When a node that is paused now will resume or crash; or NEVER. */
int64_t conditions_end_of_pause(const struct conditions *conditions, asynet_id node);
/* Grows whenever either end restarts. What was sent in an earlier epoch is not delivered. */
uint32_t conditions_epoch(const struct conditions *conditions, int32_t arc);

static inline int64_t conditions_next_fault(const struct conditions *conditions)
{
    const struct setup *setup = conditions->setup;

    return conditions->applied < setup->faults.count ? setup->faults.at[conditions->applied].time_us : NEVER;
}

static inline struct health conditions_health(const struct conditions *conditions, asynet_id node)
{
    return conditions->health ? conditions->health[node] : (struct health){0};
}

static inline bool conditions_is_up(const struct conditions *conditions, asynet_id node)
{
    return !conditions_health(conditions, node).down;
}

static inline bool conditions_is_paused(const struct conditions *conditions, asynet_id node)
{
    return conditions_health(conditions, node).paused;
}

static inline bool conditions_is_running(const struct conditions *conditions, asynet_id node)
{
    return conditions_is_up(conditions, node) && !conditions_is_paused(conditions, node);
}

#endif
