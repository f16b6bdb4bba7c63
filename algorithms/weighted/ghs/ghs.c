/* Gallager, Humblet and Spira's minimum spanning tree. Each fragment finds its lightest outgoing link, and
 * connects over it: two of one level merge into one of the next, and a lower one is absorbed by a higher. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "algorithms/weighted/ghs/state.h"

static bool is_lighter(struct asynet_link_key one, struct asynet_link_key other)
{
    return asynet_compare_links(one, other) < 0;
}

static asynet_port lightest_basic_port(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);
    asynet_port lightest = ASYNET_NO_PORT;

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (!state->branches[port] && !state->rejected[port] &&
            is_lighter(asynet_link_key(node, port), asynet_link_key(node, lightest)))
            lightest = port;
    return lightest;
}

static void connect_over(struct asynet_node *node, asynet_port port)
{
    struct state *state = asynet_state(node);

    state->branches[port] = true;
    asynet_send(node, port, CONNECT, &(struct connect){state->level});
}

/* Each node wakes as a fragment of level 0. */
static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (asynet_degree(node) == 0)
        state->halted = true;
    else
        connect_over(node, lightest_basic_port(node));
}

/* Finding the lightest outgoing link. Each node tests its own, and the best is reported towards the core. */

static void report_if_found(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (state->finding && state->find_count == 0 && state->test_port == ASYNET_NO_PORT) {
        state->finding = false;
        asynet_send(node, state->in_branch, REPORT, &state->best);
    }
}

static void test_next_link(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->test_port = lightest_basic_port(node);
    if (state->test_port != ASYNET_NO_PORT)
        asynet_send(node, state->test_port, TEST, &(struct fragment){state->level, state->core});
    report_if_found(node);
}

static void consider(struct state *state, asynet_port port, struct asynet_link_key link)
{
    if (is_lighter(link, state->best)) {
        state->best = link;
        state->best_port = port;
    }
}

/* Follows the best ports from the core, to the node that has the link. */
static void change_root(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (state->best_port == ASYNET_NO_PORT)
        return; /* only a faulty channel asks twice */
    if (state->branches[state->best_port])
        asynet_send(node, state->best_port, CHANGE_ROOT, NULL);
    else
        connect_over(node, state->best_port);
    state->best_port = ASYNET_NO_PORT;
}

/* Three messages may come too early. These answer one, or return false if it has to wait. */

static bool try_connect(struct asynet_node *node, asynet_port from, int level)
{
    struct state *state = asynet_state(node);

    if (level < state->level) { /* absorb it, and let it join a search that is under way */
        state->branches[from] = true;
        state->find_count += state->finding;
        asynet_send(node, from, INITIATE, &(struct initiate){state->level, state->core, state->finding});
        return true;
    }
    if (!state->branches[from])
        return false; /* until this fragment outgrows it, or chooses the same link */
    asynet_send(node, from, INITIATE,
                &(struct initiate){state->level + 1, asynet_link_key(node, from), true});
    return true;
}

static bool try_test(struct asynet_node *node, asynet_port from, int level, struct asynet_link_key core)
{
    struct state *state = asynet_state(node);

    if (level > state->level)
        return false; /* this node may be in that fragment, and not know yet */
    if (asynet_compare_links(core, state->core) != 0) {
        asynet_send(node, from, ACCEPT, NULL);
        return true;
    }
    state->rejected[from] = !state->branches[from];
    if (from == state->test_port)
        test_next_link(node); /* the two tests crossed, and each serves as the other's reject */
    else
        asynet_send(node, from, REJECT, NULL);
    return true;
}

static bool try_report(struct asynet_node *node, asynet_port from, struct asynet_link_key best)
{
    struct state *state = asynet_state(node);

    if (from != state->in_branch) {
        state->find_count--;
        consider(state, from, best);
        report_if_found(node);
        return true;
    }
    if (state->finding)
        return false; /* it comes from the other half, over the core, and this half is not done */
    if (is_lighter(state->best, best))
        change_root(node);
    else if (best.weight == INFINITY)
        state->halted = true;
    return true;
}

static bool try_answer(struct asynet_node *node, struct postponed message)
{
    switch (message.type) {
    case CONNECT:
        return try_connect(node, message.from, message.level);
    case TEST:
        return try_test(node, message.from, message.level, message.link);
    default:
        return try_report(node, message.from, message.link);
    }
}

/* The paper puts a message back at the end of the queue. An answer to one may free another, before it. */
static void answer_postponed(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    for (int i = 0; i < state->postponed.count;) {
        if (try_answer(node, state->postponed.at[i])) {
            asynet_remove(&state->postponed, i);
            i = 0;
        } else {
            i++;
        }
    }
}

