/* Broadcast in rounds: the payload rides on the searches of SynchBFS, or follows on its finished tree. */
#include <inttypes.h>

#include "algorithms/common/progress.h"
#include "algorithms/rounds/shared/bfs.h"
#include "algorithms/rounds/shared/reply.h"

enum { PAYLOAD = FLOODED_REPLY + 1 };

struct state {
    asynet_port parent;
    int unanswered; /* searches */
    int64_t depth;  /* none until the node is marked */
    bool *children;
    flooded_replies seen;

    bool informed;
    int64_t payload; /* its checksum: the bytes are passed on at once, and need not be kept */
    int64_t informed_in_round;
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_PARENT(struct state),
    ASYNET_FIELD(struct state, depth, ASYNET_MAYBE, .look = ASYNET_LOOK_CAPTION),
    ASYNET_FIELD(struct state, unanswered, ASYNET_INT, .hidden = true),
    ASYNET_PER_PORT(struct state, children, ASYNET_BOOL),
    ASYNET_LIST_OF(struct state, seen, ASYNET_STRUCT, .record = &flooded_reply_record, .hidden = true),
    ASYNET_INFORMED(struct state), ASYNET_FIELD(struct state, payload, ASYNET_MAYBE),
    ASYNET_FIELD(struct state, informed_in_round, ASYNET_MAYBE, .hidden = true));

struct payload {
    ASYNET_LIST(char) bytes;
};

static const struct asynet_record payload_record =
    ASYNET_RECORD(struct payload, ASYNET_LIST_OF(struct payload, bytes, ASYNET_BYTE, .forgeable = true));

struct settings {
    enum { FLOOD, TREE } via;
    int size;
};

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct settings,
                  ASYNET_FIELD(struct settings, via, ASYNET_ENUM, .labels = ASYNET_LABELS("flood", "tree"),
                               .initial = "flood",
                               .help = "the payload rides on every search, or follows on the finished tree"),
                  ASYNET_FIELD(struct settings, size, ASYNET_INT, .initial = "1000", .most = 16 << 20,
                               .help = "of the payload, in bytes"));

/* The FNV-1a hash. */
static uint32_t checksum(const struct payload *payload)
{
    uint32_t hash = 2166136261U;

    for (int i = 0; i < payload->bytes.count; i++)
        hash = (hash ^ (unsigned char)payload->bytes.at[i]) * 16777619U;
    return hash;
}

static struct payload make_payload(struct asynet_node *node, int size)
{
    struct payload payload = {{asynet_scratch(node, (size_t)size, 1), size}};

    /* A prime period shows up pieces that were put together in the wrong order. */
    for (int i = 0; i < size; i++)
        payload.bytes.at[i] = (char)(i % 127);
    return payload;
}

static void mark(struct asynet_node *node, asynet_port parent)
{
    struct state *state = asynet_state(node);

    state->parent = parent;
    state->depth = asynet_round(node);
    state->unanswered = bfs_out_degree(node);
}

static void accept_and_pass_on(struct asynet_node *node, asynet_port from, const struct payload *payload)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    state->informed = true;
    state->payload = checksum(payload);
    state->informed_in_round = asynet_round(node);
    if (settings->via == FLOOD) {
        mark(node, from);
        asynet_send_all(node, PAYLOAD, payload);
    } else {
        for (asynet_port port = 0; port < asynet_degree(node); port++)
            if (state->children[port])
                asynet_send(node, port, PAYLOAD, payload);
    }
}

static void begin_when_ready(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);
    bool ready = settings->via == FLOOD || state->unanswered <= 0;

    if (asynet_is_root(node) && ready && !state->informed) {
        struct payload payload = make_payload(node, settings->size);

        accept_and_pass_on(node, ASYNET_NO_PORT, &payload);
    }
}

static void start(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    if (settings->via == TREE && asynet_is_root(node)) {
        mark(node, ASYNET_NO_PORT);
        asynet_send_all(node, SEARCH, NULL);
    }
    begin_when_ready(node);
}

static void on_payload(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct state *state = asynet_state(node);

    if (!state->informed)
        accept_and_pass_on(node, from, body);
}

/* With via=tree, the tree is first built as in sync-bfs with child pointers. */

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (state->depth == ASYNET_NONE) {
        mark(node, from);
        asynet_send_all(node, SEARCH, NULL);
    } else {
        reply_send(node, &state->seen, from, NONPARENT);
    }
}

static void count_reply(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->unanswered--;
    if (state->unanswered == 0 && state->parent != ASYNET_NO_PORT)
        reply_send(node, &state->seen, state->parent, PARENT);
}

static void on_parent(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->children[from] = true;
    count_reply(node);
}

static void on_nonparent(struct asynet_node *node, asynet_port from, const void *body)
{
    count_reply(node);
}

