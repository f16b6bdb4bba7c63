/* Totally ordered multicast. Each message waits in a queue for its final priority, which comes from a
 * sequencer, or from all nodes by the agreement of ISIS. */
#include "algorithms/order/total_order_multicast/state.h"

enum { DATA, PROPOSAL, AGREED, SUBMIT, SEQUENCED };

struct priority {
    int32_t number;
    asynet_id proposer; /* breaks ties */
};

struct ranking {
    struct multicast_id id;
    struct priority priority;
};

struct entry {
    struct multicast_id id;
    struct priority priority; /* until it is final, it can only grow */
    bool final;
    int32_t proposals; /* from the others, at its sender */
};

struct state {
    struct member member;
    int32_t largest; /* of the numbers proposed here, or known to be agreed */
    ASYNET_LIST(struct entry) queue;
};

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct total_order_settings, WORKLOAD_FIELDS,
                  ASYNET_FIELD(struct total_order_settings, by, ASYNET_ENUM,
                               .labels = ASYNET_LABELS("agreement", "sequencer"), .initial = "agreement",
                               .help = "who decides the order: all nodes, or the root"));

static const struct asynet_record priority_record =
    ASYNET_RECORD(struct priority, ASYNET_FIELD(struct priority, number, ASYNET_INT),
                  ASYNET_FIELD(struct priority, proposer, ASYNET_NODE));

static const struct asynet_record ranking_record = ASYNET_RECORD(
    struct ranking, ASYNET_FIELD(struct ranking, id, ASYNET_STRUCT, .record = &multicast_id_record),
    ASYNET_FIELD(struct ranking, priority, ASYNET_STRUCT, .record = &priority_record));

static const struct asynet_record entry_record =
    ASYNET_RECORD(struct entry, ASYNET_FIELD(struct entry, id, ASYNET_STRUCT, .record = &multicast_id_record),
                  ASYNET_FIELD(struct entry, priority, ASYNET_STRUCT, .record = &priority_record),
                  ASYNET_FIELD(struct entry, final, ASYNET_BOOL),
                  ASYNET_FIELD(struct entry, proposals, ASYNET_INT, .hidden = true));

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, MEMBER_FIELDS, ASYNET_FIELD(struct state, largest, ASYNET_INT),
                  ASYNET_LIST_OF(struct state, queue, ASYNET_STRUCT, .record = &entry_record));

/* The hold-back queue. */

static bool precedes(struct priority one, struct priority other)
{
    return one.number < other.number || (one.number == other.number && one.proposer < other.proposer);
}

static struct entry *find(struct state *state, struct multicast_id id)
{
    for (int i = 0; i < state->queue.count; i++)
        if (multicast_is_same(state->queue.at[i].id, id))
            return &state->queue.at[i];
    return NULL;
}

static struct entry *head(struct state *state)
{
    struct entry *first = NULL;

    for (int i = 0; i < state->queue.count; i++)
        if (!first || precedes(state->queue.at[i].priority, first->priority))
            first = &state->queue.at[i];
    return first;
}

static void deliver(struct asynet_node *node, const struct entry *entry)
{
    struct state *state = asynet_state(node);

    multicast_deliver(node, entry->id);
    asynet_remove(&state->queue, (int)(entry - state->queue.at));
}

/* By agreement: every node proposes a priority, and the largest wins. */

static struct ranking propose(struct asynet_node *node, struct multicast_id id)
{
    struct state *state = asynet_state(node);
    struct priority priority = {++state->largest, asynet_self(node)};

    asynet_append(&state->queue, &(struct entry){id, priority});
    return (struct ranking){id, priority};
}

static void on_data(struct asynet_node *node, asynet_port from, const void *body)
{
    struct ranking proposal = propose(node, *(const struct multicast_id *)body);

    asynet_send(node, from, PROPOSAL, &proposal);
}

static void on_agreed(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);
    const struct ranking *agreed = body;
    struct entry *entry = find(state, agreed->id);

    if (!entry)
        return;
    entry->priority = agreed->priority;
    entry->final = true;
    if (agreed->priority.number > state->largest)
        state->largest = agreed->priority.number;
    while ((entry = head(state)) && entry->final)
        deliver(node, entry);
}

