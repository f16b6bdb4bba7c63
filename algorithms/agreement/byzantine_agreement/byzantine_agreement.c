/* Agreement among traitors, in rounds: by oral_messages.c or by phase_king.c. */
#include <inttypes.h>

#include "algorithms/agreement/byzantine_agreement/state.h"

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, by, ASYNET_ENUM, .labels = ASYNET_LABELS("oral-messages", "phase-king"),
                 .help = "agree on the root's input, or on all nodes' inputs", .initial = "oral-messages"),
    ASYNET_FIELD(struct settings, f, ASYNET_INT, .help = "traitors to tolerate", .initial = "1",
                 .most = 10000));

static const struct asynet_record order_record =
    ASYNET_RECORD(struct order, ASYNET_FIELD(struct order, value, ASYNET_INT, .forgeable = true),
                  ASYNET_LIST_OF(struct order, path, ASYNET_NODE));

static const struct asynet_record opinion_record =
    ASYNET_RECORD(struct opinion, ASYNET_FIELD(struct opinion, value, ASYNET_INT, .forgeable = true));

static const struct asynet_record phase_end_record =
    ASYNET_RECORD(struct phase_end, ASYNET_FIELD(struct phase_end, kept, ASYNET_BOOL));

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_DECISION(struct state),
                  ASYNET_PER_NODE(struct state, votes, ASYNET_MAYBE, .hidden = true),
                  ASYNET_LIST_OF(struct state, heard, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct state, preference, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct state, decree, ASYNET_INT, .hidden = true));

/* Boyer and Moore: when unequal values cancel in pairs, only a majority is sure to be left. */
struct majority byzantine_majority(const int64_t *values, int count)
{
    struct majority majority = {0};

    for (int i = 0, lead = 0; i < count; i++) {
        if (!lead)
            majority.value = values[i];
        lead += values[i] == majority.value ? 1 : -1;
    }
    for (int i = 0; i < count; i++)
        majority.votes += values[i] == majority.value;
    return majority.votes > count / 2 ? majority : (struct majority){0};
}

static bool is_oral(const struct settings *settings)
{
    return settings->by == ORAL_MESSAGES;
}

static void configure(struct asynet_run *run, void *values)
{
    const struct settings *settings = values;

    if (is_oral(settings) && oral_messages_count(asynet_nodes(run), settings->f) == ASYNET_NONE)
        asynet_refuse(run,
                      "oral messages grow as n^(f + 1), which is too much for n = %d and f = %d; lower f, "
                      "or try --set by=phase-king",
                      asynet_nodes(run), settings->f);
}

static void start(struct asynet_node *node)
{
    (is_oral(asynet_settings(node)) ? oral_messages_start : phase_king_start)(node);
}

static bool is_undecided(struct asynet_node *node)
{
    return ((const struct state *)asynet_state(node))->decision == ASYNET_NONE;
}

static void send_round(struct asynet_node *node)
{
    if (is_undecided(node))
        (is_oral(asynet_settings(node)) ? oral_messages_send : phase_king_send)(node);
}

static void compute(struct asynet_node *node)
{
    if (is_undecided(node))
        (is_oral(asynet_settings(node)) ? oral_messages_compute : phase_king_compute)(node);
}

/* Theorems. */

static void check_validity(struct asynet_run *run)
{
    asynet_id commander = asynet_root_of(run);
    int64_t order = consensus_input(run, commander);
    asynet_id rebel = consensus_dissenter(run, order);

    if (!is_oral(asynet_settings_of(run)))
        consensus_check_unanimity(run);
    else if (!asynet_is_correct(run, commander))
        asynet_holds(run, "the commander is faulty, so any decision is valid");
    else if (rebel == ASYNET_NO_NODE)
        asynet_holds(run, "no loyal lieutenant goes against the loyal commander");
    else
        asynet_violated(run, "the loyal commander ordered %" PRId64 ", but node %s decided %" PRId64, order,
                        asynet_name(run, rebel), consensus_decision(run, rebel));
}

