/* Totally ordered multicast. Each message waits in a queue for its final priority, which comes from a
 * sequencer, or from all nodes by the agreement of ISIS. */
#include "algorithms/order/total_order_multicast/state.h"

/* In place of a port: the sequencer needs no message to reach itself. */
#define ITSELF ASYNET_NO_PORT

static void deliver(struct asynet_node *node, struct entry *entry)
{
    struct state *state = asynet_state(node);

    multicast_deliver(node, entry->id);
    queue_remove(state, entry);
}

/* It is above all that this node has proposed, or seen agreed. */
static struct priority take_next_priority(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->largest++;
    return (struct priority){state->largest, asynet_self(node)};
}

/* By agreement: every node proposes a priority, and the largest wins. */

static void multicast_by_agreement(struct asynet_node *node, struct multicast_id id)
{
    struct state *state = asynet_state(node);

    queue_add(state, (struct entry){id, take_next_priority(node)});
    asynet_send_all(node, DATA, &id);
}

static void on_data(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct multicast_id *id = body;
    struct state *state = asynet_state(node);
    struct priority proposed = take_next_priority(node);

    queue_add(state, (struct entry){*id, proposed});
    asynet_send(node, from, PROPOSAL, &(struct ranking){*id, proposed});
}

/* A final head can be delivered: the priorities of all other entries can only grow. */
static void make_final(struct asynet_node *node, struct entry *entry, struct priority agreed)
{
    struct state *state = asynet_state(node);

    queue_set_priority(state, entry, agreed);
    entry->final = true;
    if (agreed.number > state->largest)
        state->largest = agreed.number;
    for (struct entry *first = queue_head(state); first && first->final; first = queue_head(state))
        deliver(node, first);
    queue_close_gaps(state);
}

/* At the sender. */
static void on_proposal(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct ranking *proposal = body;
    struct entry *entry = queue_find(asynet_state(node), proposal->id);

    if (!entry)
        return;
    if (priority_precedes(entry->priority, proposal->priority))
        queue_set_priority(asynet_state(node), entry, proposal->priority);
    entry->proposals++;
    if (entry->proposals == asynet_degree(node)) {
        asynet_send_all(node, AGREED, &(struct ranking){entry->id, entry->priority});
        make_final(node, entry, entry->priority);
    }
}

static void on_agreed(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct ranking *agreed = body;
    struct entry *entry = queue_find(asynet_state(node), agreed->id);

    if (entry)
        make_final(node, entry, agreed->priority);
}

/* By a sequencer: the root numbers the messages as they reach it, and all deliver by number. */

static void on_sequenced(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct ranking *sequenced = body;
    struct state *state = asynet_state(node);

    queue_add(state, (struct entry){sequenced->id, sequenced->priority, .final = true});
    for (struct entry *first = queue_head(state);
         first && first->priority.number == state->member.delivered.count + 1; first = queue_head(state))
        deliver(node, first);
    queue_close_gaps(state);
}

/* At the sequencer. */
static void on_submit(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct multicast_id *id = body;
    struct ranking sequenced = {*id, take_next_priority(node)};

    asynet_send_all(node, SEQUENCED, &sequenced);
    on_sequenced(node, ITSELF, &sequenced);
}

static void multicast_by_sequencer(struct asynet_node *node, struct multicast_id id)
{
    if (asynet_is_root(node))
        on_submit(node, ITSELF, &id);
    else
        asynet_send(node, asynet_port_to(node, asynet_root(node)), SUBMIT, &id);
}

/* The workload. */

static void multicast(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct multicast_id id = multicast_begin(node);

    if (!asynet_degree(node))
        multicast_deliver(node, id);
    else if (settings->by == BY_AGREEMENT)
        multicast_by_agreement(node, id);
    else
        multicast_by_sequencer(node, id);
}

static void take_turn(struct asynet_node *node)
{
    if (!multicast_is_sender(node))
        return;
    multicast_plan_next_turn(node);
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
