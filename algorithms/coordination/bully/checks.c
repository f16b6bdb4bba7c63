/* Whether there is one leader, and which timeout was wrong if there is not. */
#include "algorithms/coordination/bully/state.h"

enum { MOST_TIMEOUTS_TO_SETTLE = 20, EVENTS_SHOWN = 12 };

static int64_t uid_of(const struct asynet_run *run, asynet_id id)
{
    return asynet_uid(asynet_node(run, id));
}

static int64_t timeout_of(const struct asynet_run *run)
{
    return ((const struct settings *)asynet_settings_of(run))->timeout_us;
}

static bool follows_highest_in_reach(struct asynet_run *run)
{
    const asynet_id *side = asynet_components(run);
    int64_t *highest = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *highest);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && uid_of(run, id) > highest[side[id]])
            highest[side[id]] = uid_of(run, id);
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) &&
            ((const struct state *)asynet_state_of(run, id))->leader_uid != highest[side[id]])
            return false;
    return true;
}

struct settling {
    int64_t since_us;
};

static const struct asynet_record settling_record =
    ASYNET_RECORD(struct settling, ASYNET_FIELD(struct settling, since_us, ASYNET_MAYBE, .hidden = true));

/* A mute leader, or a single dead link to it, keeps the others at odds for ever. This is first asked after
 * the run's last fault, and gives up when there has been time for many elections since. */
bool bully_settled(struct asynet_run *run)
{
    struct settling *settling = asynet_memory(run, &settling_record);
    int64_t now_us = asynet_step(run)->time_us;

    if (settling->since_us == ASYNET_NONE)
        settling->since_us = now_us;
    return now_us - settling->since_us >
               MOST_TIMEOUTS_TO_SETTLE * (timeout_of(run) + asynet_largest_delay(run)) ||
           follows_highest_in_reach(run);
}

/* The higher node has restarted, and its announcement is on its way to the lower. */
static bool is_taking_over(const struct asynet_run *run, asynet_id high, asynet_id low)
{
    if (uid_of(run, high) < uid_of(run, low) || !asynet_restarts(run, high))
        return false;
    for (const struct asynet_message *message =
             asynet_in_flight(run, high, asynet_port_to(asynet_node(run, high), low));
         message; message = asynet_next_in_flight(run, message))
        if (message->type == COORDINATOR)
            return true;
    return false;
}

static void check_one_leader(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;

    if (!election_leads(run, id))
        return;
    for (asynet_id other = 0; other < asynet_nodes(run); other++)
        if (other != id && election_leads(run, other) && !is_taking_over(run, id, other) &&
            !is_taking_over(run, other, id)) {
            asynet_violated(run, "at %s node %s leads, while %s leads too",
                            asynet_duration(run, asynet_step(run)->time_us), asynet_name(run, id),
                            asynet_name(run, other));
            return;
        }
}

const struct asynet_property bully_properties[] = {
    {"one-leader", "there are never two leaders, but for a hand-over to a restarted node", check_one_leader,
     NULL, ASYNET_ANY_ORDER},
    {"largest-uid-leads", "in the end the largest live UID leads, and no other", NULL, election_check_outcome,
     ASYNET_LIVENESS | ASYNET_ANY_ORDER},
    LEADER_KNOWN,
    {0},
};

/* The first timeout that took a live node for dead. */
struct mistake {
    asynet_id node, living;
};

static const struct asynet_record mistake_record =
    ASYNET_RECORD(struct mistake, ASYNET_FIELD(struct mistake, node, ASYNET_NODE, .hidden = true),
                  ASYNET_FIELD(struct mistake, living, ASYNET_NODE, .hidden = true));

/* One that has restarted may have been down when it was asked, unless it is out of reach anyway. */
static bool was_overlooked(struct asynet_run *run, asynet_id other, asynet_id id)
{
    if (!asynet_is_up(run, other) || uid_of(run, other) <= uid_of(run, id))
        return false;
    if (!asynet_restarts(run, other))
        return true;

    const asynet_id *side = asynet_components(run);

    return side[other] != side[id];
}

/* After a crash a node may rightly suspect its leader while higher ones live, but not announce itself. */
void bully_observe(struct asynet_run *run)
{
    struct mistake *mistake = asynet_memory(run, &mistake_record);
    asynet_id id = asynet_step(run)->node;
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    if (count == asynet_step(run)->first_note || notes[count - 1].type == YIELDED ||
        (notes[count - 1].type == SUSPECTED && asynet_faulty_nodes(run)))
        return;
    for (asynet_id other = asynet_nodes(run) - 1; other >= 0 && mistake->node == ASYNET_NO_NODE; other--)
        if (was_overlooked(run, other, id))
            *mistake = (struct mistake){id, other};
}

static int64_t longest_round_trip(const struct asynet_run *run)
{
    int64_t longest_us = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++) {
            asynet_id other = asynet_neighbour(asynet_node(run, id), port);
            int64_t trip_us = asynet_delay(run, id, port) +
                              asynet_delay(run, other, asynet_port_to(asynet_node(run, other), id));

            if (trip_us > longest_us)
                longest_us = trip_us;
        }
    return longest_us;
}

void bully_measure(struct asynet_run *run)
{
    int64_t heartbeats = asynet_sent_of_type(run, HEARTBEAT), trip_us = longest_round_trip(run);
    int64_t n = asynet_nodes(run), expected = n * n - 1 + heartbeats;
    const struct mistake *mistake = asynet_memory(run, &mistake_record);

    election_measure(run);
    asynet_fact(run, "election_messages", asynet_sent(run) - heartbeats);
    if (trip_us >= timeout_of(run))
        asynet_assumption_broken(run, "timeout is above every round trip, but it is %s and one takes %s",
                                 asynet_duration(run, timeout_of(run)), asynet_duration(run, trip_us));
    else if (mistake->node != ASYNET_NO_NODE)
        asynet_assumption_broken(run, "only the dead miss a timeout, but node %s took %s for dead",
                                 asynet_name(run, mistake->node), asynet_name(run, mistake->living));
    else
        asynet_expect_messages(run, expected, expected, heartbeats ? "n² - 1, and heartbeats" : "n² - 1");
}

void bully_report(struct asynet_run *run)
{
    static const char *const sentences[] = {[SUSPECTED] = "hears from no leader, and calls an election",
                                            [ANNOUNCED] = "announces itself, as no higher node answers",
                                            [YIELDED] = "yields to a higher leader"};
    int count, events = 0;
    const struct asynet_note *notes = asynet_notes(run, &count);

    asynet_blank_line(run);
    for (int i = 0; i < count; i++) {
        bool repeats_suspicion = i && notes[i].type == SUSPECTED && notes[i - 1].type == SUSPECTED;

        if (!repeats_suspicion && events++ < EVENTS_SHOWN)
            asynet_say(run, "%10s   node %s %s", asynet_duration(run, notes[i].time_us),
                       asynet_name(run, notes[i].node),
                       notes[i].restarts && notes[i].type == ANNOUNCED ? "announces itself, after its restart"
                                                                       : sentences[notes[i].type]);
    }
    if (events > EVENTS_SHOWN)
        asynet_say(run, "… and %s", asynet_count(run, events - EVENTS_SHOWN, "later event"));
    asynet_blank_line(run);
    asynet_say(run, "Elections took %s, with a timeout of %s; leaders sent %s.",
               asynet_count(run, asynet_sent(run) - asynet_sent_of_type(run, HEARTBEAT), "message"),
               asynet_duration(run, timeout_of(run)),
               asynet_count(run, asynet_sent_of_type(run, HEARTBEAT), "heartbeat"));
}
