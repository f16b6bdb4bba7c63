/* Causal multicast: a message waits until all that its sender had delivered is delivered here too. */
#include "algorithms/order/causal_multicast/state.h"

static void multicast(struct asynet_node *node, bool is_answer)
{
    struct state *state = asynet_state(node);
    struct multicast_id id = multicast_begin(node);

    state->vector[asynet_self(node)]++;
    asynet_send_all(node, DATA, &(struct data){id, state->vector, is_answer});
    multicast_deliver(node, id);
}

/* It is the next from its sender, who had delivered nothing that is missing here. */
static bool is_deliverable(struct asynet_node *node, const struct data *data)
{
    const struct state *state = asynet_state(node);
    asynet_id j = data->id.sender;

    if (data->stamp[j] != state->vector[j] + 1)
        return false;
    for (asynet_id k = 0; k < asynet_network_size(node); k++)
        if (k != j && data->stamp[k] > state->vector[k])
            return false;
    return true;
}

/* The workload's answers are what makes one node's message depend on another's. */
static void answer(struct asynet_node *node, const struct data *question)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    if (question->is_answer || !multicast_is_sender(node) || state->answers == settings->answers)
        return;
    state->answers++;
    multicast(node, true);
}

static void deliver(struct asynet_node *node, const struct data *data)
{
    struct state *state = asynet_state(node);

    state->vector[data->id.sender]++;
    multicast_deliver(node, data->id);
    answer(node, data);
}

/* Each delivery may make another message deliverable, so the search then begins again. */
static void deliver_held(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    int i = 0;

    while (i < state->held.count) {
        if (is_deliverable(node, &state->held.at[i])) {
            deliver(node, &state->held.at[i]);
            asynet_remove(&state->held, i);
            i = 0;
        } else {
            i++;
        }
    }
}

static void on_data(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    const struct data *data = body;

    if (settings->hold_back && !is_deliverable(node, data)) {
        asynet_append(&state->held, data);
        asynet_note(node, HOLD_NOTE, &data->id);
        return;
    }
    deliver(node, data);
    deliver_held(node);
}

static void take_turn(struct asynet_node *node)
{
    if (!multicast_is_sender(node))
        return;
    multicast_plan_next_turn(node);
    multicast(node, false);
}

const struct asynet_algorithm causal_multicast = {
    .name = "causal-multicast",
    .summary = "vector stamps hold an answer back until its question is delivered",
    .idea = "A node's vector V counts the messages that it has delivered from each node, and stamps what it "
            "sends. A message from j with stamp M is held back until M[j] = V[j] + 1, so that it is the next "
            "from j, and M[k] ≤ V[k] for every other k, so that all that j had seen is seen here. Concurrent "
            "messages may still be delivered in different orders.",
    .cost = "n - 1 messages a multicast, each with a stamp of n numbers.",
    .source = "Birman, Schiper and Stephenson's CBCAST, as in Nitin Vaidya's CS 425 lectures",
    .sample = "complete:4",
    .model.graph = ASYNET_COMPLETE,
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[DATA] = {"data", on_data, &data_record}, {0}},
    .timers = (const struct asynet_timer_type[]){[NEXT_MULTICAST] = {"next-multicast", take_turn}, {0}},
    .notes = multicast_notes,
    .start = take_turn,
    .problem = &multicast_problem,
    .checks = {.properties = causal_multicast_properties,
               .measure = causal_multicast_measure,
               .report = causal_multicast_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"Node 1 answers a question of node 0, which is slow to reach node 2. The answer waits there.",
             "-t complete:3 --delay 60ms --link 0-2:delay=400ms --set senders=0,1", NULL,
             "Node 2 held 1#2 back"},
            {"Without hold-back, the answer arrives before its question.",
             "-t complete:3 --delay 60ms --link 0-2:delay=400ms --set senders=0,1 --set hold-back=no",
             "causal-order", "An answer came before its question: node 2 delivered 1#2 before 0#1"},
            {"A crash in the middle of a multicast strands the answers of correct nodes: nobody relays.",
             "-t complete:3 --delay 60ms --link 1-2:delay=200ms --at '0ms crash 0 after 1 sends'",
             "all-delivered", "Node 2 still holds 1#2 back"},
            {0}},
};
