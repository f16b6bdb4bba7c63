/* The nodes of a run, as their steps see them. Each belongs to a stepper. */
#ifndef ENGINE_NODE_NODE_H
#define ENGINE_NODE_NODE_H

#include <setjmp.h>

#include "engine/node/event.h"
#include "engine/scenario/faults/conditions.h"

struct asynet_node {
    struct stepper *stepper;
    asynet_id id;
    uint32_t draws;
    uint32_t latest_step; /* kept by the world */
    bool started;
};

/* Whoever takes a stepper's events, and may decide what asynet_random() gives in place of `seeded`. */
struct owner {
    void (*hear)(void *context, const struct event *event);
    void *context;
    int64_t (*draw)(void *context, int64_t seeded, int64_t below, bool for_timer); /* or NULL */
    bool is_audited; /* another stepper will take each step again */
};

struct stepper {
    const struct setup *setup;
    struct owner owner;
    struct conditions conditions;

    struct asynet_node *nodes;
    char *states;
    size_t state_size;
    char *layer_states[LAYER_COUNT];              /* of all nodes; NULL for a layer that is not used */
    uint32_t *serials;                            /* per arc: that of the next message */
    int64_t *deadlines;                           /* per node and timer, or NEVER */
    int64_t foreground_timers, background_timers; /* that are running, not counting the rounds' */

    struct {
        int64_t now_us, effects;
        struct arena scratch;
        struct failure *failure;
        jmp_buf escape;
    } in_step;
};

/* Why a step is left by `escape`. */
enum escape { STEP_BEGINS, NODE_CRASHED, RULE_BROKEN };

static inline const struct setup *node_setup(const struct asynet_node *node)
{
    return node->stepper->setup;
}

static inline int64_t node_now(const struct asynet_node *node)
{
    return node->stepper->in_step.now_us;
}

static inline struct health node_health(const struct asynet_node *node)
{
    return conditions_health(&node->stepper->conditions, node->id);
}

static inline void *stepper_state(const struct stepper *stepper, asynet_id node)
{
    return stepper->states + (size_t)node * stepper->state_size;
}

static inline int64_t *stepper_deadline(const struct stepper *stepper, asynet_id node, int timer)
{
    return &stepper->deadlines[(int64_t)node * stepper->setup->timer_count + timer];
}

#endif
