/* The theorems of sync-bfs, beyond those of any breadth-first tree. */
#include <inttypes.h>

#include "algorithms/problems/tree/tree.h"
#include "algorithms/rounds/shared/bfs.h"
#include "algorithms/rounds/sync_bfs/state.h"

struct ending {
    int64_t round; /* in which the root learned of the end */
};

static const struct asynet_record ending_record =
    ASYNET_RECORD(struct ending, ASYNET_FIELD(struct ending, round, ASYNET_MAYBE));

static bool uses_replies(const struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);

    return settings->children;
}

static int64_t depth_of(const struct asynet_run *run, asynet_id id)
{
    const struct state *state = asynet_state_of(run, id);

    return state->depth;
}

static bool has_ended(const struct asynet_run *run, asynet_id id)
{
    const struct state *state = asynet_state_of(run, id);

    return state->depth != ASYNET_NONE && state->unanswered <= 0;
}

static void check_layer_a_round(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    int hops = asynet_hops(run, asynet_root_of(run))[id], round = asynet_rounds_done(run, id);
    int64_t depth = depth_of(run, id);

    if (depth != (hops <= round ? hops : ASYNET_NONE))
        asynet_violated(run, "node %s is %s from the root, but %s after round %d", asynet_name(run, id),
                        asynet_count(run, hops, "hop"),
                        depth != ASYNET_NONE ? asynet_text(run, "at depth %" PRId64, depth) : "unmarked",
                        round);
}

static void check_children(struct asynet_run *run)
{
    if (!uses_replies(run)) {
        asynet_does_not_apply(run);
        return;
    }
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct asynet_node *node = asynet_node(run, id);
        const struct state *state = asynet_state_of(run, id);

        for (asynet_port port = 0; asynet_is_up(run, id) && port < asynet_degree(node); port++) {
            asynet_id other = asynet_neighbour(node, port);

            if (!asynet_is_up(run, other) || state->children[port] == (tree_parent(run, other) == id))
                continue;
            asynet_violated(run,
                            state->children[port] ? "node %s counts %s as a child, but is not its parent"
                                                  : "node %s is the parent of %s, but does not know it",
                            asynet_name(run, id), asynet_name(run, other));
            return;
        }
    }
}

static void check_none_ends_later(struct asynet_run *run)
{
    struct ending *ending = asynet_memory(run, &ending_record);
    asynet_id root = asynet_root_of(run);

    if (!uses_replies(run)) {
        asynet_does_not_apply(run);
        return;
    }
    if (ending->round != ASYNET_NONE || !has_ended(run, root))
        return;
    ending->round = asynet_rounds_done(run, root);
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_correct(run, id) && !has_ended(run, id)) {
            asynet_violated(run, "the root has ended, but node %s has not", asynet_name(run, id));
            return;
        }
}

static void check_root_ends(struct asynet_run *run)
{
    if (!uses_replies(run))
        asynet_does_not_apply(run);
    else if (!has_ended(run, asynet_root_of(run)))
        asynet_violated(run, "the root, %s, has not learned of the end",
                        asynet_name(run, asynet_root_of(run)));
}

const struct asynet_property sync_bfs_properties[] = {
    {"layer-a-round", "after r rounds just the nodes within r hops know their depth", check_layer_a_round,
     NULL, ASYNET_FAULT_FREE | ASYNET_ANY_ORDER},
    {"children-mirror-parents", "with children, in the end the child pointers mirror the parents", NULL,
     check_children, ASYNET_LIVENESS},
    {"root-ends-last", "with children, the root ends, and only after all others", check_none_ends_later,
     check_root_ends, ASYNET_LIVENESS | ASYNET_ANY_ORDER},
    {0}};

void sync_bfs_measure(struct asynet_run *run)
{
    int64_t edges = asynet_edges(run), rounds = bfs_rounds_with_replies(asynet_eccentricity(run));

    if (!uses_replies(run)) {
        bfs_expect_search_costs(run);
    } else if (asynet_is_directed(run)) {
        asynet_expect_messages(run, 2 * edges, edges + edges * edges, "2E to E + E²");
    } else {
        asynet_expect_messages(run, 2 * edges, 2 * edges, "2E");
        asynet_expect_rounds(run, rounds, rounds, rounds ? "2e + 2" : "e");
    }
}

static const char *show_ending(struct asynet_run *run)
{
    const struct ending *ending = asynet_memory(run, &ending_record);

    if (!uses_replies(run))
        return "without replies, the root cannot know that";
    if (ending->round == ASYNET_NONE)
        return "the root has not learned of the end";
    return asynet_text(run, "the root learned of the end in round %" PRId64, ending->round);
}

void sync_bfs_report(struct asynet_run *run)
{
    int64_t flooded = asynet_sent_of_type(run, FLOODED_REPLY), deepest = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (depth_of(run, id) != ASYNET_NONE && depth_of(run, id) > deepest)
            deepest = depth_of(run, id);
    asynet_say(run, "The last node was marked in round %" PRId64 "; %s.", deepest, show_ending(run));
    if (flooded)
        asynet_say(run, "Flooding the replies back against one-way links took %s.",
                   asynet_count(run, flooded, "message"));
}
