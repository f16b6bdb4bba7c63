/* Ben-Or's binary consensus. No deterministic algorithm is sure to end in an asynchronous network with one
 * crash; this one tosses coins until enough of them fall alike. */
#include <inttypes.h>

#include "algorithms/problems/consensus/consensus.h"

enum { REPORT, PROPOSE, DECIDE }; /* messages */
enum { ROUND_ENDED };             /* notes */

/* The votes of one phase. */
struct tally {
    int votes, zeros, ones;
};

static const struct asynet_record tally_record = ASYNET_RECORD(
    struct tally, ASYNET_FIELD(struct tally, votes, ASYNET_INT),
    ASYNET_FIELD(struct tally, zeros, ASYNET_INT), ASYNET_FIELD(struct tally, ones, ASYNET_INT));

struct state {
    int64_t decision;
    int round;
    bool estimate;
    enum phase { REPORTING, PROPOSING } phase;
    ASYNET_LIST(struct tally) tallies; /* of this phase, and of later ones that others have reached */
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_DECISION(struct state), ASYNET_FIELD(struct state, round, ASYNET_INT),
    ASYNET_FIELD(struct state, estimate, ASYNET_INT, .look = ASYNET_LOOK_PROGRESS),
    ASYNET_FIELD(struct state, phase, ASYNET_ENUM, .labels = ASYNET_LABELS("reporting", "proposing")),
    ASYNET_LIST_OF(struct state, tallies, ASYNET_STRUCT, .record = &tally_record, .hidden = true));

struct vote {
    int round;
    bool value;
    bool blank; /* a proposal of no value */
};

static const struct asynet_record vote_record =
    ASYNET_RECORD(struct vote, ASYNET_FIELD(struct vote, round, ASYNET_INT),
                  ASYNET_FIELD(struct vote, value, ASYNET_BOOL, .forgeable = true),
                  ASYNET_FIELD(struct vote, blank, ASYNET_BOOL));

/* How a round ended at one node. */
struct outcome {
    int round;
    enum way { DECIDED, ADOPTED, TOSSED, WAYS } way;
};

static const struct asynet_record outcome_record = ASYNET_RECORD(
    struct outcome, ASYNET_FIELD(struct outcome, round, ASYNET_INT),
    ASYNET_FIELD(struct outcome, way, ASYNET_ENUM, .labels = ASYNET_LABELS("decided", "adopted", "tossed")));

struct settings {
    int64_t f;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, f, ASYNET_MAYBE,
                 .help = "crashes to tolerate, below n/2; default the most that it can, up to 7"));

/* A vote may come early, from a node that is some phases ahead. One that comes late is dropped. */
static void count_vote(struct state *state, enum phase phase, const struct vote *vote)
{
    int phases_ahead = 2 * (vote->round - state->round) + (int)phase - (int)state->phase;

    if (phases_ahead < 0 || state->decision != ASYNET_NONE)
        return;
    while (state->tallies.count <= phases_ahead)
        asynet_append(&state->tallies, NULL);

    struct tally *tally = &state->tallies.at[phases_ahead];

    tally->votes++;
    tally->zeros += !vote->blank && !vote->value;
    tally->ones += !vote->blank && vote->value;
}

/* Phase 1: report the estimate. */
static void begin_round(struct asynet_node *node, bool estimate)
{
    struct state *state = asynet_state(node);
    struct vote report = {state->round + 1, estimate};

    state->round++;
    state->phase = REPORTING;
    state->estimate = estimate;
    asynet_send_all(node, REPORT, &report);
    count_vote(state, REPORTING, &report);
}

/* Phase 2: propose the value that more than n/2 have reported, or else nothing. */
static void propose(struct asynet_node *node, bool value, int reports)
{
    struct state *state = asynet_state(node);
    struct vote proposal = {state->round, value, .blank = reports <= asynet_network_size(node) / 2};

    state->phase = PROPOSING;
    asynet_send_all(node, PROPOSE, &proposal);
    count_vote(state, PROPOSING, &proposal);
}

/* A node that decides stops voting, so it must tell the others, who pass it on in case it crashes midway. */
static void decide(struct asynet_node *node, bool value)
{
    struct state *state = asynet_state(node);

    if (state->decision != ASYNET_NONE)
        return;
    state->decision = state->estimate = value;
    asynet_clear(&state->tallies);
    asynet_send_all(node, DECIDE, &(struct vote){state->round, value});
}

/* If one node sees more than f proposals of a value, every node sees at least one, and adopts it. */
static void end_round(struct asynet_node *node, bool value, int proposals)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);

    if (proposals > settings->f) {
        asynet_note(node, ROUND_ENDED, &(struct outcome){state->round, DECIDED});
        decide(node, value);
    } else if (proposals > 0) {
        asynet_note(node, ROUND_ENDED, &(struct outcome){state->round, ADOPTED});
        begin_round(node, value);
    } else {
        asynet_note(node, ROUND_ENDED, &(struct outcome){state->round, TOSSED});
        begin_round(node, asynet_random(node, 2));
    }
}

/* A phase ends with n - f votes. Those of the next one may be here already. */
static void advance(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    while (state->tallies.count && state->tallies.at[0].votes >= asynet_network_size(node) - settings->f) {
        struct tally tally = state->tallies.at[0];
        bool favourite = tally.ones > tally.zeros;
        int support = favourite ? tally.ones : tally.zeros;

        asynet_remove(&state->tallies, 0);
        if (state->phase == REPORTING)
            propose(node, favourite, support);
        else
            end_round(node, favourite, support);
    }
}

static void start(struct asynet_node *node)
{
    begin_round(node, asynet_input(node));
    advance(node);
}

