/* The theorems of push-sum, and the observer who stops it. */
#include <math.h>

#include "algorithms/common/progress.h"
#include "algorithms/gossip/push_sum/state.h"

/* A share that has been on its way for this many turns is no longer waited for: it may well be lost. */
enum { PATIENCE = 100 };

/* What a node must have, if no mass has been made or lost. */
struct account {
    struct mass held, in_flight; /* from it */
};

static const struct asynet_record account_record =
    ASYNET_RECORD(struct account, ASYNET_FIELD(struct account, held, ASYNET_STRUCT, .record = &mass_record),
                  ASYNET_FIELD(struct account, in_flight, ASYNET_STRUCT, .record = &mass_record));

struct ledger {
    double average;
    struct account *accounts;
    ASYNET_LIST(double) errors; /* the largest, at each turn */
    int surveyed_turn;          /* the latest in which push_sum_settled() looked at the whole network */
    bool settled;
};

static const struct asynet_record ledger_record =
    ASYNET_RECORD(struct ledger, ASYNET_FIELD(struct ledger, average, ASYNET_REAL),
                  ASYNET_PER_NODE(struct ledger, accounts, ASYNET_STRUCT, .record = &account_record),
                  ASYNET_LIST_OF(struct ledger, errors, ASYNET_REAL),
                  ASYNET_FIELD(struct ledger, surveyed_turn, ASYNET_INT),
                  ASYNET_FIELD(struct ledger, settled, ASYNET_BOOL));

static const struct state *state_of(const struct asynet_run *run, asynet_id id)
{
    return asynet_state_of(run, id);
}

static const struct settings *settings_of(const struct asynet_run *run)
{
    return asynet_settings_of(run);
}

static struct ledger *ledger_of(struct asynet_run *run)
{
    struct ledger *ledger = asynet_memory(run, &ledger_record);
    int64_t total = 0, unit = settings_of(run)->unit;

    if (ledger->errors.count)
        return ledger;
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        int64_t input = asynet_input(asynet_node(run, id));

        ledger->accounts[id].held = (struct mass){input * unit, unit};
        total += input;
    }
    ledger->average = (double)total / asynet_nodes(run);
    asynet_append(&ledger->errors, NULL);
    return ledger;
}

/* An estimate that is no number would slip through every comparison. */
static double error_of(struct asynet_run *run, asynet_id id)
{
    double error = fabs(state_of(run, id)->estimate - ledger_of(run)->average);

    return isnan(error) ? INFINITY : error;
}

static int turns_taken(struct asynet_run *run)
{
    return ledger_of(run)->errors.count - 1;
}

/* A turn's error is taken as it begins, and so shows what the turns before it did. */
void push_sum_observe(struct asynet_run *run)
{
    const struct asynet_step *step = asynet_step(run);
    struct ledger *ledger = ledger_of(run);
    int turn = state_of(run, step->node)->turn;

    if (step->message || !turn || asynet_restarts(run, step->node))
        return;
    while (ledger->errors.count <= turn)
        asynet_append(&ledger->errors, NULL);
    ledger->errors.at[turn - 1] = fmax(ledger->errors.at[turn - 1], error_of(run, step->node));
}

/* These two wrap round, as duplicated shares can make any amount of mass. */
static struct mass plus(struct mass a, struct mass b)
{
    return (struct mass){(int64_t)((uint64_t)a.sum + (uint64_t)b.sum),
                         (int64_t)((uint64_t)a.weight + (uint64_t)b.weight)};
}

static struct mass minus(struct mass a, struct mass b)
{
    return (struct mass){(int64_t)((uint64_t)a.sum - (uint64_t)b.sum),
                         (int64_t)((uint64_t)a.weight - (uint64_t)b.weight)};
}

static const struct share *share_in(const struct asynet_message *message)
{
    return message->body;
}

static struct mass in_flight_from(const struct asynet_run *run, asynet_id id)
{
    struct mass mass = {0};

