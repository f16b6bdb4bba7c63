/* Runs handlers, one step at a time, and tells its owner what they do. It does no I/O, so the simulator, a
 * node's process and the launcher that checks that process all run the same code. */
#ifndef ENGINE_NODE_STEPPER_H
#define ENGINE_NODE_STEPPER_H

#include <setjmp.h>

#include "engine/node/conditions.h"
#include "engine/node/event.h"
#include "engine/values/supervisor.h"

struct asynet_node {
    struct stepper *stepper;
    struct layers *layers; /* made on first use */
    asynet_id id;
    uint32_t draws : 31;
    bool started : 1;
};

struct stepper {
    const struct setup *setup;
    struct listener owner;
    struct conditions conditions;
    int64_t now_us;

    struct asynet_node *nodes;
    char *states;
    size_t state_size;
    uint32_t *serials;                            /* per arc: that of the next message */
    int64_t *deadlines;                           /* per node and timer, or NEVER */
    int64_t foreground_timers, background_timers; /* that are running, not counting the rounds' */

    /* If set, decides what asynet_random() gives, in place of `seeded`. */
    int64_t (*draw)(void *context, int64_t seeded, int64_t below, bool for_timer);

    /* Within a step. */
    struct arena scratch;
    struct failure *failure;
    jmp_buf escape;
    int64_t effects;
};

void stepper_init(struct stepper *stepper, const struct setup *setup, struct listener owner);
void stepper_free(struct stepper *stepper);

/* `cause` is a start, a delivery or a timer. False if a handler broke the rules. */
bool stepper_step(struct stepper *stepper, int64_t now_us, const struct event *cause,
                  struct failure *failure);
/* Applies the next planned fault. A node that restarts then waits for its start. */
const struct fault *stepper_apply_fault(struct stepper *stepper);
void stepper_crash(struct stepper *stepper, asynet_id node);
/* "node 3, on search from 2" */
const char *stepper_describe_step(const struct setup *setup, const struct event *cause, struct arena *arena);

/* For node.c and the layers. */
void stepper_send(struct asynet_node *node, asynet_port port, int type, const void *body);
void stepper_set_timer(struct asynet_node *node, int timer, int64_t due_us);
_Noreturn void stepper_abort(const struct asynet_node *node, const char *format, ...) PRINTF(2);

/* Before each effect of a handler. */
static inline void stepper_restrain(const struct asynet_node *node)
{
    enum { MOST_EFFECTS = 1000000 }; /* in one step, beyond a few for each arc */

    supervisor_heed();
    if (++node->stepper->effects > MOST_EFFECTS + 4 * (int64_t)node->stepper->setup->links.arc_count)
        stepper_abort(node, "its handler floods: it sent, noted or drew over a million times in one step");
}

static inline void stepper_emit(const struct asynet_node *node, struct event event)
{
    event.node = node->id;
    node->stepper->owner.hear(node->stepper->owner.context, &event);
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
