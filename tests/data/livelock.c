/* Two nodes hand the decision to each other. With PATIENT, a timer ends that. */
#include <asynet/asynet.h>

#ifndef PATIENT
#define PATIENT false
#endif

struct state {
    int64_t decision;
};

static void decide(struct asynet_node *node)
{
    ((struct state *)asynet_state(node))->decision = 0;
}

static void start(struct asynet_node *node)
{
    if (asynet_is_root(node))
        asynet_send_all(node, 0, NULL);
    if (PATIENT)
        asynet_set_timer(node, 0, 100 * ASYNET_MS);
}

static void on_after_you(struct asynet_node *node, asynet_port from, const void *body)
{
    if (((struct state *)asynet_state(node))->decision == ASYNET_NONE)
        asynet_send(node, from, 0, NULL);
}

const struct asynet_algorithm asynet_algorithm = {
    .name = "polite",
    .sample = "line:2",
    .state = &(const struct asynet_record)ASYNET_RECORD(struct state, ASYNET_DECISION(struct state)),
    .messages = (const struct asynet_message_type[]){{"after-you", on_after_you}, {0}},
    .timers = (const struct asynet_timer_type[]){{"enough", decide}, {0}},
    .inputs_below = 1,
    .start = start,
    .problem = &asynet_consensus_problem,
};
