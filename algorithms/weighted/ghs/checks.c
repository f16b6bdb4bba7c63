/* The theorems of ghs. Each invariant held before the step, so it looks only at the node that took it. */
#include <math.h>

#include "algorithms/problems/weights/weights.h"
#include "algorithms/weighted/ghs/state.h"

static const struct state *state_of(const struct asynet_run *run, asynet_id id)
{
    return asynet_state_of(run, id);
}

/* Stricter than the problem, which takes any tree of the least weight. */
static void check_kruskal(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    const struct state *state = state_of(run, id);

    for (asynet_port port = 0, degree = asynet_degree(asynet_node(run, id)); port < degree; port++) {
        if (!state->branches[port] && !state->rejected[port])
            continue;

        bool belongs = asynet_minimum(run, id, port) == ASYNET_IN_KRUSKALS_MST;

        if (belongs ? state->rejected[port] : state->branches[port])
            asynet_violated(run, "node %s %s the link %s, which is %sin Kruskal's tree", asynet_name(run, id),
                            belongs ? "rejected" : "took", show_weighted_link(run, id, port),
                            belongs ? "" : "not ");
    }
}

static void check_levels(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    int level = state_of(run, id)->level;

    if (ldexp(1, level) > asynet_nodes(run))
        asynet_violated(run, "node %s is at level %d, which takes %.0f nodes, but there are %d",
                        asynet_name(run, id), level, ldexp(1, level), asynet_nodes(run));
}

static asynet_id first_halted(const struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (state_of(run, id)->halted)
            return id;
    return ASYNET_NO_NODE;
}

/* A node that has halted takes no more steps, so this walk is made twice in a run. */
static void check_halts_last(struct asynet_run *run)
{
    asynet_id halted = asynet_step(run)->node;
    const struct state *state = state_of(run, halted);

    for (asynet_id id = 0; state->halted && id < asynet_nodes(run); id++)
        if (asynet_compare_links(state_of(run, id)->core, state->core) != 0) {
            asynet_violated(run, "node %s halted while %s was outside its fragment", asynet_name(run, halted),
                            asynet_name(run, id));
            return;
        }
}

static void check_halted(struct asynet_run *run)
{
    if (first_halted(run) == ASYNET_NO_NODE)
        asynet_violated(run, "no node has halted");
}

const struct asynet_property ghs_properties[] = {
    {"kruskal", "with ties broken by UIDs, every branch is in Kruskal's tree, and no rejected link is",
     check_kruskal, NULL, ASYNET_WEIGHTED | ASYNET_ANY_ORDER},
    {"levels", "no level is above log₂ n", check_levels, NULL, ASYNET_ANY_ORDER},
    {"core-halts", "the last core halts, and only when its fragment holds every node", check_halts_last,
     check_halted, ASYNET_LIVENESS | ASYNET_ANY_ORDER},
    {0},
};

static int highest_level(const struct asynet_run *run)
{
    int highest = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (state_of(run, id)->level > highest)
            highest = state_of(run, id)->level;
    return highest;
}

/* A link is a branch or is rejected, and either takes two messages. */
void ghs_measure(struct asynet_run *run)
{
    int64_t m = asynet_links(run);
    double n = asynet_nodes(run);

    asynet_fact(run, "levels", highest_level(run));
    asynet_expect_messages(run, 2 * m, (int64_t)(5 * n * log2(n)) + 2 * m, "2m to 5n log₂ n + 2m");
}

void ghs_report(struct asynet_run *run)
{
    asynet_id halted = first_halted(run);

    if (asynet_nodes(run) == 1)
        return;
    asynet_blank_line(run);
    asynet_say(run, "The fragments rose to level %d, of the %d that %d nodes allow.", highest_level(run),
               (int)log2(asynet_nodes(run)), asynet_nodes(run));
    if (halted == ASYNET_NO_NODE)
        asynet_say(run, "No node knows of an end: a fragment still waits for an answer.");
    else
        asynet_say(run, "The last core is the link %s, and only its ends know that the tree is whole.",
                   show_weighted_link(run, halted, state_of(run, halted)->in_branch));
}
