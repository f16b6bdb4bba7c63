/* Global computation by convergecast: each parent reply of SynchBFS carries the aggregate of its subtree. */
#include "algorithms/rounds/aggregate/state.h"

enum { SEARCH, PARENT, NONPARENT };

static const struct asynet_record tally_record =
    ASYNET_RECORD(struct tally, ASYNET_FIELD(struct tally, input, ASYNET_INT),
                  ASYNET_FIELD(struct tally, votes, ASYNET_INT));

static const struct asynet_record partial_record =
    ASYNET_RECORD(struct partial, ASYNET_FIELD(struct partial, count, ASYNET_INT),
                  ASYNET_FIELD(struct partial, value, ASYNET_INT, .forgeable = true),
                  ASYNET_LIST_OF(struct partial, tallies, ASYNET_STRUCT, .record = &tally_record));

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, WAVE_FIELDS, ASYNET_FIELD(struct state, partial, ASYNET_STRUCT, .record = &partial_record),
    ASYNET_FIELD(struct state, result, ASYNET_MAYBE, .hidden = true));

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, op, ASYNET_ENUM, .initial = "sum",
                 .labels = ASYNET_LABELS("sum", "avg", "min", "max", "vote"),
                 .help = "what to compute; a vote picks the commonest input, and of several the least"));

static void configure(struct asynet_run *run, void *chosen)
{
    const struct settings *settings = chosen;
    int64_t room = INT64_MAX - 1;

    for (asynet_id id = 0;
         (settings->op == SUM || settings->op == AVG) && room >= 0 && id < asynet_nodes(run); id++) {
        int64_t input = asynet_input(asynet_node(run, id));

        room -= input < 0 ? -input : input;
    }
    if (room < 0)
        asynet_refuse(run, "a sum of these inputs may not fit in 64 bits; give smaller --inputs");
}

static void add_tallies(struct partial *ours, const struct partial *theirs)
{
    for (int i = 0, place = 0; i < theirs->tallies.count; i++) {
        const struct tally *tally = &theirs->tallies.at[i];

        while (place < ours->tallies.count && ours->tallies.at[place].input < tally->input)
            place++;
        if (place < ours->tallies.count && ours->tallies.at[place].input == tally->input)
            ours->tallies.at[place].votes += tally->votes;
        else
            asynet_insert(&ours->tallies, place, tally);
    }
}

static void combine(const struct settings *settings, struct partial *ours, const struct partial *theirs)
{
    if (settings->op == VOTE)
        add_tallies(ours, theirs);
    else if (settings->op == SUM || settings->op == AVG) /* a duplicate or a lie may overflow it */
        ours->value = (int64_t)((uint64_t)ours->value + (uint64_t)theirs->value);
    else if (!ours->count ||
             (settings->op == MIN ? theirs->value < ours->value : theirs->value > ours->value))
        ours->value = theirs->value;
    ours->count += theirs->count;
}

static int64_t winner(const struct partial *partial)
{
    struct tally best = {0};

    for (int i = 0; i < partial->tallies.count; i++)
        if (partial->tallies.at[i].votes > best.votes)
            best = partial->tallies.at[i];
    return best.input;
}

static void conclude(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    if (asynet_is_root(node) && wave_is_done(&state->wave) && state->result == ASYNET_NONE)
        state->result = settings->op == VOTE ? winner(&state->partial) : state->partial.value;
}

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    struct tally vote = {asynet_input(node), 1};

    combine(asynet_settings(node), &state->partial, &(struct partial){1, asynet_input(node), {&vote, 1}});
    if (asynet_is_root(node))
        wave_mark(node, &state->wave, ASYNET_NO_PORT, SEARCH, NULL);
    conclude(node); /* a lone node needs no round */
}

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (!wave_is_marked(&state->wave))
        wave_mark(node, &state->wave, from, SEARCH, NULL);
    else
        asynet_send(node, from, NONPARENT, NULL);
}

static void on_reply(struct asynet_node *node, asynet_port from, const void *subtree)
{
    struct state *state = asynet_state(node);

    if (subtree) /* only a parent reply has a body */
        combine(asynet_settings(node), &state->partial, subtree);
    if (wave_take_reply(&state->wave))
        asynet_send(node, state->wave.parent, PARENT, &state->partial);
}

const struct asynet_algorithm sync_aggregate = {
    .name = "aggregate",
    .summary = "the sum, average, least, largest or commonest input, gathered up a breadth-first tree",
    .idea = "The root builds a tree as sync-bfs does, with replies. A node whose searches are all answered "
            "combines its own input with what its children sent, and passes that on in its parent reply. "
            "Each node has one parent, so each input reaches the root once.",
    .cost = "2E messages, of which n - 1 carry a value, in 2e + 2 rounds.",
    .source = "Lynch, Distributed Algorithms: applications of SynchBFS",
    .sample = "grid:3x3",
    .model = {ASYNET_UNDIRECTED, ASYNET_ROUNDS},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[SEARCH] = {"search", on_search},
                                                     [PARENT] = {"parent", on_reply, &partial_record},
                                                     [NONPARENT] = {"nonparent", on_reply},
                                                     {0}},
    .inputs_below = 10,
    .configure = configure,
    .start = start,
    .compute = conclude,
    .checks = {NULL, sync_aggregate_properties, sync_aggregate_measure, sync_aggregate_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"Two paths lead from the far side of a ring, but its input takes only one.",
             "-t ring:6 --inputs 1,2,3,4,5,6", NULL, "The sum is 21"},
            {"Most of the root's subtrees vote 0, yet 1 wins: tallies travel, not winners.",
             "-t r-a,r-b,r-c,c-d,d-e,e-f --inputs 0,0,0,1,1,1,1 --set op=vote", NULL, "The winner is 1"},
            {"One crash, and the root waits for ever.", "-t ring:6 --delay 10ms --at 'round 3 crash 3'",
             "right-answer", "has no answer"},
            {0}},
};