static void answer_when_ready(struct asynet_node *node, struct postponed message)
{
    struct state *state = asynet_state(node);

    asynet_append(&state->postponed, &message);
    answer_postponed(node);
}

static void on_connect(struct asynet_node *node, asynet_port from, const void *body)
{
    answer_when_ready(node, (struct postponed){CONNECT, from, ((const struct connect *)body)->level});
}

static void show_fragment(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->parent = asynet_uid(node) == state->core.low_uid ? ASYNET_NO_PORT : state->in_branch;
    snprintf(state->fragment, sizeof state->fragment, "%" PRId64 "-%" PRId64, state->core.low_uid,
             state->core.high_uid);
}

static void on_initiate(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct initiate *initiate = body;
    struct state *state = asynet_state(node);

    if (initiate->level <= state->level)
        return; /* only after a fault, when it could go round a cycle for ever */
    state->level = initiate->level;
    state->core = initiate->core;
    state->finding = initiate->finding;
    state->in_branch = from;
    show_fragment(node);
    state->best_port = ASYNET_NO_PORT;
    state->best = asynet_link_key(node, ASYNET_NO_PORT);
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (state->branches[port] && port != from) {
            state->find_count += state->finding;
            asynet_send(node, port, INITIATE, initiate);
        }
    if (state->finding)
        test_next_link(node);
    answer_postponed(node);
}

static void on_test(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct fragment *fragment = body;

    answer_when_ready(node, (struct postponed){TEST, from, fragment->level, fragment->core});
}

static void on_accept(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->test_port = ASYNET_NO_PORT;
    consider(state, from, asynet_link_key(node, from));
    report_if_found(node);
    answer_postponed(node);
}

static void on_reject(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->rejected[from] = !state->branches[from];
    if (from == state->test_port)
        test_next_link(node);
    answer_postponed(node);
}

static void on_report(struct asynet_node *node, asynet_port from, const void *body)
{
    answer_when_ready(node, (struct postponed){REPORT, from, .link = *(const struct asynet_link_key *)body});
}

static void on_change_root(struct asynet_node *node, asynet_port from, const void *body)
{
    change_root(node);
    answer_postponed(node);
}

#define WEIGHED_RING "-t ring:6 --weight 1 --link 2-3:weight=9 --delay 10ms"

const struct asynet_algorithm ghs = {
    .name = "ghs",
    .summary = "a minimum spanning tree, by fragments that merge over their lightest outgoing links",
    .idea =
        "The lightest link that leaves a piece of the minimum tree belongs to that tree. Each node begins as "
        "such a fragment, of level 0. A fragment tests its links, reports the lightest outgoing one to its "
        "core, and connects over it. Two of one level that choose the same link merge, a level higher; a "
        "lower one is absorbed at once; a higher one waits. So level k takes 2^k nodes.",
    .cost = "At most 5n log₂ n + 2m messages, and log₂ n levels.",
    .source = "Gallager, Humblet and Spira, A Distributed Algorithm for Minimum-Weight Spanning Trees, 1983",
    .sample = "grid:3x3",
    .state = &state_record,
    .messages =
        (const struct asynet_message_type[]){[CONNECT] = {"connect", on_connect, &connect_record},
                                             [INITIATE] = {"initiate", on_initiate, &initiate_record},
                                             [TEST] = {"test", on_test, &fragment_record},
                                             [ACCEPT] = {"accept", on_accept},
                                             [REJECT] = {"reject", on_reject},
                                             [REPORT] = {"report", on_report, &asynet_link_key_record},
                                             [CHANGE_ROOT] = {"change-root", on_change_root},
                                             {0}},
    .start = start,
    .problem = &asynet_mst_problem,
    .checks = {NULL, ghs_properties, ghs_measure, ghs_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"On a ring the tree leaves out the heaviest link.", WEIGHED_RING, NULL,
             "0-1 (1)  0-5 (1)  1-2 (1)  3-4 (1)  4-5 (1)"},
            {"It does so whatever the delays. spanning-tree would leave out this slow link instead.",
             WEIGHED_RING " --link 0-5:delay=200ms", NULL, "0-1 (1)  0-5 (1)  1-2 (1)  3-4 (1)  4-5 (1)"},
            {"These weights pair the fragments off at every level, which takes all log₂ n of them.",
             "-t line:8 --weight 1 --link 1-2:weight=2 --link 5-6:weight=2 --link 3-4:weight=3", NULL,
             "rose to level 3"},
            {"One crash stops every fragment that waits for that node.", WEIGHED_RING " --at '0ms crash 4'",
             "mst", "No node knows of an end"},
            {0}},
};
