/* Broadcast with acknowledgements: the flood builds a tree, and acks flow back up it to tell the root that
 * every node has the message. */
#include "algorithms/async/shared/ending.h"
#include "algorithms/problems/tree/tree.h"

enum { BCAST, ACK };

struct state {
    asynet_port parent;
    int32_t awaited; /* acks */
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_PARENT(struct state),
                  ASYNET_FIELD(struct state, awaited, ASYNET_INT, .hidden = true));

static void finish(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (asynet_is_root(node))
        ending_declare(node);
    else
        asynet_send(node, state->parent, ACK, NULL);
}

static void pass_on(struct asynet_node *node, asynet_port parent)
{
    struct state *state = asynet_state(node);

    state->parent = parent;
    state->awaited = asynet_is_root(node) ? asynet_degree(node) : asynet_degree(node) - 1;
    asynet_send_all_but(node, parent, BCAST, NULL);
    if (state->awaited == 0)
        finish(node);
}

static void start(struct asynet_node *node)
{
    if (asynet_is_root(node))
        pass_on(node, ASYNET_NO_PORT);
}

static void on_bcast(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (asynet_is_root(node) || state->parent != ASYNET_NO_PORT)
        asynet_send(node, from, ACK, NULL);
    else
        pass_on(node, from);
}

static void on_ack(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (state->awaited == 0)
        return; /* a duplicate, or from before a restart */
    state->awaited--;
    if (state->awaited == 0)
        finish(node);
}

/* Theorems. */

static void check_all_informed(struct asynet_run *run)
{
    for (asynet_id id = 0; ending_is_now(run) && id < asynet_nodes(run); id++)
        if (!tree_contains(run, id)) {
            asynet_violated(run, "the root ended before node %s had the message", asynet_name(run, id));
            return;
        }
}

static void measure(struct asynet_run *run)
{
    asynet_expect_messages(run, 2 * flood_messages(run), 2 * flood_messages(run), "2(2m - (n - 1))");
    ending_expect_by(run, (asynet_eccentricity(run) + 2 + tree_height(run)) * asynet_largest_delay(run),
                     "(e + 2 + height) · d");
}

static void report(struct asynet_run *run)
{
    if (ending_time(run) == ASYNET_NONE)
        asynet_say(run, "The root does not know who has the message: it still waits for %s.",
                   asynet_count(run, asynet_read(run, asynet_root_of(run), "awaited"), "ack"));
    else
        asynet_say(run, "The message last reached a new node at %s, and the root had all its acks at %s.",
                   asynet_duration(run, tree_history(run)->last_choice_us),
                   asynet_duration(run, ending_time(run)));
}

const struct asynet_algorithm bcast_ack = {
    .name = "bcast-ack",
    .summary = "a broadcast whose root learns that every node has the message",
    .idea =
        "A node that already knows the message acks it at once. One that does not takes the sender for its "
        "parent and passes the message on; it acks its parent when all its other neighbours have acked. "
        "So an ack to a parent speaks for a whole subtree, and the root's last ack for everyone.",
    .cost = "2(2m - (n - 1)) messages. The root ends within (e + 2 + height) · d.",
    .source = "Lynch, Distributed Algorithms: AsynchBcastAck",
    .sample = "grid:3x3",
    .state = &state_record,
    .messages =
        (const struct asynet_message_type[]){[BCAST] = {"bcast", on_bcast}, [ACK] = {"ack", on_ack}, {0}},
    .notes = ending_notes,
    .start = start,
    .problem = &asynet_spanning_tree_problem,
    .checks.properties =
        (const struct asynet_property[]){
            {"all-informed", "the root ends, and only after all have the message", check_all_informed,
             ending_check_declared, ASYNET_LIVENESS | ASYNET_ANY_ORDER},
            {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"The message goes round a slow link, but the root must wait for acks across it to know that.",
             "-t ring:6 --delay 10ms --link 0-5:delay=200ms", NULL, "the root had all its acks at"},
            {"One lost ack, and the root waits for ever, though every node has the message.",
             "-t line:4 --delay 10ms --channel raw --at '0ms drop 3-2 ack'", "all-informed",
             "it still waits for 1 ack"},
            {"When messages come twice, a node acks the second copy at once, and the root ends too soon.",
             "-t line:4 --delay 100ms --channel raw --link 0-1:duplicate=100%", "all-informed",
             "the root ended before node 3 had the message"},
            {0}},
};
