/* SWIM: each node probes one member a period, and what it learns rides on the probes of all. */
#include <math.h>

#include "algorithms/gossip/swim/state.h"

/* Dissemination. */

static void queue_rumour(struct state *state, struct rumour rumour)
{
    int place = 0;

    while (place < state->rumours.count && state->rumours.at[place].told < rumour.told)
        place++;
    asynet_insert(&state->rumours, place, &rumour);
}

static void spread(struct state *state, struct update update)
{
    for (int i = state->rumours.count - 1; i >= 0; i--)
        if (state->rumours.at[i].update.member == update.member)
            asynet_remove(&state->rumours, i);
    queue_rumour(state, (struct rumour){update});
}

/* Every message carries the updates that this node has told least often. */
static void send_with_updates(struct asynet_node *node, asynet_id to, int type, struct probe probe)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    struct rumour taken[UPDATES_PER_MESSAGE];
    struct update updates[UPDATES_PER_MESSAGE];
    int count = 0;

    for (; count < UPDATES_PER_MESSAGE && state->rumours.count; count++) {
        taken[count] = state->rumours.at[0];
        updates[count] = taken[count].update;
        asynet_remove(&state->rumours, 0);
    }
    for (int i = 0; i < count; i++)
        if (++taken[i].told < settings->repeats)
            queue_rumour(state, taken[i]);
    asynet_send(node, asynet_port_to(node, to), type,
                &(struct probe){probe.origin, probe.target, probe.period, {.at = updates, .count = count}});
}

/* Membership. */

static int find_suspicion(const struct state *state, asynet_id member)
{
    for (int i = 0; i < state->suspicions.count; i++)
        if (state->suspicions.at[i].member == member)
            return i;
    return -1;
}

/* Death is final. Otherwise the higher incarnation wins, and within one, suspect beats alive. */
static bool is_news(const struct state *state, struct update update)
{
    int32_t known = state->incarnations[update.member];

    return state->members[update.member] && (update.is == DEAD || update.incarnation > known ||
                                             (update.is == SUSPECT && update.incarnation == known &&
                                              find_suspicion(state, update.member) < 0));
}

static void refute(struct asynet_node *node, struct update update)
{
    struct state *state = asynet_state(node);

    state->incarnations[update.member] = update.incarnation + 1;
    asynet_note(node, REFUTED, &(struct subject){update.member});
    spread(state, (struct update){ALIVE, update.member, update.incarnation + 1});
}

static void learn(struct asynet_node *node, struct update update)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    int suspicion = find_suspicion(state, update.member);

    if (!is_news(state, update))
        return;
    if (update.member == asynet_self(node)) {
        if (update.is == SUSPECT)
            refute(node, update);
        return;
    }
    state->incarnations[update.member] = update.incarnation;
    if (suspicion >= 0)
        asynet_remove(&state->suspicions, suspicion);
    if (update.is == SUSPECT) {
        asynet_append(&state->suspicions,
                      &(struct suspicion){update.member, state->period + 1 + settings->repeats});
        asynet_note(node, SUSPECTED, &(struct subject){update.member});
    } else if (update.is == DEAD) {
        state->members[update.member] = false;
        state->removed = update.member;
        asynet_note(node, CONFIRMED, &(struct subject){update.member});
    }
    state->suspects =
        state->suspicions.count ? state->suspicions.at[state->suspicions.count - 1].member : ASYNET_NO_NODE;
    spread(state, update);
}

static void declare(struct asynet_node *node, asynet_id member, enum standing standing)
{
    const struct state *state = asynet_state(node);

    learn(node, (struct update){standing, member, state->incarnations[member]});
}

static void learn_all(struct asynet_node *node, const struct probe *probe)
{
    for (int i = 0; i < probe->updates.count; i++)
        learn(node, probe->updates.at[i]);
}

/* Failure detection. */

/* Round robin, in an order that is shuffled anew on each pass: a member is probed within 2n periods. */
static asynet_id choose_target(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    int others = asynet_degree(node);

    for (int tries = 0; tries < 2 * others; tries++) {
        int64_t drawn = state->position + asynet_random(node, others - state->position);
        asynet_id member = state->order[drawn];

        state->order[drawn] = state->order[state->position];
        state->order[state->position] = member;
        state->position = (state->position + 1) % others;
        if (state->members[member])
            return member;
    }
    return ASYNET_NO_NODE;
}

static void on_period(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    if (state->target != ASYNET_NO_NODE)
        declare(node, state->target, settings->suspicion ? SUSPECT : DEAD);
    state->period++;
    while (state->suspicions.count && state->suspicions.at[0].until <= state->period)
        declare(node, state->suspicions.at[0].member, DEAD);

    asynet_set_timer(node, PERIOD, swim_period_us(settings));
    state->target = choose_target(node);
    if (state->target == ASYNET_NO_NODE)
        return;
    asynet_set_timer(node, NO_ACK, settings->timeout_us);
    send_with_updates(node, state->target, PING,
                      (struct probe){asynet_self(node), state->target, state->period});
}

