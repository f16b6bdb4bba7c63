/* Garcia-Molina's bully election: ask all higher nodes, and lead if none answers in time. */
#include "algorithms/coordination/bully/state.h"
#include "algorithms/problems/election/election.h"

static int64_t timeout_us(const struct asynet_node *node)
{
    return ((const struct settings *)asynet_settings(node))->timeout_us;
}

static void send_to_lower(struct asynet_node *node, int type)
{
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (asynet_neighbour_uid(node, port) < asynet_uid(node))
            asynet_send(node, port, type, NULL);
}

/* No higher node has answered in time, or there is none. */
static void announce(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    *state = (struct state){ASYNET_LEADER, asynet_uid(node)};
    asynet_note(node, ANNOUNCED, NULL);
    send_to_lower(node, COORDINATOR);
    asynet_set_timer(node, BEAT, timeout_us(node) / 2);
}

static void beat(struct asynet_node *node)
{
    send_to_lower(node, HEARTBEAT);
    asynet_set_timer(node, BEAT, timeout_us(node) / 2);
}

/* At the start, and when the leader falls silent. */
static void call_election(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    struct election election = {state->leader_uid};
    bool highest = true;

    *state = (struct state){ASYNET_UNKNOWN, ASYNET_NONE};
    asynet_cancel_timer(node, NO_LEADER);
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (asynet_neighbour_uid(node, port) > asynet_uid(node)) {
            asynet_send(node, port, ELECTION, &election);
            highest = false;
        }
    if (highest)
        announce(node);
    else
        asynet_set_timer(node, NO_ANSWER, timeout_us(node));
}

/* A higher node answers, and calls an election of its own. It does so only if the caller suspects the leader
 * that it follows itself: joining calls about an earlier leader would let each election set off more. */
static void on_election(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct election *election = body;
    const struct state *state = asynet_state(node);

    asynet_send(node, from, state->status == ASYNET_LEADER ? COORDINATOR : ANSWER, NULL);
    if (state->status == ASYNET_NONLEADER && state->leader_uid == election->suspect_uid)
        call_election(node);
}

static void await_leader(struct asynet_node *node)
{
    asynet_cancel_timer(node, NO_ANSWER);
    asynet_set_timer(node, NO_LEADER, 2 * timeout_us(node));
}

/* A higher node lives, and will see the election through. */
static void on_answer(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct state *state = asynet_state(node);

    if (state->status == ASYNET_UNKNOWN)
        await_leader(node);
}

/* An announcement or a heartbeat: follow its sender, unless a higher leader is known. */
static void on_coordinator(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);
    int64_t uid = asynet_neighbour_uid(node, from);

    if (state->status != ASYNET_UNKNOWN && uid < state->leader_uid)
        return;
    if (state->status == ASYNET_LEADER)
        asynet_note(node, YIELDED, NULL);
    *state = (struct state){ASYNET_NONLEADER, uid};
    asynet_cancel_timer(node, BEAT);
    await_leader(node);
}

static void on_no_leader(struct asynet_node *node)
{
    asynet_note(node, SUSPECTED, NULL);
    call_election(node);
}

static void configure(struct asynet_run *run, void *values)
{
    struct settings *settings = values;

    if (!settings->timeout_us)
        settings->timeout_us = 2 * asynet_largest_delay(run) + 200 * ASYNET_MS;
}

const struct asynet_algorithm bully = {
    .name = "bully",
    .summary = "the highest live node takes the lead, and the dead are found by timeout",
    .idea =
        "A node that starts, or hears nothing from its leader, asks all nodes with a higher UID. With no "
        "answer in time it announces itself to all lower ones. With an answer and no announcement it starts "
        "again. A leader sends heartbeats, and answers an election by announcing again. A timeout cannot "
        "tell a dead node from a slow one, so a wrong one gives two leaders.",
    .cost = "n - 2 to O(n²) messages an election, besides heartbeats: n² - 1 for the first, which all call.",
    .source = "Garcia-Molina, 1982; Vaidya, CS 425: leader election",
    .sample = "complete:5",
    .model = {ASYNET_COMPLETE, ASYNET_TIMEOUTS, ASYNET_CRASHES | ASYNET_RESTARTS,
              "that timeout is above every round trip"},
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){[ELECTION] = {"election", on_election, &election_record},
                                             [ANSWER] = {"answer", on_answer},
                                             [COORDINATOR] = {"coordinator", on_coordinator},
                                             [HEARTBEAT] = {"heartbeat", on_coordinator, .background = true},
                                             {0}},
    .timers =
        (const struct asynet_timer_type[]){[NO_ANSWER] = {"no-answer", announce, .background = true},
                                           [NO_LEADER] = {"no-leader", on_no_leader, .background = true},
                                           [BEAT] = {"beat", beat, .background = true},
                                           {0}},
    .notes =
        (const struct asynet_note_type[]){
            [SUSPECTED] = {"suspect"}, [ANNOUNCED] = {"announce"}, [YIELDED] = {"yield"}, {0}},
    .configure = configure,
    .start = call_election,
    .settled = bully_settled,
    .problem = &(const struct asynet_checks){.report = election_report},
    .checks = {.observe = bully_observe,
               .properties = bully_properties,
               .measure = bully_measure,
               .report = bully_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"The leader crashes, and the next highest takes over.", "-t complete:5 --at '200ms crash 4'",
             NULL, "Node 3 (UID 3) leads"},
            {"When it comes back, it bullies its way to the lead again.",
             "-t complete:5 --delay 10ms --at '100ms crash 4' --at '1200ms restart 4'", NULL,
             "node 3 yields"},
            {"A timeout below the round trip takes the living for dead.",
             "-t complete:3 --delay 200ms --set timeout=100ms", "one-leader", "while 2 leads too"},
            {"In a partition each side elects its own.", "-t complete:5 --at '200ms partition 0,1,2/3,4'",
             "one-leader", "2 leaders: nodes 2 (UID 2), 4 (UID 4)"},
            {0}},
};
