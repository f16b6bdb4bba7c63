/* What the planned faults have done so far. Every process of a run works this out for itself from the plan
 * and the clock, so no fault needs a message. */
#ifndef ENGINE_SCENARIO_FAULTS_CONDITIONS_H
#define ENGINE_SCENARIO_FAULTS_CONDITIONS_H

#include "base/numbers.h"
#include "engine/scenario/setup.h"

struct health {
    bool down, has_crashed;
    int restarts;
    int64_t born_us;
    int64_t sends_left; /* until it crashes; 0 if no such crash is due */
};

struct conditions {
    const struct setup *setup;
    size_t applied;          /* how many of the faults */
    struct health *health;   /* per node; NULL if no fault is planned */
    struct link_table links; /* a copy of the setup's if any fault is planned, else the same */
    const int32_t *sides;    /* of the partition in force, or NULL */
    VECTOR(const struct fault *) intercepts; /* drops and holds that wait for their message */
};

void conditions_init(struct conditions *conditions, const struct setup *setup);
void conditions_free(struct conditions *conditions);

/* Applies the next fault, and returns it. */
const struct fault *conditions_advance(struct conditions *conditions);
void conditions_crash(struct conditions *conditions, asynet_id node);
/* The drop or the hold that was waiting for such a message, or NULL. */
const struct fault *conditions_take_intercept(struct conditions *conditions, int32_t arc, int type);

/* With total loss across a partition. */
struct link_model conditions_link(const struct conditions *conditions, int32_t arc);
bool conditions_is_cut(const struct conditions *conditions, int32_t arc); /* in either direction */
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

#endif
