/* Election by n broadcasts: every node starts a wave of bcast-ack, whose acks bring the largest UID home. */
#include "algorithms/problems/election/election.h"
#include "algorithms/problems/tree/tree.h"

enum { BCAST, ACK };
enum { MOST_NODES = 5000 };

/* One node's part in one origin's bcast-ack. */
struct wave {
    asynet_port parent;
    int32_t awaited; /* acks */
    int64_t max_uid;
};

static const struct asynet_record wave_record = ASYNET_RECORD(
    struct wave, ASYNET_FIELD(struct wave, parent, ASYNET_PORT),
    ASYNET_FIELD(struct wave, awaited, ASYNET_INT), ASYNET_FIELD(struct wave, max_uid, ASYNET_INT));

struct state {
    enum asynet_status status;
    int64_t max_uid;                /* what its own wave brought back */
    ASYNET_LIST(struct wave) waves; /* by origin */
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_STATUS(struct state),
                  ASYNET_FIELD(struct state, max_uid, ASYNET_MAYBE, .look = ASYNET_LOOK_PROGRESS),
                  ASYNET_LIST_OF(struct state, waves, ASYNET_STRUCT, .record = &wave_record, .hidden = true));

struct bcast {
    asynet_id origin;
};

static const struct asynet_record bcast_record =
    ASYNET_RECORD(struct bcast, ASYNET_FIELD(struct bcast, origin, ASYNET_NODE));

struct ack {
    asynet_id origin;
    int64_t max_uid;
};

static const struct asynet_record ack_record =
    ASYNET_RECORD(struct ack, ASYNET_FIELD(struct ack, origin, ASYNET_NODE),
                  ASYNET_FIELD(struct ack, max_uid, ASYNET_INT, .forgeable = true));

static struct wave *find_or_add_wave(struct asynet_node *node, asynet_id origin)
{
    struct state *state = asynet_state(node);

    while (state->waves.count <= origin)
        asynet_append(&state->waves, NULL);
    return &state->waves.at[origin];
}

static void finish(struct asynet_node *node, asynet_id origin)
{
    struct state *state = asynet_state(node);
    const struct wave *wave = find_or_add_wave(node, origin);

    if (origin == asynet_self(node)) {
        state->max_uid = wave->max_uid;
        state->status = state->max_uid == asynet_uid(node) ? ASYNET_LEADER : ASYNET_NONLEADER;
    } else {
        asynet_send(node, wave->parent, ACK, &(struct ack){origin, wave->max_uid});
    }
}

static void pass_on(struct asynet_node *node, asynet_id origin, asynet_port parent)
{
    struct wave *wave = find_or_add_wave(node, origin);

    wave->parent = parent;
    wave->awaited = parent == ASYNET_NO_PORT ? asynet_degree(node) : asynet_degree(node) - 1;
    wave->max_uid = asynet_uid(node);
    asynet_send_all_but(node, parent, BCAST, &(struct bcast){origin});
    if (wave->awaited == 0)
        finish(node, origin);
}

static void start(struct asynet_node *node)
{
    pass_on(node, asynet_self(node), ASYNET_NO_PORT);
}

static void on_bcast(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct bcast *bcast = body;

    if (bcast->origin == asynet_self(node) || find_or_add_wave(node, bcast->origin)->parent != ASYNET_NO_PORT)
        asynet_send(node, from, ACK, &(struct ack){bcast->origin, asynet_uid(node)});
    else
        pass_on(node, bcast->origin, from);
}

static void on_ack(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct ack *ack = body;
    struct wave *wave = find_or_add_wave(node, ack->origin);

    if (ack->max_uid > wave->max_uid)
        wave->max_uid = ack->max_uid;
    if (wave->awaited == 0)
        return; /* a duplicate, or from before a restart */
    wave->awaited--;
    if (wave->awaited == 0)
        finish(node, ack->origin);
}

static void configure(struct asynet_run *run, void *settings)
{
    if (asynet_nodes(run) > MOST_NODES)
        asynet_refuse(run,
                      "every node keeps a wave for every other, so it takes at most %d nodes; "
                      "try async-opt-floodmax",
                      MOST_NODES);
}

/* Theorems. */

static void measure(struct asynet_run *run)
{
    int64_t messages = 2 * flood_messages(run) * asynet_nodes(run);

    asynet_expect_messages(run, messages, messages, "2n(2m - (n - 1))");
}

static void report(struct asynet_run *run)
{
    int waiting = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        waiting += asynet_is_up(run, id) && asynet_read(run, id, "status") == ASYNET_UNKNOWN;
    if (waiting)
        asynet_say(run, "%s of %d did not come back, and a node decides only when its own does.",
                   asynet_count(run, waiting, "wave"), asynet_nodes(run));
    else
        asynet_say(run, "Each node found out for itself: %s of %s, with no knowledge of the diameter.",
                   asynet_count(run, asynet_nodes(run), "wave"),
                   asynet_count(run, 2 * flood_messages(run), "message"));
}

const struct asynet_algorithm bcast_ack_election = {
    .name = "bcast-ack-election",
    .summary = "elects the largest UID: every node asks the whole network",
    .idea = "Every node is the root of a bcast-ack of its own, and each ack carries the largest UID of the "
            "subtree that it speaks for. When a node's own wave is back it knows the largest UID of all, and "
            "leads if that is its own. It needs no bound on the diameter, and no node is special.",
    .cost = "2n(2m - (n - 1)) messages, and memory for n waves at each node.",
    .source = "Lynch, Distributed Algorithms: leader election by AsynchBcastAck",
    .sample = "ring:6",
    .state = &state_record,
    .messages =
        (const struct asynet_message_type[]){
            [BCAST] = {"bcast", on_bcast, &bcast_record}, [ACK] = {"ack", on_ack, &ack_record}, {0}},
    .configure = configure,
    .start = start,
    .problem = &asynet_election_problem,
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"Knowing nothing has a price: async-floodmax, which is told the diameter, takes 56 messages here.",
             "-t complete:8 --delay 10ms", NULL, "784 = 2n(2m - (n - 1))"},
            {"Every wave needs every node, so one crash leaves all undecided.",
             "-t ring:6 --delay 100ms --at '50ms crash 2'", "largest-uid-leads", "No node leads"},
            {0}},
};
