/* Push-Sum: each node starts with (input, 1), and again and again gives half of its pair to a random
 * neighbour. The totals never change, so every node's sum / weight tends to the average. */
#include "algorithms/gossip/push_sum/state.h"

#include <math.h>

enum { SHARE };
enum { TURN };

static void start(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    state->mass = (struct mass){asynet_input(node) * settings->unit, settings->unit};
    state->estimate = push_sum_ratio(state->mass);
    if (asynet_degree(node) > 0)
        asynet_set_timer(node, TURN, settings->period_us);
}

/* An odd unit of weight stays behind with its part of the sum, so that both halves keep the ratio. */
static struct mass half_of(struct mass mass)
{
    if (mass.weight % 2 != 0) {
        mass.sum -= mass.sum / mass.weight;
        mass.weight--;
    }
    return (struct mass){mass.sum / 2, mass.weight / 2};
}

static void on_turn(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    state->turn++;
    asynet_set_timer(node, TURN, settings->period_us);
    if (state->mass.weight < settings->least_weight)
        return;

    struct share share = {half_of(state->mass), state->turn};

    state->mass.sum -= share.mass.sum;
    state->mass.weight -= share.mass.weight;
    asynet_send(node, (asynet_port)asynet_random(node, asynet_degree(node)), SHARE, &share);
}

static void on_share(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct share *share = body;
    struct state *state = asynet_state(node);
    struct mass total;

    /* Adds the share, unless that overflows: only duplicated shares can make so much mass. */
    if (__builtin_add_overflow(state->mass.sum, share->mass.sum, &total.sum) ||
        __builtin_add_overflow(state->mass.weight, share->mass.weight, &total.weight))
        return;
    state->mass = total;
    state->estimate = push_sum_ratio(total);
}

/* Settings that depend on the network. */

enum {
    SHORTEST_PERIOD_US = 20 * ASYNET_MS,
    TOTAL_BITS = 61, /* the highest bit that all the mass together may use */
    MARGIN = 256,    /* rounding is this much finer than epsilon, and the least weight this much below 1 */
};

/* Picks the finest fixed point in which one node could hold all the mass. */
static void choose_unit(struct asynet_run *run, struct settings *settings)
{
    double total = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        total += fmax(1, fabs((double)asynet_input(asynet_node(run, id))));

    double unit = ldexp(1, TOTAL_BITS - ilogb(total)), finest = (double)MARGIN * MARGIN / unit;

    if (!(settings->epsilon > 0))
        asynet_refuse(run, "epsilon must be above 0, as estimates only tend to the average");
    else if (fmin(settings->epsilon, 1) < finest)
        asynet_refuse(run, "with these inputs 64-bit fixed point resolves no epsilon below %.2g; %s",
                      finest * 1.1,
                      finest < 1 ? "raise it, or give smaller --inputs" : "give smaller --inputs");
    else
        settings->least_weight = (int64_t)(MARGIN / fmin(settings->epsilon, 1));
    settings->unit = (int64_t)unit;
}

/* With turns shorter than the delay, nodes would halve themselves away before any share came back. */
static void choose_period(struct asynet_run *run, struct settings *settings)
{
    int64_t delay_us = asynet_largest_delay(run);

    if (!settings->period_us)
        settings->period_us = delay_us > SHORTEST_PERIOD_US ? delay_us : SHORTEST_PERIOD_US;
    else if (settings->period_us < delay_us)
        asynet_refuse(run, "the period must be at least the largest delay, %s",
                      asynet_duration(run, delay_us));
}

static void configure(struct asynet_run *run, void *settings)
{
    choose_unit(run, settings);
    choose_period(run, settings);
}

const struct asynet_algorithm gossip_push_sum = {
    .name = "push-sum",
    .summary = "every node estimates the average of all inputs, by gossip",
    .idea =
        "Each node holds a sum, at first its input, and a weight, at first 1. In every turn it keeps half "
        "of both and sends half to a random neighbour, which adds them to its own. The totals never "
        "change, and the mixing drives every sum / weight to their ratio: the average. It needs no root, "
        "tree or common rounds; but unlike a rumour, a lost share is lost for good.",
    .cost =
        "At most n messages a turn. On a complete graph it takes O(log n + log 1/epsilon) turns, with high probability.",
    .source = "Kempe, Dobra and Gehrke, Gossip-Based Computation of Aggregate Information",
    .sample = "complete:8",
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){[SHARE] = {"share", on_share, &share_record, .background = true},
                                             {0}},
    .timers = (const struct asynet_timer_type[]){[TURN] = {"turn", on_turn, .background = true}, {0}},
    .inputs_below = 100,
    .configure = configure,
    .start = start,
    .settled = push_sum_settled,
    .checks = {push_sum_observe, push_sum_properties, push_sum_measure, push_sum_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"A lost share takes its mass with it. The nodes still agree, but not on the average.",
             "-t complete:8 --delay 10ms --loss 20% --channel raw", "mass-conserved",
             "of the weight is left"},
            {"On the reliable channel the same loss only keeps mass in flight for longer.",
             "-t complete:8 --delay 10ms --loss 20%", NULL, "within 0.01 of it"},
            {"A ring mixes far more slowly than a complete graph.", "-t ring:8 --delay 10ms", NULL,
             "within 0.01 of it"},
            {0}},
};
