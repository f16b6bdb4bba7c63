/* The theorems of async-bfs. Each invariant held before the step, so it looks only at what the step changed.
 */
#include <inttypes.h>

#include "algorithms/async/async_bfs/state.h"
#include "algorithms/async/shared/ending.h"
#include "algorithms/problems/tree/tree.h"

/* The dists that one node has held. */
struct past {
    int64_t latest;
    ASYNET_LIST(int64_t) corrected; /* oldest first */
};

static const struct asynet_record past_record =
    ASYNET_RECORD(struct past, ASYNET_FIELD(struct past, latest, ASYNET_MAYBE),
                  ASYNET_LIST_OF(struct past, corrected, ASYNET_INT));

struct history {
    struct past *pasts;
    bool changed; /* a dist, in the latest step */
};

static const struct asynet_record history_record = ASYNET_RECORD(
    struct history, ASYNET_PER_NODE(struct history, pasts, ASYNET_STRUCT, .record = &past_record),
    ASYNET_FIELD(struct history, changed, ASYNET_BOOL));

static struct history *history_of(struct asynet_run *run)
{
    return asynet_memory(run, &history_record);
}

static int64_t dist_of(const struct asynet_run *run, asynet_id id)
{
    const struct state *state = asynet_state_of(run, id);

    return state->dist;
}

static const char *show_dist(struct asynet_run *run, int64_t dist)
{
    return dist == ASYNET_NONE ? "no dist" : asynet_text(run, "dist %" PRId64, dist);
}

/* ASYNET_NONE unless it is a dist message. */
static int64_t offered(const struct asynet_message *message)
{
    const struct offer *offer = message && message->type == DIST ? message->body : NULL;

    return offer ? offer->dist : ASYNET_NONE;
}

static bool uses_acks(const struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);

    return settings->acks;
}

void async_bfs_observe(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    struct history *history = history_of(run);
    struct past *past = &history->pasts[id];
    int64_t dist = dist_of(run, id);

    history->changed = dist != ASYNET_NONE && dist != past->latest;
    if (!history->changed)
        return;
    if (past->latest != ASYNET_NONE)
        asynet_append(&past->corrected, &past->latest);
    past->latest = dist;
}

static bool has_held(struct asynet_run *run, asynet_id id, int64_t dist)
{
    const struct past *past = &history_of(run)->pasts[id];

    if (past->latest == dist)
        return true;
    for (int i = past->corrected.count - 1; i >= 0; i--)
        if (past->corrected.at[i] == dist)
            return true;
    return false;
}

/* By induction: a message repeats a dist of its sender, and a dist is the root's 0 or a message plus a hop.
 */
static void check_real_paths(struct asynet_run *run)
{
    const struct asynet_step *step = asynet_step(run);
    int64_t heard = offered(step->message), dist = dist_of(run, step->node);
    bool explained =
        heard == ASYNET_NONE ? step->node == asynet_root_of(run) && dist == 0 : dist == heard + 1;

    if (heard != ASYNET_NONE && !has_held(run, step->message->from, heard))
        asynet_violated(
            run, "node %s sent %s, which it never had", asynet_name(run, step->message->from),
            asynet_witness_message(run, asynet_message_number(step->message), show_dist(run, heard)));
    else if (history_of(run)->changed && !explained)
        asynet_violated(run, "node %s took %s, but heard of no such path", asynet_name(run, step->node),
                        show_dist(run, dist));
}

static bool needs_correction(const struct asynet_run *run, asynet_id id, asynet_id neighbour)
{
    return dist_of(run, id) != ASYNET_NONE && dist_of(run, neighbour) > dist_of(run, id) + 1;
}

static void check_link(struct asynet_run *run, asynet_id id, asynet_port port)
{
    asynet_id neighbour = asynet_neighbour(asynet_node(run, id), port);
    int64_t dist = dist_of(run, id);

    if (!needs_correction(run, id, neighbour))
        return;
    for (const struct asynet_message *message = asynet_in_flight(run, id, port); message;
         message = asynet_next_in_flight(run, message))
        if (offered(message) == dist)
            return;
    asynet_violated(run, "node %s has %s and %s has %s, with no correction on its way", asynet_name(run, id),
                    show_dist(run, dist), asynet_name(run, neighbour),
                    show_dist(run, dist_of(run, neighbour)));
}

