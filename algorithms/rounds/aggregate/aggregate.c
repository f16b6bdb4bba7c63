/* Global computation by convergecast: each parent reply of SynchBFS carries the aggregate of its subtree. */
#include "algorithms/common/sorted.h"
#include "algorithms/rounds/aggregate/state.h"

enum { SEARCH, PARENT, NONPARENT };

static int by_input(const void *one, const void *other)
{
    const struct tally *a = one, *b = other;

    return compare_numbers(a->input, b->input);
}

static void add_tallies(struct partial *ours, const struct partial *theirs)
{
    for (int i = 0; i < theirs->tallies.count; i++) {
        const struct tally *tally = &theirs->tallies.at[i];
        struct tally *known = sorted_find(&ours->tallies, tally, by_input);

        if (known)
            known->votes += tally->votes;
        else
            sorted_add(&ours->tallies, tally, by_input);
    }
}

static void combine(const struct settings *settings, struct partial *ours, const struct partial *theirs)
{
    switch (settings->op) {
    case SUM:
    case AVG: /* unsigned, since a duplicate or a lie may overflow the sum */
        ours->value = (int64_t)((uint64_t)ours->value + (uint64_t)theirs->value);
        break;
    case MIN:
        if (ours->count == 0 || theirs->value < ours->value)
            ours->value = theirs->value;
        break;
    case MAX:
        if (ours->count == 0 || theirs->value > ours->value)
            ours->value = theirs->value;
        break;
    case VOTE:
        add_tallies(ours, theirs);
        break;
    }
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

static void conclude_when_done(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    if (asynet_is_root(node) && has_all_replies(state) && state->result == ASYNET_NONE)
        state->result = settings->op == VOTE ? winner(&state->partial) : state->partial.value;
}

static void mark(struct asynet_node *node, asynet_port parent)
{
    struct state *state = asynet_state(node);

    state->parent = parent;
    state->depth = asynet_round(node);
    state->unanswered = asynet_degree(node);
    asynet_send_all(node, SEARCH, NULL);
}

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    struct tally vote = {.input = asynet_input(node), .votes = 1};
    struct partial own = {.count = 1, .value = asynet_input(node), .tallies = {.at = &vote, .count = 1}};

    combine(asynet_settings(node), &state->partial, &own);
    if (asynet_is_root(node))
        mark(node, ASYNET_NO_PORT);
    conclude_when_done(node); /* a lone node needs no round */
}

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct state *state = asynet_state(node);

    if (state->depth == ASYNET_NONE)
        mark(node, from);
    else
        asynet_send(node, from, NONPARENT, NULL);
}

static void count_reply(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->unanswered--;
    if (state->unanswered == 0 && state->parent != ASYNET_NO_PORT)
        asynet_send(node, state->parent, PARENT, &state->partial);
}

static void on_parent(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct partial *subtree = body;
    struct state *state = asynet_state(node);

    combine(asynet_settings(node), &state->partial, subtree);
    count_reply(node);
}

static void on_nonparent(struct asynet_node *node, asynet_port from, const void *body)
{
    count_reply(node);
}

static bool sums_fit(const struct asynet_run *run)
{
    int64_t room = INT64_MAX - 1; /* the largest number stands for none */

    for (asynet_id id = 0; id < asynet_nodes(run) && room >= 0; id++) {
        int64_t input = asynet_input(asynet_node(run, id));

        room -= input < 0 ? -input : input;
    }
    return room >= 0;
}

static void configure(struct asynet_run *run, void *values)
{
    const struct settings *settings = values;

    if ((settings->op == SUM || settings->op == AVG) && !sums_fit(run))
        asynet_refuse(run, "a sum of these inputs may not fit in 64 bits; give smaller --inputs");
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
                                                     [PARENT] = {"parent", on_parent, &partial_record},
                                                     [NONPARENT] = {"nonparent", on_nonparent},
                                                     {0}},
    .inputs_below = 10,
    .configure = configure,
    .start = start,
    .compute = conclude_when_done,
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
