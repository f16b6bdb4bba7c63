/* Node 1 greets node 0, or has node 2 wake it, but never both. So the assertion fails in no run. */
#include <assert.h>
#include <asynet/asynet.h>

enum { GREETING, WAKE, NOISE };

struct state {
    bool is_awake;
    asynet_port first;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_FIELD(struct state, is_awake, ASYNET_BOOL),
                  ASYNET_FIELD(struct state, first, ASYNET_PORT));

static void start(struct asynet_node *node)
{
    if (asynet_self(node) == 1) {
        bool greets = asynet_random(node, 2);

        asynet_send(node, asynet_port_to(node, greets ? 0 : 2), greets ? GREETING : WAKE, NULL);
    }
    asynet_send_all(node, NOISE, NULL);
}

static void on_greeting(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct state *state = asynet_state(node);

    assert(!state->is_awake);
}

static void on_wake(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->is_awake = true;
    if (asynet_self(node) == 2)
        asynet_send(node, asynet_port_to(node, 0), WAKE, NULL);
}

static void on_noise(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (state->first == ASYNET_NO_PORT)
        state->first = from;
}

const struct asynet_algorithm asynet_algorithm = {
    .name = "unready",
    .state = &state_record,
    .messages =
        (const struct asynet_message_type[]){
            {"greeting", on_greeting}, {"wake", on_wake}, {"noise", on_noise}, {0}},
    .start = start,
};