static void measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int n = asynet_nodes(run), f = settings->f, factor = is_oral(settings) ? 3 : 4;
    int64_t messages = is_oral(settings) ? oral_messages_count(n, f) : (f + 1) * ((int64_t)n * n - 1);

    consensus_measure(run);
    consensus_assume_at_most(run, f);
    if (n <= factor * f)
        asynet_assumption_broken(run, "n > %df, but n = %d and f = %d", factor, n, f);
    asynet_expect_messages(run, messages, messages,
                           is_oral(settings) ? "Σ (n - 1)…(n - k), for k = 1…f + 1" : "(f + 1)(n² - 1)");
    if (!is_oral(settings))
        asynet_expect_rounds(run, 2 * (f + 1), 2 * (f + 1), "2(f + 1)");
    else if (n >= f + 2)
        asynet_expect_rounds(run, f + 1, f + 1, "f + 1");
}

static void report(struct asynet_run *run)
{
    consensus_report(run);
    asynet_blank_line(run);
    (is_oral(asynet_settings_of(run)) ? oral_messages_report : phase_king_report)(run);
}

const struct asynet_algorithm byzantine_agreement = {
    .name = "byzantine-agreement",
    .summary = "agreement in rounds, though f traitors say what they like",
    .idea =
        "By oral messages, the root is the commander and sends its input; for f rounds the lieutenants relay "
        "all that they hear, and then take majorities of majorities. By phase king, every node has an "
        "input; in each of f + 1 phases all vote, and a node obeys that phase's king unless its own "
        "majority is above n/2 + f. The root is the first king. A tie, or a missing message, counts as 0.",
    .cost = "Oral messages: f + 1 rounds, and Σ (n - 1)(n - 2)…(n - k) messages for k = 1…f + 1. Phase king: "
            "2(f + 1) rounds, and (f + 1)(n² - 1) messages.",
    .source = "Lamport, Shostak and Pease, The Byzantine Generals Problem, 1982; Berman and Garay, 1989",
    .sample = "complete:5",
    .model = {ASYNET_COMPLETE, ASYNET_ROUNDS, ASYNET_CRASHES | ASYNET_TRAITORS,
              "at most f faulty nodes, and n > 3f for oral messages or n > 4f for phase king"},
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){[ORDER] = {"order", oral_messages_on_order, &order_record},
                                             [VOTE] = {"vote", phase_king_on_vote, &opinion_record},
                                             [DECREE] = {"decree", phase_king_on_decree, &opinion_record},
                                             {0}},
    .notes = (const struct asynet_note_type[]){[PHASE_ENDED] = {"phase-ended", &phase_end_record}, {0}},
    .inputs_below = 2,
    .configure = configure,
    .start = start,
    .round = send_round,
    .compute = compute,
    .pending = is_undecided,
    .checks.observe = consensus_observe,
    .checks.properties =
        (const struct asynet_property[]){
            CONSENSUS_AGREEMENT,
            {"validity",
             "a loyal commander's order is decided; by phase king, an input that all loyal nodes share", NULL,
             check_validity, 0},
            CONSENSUS_TERMINATION,
            CONSENSUS_INTEGRITY,
            {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"Three generals: the loyal commander sends 1, the traitor relays 0, and the lieutenant "
             "cannot tell which of them lies.",
             "-t complete:3 --inputs 1,1,1 --byzantine 2:always=0", "validity",
             "Node 1 has 1 directly, 0 via 2: no majority, so 0"},
            {"A fourth general outvotes the traitor.",
             "-t complete:4 --inputs 1,1,1,1 --byzantine 2:always=0", NULL, "Every correct node decides 1"},
            {"A two-faced commander cannot split them either.", "-t complete:4 --byzantine 0:two-faced", NULL,
             "Every correct node decides 0"},
            {"Tolerating a second traitor is dear.", "-t complete:7 --set f=2", NULL, "156 messages"},
            {"Phase king needs n > 4f: with four nodes, a first king that lies turns them all.",
             "-t complete:4 --set by=phase-king --inputs 1,1,1,1 --byzantine 0:always=0", "validity",
             "3 obeyed king 0, a traitor"},
            {"With five it does not.",
             "-t complete:5 --set by=phase-king --inputs 1,1,1,1,1 --byzantine 0:always=0", NULL,
             "Every correct node decides 1"},
            {0}},
};