static void on_flooded_reply(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    reply_relay(node, &state->seen, body, on_parent, on_nonparent);
}

/* Theorems. */

static void check_copies(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    bool flood = settings->via == FLOOD;
    int64_t copies = asynet_sent_of_type(run, PAYLOAD);
    int64_t expected = flood ? asynet_edges(run) : asynet_nodes(run) - 1;
    const char *formula = flood ? "E" : "n - 1";

    if (copies != expected)
        asynet_violated(run, "%" PRId64 " sent, where %s gives %" PRId64, copies, formula, expected);
    else
        asynet_holds(run, "%" PRId64 " = %s", copies, formula);
}

static void expect_tree_costs(struct asynet_run *run)
{
    int64_t edges = asynet_edges(run), copies = asynet_nodes(run) - 1, height = asynet_eccentricity(run);
    int64_t messages = 2 * edges + copies, rounds = bfs_rounds_with_replies(height) + height;

    if (asynet_is_directed(run)) {
        asynet_expect_messages(run, messages, edges + edges * edges + copies, "2E + n - 1 to E + E² + n - 1");
    } else {
        asynet_expect_messages(run, messages, messages, "2E + n - 1");
        asynet_expect_rounds(run, rounds, rounds, rounds ? "3e + 2" : "e");
    }
}

static void measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);

    asynet_fact(run, "payload_copies", asynet_sent_of_type(run, PAYLOAD));
    asynet_fact(run, "payload_bytes", asynet_sent_of_type(run, PAYLOAD) * settings->size);
    if (settings->via == FLOOD)
        bfs_expect_search_costs(run);
    else
        expect_tree_costs(run);
}

static int64_t round_informed(struct asynet_run *run, asynet_id id)
{
    const struct state *state = asynet_state_of(run, id);

    return state->informed_in_round;
}

static void report(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int64_t copies = asynet_sent_of_type(run, PAYLOAD);
    const char *cost = asynet_text(run, "%s, %s in all", asynet_count(run, copies, "time"),
                                   asynet_count(run, copies * settings->size, "byte"));

    if (settings->via == FLOOD)
        asynet_say(run, "The flood sent the payload %s; a tree would send it %s.", cost,
                   asynet_count(run, asynet_nodes(run) - 1, "time"));
    else
        asynet_say(run, "The tree took %s to build, and sent the payload %s.",
                   asynet_count(run, asynet_sent(run) - copies, "small message"), cost);
    progress_draw(run, progress_count(run, round_informed), "have the payload");
}

const struct asynet_algorithm sync_broadcast = {
    .name = "broadcast",
    .summary = "the root's payload reaches every node, by a flood or down a breadth-first tree",
    .idea =
        "With via=flood the payload is the search of sync-bfs: it is as fast as can be, but crosses every "
        "edge. With via=tree small messages first build a tree with child pointers, and when the root "
        "learns that it is complete, the payload follows it and reaches each node once.",
    .cost = "A flood sends E copies, and all have one after e rounds. A tree carries n - 1 copies; on an "
            "undirected graph it first takes 2E small messages, and 3e + 2 rounds in all.",
    .source = "Lynch, Distributed Algorithms: applications of SynchBFS",
    .sample = "grid:3x3",
    .model = {ASYNET_STRONGLY_CONNECTED, ASYNET_ROUNDS},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[SEARCH] = {"search", on_search},
                                                     [PARENT] = {"parent", on_parent},
                                                     [NONPARENT] = {"nonparent", on_nonparent},
                                                     [FLOODED_REPLY] = {"flooded-reply", on_flooded_reply,
                                                                        &flooded_reply_record},
                                                     [PAYLOAD] = {"payload", on_payload, &payload_record},
                                                     {0}},
    .start = start,
    .compute = begin_when_ready,
    .problem = &asynet_broadcast_problem,
    .checks.properties =
        (const struct asynet_property[]){{"payload-copies", "a flood sends E copies, and a tree n - 1", NULL,
                                          check_copies, ASYNET_FAULT_FREE | ASYNET_LIVENESS},
                                         {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){{"On a dense graph nearly every copy of a flood is wasted.",
                                            "-t complete:8", NULL, "sent the payload 56 times"},
                                           {"A tree wastes none, but has to be built first.",
                                            "-t complete:8 --set via=tree", NULL, "sent the payload 7 times"},
                                           {"The spare copies take a flood round a crashed node.",
                                            "-t ring:6 --delay 10ms --at 'round 1 crash 1'", NULL,
                                            "reached 5 of 6 nodes"},
                                           {"A tree has none: when a node crashes, all below it are cut off.",
                                            "-t ring:6 --delay 10ms --set via=tree --at 'round 9 crash 1'",
                                            "all-informed", "It missed node 2 and 1 other"},
                                           {0}},
};