    for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
        for (const struct asynet_message *message = asynet_in_flight(run, id, port); message;
             message = asynet_next_in_flight(run, message))
            mass = plus(mass, share_in(message)->mass);
    return mass;
}

/* What may have become of a node's shares. */
static const char *tell_cause(struct asynet_run *run, asynet_id id)
{
    const struct asynet_node *node = asynet_node(run, id);
    const char *mishap = asynet_witness_mishap(run, id);

    if (mishap)
        return asynet_text(run, ": a %s", mishap);
    for (asynet_port port = 0; port < asynet_degree(node); port++) {
        asynet_id other = asynet_neighbour(node, port);

        if (!asynet_is_up(run, other) || asynet_restarts(run, other))
            return asynet_text(run, ", after node %s crashed", asynet_name(run, other));
    }
    return "";
}

static void audit(struct asynet_run *run, asynet_id id, struct mass in_flight)
{
    struct account *account = &ledger_of(run)->accounts[id], found = {state_of(run, id)->mass, in_flight};
    struct mass gain = minus(plus(found.held, found.in_flight), plus(account->held, account->in_flight));
    double unit = (double)settings_of(run)->unit;

    if (gain.sum || gain.weight)
        asynet_violated(run, "node %s and its shares in flight are off by (%+.4g, %+.4g)%s",
                        asynet_name(run, id), (double)gain.sum / unit, (double)gain.weight / unit,
                        tell_cause(run, id));
    *account = found;
}

/* The total is conserved if each step conserves what it touches. A delivery moves a share between two
 * accounts; on any other step the node's links are counted again, which also finds what they have lost. */
static void check_step_conserves(struct asynet_run *run)
{
    const struct asynet_step *step = asynet_step(run);
    struct account *accounts = ledger_of(run)->accounts, *own = &accounts[step->node];

    if (step->message) {
        struct account *sender = &accounts[step->message->from];

        sender->in_flight = minus(sender->in_flight, share_in(step->message)->mass);
        own->held = plus(own->held, share_in(step->message)->mass);
    }
    audit(run, step->node, step->message ? own->in_flight : in_flight_from(run, step->node));
}

static void check_all_conserved(struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (!asynet_is_up(run, id))
            asynet_violated(run, "node %s crashed, and took its mass with it", asynet_name(run, id));
        else if (asynet_has_started(run, id))
            audit(run, id, in_flight_from(run, id));
}

struct range {
    double low, high;
    bool known;  /* it holds a value */
    bool moving; /* one of its values can still change others */
};

static void widen(struct range *range, double value, bool moving)
{
    range->low = range->known ? fmin(range->low, value) : value;
    range->high = range->known ? fmax(range->high, value) : value;
    range->known = true;
    range->moving |= moving;
}

/* Every later estimate is a weighted mean of the present ones and of the shares in flight, and so is the
 * average. Once these all lie close together, all are near it for good; half of epsilon is left for rounding.
 * After faults each part of the network ends by itself, in agreement or with too little weight to go on. */
static bool is_mixed(struct asynet_run *run)
{
    const asynet_id *components = asynet_components(run);
    struct range *ranges = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *ranges);

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        if (!asynet_is_up(run, id))
            continue;

        const struct state *state = state_of(run, id);
        struct range *range = &ranges[components[id]];

        widen(range, state->estimate, state->mass.weight >= settings_of(run)->least_weight);
        for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
            for (const struct asynet_message *message = asynet_in_flight(run, id, port); message;
                 message = asynet_next_in_flight(run, message))
                if (components[message->to] == components[id] &&
                    state->turn - share_in(message)->turn < PATIENCE)
                    widen(range, push_sum_ratio(share_in(message)->mass), true);
        if (range->moving && range->high - range->low > settings_of(run)->epsilon / 2)
            return false;
    }
    return true;
}

bool push_sum_settled(struct asynet_run *run)
{
    struct ledger *ledger = ledger_of(run);
    int turn = 1 + (int)(asynet_step(run)->time_us / settings_of(run)->period_us);

    if (ledger->surveyed_turn < turn) {
        ledger->surveyed_turn = turn;
        ledger->settled = is_mixed(run);
    }
    return ledger->settled;
}