static void on_report(struct asynet_node *node, asynet_port from, const void *body)
{
    count_vote(asynet_state(node), REPORTING, body);
    advance(node);
}

static void on_propose(struct asynet_node *node, asynet_port from, const void *body)
{
    count_vote(asynet_state(node), PROPOSING, body);
    advance(node);
}

static void on_decide(struct asynet_node *node, asynet_port from, const void *body)
{
    decide(node, ((const struct vote *)body)->value);
}

static void configure(struct asynet_run *run, void *values)
{
    enum {
        LARGEST_DEFAULT_F = 7
    }; /* with f near n/2, about 2^f rounds pass before enough coins fall alike */
    struct settings *settings = values;
    int most = (asynet_nodes(run) - 1) / 2;

    if (settings->f == ASYNET_NONE)
        settings->f = most < LARGEST_DEFAULT_F ? most : LARGEST_DEFAULT_F;
    if (settings->f > most)
        asynet_refuse(run, "f must be below n/2, so at most %d here: two halves could decide apart", most);
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (consensus_input(run, id) != 0 && consensus_input(run, id) != 1)
            asynet_refuse(run, "inputs are 0 or 1, but node %s's is %" PRId64, asynet_name(run, id),
                          consensus_input(run, id));
}

/* Theorems. */

static int last_round(const struct asynet_run *run)
{
    int last = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct state *state = asynet_state_of(run, id);

        last = state->round > last ? state->round : last;
    }
    return last;
}

/* A traitor can undo every lucky toss. */
static void observe(struct asynet_run *run)
{
    enum { MOST_ROUNDS_WITH_A_TRAITOR = 2000 };
    const struct state *state = asynet_state_of(run, asynet_step(run)->node);

    for (asynet_id id = 0; state->round > MOST_ROUNDS_WITH_A_TRAITOR && id < asynet_nodes(run); id++)
        if (asynet_is_byzantine(run, id))
            asynet_give_up(run);
}

static void measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);

    consensus_assume_at_most(run, (int)settings->f);
    asynet_fact(run, "rounds", last_round(run));
    asynet_expect_messages(run, 0, (2 * last_round(run) + 1) * asynet_edges(run),
                           "(2 · rounds + 1) · n(n - 1)");
}

static void report(struct asynet_run *run)
{
    enum { SHOWN = 5 };
    const struct settings *settings = asynet_settings_of(run);
    int first = last_round(run) > SHOWN ? last_round(run) - SHOWN + 1 : 1, ways[SHOWN][WAYS] = {0}, count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = 0; i < count; i++) {
        const struct outcome *outcome = notes[i].body;

        if (outcome->round >= first && outcome->round < first + SHOWN)
            ways[outcome->round - first][outcome->way]++;
    }
    asynet_blank_line(run);
    if (first > 1)
        asynet_say(run, "… after %s:", asynet_count(run, first - 1, "earlier round"));
    for (int i = 0; i < SHOWN; i++)
        if (ways[i][TOSSED] || ways[i][ADOPTED] || ways[i][DECIDED])
            asynet_say(run, "Round %d: %d tossed a coin, %d adopted a proposal, %d decided.", first + i,
                       ways[i][TOSSED], ways[i][ADOPTED], ways[i][DECIDED]);
    if (consensus_dissenter(run, ASYNET_NONE) != ASYNET_NO_NODE)
        asynet_say(run,
                   "A node decides on seeing more than f = %" PRId64 " proposals, or when another tells it.",
                   settings->f);
    else
        asynet_say(run, "The nodes wait for n - f = %" PRId64 " votes, to go on.",
                   asynet_nodes(run) - settings->f);
}

const struct asynet_algorithm ben_or = {
    .name = "ben-or",
    .summary = "binary consensus with coins: always safe, and ends with probability 1",
    .idea =
        "A round has two phases, and in each a node waits for n - f votes. First all report their "
        "estimates, and a node that sees one value more than n/2 times proposes it; the others propose "
        "nothing. Then a node that sees more than f proposals decides, one that sees any adopts its value, "
        "and one that sees none tosses a coin.",
    .cost =
        "2n(n - 1) messages a round. The expected number of rounds is constant while f is about √n or less, "
        "and exponential in n when f is near n/2.",
    .source = "Ben-Or, Another Advantage of Free Choice, 1983",
    .sample = "complete:5",
    .model = {ASYNET_COMPLETE, ASYNET_ASYNCHRONOUS, ASYNET_CRASHES, "at most f crashes, and f < n/2"},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[REPORT] = {"report", on_report, &vote_record},
                                                     [PROPOSE] = {"propose", on_propose, &vote_record},
                                                     [DECIDE] = {"decide", on_decide, &vote_record},
                                                     {0}},
    .notes = (const struct asynet_note_type[]){[ROUND_ENDED] = {"round-ended", &outcome_record}, {0}},
    .inputs_below = 2,
    .configure = configure,
    .start = start,
    .problem = &asynet_consensus_problem,
    .checks.observe = observe,
    .checks.properties = (const struct asynet_property[]){CONSENSUS_UNIFORMITY, {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"Equal inputs need no coin.", "-t complete:5 --inputs 1,1,1,1,1", NULL,
             "Round 1: 0 tossed a coin"},
            {"With mixed inputs and two of five crashed, only the coins can break the tie.",
             "-t complete:5 --inputs 0,1,0,1,0 --delay 10ms --at '0ms crash 3' --at '0ms crash 4'", NULL,
             "Every correct node decides"},
            {"With half of the nodes crashed it stays safe, and stuck.",
             "-t complete:4 --at '0ms crash 2' --at '0ms crash 3'", "termination",
             "wait for n - f = 3 votes"},
            {0}},
};
