/* Agreement among traitors, in rounds. A setting picks the protocol: oral_messages.c or phase_king.c. In
 * both, a message that does not come counts as the value 0. */
#include "algorithms/agreement/byzantine_agreement/state.h"

static bool by_oral_messages(const struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    return settings->by == ORAL_MESSAGES;
}

static bool is_undecided(struct asynet_node *node)
{
    return ((const struct state *)asynet_state(node))->decision == ASYNET_NONE;
}

static void start(struct asynet_node *node)
{
    if (by_oral_messages(node))
        oral_messages_start(node);
    else
        phase_king_start(node);
}

static void send_round(struct asynet_node *node)
{
    if (!is_undecided(node))
        return;
    if (by_oral_messages(node))
        oral_messages_send(node);
    else
        phase_king_send(node);
}

static void compute(struct asynet_node *node)
{
    if (!is_undecided(node))
        return;
    if (by_oral_messages(node))
        oral_messages_compute(node);
    else
        phase_king_compute(node);
}

static void configure(struct asynet_run *run, void *values)
{
    const struct settings *settings = values;

    if (settings->by == ORAL_MESSAGES && oral_messages_count(asynet_nodes(run), settings->f) == ASYNET_NONE)
        asynet_refuse(run,
                      "oral messages grow as n^(f + 1), which is too much for n = %d and f = %d; lower f, "
                      "or try --set by=phase-king",
                      asynet_nodes(run), settings->f);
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
    .checks.properties = byzantine_properties,
    .checks.measure = byzantine_measure,
    .checks.report = byzantine_report,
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
