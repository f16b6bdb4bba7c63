/* Consensus in rounds, despite f crashes: flood the values for f + 1 rounds, and decide the least. One of the
 * rounds has no crash, and after it all live nodes know the same values. */
#include <inttypes.h>

#include "algorithms/common/sorted.h"
#include "algorithms/problems/consensus/consensus.h"

enum { VALUES };

struct values {
    ASYNET_LIST(int64_t) values;
};

static const struct asynet_record values_record =
    ASYNET_RECORD(struct values, ASYNET_LIST_OF(struct values, values, ASYNET_INT, .forgeable = true));

struct state {
    int64_t decision;
    ASYNET_LIST(int64_t) known; /* in ascending order */
    struct values fresh;        /* learned, and not yet sent */
    int least_since;            /* the round in which it learned the least */
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_DECISION(struct state),
                  ASYNET_LIST_OF(struct state, known, ASYNET_INT, .look = ASYNET_LOOK_PROGRESS),
                  ASYNET_FIELD(struct state, fresh, ASYNET_STRUCT, .record = &values_record, .hidden = true),
                  ASYNET_FIELD(struct state, least_since, ASYNET_INT, .hidden = true));

struct settings {
    int f, rounds;
};

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct settings,
                  ASYNET_FIELD(struct settings, f, ASYNET_INT, .help = "crashes to tolerate", .initial = "1",
                               .most = 100000),
                  ASYNET_FIELD(struct settings, rounds, ASYNET_INT, .help = "before deciding; default f + 1",
                               .least = 1, .most = 100000));

static void learn(struct asynet_node *node, int64_t value)
{
    struct state *state = asynet_state(node);
    bool is_new = sorted_add(&state->known, &value, sorted_by_value);

    if (!is_new)
        return;
    asynet_append(&state->fresh.values, &value);
    if (value == state->known.at[0])
        state->least_since = asynet_round(node);
}

static void start(struct asynet_node *node)
{
    learn(node, asynet_input(node));
}

static bool is_undecided(struct asynet_node *node)
{
    return ((const struct state *)asynet_state(node))->decision == ASYNET_NONE;
}

static void multicast_fresh(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (is_undecided(node))
        asynet_send_all(node, VALUES, &state->fresh);
    asynet_clear(&state->fresh.values);
}

static void on_values(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct values *message = body;

    for (int i = 0; is_undecided(node) && i < message->values.count; i++)
        learn(node, message->values.at[i]);
}

static void decide_if_last_round(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    if (asynet_round(node) >= settings->rounds)
        state->decision = state->known.at[0];
}

static void configure(struct asynet_run *run, void *values)
{
    struct settings *settings = values;

    if (!settings->rounds)
        settings->rounds = settings->f + 1;
}

/* Theorems. */

static void measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int64_t messages = settings->rounds * asynet_edges(run);

    consensus_assume_at_most(run, settings->f);
    if (settings->rounds <= settings->f)
        asynet_assumption_broken(run, "it runs for f + 1 = %d rounds, but rounds is %d", settings->f + 1,
                                 settings->rounds);
    asynet_expect_messages(run, messages, messages, "rounds · n(n - 1)");
    asynet_expect_rounds(run, settings->rounds, settings->rounds, "rounds");
}

/* Of the correct nodes that decided the least value, the one that learned it last; or no node. */
static asynet_id last_to_learn_least(const struct asynet_run *run)
{
    asynet_id last = ASYNET_NO_NODE;
    const struct state *least = NULL;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct state *state = asynet_state_of(run, id);

        if (!asynet_is_correct(run, id) || state->decision == ASYNET_NONE)
            continue;
        if (!least || state->decision < least->decision ||
            (state->decision == least->decision && state->least_since > least->least_since)) {
            last = id;
            least = state;
        }
    }
    return last;
}

static void report(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    asynet_id last = last_to_learn_least(run);

    if (last == ASYNET_NO_NODE)
        return;

    const struct state *least = asynet_state_of(run, last);
    asynet_id ignorant = consensus_dissenter(run, least->decision);

    asynet_blank_line(run);
    if (ignorant == ASYNET_NO_NODE)
        asynet_say(run, "It is the least value that they heard of, and all knew it %s.",
                   least->least_since
                       ? asynet_text(run, "after round %d of %d", least->least_since, settings->rounds)
                       : "from the start");
    else if (least->least_since == settings->rounds)
        asynet_say(run, "Node %s learned %" PRId64 " in round %d, the last: too late to tell node %s.",
                   asynet_name(run, last), least->decision, settings->rounds, asynet_name(run, ignorant));
    else
        asynet_say(
            run, "Node %s sent %" PRId64 " in round %d, but it did not reach node %s within that round.",
            asynet_name(run, last), least->decision, least->least_since + 1, asynet_name(run, ignorant));
}

const struct asynet_algorithm sync_consensus = {
    .name = "sync-consensus",
    .summary = "consensus in f + 1 rounds of flooding, despite f crashes",
    .idea =
        "In each round a node multicasts the values that it has newly learned. After f + 1 rounds it decides "
        "the least that it knows. A node that crashes in the middle of a multicast tells only some, but "
        "one of f + 1 rounds has no crash, and after it all know the same.",
    .cost = "f + 1 rounds of n(n - 1) messages. No algorithm needs fewer rounds, when n ≥ f + 2.",
    .source = "Lynch, Distributed Algorithms: FloodSet; Vaidya, CS 425: consensus",
    .sample = "complete:4",
    .model = {ASYNET_COMPLETE, ASYNET_ROUNDS, ASYNET_CRASHES, "at most f crashes"},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[VALUES] = {"values", on_values, &values_record}, {0}},
    .inputs_below = 100,
    .configure = configure,
    .start = start,
    .round = multicast_fresh,
    .compute = decide_if_last_round,
    .pending = is_undecided,
    .problem = &asynet_consensus_problem,
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"One round short: the node with the least input tells one other, and crashes.",
             "-t complete:3 --inputs 0,1,1 --set rounds=1 --at 'round 1 crash 0 after 1 sends'", "agreement",
             "Node 1 learned 0 in round 1, the last: too late to tell node 2"},
            {"With f + 1 rounds the same crash does no harm.",
             "-t complete:3 --inputs 0,1,1 --at 'round 1 crash 0 after 1 sends'", NULL,
             "Every correct node decides 0"},
            {"No crash at all, but the node with the least input is slower than all rounds together. Compare "
             "paxos on the same links.",
             "-t complete:3 --inputs 0,1,1 --delay 10ms --link 0-1:delay=600ms --link 0-2:delay=600ms "
             "--round-time 200ms",
             "agreement", "Node 0 sent 0 in round 1, but it did not reach node 1 within that round"},
            {0}},
};
