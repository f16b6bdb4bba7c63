/* FloodMax without a clock: a node ends a round when it holds that round's message from every neighbour.
 * A neighbour can be a round ahead, so what it sends early is put aside for the next one. */
#include <string.h>

#include "algorithms/problems/election/election.h"

enum { UID };

/* What has come for one round. Of the UIDs, only the largest matters. */
struct inbox {
    int32_t count;
    int64_t largest;
};

static const struct asynet_record inbox_record =
    ASYNET_RECORD(struct inbox, ASYNET_FIELD(struct inbox, count, ASYNET_INT),
                  ASYNET_FIELD(struct inbox, largest, ASYNET_INT));

struct state {
    enum asynet_status status;
    int64_t max_uid;
    int32_t rounds; /* that it has ended */
    struct inbox this_round, next_round;
    int32_t *queued; /* without tags: how many messages have come from each neighbour */
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_STATUS(struct state),
    ASYNET_FIELD(struct state, max_uid, ASYNET_INT, .look = ASYNET_LOOK_PROGRESS),
    ASYNET_FIELD(struct state, rounds, ASYNET_INT),
    ASYNET_FIELD(struct state, this_round, ASYNET_STRUCT, .record = &inbox_record, .hidden = true),
    ASYNET_FIELD(struct state, next_round, ASYNET_STRUCT, .record = &inbox_record, .hidden = true),
    ASYNET_PER_PORT(struct state, queued, ASYNET_INT, .hidden = true));

struct uid {
    int64_t max_uid;
    int64_t round; /* none without tags */
};

static const struct asynet_record uid_record =
    ASYNET_RECORD(struct uid, ASYNET_FIELD(struct uid, max_uid, ASYNET_INT, .forgeable = true),
                  ASYNET_FIELD(struct uid, round, ASYNET_MAYBE));

struct settings {
    int64_t diameter;
    bool tags;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(
        struct settings, diameter, ASYNET_MAYBE, .most = 1000000,
        .help = "how many rounds to run; any upper bound on D works; default D, or a bound on a huge graph"),
    ASYNET_FIELD(struct settings, tags, ASYNET_BOOL, .initial = "yes",
                 .help = "a message names its round; with no, its place in the sender's queue does"));

static void begin_round_or_decide(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    int64_t tag = settings->tags ? state->rounds + 1 : ASYNET_NONE;

    if (state->rounds < settings->diameter)
        asynet_send_all(node, UID, &(struct uid){state->max_uid, tag});
    else
        state->status = state->max_uid == asynet_uid(node) ? ASYNET_LEADER : ASYNET_NONLEADER;
}

static void end_complete_rounds(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    while (state->status == ASYNET_UNKNOWN && state->this_round.count >= asynet_degree(node)) {
        if (state->this_round.count > 0 && state->this_round.largest > state->max_uid)
            state->max_uid = state->this_round.largest;
        state->rounds++;
        state->this_round = state->next_round;
        state->next_round = (struct inbox){0};
        begin_round_or_decide(node);
    }
}

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->max_uid = asynet_uid(node);
    begin_round_or_decide(node);
    end_complete_rounds(node); /* a lone node waits for nobody */
}

static void put_in(struct inbox *inbox, int64_t uid)
{
    if (inbox->count == 0 || uid > inbox->largest)
        inbox->largest = uid;
    inbox->count++;
}

/* Without tags, each neighbour's messages are counted apart. One count of all arrivals would let a fast
 * neighbour's second message stand in for a slow one's first. */
static void on_uid(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct settings *settings = asynet_settings(node);
    const struct uid *uid = body;
    struct state *state = asynet_state(node);
    int64_t round = uid->round;

    if (!settings->tags) {
        state->queued[from]++;
        round = state->queued[from];
    }
    if (round == state->rounds + 1)
        put_in(&state->this_round, uid->max_uid);
    else if (round == state->rounds + 2)
        put_in(&state->next_round, uid->max_uid);
    else
        return; /* a duplicate, or from before a restart */
    end_complete_rounds(node);
}

static void configure(struct asynet_run *run, void *values)
{
    struct settings *settings = values;

    if (settings->diameter == ASYNET_NONE)
        settings->diameter = asynet_diameter_bound(run);
}

/* Theorems. */

struct history {
    int32_t *hops;   /* from the largest UID */
    int32_t *rounds; /* each node's, when it was last compared with its neighbours */
    bool has_hops;
};

static const struct asynet_record history_record = ASYNET_RECORD(
    struct history, ASYNET_PER_NODE(struct history, hops, ASYNET_INT),
    ASYNET_PER_NODE(struct history, rounds, ASYNET_INT), ASYNET_FIELD(struct history, has_hops, ASYNET_BOOL));

static struct history *history_of(struct asynet_run *run)
{
    struct history *history = asynet_memory(run, &history_record);

    if (!history->has_hops)
        memcpy(history->hops, asynet_hops(run, election_largest(run)),
               (size_t)asynet_nodes(run) * sizeof *history->hops);
    history->has_hops = true;
    return history;
}