/* The link may be to blame, so k other members try theirs. */
static void on_no_ack(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);
    asynet_id *helpers = asynet_scratch(node, (size_t)asynet_network_size(node), sizeof *helpers);
    int count = 0;

    for (asynet_id id = 0; id < asynet_network_size(node); id++)
        if (state->members[id] && id != asynet_self(node) && id != state->target)
            helpers[count++] = id;
    for (int asked = 0; asked < settings->k && count; asked++) {
        int64_t drawn = asynet_random(node, count);

        send_with_updates(node, helpers[drawn], PING_REQ,
                          (struct probe){asynet_self(node), state->target, state->period});
        helpers[drawn] = helpers[--count];
    }
}

static void on_ping_req(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct probe *probe = body;

    learn_all(node, probe);
    send_with_updates(node, probe->target, PING, *probe);
}

static void on_ping(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct probe *probe = body;

    learn_all(node, probe);
    send_with_updates(node, asynet_neighbour(node, from), ACK, *probe);
}

static void on_ack(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct probe *probe = body;
    struct state *state = asynet_state(node);

    learn_all(node, probe);
    if (probe->origin != asynet_self(node)) {
        send_with_updates(node, probe->origin, ACK, *probe);
    } else if (probe->period == state->period) {
        state->target = ASYNET_NO_NODE;
        asynet_cancel_timer(node, NO_ACK);
    }
}

/* The nodes' periods need not be in step, and here they are spread evenly. */
static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    int size = asynet_network_size(node);

    for (asynet_id id = 0; id < size; id++)
        state->members[id] = true;
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        state->order[port] = asynet_neighbour(node, port);
    asynet_set_timer(node, PERIOD, swim_period_us(asynet_settings(node)) * asynet_self(node) / size);
}

static void configure(struct asynet_run *run, void *values)
{
    struct settings *settings = values;

    if (!settings->timeout_us)
        settings->timeout_us = 2 * asynet_largest_delay(run) + 50 * ASYNET_MS;
    if (!settings->repeats)
        settings->repeats = 3 * (int32_t)ceil(log(asynet_nodes(run) + 1));
}

#define LOSSY "-t complete:16 --channel raw --loss 20% --set periods=20"

const struct asynet_algorithm swim = {
    .name = "swim",
    .summary = "membership by gossip: all learn of a crash, at a load that does not grow with n",
    .idea =
        "In each period a node pings one member. With no ack it asks k others to ping for it, and with still none "
        "it suspects the member. A suspect that hears of this refutes it with a higher incarnation number, and one that "
        "does not is confirmed dead, for good. All this news rides on the pings and acks, and spreads like a rumour.",
    .cost =
        "2 messages for each node and period, and at most 2 + 4k, whatever n is. A crash is first suspected after about two "
        "periods, and news reaches all in O(log n) more.",
    .source =
        "Das, Gupta and Motivala, SWIM: Scalable Weakly-consistent Infection-style Process Group Membership Protocol, 2002",
    .sample = "complete:8",
    .model = {ASYNET_COMPLETE, ASYNET_TIMEOUTS, ASYNET_CRASHES | ASYNET_PARTITIONS | ASYNET_RAW_CHANNEL,
              "that pings and acks arrive within the period, but only in order to remove no live node"},
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){
            [PING] = {"ping", on_ping, &probe_record, .background = true},
            [ACK] = {"ack", on_ack, &probe_record, .background = true},
            [PING_REQ] = {"ping-req", on_ping_req, &probe_record, .background = true},
            {0}},
    .timers = (const struct asynet_timer_type[]){[PERIOD] = {"period", on_period, .background = true},
                                                 [NO_ACK] = {"no-ack", on_no_ack, .background = true},
                                                 {0}},
    .notes = (const struct asynet_note_type[]){[SUSPECTED] = {"suspect", &subject_record},
                                               [REFUTED] = {"refute", &subject_record},
                                               [CONFIRMED] = {"confirm", &subject_record},
                                               {0}},
    .configure = configure,
    .start = start,
    .settled = swim_settled,
    .checks = {swim_observe, swim_properties, swim_measure, swim_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"A node crashes. One suspects it, and soon all do.", "--at '500ms crash 3'", NULL,
             "All 7 live nodes removed node 3"},
            {"Among 40 it is found as soon and at the same load, and the news takes a little longer.",
             "-t complete:40 --at '500ms crash 3'", NULL, "All 39 live nodes removed node 3"},
            {"A node that only pauses is suspected, and refutes that.",
             "--at '500ms pause 3' --at '2s resume 3'", NULL, "No live node was declared dead"},
            {"One that pauses for too long is dead to the others, for good.",
             "--at '500ms pause 3' --at '8s resume 3'", NULL, "1 live node was declared dead"},
            {"A dead link raises no suspicion, as the ping goes round it.",
             "-t complete:4 --at '0ms down 0-1'", NULL, "Nobody was suspected"},
            {"With neither helpers nor suspicion, every lost ping kills a member.",
             LOSSY " --set k=0 --set suspicion=no", NULL, "16 live nodes were declared dead"},
            {"With both, the same loss does little harm.", LOSSY, NULL, "No live node was declared dead"},
            {0}},
};
