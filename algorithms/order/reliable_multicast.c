/* Reliable multicast: whoever first gets a message passes it to all, and only then delivers it. */
#include "algorithms/order/shared/multicast_checks.h"

enum { DATA };

struct state {
    struct member member;
    multicast_list received; /* a set */
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, MEMBER_FIELDS,
    ASYNET_LIST_OF(struct state, received, ASYNET_STRUCT, .record = &multicast_id_record, .hidden = true));

struct settings {
    struct workload workload;
    bool relay;
};

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct settings, WORKLOAD_FIELDS,
                  ASYNET_FIELD(struct settings, relay, ASYNET_BOOL, .initial = "yes",
                               .help = "pass each new message on to all"));

static void multicast(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    struct multicast_id id = multicast_begin(node);

    multicast_set_add(&state->received, id);
    asynet_send_all(node, DATA, &id);
    multicast_deliver(node, id);
}

static void on_data(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    const struct multicast_id *id = body;

    if (multicast_set_has(&state->received, *id))
        return;
    multicast_set_add(&state->received, *id);
    if (settings->relay)
        asynet_send_all(node, DATA, id);
    multicast_deliver(node, *id);
}

static void take_turn(struct asynet_node *node)
{
    if (!multicast_is_sender(node))
        return;
    multicast_plan_next_turn(node);
    multicast(node);
}

/* Theorems. */

static void measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int64_t n = asynet_nodes(run), messages = multicast_count(run) * (settings->relay ? n : 1) * (n - 1);

    if (!settings->relay && asynet_faulty_nodes(run))
        asynet_assumption_broken(run, "others pass on what a crashed sender began, but relay is off");
    asynet_expect_messages(run, messages, messages,
                           settings->relay ? "n(n - 1) a multicast" : "n - 1 a multicast");
}

/* Tells of the first message whose sender crashed in the middle of it: one that it never delivered itself. */
static void explain_crash(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct member *member = multicast_member(run, id);
        int finished = 0;

        for (int i = 0; i < member->delivered.count; i++)
            finished += member->delivered.at[i].sender == id;
        if (finished < member->sent && !asynet_is_up(run, id)) {
            asynet_say(run, "Node %s crashed in the middle of sending %s%s.", asynet_name(run, id),
                       order_label(run, id, member->sent),
                       settings->relay ? "; whoever gets it passes it on to all" : ", and nobody relays");
            return;
        }
    }
}

static void report(struct asynet_run *run)
{
    asynet_id notable = multicast_say_outcome(run);

    explain_crash(run);
    multicast_say_orders(run, notable);
}

const struct asynet_algorithm reliable_multicast = {
    .name = "reliable-multicast",
    .summary = "all correct nodes deliver a message or none does, even if its sender crashes",
    .idea = "A sender that crashes half-way leaves some nodes with its message and some without. So a node "
            "that gets a message for the first time sends it to all, and only then delivers it: if any "
            "correct node delivers, it has told everyone. Nothing is promised about order.",
    .cost = "n(n - 1) messages a multicast; n - 1 without relaying.",
    .source = "Hadzilacos and Toueg's reliable broadcast, as R-multicast in Nitin Vaidya's CS 425 lectures",
    .sample = "complete:4",
    .model = {ASYNET_COMPLETE, ASYNET_ASYNCHRONOUS, ASYNET_CRASHES},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[DATA] = {"data", on_data, &multicast_id_record}, {0}},
    .timers = (const struct asynet_timer_type[]){[NEXT_MULTICAST] = {"next-multicast", take_turn}, {0}},
    .notes = multicast_notes,
    .start = take_turn,
    .problem = &multicast_problem,
    .checks.properties =
        (const struct asynet_property[]){
            {"validity", "what a correct node multicasts, every correct node delivers", NULL,
             multicast_check_all_delivered, ASYNET_LIVENESS | ASYNET_ANY_ORDER},
            {"agreement", "what one correct node delivers, every correct node delivers", NULL,
             multicast_check_agreement, ASYNET_LIVENESS | ASYNET_ANY_ORDER},
            {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"The sender crashes after its first send. The one node that heard it tells the others.",
             "--set senders=0 --at '0ms crash 0 after 1 sends'", NULL,
             "Every correct node delivered the same message"},
            {"Without relaying, that node is the only one to deliver.",
             "--set senders=0 --set relay=no --at '0ms crash 0 after 1 sends'", "agreement",
             "node 2 has not delivered 0#1, but node 1 has"},
            {0}},
};