static void check_spread(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node, largest = election_largest(run);
    const struct state *state = asynet_state_of(run, id);
    int hops = history_of(run)->hops[id];

    if (state->rounds >= hops && state->max_uid < asynet_uid(asynet_node(run, largest)))
        asynet_violated(run, "node %s is %s from the largest UID, but lacks it after %s",
                        asynet_name(run, id), asynet_count(run, hops, "hop"),
                        asynet_count(run, state->rounds, "round"));
}

static void check_in_step(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    const struct asynet_node *node = asynet_node(run, id);
    const struct state *state = asynet_state_of(run, id);
    int32_t *compared = &history_of(run)->rounds[id];

    for (asynet_port port = 0; state->rounds != *compared && port < asynet_degree(node); port++) {
        const struct state *neighbour = asynet_state_of(run, asynet_neighbour(node, port));

        if (state->rounds > neighbour->rounds + 1)
            asynet_violated(run, "node %s has ended %d rounds, but its neighbour %s has ended %d",
                            asynet_name(run, id), state->rounds,
                            asynet_name(run, asynet_neighbour(node, port)), neighbour->rounds);
    }
    *compared = state->rounds;
}

static void measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    const int32_t *hops = history_of(run)->hops;
    int64_t messages = settings->diameter * asynet_edges(run);
    asynet_id farthest = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (hops[id] > hops[farthest])
            farthest = id;
    if (settings->diameter < hops[farthest])
        asynet_assumption_broken(run, "diameter=%d bounds all distances, but %s is %s from the largest UID",
                                 (int)settings->diameter, asynet_name(run, farthest),
                                 asynet_count(run, hops[farthest], "hop"));
    asynet_expect_messages(run, messages, messages, "diameter · 2m");
    asynet_expect_time(run, "the last node decided", asynet_elapsed(run),
                       settings->diameter * asynet_largest_delay(run), "diameter · d");
}

static void say_slowest_link(struct asynet_run *run)
{
    asynet_id from = 0;
    asynet_port slowest = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
            if (asynet_delay(run, id, port) > asynet_delay(run, from, slowest)) {
                from = id;
                slowest = port;
            }
    asynet_say(run, "Every round waits for every link, and the slowest is %s-%s (%s).",
               asynet_name(run, from), asynet_name(run, asynet_neighbour(asynet_node(run, from), slowest)),
               asynet_duration(run, asynet_delay(run, from, slowest)));
}

static void report(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    asynet_id last = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_read(run, id, "rounds") < asynet_read(run, last, "rounds"))
            last = id;

    int64_t rounds = asynet_read(run, last, "rounds");

    if (rounds < settings->diameter) {
        asynet_say(run, "Node %s has not ended round %d of %d, and holds the others back.",
                   asynet_name(run, last), (int)rounds + 1, (int)settings->diameter);
    } else if (rounds && asynet_links(run)) {
        asynet_say(run, "%s took %s, or %s each.", asynet_count(run, rounds, "simulated round"),
                   asynet_duration(run, asynet_elapsed(run)),
                   asynet_duration(run, asynet_elapsed(run) / rounds));
        say_slowest_link(run);
    }
}

const struct asynet_algorithm async_floodmax = {
    .name = "async-floodmax",
    .summary = "elects the largest UID, by simulating FloodMax's rounds",
    .idea = "In each round a node sends the largest UID that it has seen to every neighbour, and waits for "
            "that round's message from each of them. After `diameter` rounds, the node that still holds its "
            "own UID leads. The waiting makes rounds without a clock, at the pace of the slowest link.",
    .cost = "diameter · 2m messages, and time diameter · d.",
    .source = "Lynch, Distributed Algorithms: FloodMax, simulated in an asynchronous network",
    .sample = "ring:6",
    .model.assumes = "that nodes know an upper bound on the diameter",
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[UID] = {"uid", on_uid, &uid_record}, {0}},
    .configure = configure,
    .start = start,
    .problem = &asynet_election_problem,
    .checks.properties =
        (const struct asynet_property[]){ELECTION_MAX_UID,
                                         {"hop-a-round",
                                          "after r rounds the largest UID has reached all within r hops",
                                          check_spread, NULL, ASYNET_ANY_ORDER},
                                         {"in-step", "no node is more than a round ahead of a neighbour",
                                          check_in_step, NULL, ASYNET_ANY_ORDER},
                                         {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"One slow link sets the pace of every round. Compare async-opt-floodmax on the same network.",
             "-t grid:5x5 --uids shuffled --delay 10ms --link 0-1:delay=200ms", NULL,
             "the slowest is 0-1 (200 ms)"},
            {"With too few rounds the owners of the two largest UIDs never hear of each other, and both lead.",
             "-t line:5 --uids 3,0,1,2,4 --delay 10ms --set diameter=3", "one-leader", "2 leaders"},
            {"A crashed node stops its neighbours' rounds, and they stop everyone's.",
             "-t ring:8 --delay 10ms --at '0ms crash 3'", "largest-uid-leads", "No node leads"},
            {0}},
};
