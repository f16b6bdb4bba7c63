/* Broadcast in rounds: the payload rides on the searches of SynchBFS, or follows on its finished tree. */

#include <inttypes.h>

#include "algorithms/common/progress.h"
#include "algorithms/rounds/sync_bfs/state.h"

enum { PAYLOAD = SYNC_BFS_MESSAGE_TYPES };

struct payload {
    ASYNET_LIST(char) bytes;
};

struct state {
    struct sync_bfs tree;
    bool informed;
    int64_t payload; /* its checksum: the bytes are passed on at once, and need not be kept */
    int64_t informed_in_round;
};

struct settings {
    enum { FLOOD, TREE } via;
    int size;
};

static const struct asynet_record payload_record =
    ASYNET_RECORD(struct payload, ASYNET_LIST_OF(struct payload, bytes, ASYNET_BYTE, .forgeable = true));

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, SYNC_BFS_FIELDS, ASYNET_FIELD(struct state, informed, ASYNET_BOOL),
                  ASYNET_FIELD(struct state, payload, ASYNET_MAYBE),
                  ASYNET_FIELD(struct state, informed_in_round, ASYNET_MAYBE, .hidden = true));

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct settings,
                  ASYNET_FIELD(struct settings, via, ASYNET_ENUM, .labels = ASYNET_LABELS("flood", "tree"),
                               .initial = "flood",
                               .help = "the payload rides on every search, or follows on the finished tree"),
                  ASYNET_FIELD(struct settings, size, ASYNET_INT, .initial = "1000", .most = 16 << 20,
                               .help = "of the payload, in bytes"));

static bool floods(const void *chosen)
{
    const struct settings *settings = chosen;

    return settings->via == FLOOD;
}

/* FNV-1a. */
static uint32_t checksum(const struct payload *payload)
{
    uint32_t hash = 2166136261U;

    for (int i = 0; i < payload->bytes.count; i++)
        hash = (hash ^ (unsigned char)payload->bytes.at[i]) * 16777619U;
    return hash;
}

static void on_payload(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (state->informed)
        return;
    state->informed = true;
    state->payload = checksum(body);
    state->informed_in_round = asynet_round(node);
    if (floods(asynet_settings(node)))
        wave_mark(node, &state->tree.wave, from, PAYLOAD, body);
    else
        for (asynet_port port = 0; port < asynet_degree(node); port++)
            if (state->tree.children[port])
                asynet_send(node, port, PAYLOAD, body);
}

static void publish_when_ready(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);

    if (!asynet_is_root(node) || state->informed || !(floods(settings) || wave_is_done(&state->tree.wave)))
        return;

    struct payload payload = {{asynet_scratch(node, (size_t)settings->size, 1), settings->size}};

    /* A prime period shows up pieces that were put together in the wrong order. */
    for (int i = 0; i < settings->size; i++)
        payload.bytes.at[i] = (char)(i % 127);
    on_payload(node, ASYNET_NO_PORT, &payload);
}

static void start(struct asynet_node *node)
{
    if (!floods(asynet_settings(node)))
        sync_bfs_start(node);
    publish_when_ready(node);
}

/* Theorems. */

static void check_copies(struct asynet_run *run)
{
    bool flood = floods(asynet_settings_of(run));
    int64_t copies = asynet_sent_of_type(run, PAYLOAD);
    int64_t expected = flood ? asynet_edges(run) : asynet_nodes(run) - 1;
    const char *formula = flood ? "E" : "n - 1";

    if (copies != expected)
        asynet_violated(run, "%" PRId64 " sent, where %s gives %" PRId64, copies, formula, expected);
    else
        asynet_holds(run, "%" PRId64 " = %s", copies, formula);
}

static void measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);

    asynet_fact(run, "payload_copies", asynet_sent_of_type(run, PAYLOAD));
    asynet_fact(run, "payload_bytes", asynet_sent_of_type(run, PAYLOAD) * settings->size);
    if (floods(settings))
        sync_bfs_expect_search_costs(run);
    else
        sync_bfs_expect_costs(run, true);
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

    if (floods(settings))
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
    .messages =
        (const struct asynet_message_type[]){
            [SEARCH] = {"search", sync_bfs_on_search},
            [PARENT] = {"parent", sync_bfs_on_parent},
            [NONPARENT] = {"nonparent", sync_bfs_on_nonparent},
            [FLOODED_REPLY] = {"flooded-reply", sync_bfs_on_flooded_reply, &sync_bfs_flooded_reply_record},
            [PAYLOAD] = {"payload", on_payload, &payload_record},
            {0}},
    .start = start,
    .compute = publish_when_ready,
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
