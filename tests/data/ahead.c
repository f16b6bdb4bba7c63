/* In rounds, node 2 wins with rare draws. That is wrong only if it is then two rounds ahead of node 0. */
#include <asynet/asynet.h>

enum { WINS = 6, SIDES = 16 };

struct state {
    int wins;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_FIELD(struct state, wins, ASYNET_INT));

static bool pending(struct asynet_node *node)
{
    return asynet_round(node) <= WINS;
}

static void compute(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (asynet_self(node) == 2 && pending(node) && state->wins == asynet_round(node) - 1)
        state->wins += asynet_random(node, SIDES) == 2 * state->wins + 1;
}

static void check_not_ahead(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;

    if (asynet_read(run, id, "wins") == WINS &&
        asynet_round(asynet_node(run, id)) == asynet_round(asynet_node(run, 0)) + 2)
        asynet_violated(run, "node 2 won while it was two rounds ahead");
}

const struct asynet_algorithm asynet_algorithm = {
    .name = "ahead",
    .model.timing = ASYNET_ROUNDS,
    .state = &state_record,
    .compute = compute,
    .pending = pending,
    .checks.properties =
        (const struct asynet_property[]){{"not-ahead", "", check_not_ahead, NULL, ASYNET_ANY_ORDER}, {0}},
};