static void check_neighbours(struct asynet_run *run)
{
    const struct asynet_step *step = asynet_step(run);
    const struct asynet_message *message = step->message;

    if (message && message->type == DIST && needs_correction(run, message->from, step->node))
        check_link(run, message->from, asynet_port_to(asynet_node(run, message->from), step->node));
    if (history_of(run)->changed)
        for (asynet_port port = 0; port < asynet_degree(asynet_node(run, step->node)); port++)
            check_link(run, step->node, port);
}

static void check_declared(struct asynet_run *run)
{
    if (uses_acks(run))
        ending_check_declared(run);
    else
        asynet_does_not_apply(run);
}

const struct asynet_property async_bfs_properties[] = {
    {"real-paths", "each dist and each message is the length of a real path", check_real_paths},
    {"neighbours", "for neighbours i and j, dist(j) ≤ dist(i) + 1 or i's dist is on its way",
     check_neighbours, NULL, ASYNET_FAULT_FREE},
    {"root-ends-last", "with acks the root ends, and only when no message is on its way",
     ending_check_quiescent, check_declared, ASYNET_LIVENESS},
    {0},
};

struct corrections {
    int64_t count;
    asynet_id worst; /* the node that made the most */
};

static struct corrections count_corrections(struct asynet_run *run)
{
    const struct past *pasts = history_of(run)->pasts;
    struct corrections corrections = {0};

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        corrections.count += pasts[id].corrected.count;
        if (pasts[id].corrected.count > pasts[corrections.worst].corrected.count)
            corrections.worst = id;
    }
    return corrections;
}

void async_bfs_measure(struct asynet_run *run)
{
    int64_t least = flood_messages(run) * (uses_acks(run) ? 2 : 1);

    asynet_fact(run, "corrections", count_corrections(run).count);
    asynet_fact(run, "parent_changes", tree_history(run)->corrections);
    ending_measure(run);
    asynet_expect_messages(run, least, least * (asynet_nodes(run) - 1),
                           uses_acks(run) ? "2B to 2(n - 1)B, with B = 2m - (n - 1)"
                                          : "B to (n - 1)B, with B = 2m - (n - 1)");
    asynet_expect_time(run, "the last parent was chosen", tree_history(run)->last_choice_us,
                       asynet_eccentricity(run) * asynet_largest_delay(run), "e · d");
}

static const char *show_past(struct asynet_run *run, const struct past *past)
{
    enum { SHOWN = 6 };
    const char *text = "";

    for (int i = 0; i < past->corrected.count && i < SHOWN; i++)
        text = i < SHOWN - 1 ? asynet_text(run, "%s%" PRId64 " → ", text, past->corrected.at[i])
                             : asynet_text(run, "%s… → ", text);
    return asynet_text(run, "%s%" PRId64, text, past->latest);
}

void async_bfs_report(struct asynet_run *run)
{
    struct corrections corrections = count_corrections(run);
    const char *settled = asynet_duration(run, tree_history(run)->last_choice_us);

    if (corrections.count)
        asynet_say(run, "It took %s; node %s made the most, with dist %s.",
                   asynet_count(run, corrections.count, "correction"), asynet_name(run, corrections.worst),
                   show_past(run, &history_of(run)->pasts[corrections.worst]));
    else
        asynet_say(run, "It took no correction: every node kept the first dist that it heard of.");
    if (ending_time(run) != ASYNET_NONE)
        asynet_say(run, "The last parent was chosen at %s, and acks told the root so at %s.", settled,
                   asynet_duration(run, ending_time(run)));
    else if (uses_acks(run))
        asynet_say(run, "The root does not know of an end: it still waits for %s.",
                   asynet_count(run, asynet_read(run, asynet_root_of(run), "awaited"), "ack"));
    else
        asynet_say(run,
                   "No parent has changed since %s, but without acks no node can be sure that none will.",
                   settled);
}
