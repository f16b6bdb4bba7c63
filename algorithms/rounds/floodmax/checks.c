/* The theorems of floodmax and opt-floodmax. Nodes are not all in the same round at once, so the checks keep
 * what each one held after every round. */
#include <inttypes.h>

#include "algorithms/common/progress.h"
#include "algorithms/rounds/floodmax/state.h"

struct change {
    int round;
    int64_t max_uid;
};

static const struct asynet_record change_record =
    ASYNET_RECORD(struct change, ASYNET_FIELD(struct change, round, ASYNET_INT),
                  ASYNET_FIELD(struct change, max_uid, ASYNET_INT));

/* What one node has held. */
struct past {
    int hops; /* from the owner of the largest UID */
    int rounds_done;
    ASYNET_LIST(struct change) changes;
};

static const struct asynet_record past_record =
    ASYNET_RECORD(struct past, ASYNET_FIELD(struct past, hops, ASYNET_INT),
                  ASYNET_FIELD(struct past, rounds_done, ASYNET_INT),
                  ASYNET_LIST_OF(struct past, changes, ASYNET_STRUCT, .record = &change_record));

struct history {
    asynet_id owner; /* of the largest UID */
    int64_t largest;
    bool ended_round; /* in the latest step */
    struct past *pasts;
};

static const struct asynet_record history_record = ASYNET_RECORD(
    struct history, ASYNET_FIELD(struct history, owner, ASYNET_NODE),
    ASYNET_FIELD(struct history, largest, ASYNET_INT), ASYNET_FIELD(struct history, ended_round, ASYNET_BOOL),
    ASYNET_PER_NODE(struct history, pasts, ASYNET_STRUCT, .record = &past_record));

static int64_t rounds_planned(const struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);

    return settings->diameter;
}

static struct history *history_of(struct asynet_run *run)
{
    struct history *history = asynet_memory(run, &history_record);

    if (history->owner != ASYNET_NO_NODE)
        return history;
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (id == 0 || asynet_uid(asynet_node(run, id)) > history->largest) {
            history->owner = id;
            history->largest = asynet_uid(asynet_node(run, id));
        }

    const int32_t *hops = asynet_hops(run, history->owner);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        history->pasts[id].hops = hops[id];
    return history;
}

/* The node's latest change up to the end of this round. Its own UID counts as one in round 0. */
static struct change last_change_by(struct asynet_run *run, asynet_id id, int round)
{
    const struct past *past = &history_of(run)->pasts[id];

    for (int i = past->changes.count - 1; i >= 0; i--)
        if (past->changes.at[i].round <= round)
            return past->changes.at[i];
    return (struct change){0, asynet_uid(asynet_node(run, id))};
}

void sync_floodmax_observe(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    const struct state *state = asynet_state_of(run, id);
    struct history *history = history_of(run);
    struct past *past = &history->pasts[id];

    history->ended_round = asynet_rounds_done(run, id) > past->rounds_done;
    past->rounds_done = asynet_rounds_done(run, id);
    if (history->ended_round && state->max_uid != last_change_by(run, id, past->rounds_done).max_uid)
        asynet_append(&past->changes, &(struct change){past->rounds_done, state->max_uid});
}

static void check_never_above(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    const struct state *state = asynet_state_of(run, id);

    if (state->max_uid > history_of(run)->largest)
        asynet_violated(run, "node %s holds %" PRId64 ", but the largest UID is %" PRId64,
                        asynet_name(run, id), state->max_uid, history_of(run)->largest);
}

static void check_hop_a_round(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    const struct state *state = asynet_state_of(run, id);
    const struct history *history = history_of(run);
    const struct past *past = &history->pasts[id];

    if (past->hops <= past->rounds_done && past->hops <= rounds_planned(run) &&
        state->max_uid != history->largest)
        asynet_violated(run, "node %s is %s from the largest UID, but lacks it after round %d",
                        asynet_name(run, id), asynet_count(run, past->hops, "hop"), past->rounds_done);
}

/* What a round of floodmax makes of the states after the round before. */
static struct state floodmax_would_hold(struct asynet_run *run, asynet_id id, int round)
{
    const struct asynet_node *node = asynet_node(run, id);
    struct state state = {ASYNET_UNKNOWN, last_change_by(run, id, round - 1).max_uid};

    for (asynet_port port = 0; round <= rounds_planned(run) && port < asynet_degree(node); port++) {
        asynet_id other = asynet_neighbour(node, port);
        const struct asynet_node *sender = asynet_node(run, other);
        int64_t sent = last_change_by(run, other, round - 1).max_uid;

        if (sent > state.max_uid && asynet_can_send(sender, asynet_port_to(sender, id)))
            state.max_uid = sent;
    }
    if (round >= rounds_planned(run))
        state.status = state.max_uid == asynet_uid(node) ? ASYNET_LEADER : ASYNET_NONLEADER;
    return state;
}

