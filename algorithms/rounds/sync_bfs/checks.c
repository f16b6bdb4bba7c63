/* The theorems of sync-bfs, beyond those of any breadth-first tree. */
#include <inttypes.h>

#include "algorithms/problems/tree/tree.h"
#include "algorithms/rounds/sync_bfs/state.h"

struct ending {
    int64_t round; /* in which the root learned of the end */
};

static const struct asynet_record ending_record =
    ASYNET_RECORD(struct ending, ASYNET_FIELD(struct ending, round, ASYNET_MAYBE));

static bool has_children(const struct asynet_run *run)
{
    const struct sync_bfs_settings *settings = asynet_settings_of(run);

    return settings->children;
}

static const struct wave *wave_of(const struct asynet_run *run, asynet_id id)
{
    const struct sync_bfs *state = asynet_state_of(run, id);

    return &state->wave;
}

static void check_layer_a_round(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    int hops = asynet_hops(run, asynet_root_of(run))[id], round = asynet_rounds_done(run, id);
    const struct wave *wave = wave_of(run, id);

    if (wave->depth != (hops <= round ? hops : ASYNET_NONE))
        asynet_violated(
            run, "node %s is %s from the root, but %s after round %d", asynet_name(run, id),
            asynet_count(run, hops, "hop"),
            wave_is_marked(wave) ? asynet_text(run, "at depth %" PRId64, wave->depth) : "unmarked", round);
}

static void check_children(struct asynet_run *run)
{
    if (!has_children(run)) {
        asynet_does_not_apply(run);
        return;
    }
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct asynet_node *node = asynet_node(run, id);
        const struct sync_bfs *state = asynet_state_of(run, id);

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

    if (!has_children(run)) {
        asynet_does_not_apply(run);
        return;
    }
    if (ending->round != ASYNET_NONE || !wave_is_done(wave_of(run, root)))
        return;
    ending->round = asynet_rounds_done(run, root);
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_correct(run, id) && !wave_is_done(wave_of(run, id))) {
            asynet_violated(run, "the root has ended, but node %s has not", asynet_name(run, id));
            return;
        }
}

static void check_root_ends(struct asynet_run *run)
{
    if (!has_children(run))
        asynet_does_not_apply(run);
    else if (!wave_is_done(wave_of(run, asynet_root_of(run))))
        asynet_violated(run, "the root, %s, has not learned of the end",
                        asynet_name(run, asynet_root_of(run)));
}

const struct asynet_property sync_bfs_properties[] = {
    {"layer-a-round", "after r rounds just the nodes within r hops know their depth", check_layer_a_round,
     NULL, ASYNET_FAULT_FREE},
    {"children-mirror-parents", "with children, in the end the child pointers mirror the parents", NULL,
     check_children, ASYNET_LIVENESS},
    {"root-ends-last", "with children, the root ends, and only after all others", check_none_ends_later,
     check_root_ends, ASYNET_LIVENESS},
    {0}};

void sync_bfs_expect_search_costs(struct asynet_run *run)
{
    int rounds = asynet_edges(run) ? asynet_eccentricity(run) + 1 : 0;

    asynet_expect_messages(run, asynet_edges(run), asynet_edges(run), "E");
    asynet_expect_rounds(run, rounds, rounds, rounds ? "e + 1" : "e");
}

void sync_bfs_expect_costs(struct asynet_run *run, bool then_broadcast)
{
    int64_t edges = asynet_edges(run), copies = then_broadcast ? asynet_nodes(run) - 1 : 0;
    int64_t height = asynet_eccentricity(run), rounds = wave_rounds(height) + (then_broadcast ? height : 0);

    if (asynet_is_directed(run)) {
        asynet_expect_messages(run, 2 * edges + copies, edges + edges * edges + copies,
                               then_broadcast ? "2E + n - 1 to E + E² + n - 1" : "2E to E + E²");
        return;
    }
    asynet_expect_messages(run, 2 * edges + copies, 2 * edges + copies, then_broadcast ? "2E + n - 1" : "2E");
    asynet_expect_rounds(run, rounds, rounds, !rounds ? "e" : then_broadcast ? "3e + 2" : "2e + 2");
}

void sync_bfs_measure(struct asynet_run *run)
{
    if (has_children(run))
        sync_bfs_expect_costs(run, false);
    else
        sync_bfs_expect_search_costs(run);
}

void sync_bfs_report(struct asynet_run *run)
{
    const struct ending *ending = asynet_memory(run, &ending_record);
    int64_t flooded = asynet_sent_of_type(run, FLOODED_REPLY), last = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (wave_is_marked(wave_of(run, id)) && wave_of(run, id)->depth > last)
            last = wave_of(run, id)->depth;
    asynet_say(run, "The last node was marked in round %" PRId64 "; %s.", last,
               !has_children(run) ? "without replies, the root cannot know that"
               : ending->round == ASYNET_NONE
                   ? "the root has not learned of the end"
                   : asynet_text(run, "the root learned of the end in round %" PRId64, ending->round));
    if (flooded)
        asynet_say(run, "Flooding the replies back against one-way links took %s.",
                   asynet_count(run, flooded, "message"));
}
