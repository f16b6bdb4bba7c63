/* Lamport's clock and the vector clock, side by side, over random local events and sends. */
#include "algorithms/order/logical_clocks/state.h"

/* Every event advances both clocks, and is stamped with what they then show. */
static struct stamps tick(struct asynet_node *node, int event)
{
    struct state *state = asynet_state(node);

    state->lamport++;
    state->vector[asynet_self(node)]++;

    struct stamps stamps = {state->lamport, state->vector};

    asynet_note(node, event, &stamps);
    return stamps;
}

static void send_stamped(struct asynet_node *node, asynet_port port)
{
    struct stamps stamps = tick(node, SEND_EVENT);

    asynet_send(node, port, STAMPED, &stamps);
}

static void on_stamped(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);
    const struct stamps *sent = body;

    if (sent->lamport > state->lamport)
        state->lamport = sent->lamport;
    for (asynet_id id = 0; id < asynet_network_size(node); id++)
        if (sent->vector[id] > state->vector[id])
            state->vector[id] = sent->vector[id];
    tick(node, RECEIVE_EVENT);
    cues_receive(node, from);
}

/* The workload: a script, or random events of which two in three are sends. */

static void plan_event(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);

    if (settings->cues.count)
        cues_plan(node);
    else if (state->events_begun < settings->events)
        asynet_set_random_timer(node, NEXT_EVENT, 0, settings->pause_us + 1);
}

static void make_random_event(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    bool sends = asynet_random(node, 3) != 0;
    asynet_port port = sends ? order_random_port(node) : ASYNET_NO_PORT;

    state->events_begun++;
    if (port == ASYNET_NO_PORT)
        tick(node, LOCAL_EVENT);
    else
        send_stamped(node, port);
}

static void follow_cue(struct asynet_node *node, const struct cue *cue)
{
    if (cue->action == CUE_LOCAL)
        tick(node, LOCAL_EVENT);
    else if (cue->action == CUE_SEND)
        send_stamped(node, asynet_port_to(node, cue->other));
}

static void on_next_event(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    if (settings->cues.count)
        follow_cue(node, cues_take(node));
    else
        make_random_event(node);
    plan_event(node);
}

const struct asynet_algorithm logical_clocks = {
    .name = "logical-clocks",
    .summary = "Lamport and vector stamps on random events, against happened-before",
    .idea =
        "Each event adds one to its node's Lamport clock, and to the node's own place in its vector. A "
        "message carries both, and its receiver first takes the larger of each number. If e happened "
        "before f, then e has the smaller Lamport stamp; but a smaller stamp proves nothing. Vectors tell "
        "both ways: e happened before f exactly when its vector is nowhere larger.",
    .cost = "No message of its own: each carries one number for Lamport's clock, and n for the vector.",
    .source = "Lamport, Time, Clocks, and the Ordering of Events in a Distributed System; vectors by Fidge "
              "and by Mattern",
    .sample = "complete:3",
    .model = {ASYNET_STRONGLY_CONNECTED, ASYNET_ASYNCHRONOUS,
              ASYNET_CRASHES | ASYNET_PARTITIONS | ASYNET_RAW_CHANNEL},
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){[STAMPED] = {"stamped", on_stamped, &stamps_record}, {0}},
    .timers = (const struct asynet_timer_type[]){[NEXT_EVENT] = {"next-event", on_next_event}, {0}},
    .notes = (const struct asynet_note_type[]){[LOCAL_EVENT] = {"local", &stamps_record},
                                               [SEND_EVENT] = {"send", &stamps_record},
                                               [RECEIVE_EVENT] = {"receive", &stamps_record},
                                               {0}},
    .causal = true,
    .configure = cues_read,
    .start = plan_event,
    .checks = {.properties = logical_clocks_properties,
               .measure = logical_clocks_measure,
               .report = logical_clocks_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"Lamport stamps order events that know nothing of each other; vectors do not.",
             "-t complete:3 --delay 200ms", NULL, "are concurrent"},
            {"A script sets an exact figure: here c's first event is concurrent with all that a and b do.",
             "-t a-b,b-c --delay 20ms --set 'script=a local; a at 10ms send b; b await a; b at 40ms send c; c local'",
             NULL, "are concurrent"},
            {"Neither clock needs a reliable channel.",
             "--set events=10 --channel raw --loss 30% --duplicate 30% --reorder 30%", NULL,
             "✓ vector-order"},
            {"Both need a memory: a node that restarts stamps its future below its past.",
             "--at '400ms restart 0'", "lamport-order", "0 restarted"},
            {0}},
};