static void on_proposal(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct ranking *proposal = body;
    struct entry *entry = find(asynet_state(node), proposal->id);

    if (!entry)
        return;
    if (precedes(entry->priority, proposal->priority))
        entry->priority = proposal->priority;
    if (++entry->proposals != asynet_degree(node))
        return;

    struct ranking agreed = {entry->id, entry->priority};

    asynet_send_all(node, AGREED, &agreed);
    on_agreed(node, ASYNET_NO_PORT, &agreed);
}

/* By a sequencer: the root numbers the messages as they reach it. */

static void on_sequenced(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);
    const struct ranking *sequenced = body;
    const struct entry *entry;

    asynet_append(&state->queue, &(struct entry){sequenced->id, sequenced->priority, .final = true});
    while ((entry = head(state)) && entry->priority.number == state->member.delivered.count + 1)
        deliver(node, entry);
}

static void on_submit(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);
    struct ranking sequenced = {*(const struct multicast_id *)body, {++state->largest, asynet_self(node)}};

    asynet_send_all(node, SEQUENCED, &sequenced);
    on_sequenced(node, ASYNET_NO_PORT, &sequenced);
}

static void multicast(struct asynet_node *node)
{
    const struct total_order_settings *settings = asynet_settings(node);
    struct multicast_id id = multicast_begin(node);

    if (!asynet_degree(node)) {
        multicast_deliver(node, id);
    } else if (settings->by == BY_AGREEMENT) {
        propose(node, id);
        asynet_send_all(node, DATA, &id);
    } else if (asynet_is_root(node)) {
        on_submit(node, ASYNET_NO_PORT, &id);
    } else {
        asynet_send(node, asynet_port_to(node, asynet_root(node)), SUBMIT, &id);
    }
}

static void take_turn(struct asynet_node *node)
{
    if (multicast_is_due(node))
        multicast(node);
}

const struct asynet_algorithm total_order_multicast = {
    .name = "total-order-multicast",
    .summary = "all nodes deliver in one order, by agreed priorities or by a sequencer",
    .idea =
        "By agreement: each node answers a message with a priority above any that it has proposed or seen "
        "agreed. The sender announces the largest, and ties go by the proposer's id. A node delivers the "
        "message of least priority once that is final, since the others can only grow. By a sequencer: "
        "the root numbers each message and passes it on, and all deliver by number.",
    .cost = "By agreement, 3(n - 1) messages a multicast. By a sequencer n, or n - 1 for its own.",
    .source = "Birman and Joseph's ISIS, and the sequencer, as in Nitin Vaidya's CS 425 lectures",
    .sample = "complete:4",
    .model.graph = ASYNET_COMPLETE,
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){[DATA] = {"data", on_data, &multicast_id_record},
                                             [PROPOSAL] = {"proposal", on_proposal, &ranking_record},
                                             [AGREED] = {"agreed", on_agreed, &ranking_record},
                                             [SUBMIT] = {"submit", on_submit, &multicast_id_record},
                                             [SEQUENCED] = {"sequenced", on_sequenced, &ranking_record},
                                             {0}},
    .timers = (const struct asynet_timer_type[]){[NEXT_MULTICAST] = {"next-multicast", take_turn}, {0}},
    .notes = multicast_notes,
    .start = take_turn,
    .problem = &multicast_problem,
    .checks = {.properties = total_order_properties,
               .measure = total_order_measure,
               .report = total_order_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"Agreement asks everyone, so one slow link holds everyone up.",
             "--delay 10ms --link 2-3:delay=200ms", NULL, "36 = 3(n - 1) a multicast"},
            {"A sequencer needs fewer messages, and only its own links.",
             "--delay 10ms --link 2-3:delay=200ms --set by=sequencer", NULL, "15 = n a multicast"},
            {"Agreement waits for ever for the proposal of a crashed node.", "--at '0ms crash 3'",
             "all-delivered", "Not all is delivered"},
            {"So do all for a crashed sequencer.", "--set by=sequencer --at '0ms crash 0'", "all-delivered",
             "Not all is delivered"},
            {0}},
};