/* By induction on rounds, so that no second run is needed. */
static void check_simulation(struct asynet_run *run)
{
    if (!history_of(run)->ended_round)
        return;

    asynet_id id = asynet_step(run)->node;
    int round = asynet_rounds_done(run, id);
    const struct state *state = asynet_state_of(run, id);
    struct state expected = floodmax_would_hold(run, id, round);

    if (state->max_uid != expected.max_uid)
        asynet_violated(run, "after round %d node %s holds %" PRId64 ", and under floodmax %" PRId64, round,
                        asynet_name(run, id), state->max_uid, expected.max_uid);
    else if (state->status != expected.status)
        asynet_violated(run, "after round %d node %s has another status than under floodmax", round,
                        asynet_name(run, id));
}

#define NEVER_ABOVE                                                                           \
    {                                                                                         \
        "never-above", "no node's max_uid is above the largest UID", check_never_above, NULL, \
            ASYNET_ANY_ORDER                                                                  \
    }
#define HOP_A_ROUND                                                                                       \
    {                                                                                                     \
        "hop-a-round", "after r rounds the largest UID has reached all within r hops", check_hop_a_round, \
            NULL, ASYNET_FAULT_FREE | ASYNET_ANY_ORDER                                                    \
    }

const struct asynet_property sync_floodmax_properties[] = {NEVER_ABOVE, HOP_A_ROUND, {0}};

const struct asynet_property sync_opt_floodmax_properties[] = {
    NEVER_ABOVE,
    HOP_A_ROUND,
    {"simulates-floodmax", "after every round each node's state is what it would be under floodmax",
     check_simulation, NULL, ASYNET_FAULT_FREE | ASYNET_ANY_ORDER},
    {0}};

static int64_t floodmax_messages(const struct asynet_run *run)
{
    return rounds_planned(run) * asynet_edges(run);
}

static void measure(struct asynet_run *run, int64_t least_messages)
{
    int64_t rounds = rounds_planned(run);

    /* D itself can take long to find on a large graph. */
    if (rounds < asynet_diameter_bound(run) && rounds < asynet_diameter(run))
        asynet_assumption_broken(run, "diameter is at least D, but it is %" PRId64 " and D is %d", rounds,
                                 asynet_diameter(run));
    asynet_expect_messages(run, least_messages, floodmax_messages(run), "diameter · E");
    asynet_expect_rounds(run, rounds, rounds, "diameter");
}

void sync_floodmax_measure(struct asynet_run *run)
{
    measure(run, floodmax_messages(run));
}

void sync_opt_floodmax_measure(struct asynet_run *run)
{
    asynet_fact(run, "floodmax_messages", floodmax_messages(run));
    measure(run, 0);
}

static int64_t round_of_largest(struct asynet_run *run, asynet_id id)
{
    struct change last = last_change_by(run, id, INT32_MAX);

    return last.max_uid == history_of(run)->largest ? last.round : ASYNET_NONE;
}

void sync_floodmax_report(struct asynet_run *run)
{
    const struct history *history = history_of(run);
    struct progress progress = progress_count(run, round_of_largest);
    int64_t ignorant = asynet_nodes(run) - progress.counts[progress.last];
    int64_t spare = rounds_planned(run) - progress.last;
    asynet_id farthest = history->owner;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (history->pasts[id].hops > history->pasts[farthest].hops)
            farthest = id;
    if (history->pasts[farthest].hops > rounds_planned(run))
        asynet_say(run, "Node %s decides after %s, but is %s from the largest UID, at node %s.",
                   asynet_name(run, farthest), asynet_count(run, rounds_planned(run), "round"),
                   asynet_count(run, history->pasts[farthest].hops, "hop"), asynet_name(run, history->owner));
    else if (ignorant)
        asynet_say(run, "%s ended without the largest UID.", asynet_count(run, ignorant, "node"));
    else
        asynet_say(run, "All had the largest UID after round %d, %s.", progress.last,
                   spare > 0
                       ? asynet_text(run, "%s before they could decide", asynet_count(run, spare, "round"))
                       : "just in time to decide");
    if (asynet_sent(run) < floodmax_messages(run) && asynet_came_to_rest(run) && !asynet_faulty_nodes(run))
        asynet_say(run, "Sending only news took %s, where floodmax sends %s.",
                   asynet_count(run, asynet_sent(run), "message"),
                   asynet_count(run, floodmax_messages(run), "message"));
    progress_draw(run, progress, asynet_text(run, "have UID %" PRId64, history->largest));
}
