/* Node 1 wins with rare draws. That is wrong only while node 0 sleeps, and then the property is withdrawn. */
#include <asynet/asynet.h>

enum { WINS = 6, SIDES = 16 };

struct state {
    int wins;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_FIELD(struct state, wins, ASYNET_INT));

static void start(struct asynet_node *node)
{
    asynet_set_timer(node, 0, ASYNET_MS);
}

static void on_turn(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (asynet_self(node) == 0)
        state->wins = 1;
    else if (asynet_random(node, SIDES) == 2 * state->wins + 1 && ++state->wins < WINS)
        start(node);
}

static void check_not_early(struct asynet_run *run)
{
    if (asynet_read(run, 0, "wins"))
        asynet_does_not_apply(run);
    else if (asynet_read(run, 1, "wins") == WINS)
        asynet_violated(run, "node 1 won while node 0 slept");
}

const struct asynet_algorithm asynet_algorithm = {
    .name = "withdrawn",
    .state = &state_record,
    .timers = (const struct asynet_timer_type[]){{"turn", on_turn}, {0}},
    .start = start,
    .checks.properties =
        (const struct asynet_property[]){{"not-early", "", check_not_early, NULL, ASYNET_STATES_ONLY}, {0}},
};