struct outcome {
    struct range estimates;
    asynet_id worst;
    double error;
    double weight; /* at live nodes and in flight, as a part of the n that there was */
    bool overdue;  /* a share is no longer waited for */
};

static struct outcome outcome_of(struct asynet_run *run)
{
    struct outcome outcome = {.worst = ASYNET_NO_NODE};

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        outcome.weight += (double)in_flight_from(run, id).weight;
        if (!asynet_is_up(run, id))
            continue;
        outcome.weight += (double)state_of(run, id)->mass.weight;
        widen(&outcome.estimates, state_of(run, id)->estimate, false);
        if (error_of(run, id) > outcome.error) {
            outcome.worst = id;
            outcome.error = error_of(run, id);
        }
        for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++) {
            const struct asynet_message *oldest = asynet_in_flight(run, id, port);

            outcome.overdue |= oldest && state_of(run, id)->turn - share_in(oldest)->turn >= PATIENCE;
        }
    }
    outcome.weight /= (double)settings_of(run)->unit * asynet_nodes(run);
    return outcome;
}

static void check_converged(struct asynet_run *run)
{
    struct outcome outcome = outcome_of(run);

    if (outcome.error <= settings_of(run)->epsilon)
        return;
    if (outcome.overdue)
        asynet_undecided(run, "node %s is off by %.3g, but a share has been on its way for %d turns or more",
                         asynet_name(run, outcome.worst), outcome.error, PATIENCE);
    else
        asynet_violated(run, "node %s is off by %.3g", asynet_name(run, outcome.worst), outcome.error);
}

const struct asynet_property push_sum_properties[] = {
    {"mass-conserved", "at every step the sums and weights, at nodes and in flight, add up as at first",
     check_step_conserves, check_all_conserved, 0},
    {"converges", "in the end every estimate is within epsilon of the average", NULL, check_converged,
     ASYNET_LIVENESS},
    {0}};

void push_sum_measure(struct asynet_run *run)
{
    struct outcome outcome = outcome_of(run);

    asynet_fact_real(run, "average", ledger_of(run)->average);
    asynet_fact_real(run, "largest_error", outcome.error);
    asynet_fact_real(run, "weight_left", outcome.weight);
    asynet_fact(run, "turns", turns_taken(run));
    asynet_expect_messages(run, 0, (int64_t)asynet_nodes(run) * turns_taken(run), "n · turns");
}

void push_sum_report(struct asynet_run *run)
{
    const struct ledger *ledger = ledger_of(run);
    struct outcome outcome = outcome_of(run);
    int turns = turns_taken(run), last = turns > 1 ? turns - 1 : 0;
    const char *when = asynet_text(run, "after %s of %s", asynet_count(run, turns, "turn"),
                                   asynet_duration(run, settings_of(run)->period_us));

    if (!outcome.estimates.known)
        asynet_say(run, "The average is %.10g, but no node is left to estimate it.", ledger->average);
    else if (outcome.error <= settings_of(run)->epsilon)
        asynet_say(run, "The average is %.10g, and %s every estimate is within %g of it.", ledger->average,
                   when, settings_of(run)->epsilon);
    else
        asynet_say(run, "The average is %.10g, but %s the estimates run from %.6g to %.6g.", ledger->average,
                   when, outcome.estimates.low, outcome.estimates.high);
    if (fabs(outcome.weight - 1) > 1e-9)
        asynet_say(run,
                   outcome.weight < 1
                       ? "%.3g%% of the weight is left, and the estimates tend to the average of that part."
                       : "The weight has grown to %.4g%%, so some inputs count more than others.",
                   100 * outcome.weight);
    asynet_blank_line(run);
    asynet_say(run, " turn   largest error");
    for (int turn = 0; turn <= last; turn = progress_next_row(turn, last))
        asynet_say(run, "%5d   %.3g", turn, turn < last ? ledger->errors.at[turn] : outcome.error);
}
