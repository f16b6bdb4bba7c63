/* Ricart and Agrawala's mutual exclusion: ask everyone, and enter when all have replied. Of two that ask at
 * once, the one with the smaller (Lamport stamp, UID) makes the other wait for its reply. */
#include <inttypes.h>

#include "algorithms/problems/mutex/mutex.h"

enum { REQUEST, REPLY };    /* messages */
enum { THINKING, HOLDING }; /* timers */
enum { ENTERED, LEFT };     /* notes */

struct state {
    enum asynet_section section;
    int64_t clock;  /* Lamport's */
    int64_t stamp;  /* of its own latest request */
    bool *awaited;  /* whose replies it lacks */
    bool *deferred; /* whom it owes a reply */
    int missing;    /* how many are awaited */
    int entries;
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_SECTION(struct state),
    ASYNET_FIELD(struct state, clock, ASYNET_INT, .look = ASYNET_LOOK_PROGRESS),
    ASYNET_FIELD(struct state, stamp, ASYNET_MAYBE), ASYNET_PER_PORT(struct state, awaited, ASYNET_BOOL),
    ASYNET_PER_PORT(struct state, deferred, ASYNET_BOOL),
    ASYNET_FIELD(struct state, missing, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct state, entries, ASYNET_INT));

struct request {
    int64_t stamp, uid;
};

static const struct asynet_record request_record =
    ASYNET_RECORD(struct request, ASYNET_FIELD(struct request, stamp, ASYNET_INT, .forgeable = true),
                  ASYNET_FIELD(struct request, uid, ASYNET_INT));

struct settings {
    int entries;
    int64_t hold_us, think_us;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, entries, ASYNET_INT, .help = "how often each node enters", .initial = "1",
                 .least = 1),
    ASYNET_FIELD(struct settings, hold_us, ASYNET_DURATION, .help = "how long it stays", .initial = "50ms"),
    ASYNET_FIELD(struct settings, think_us, ASYNET_DURATION,
                 .help = "it waits a random time, up to this, before each request", .initial = "100ms"));

static bool precedes(struct request a, struct request b)
{
    return a.stamp != b.stamp ? a.stamp < b.stamp : a.uid < b.uid;
}

static struct request own_request(const struct asynet_node *node, const struct state *state)
{
    return (struct request){state->stamp, asynet_uid(node)};
}

static void think(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    asynet_set_random_timer(node, THINKING, 0, settings->think_us);
}

static void enter_if_all_replied(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    struct request own = own_request(node, state);

    if (state->missing)
        return;
    state->section = ASYNET_HELD;
    state->entries++;
    asynet_note(node, ENTERED, &own);
    asynet_set_timer(node, HOLDING, settings->hold_us);
}

static void ask(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->section = ASYNET_WANTED;
    state->stamp = ++state->clock;
    state->missing = asynet_degree(node);
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        state->awaited[port] = true;
    asynet_send_all(node, REQUEST, &(struct request){state->stamp, asynet_uid(node)});
    enter_if_all_replied(node);
}

static void on_request(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct request *request = body;
    struct state *state = asynet_state(node);

    if (request->stamp > state->clock)
        state->clock = request->stamp;
    if (state->section == ASYNET_HELD ||
        (state->section == ASYNET_WANTED && precedes(own_request(node, state), *request)))
        state->deferred[from] = true;
    else
        asynet_send(node, from, REPLY, NULL);
}

static void on_reply(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (!state->awaited[from])
        return;
    state->awaited[from] = false;
    state->missing--;
    enter_if_all_replied(node);
}

static void leave(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    state->section = ASYNET_RELEASED;
    asynet_note(node, LEFT, NULL);
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (state->deferred[port]) {
            state->deferred[port] = false;
            asynet_send(node, port, REPLY, NULL);
        }
    if (state->entries < settings->entries)
        think(node);
}

/* Theorems. */

static const char *show_request(struct asynet_run *run, struct request request)
{
    return asynet_text(run, "(%" PRId64 ", %" PRId64 ")", request.stamp, request.uid);
}

static void check_stamp_order(struct asynet_run *run)
{
    struct request *served = asynet_memory(run, &request_record);
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = asynet_step(run)->first_note; i < count; i++) {
        const struct request *request = notes[i].body;

        if (notes[i].type != ENTERED)
            continue;
        /* Not by precedes(), which would agree with its own mistakes. */
        if (request->stamp < served->stamp || (request->stamp == served->stamp && request->uid < served->uid))
            asynet_violated(run, "node %s entered with %s, after %s was served",
                            asynet_name(run, notes[i].node), show_request(run, *request),
                            show_request(run, *served));
        *served = *request;
    }
}

static void measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int64_t messages = 2 * asynet_edges(run) * settings->entries;

    asynet_expect_messages(run, messages, messages, "2(n - 1) an entry");
}

static void report_order(struct asynet_run *run)
{
    enum { SHOWN = 6 };
    int count, shown = 0;
    const struct asynet_note *notes = asynet_notes(run, &count);
    const char *order = "";

    for (int i = 0; i < count && shown <= SHOWN; i++)
        if (notes[i].type == ENTERED)
            order = asynet_text(run, "%s %s", order,
                                shown++ < SHOWN ? show_request(run, *(const struct request *)notes[i].body)
                                                : "…");
    if (shown)
        asynet_say(run, "Served, as (stamp, UID):%s", order);
}

/* The node that waits with the earliest request, or no node. */
static asynet_id next_in_line(struct asynet_run *run)
{
    asynet_id first = ASYNET_NO_NODE;
    struct request earliest = {ASYNET_NONE};

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        struct request request = own_request(asynet_node(run, id), asynet_state_of(run, id));

        if (mutex_waits(run, id) && precedes(request, earliest)) {
            first = id;
            earliest = request;
        }
    }
    return first;
}

static void report(struct asynet_run *run)
{
    asynet_id first = next_in_line(run);

    asynet_blank_line(run);
    report_order(run);
    if (first == ASYNET_NO_NODE)
        return;

    const struct asynet_node *node = asynet_node(run, first);
    const struct state *state = asynet_state_of(run, first);
    asynet_port port = 0;

    while (port < asynet_degree(node) && !state->awaited[port])
        port++;
    asynet_say(run, "Node %s is next, with %s, but has no reply from %s; later requests wait behind it.",
               asynet_name(run, first), show_request(run, own_request(node, state)),
               asynet_name(run, asynet_neighbour(node, port)));
}

const struct asynet_algorithm ricart_agrawala = {
    .name = "ricart-agrawala",
    .summary = "mutual exclusion by asking everyone, in the order of Lamport stamps",
    .idea = "A node that wants the critical section sends a stamped request to all others, and enters when "
            "all have replied. A node defers its reply while it is inside, or while it waits with a smaller "
            "(stamp, UID) of its own, and sends the deferred replies when it leaves.",
    .cost = "2(n - 1) messages an entry. One message passes between an exit and the next entry.",
    .source = "Ricart and Agrawala, 1981; Vaidya, CS 425: mutual exclusion",
    .sample = "complete:4",
    .model = {ASYNET_COMPLETE},
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){
            [REQUEST] = {"request", on_request, &request_record}, [REPLY] = {"reply", on_reply}, {0}},
    .timers =
        (const struct asynet_timer_type[]){[THINKING] = {"ask", ask}, [HOLDING] = {"leave", leave}, {0}},
    .notes =
        (const struct asynet_note_type[]){[ENTERED] = {"enter", &request_record}, [LEFT] = {"leave"}, {0}},
    .causal = true,
    .start = think,
    .problem = &asynet_mutual_exclusion_problem,
    .checks.properties =
        (const struct asynet_property[]){{"stamp-order", "requests are served in the order of (stamp, UID)",
                                          check_stamp_order, NULL, ASYNET_ANY_ORDER},
                                         {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"One lost reply leaves it safe and stuck: all later requests wait behind the one that lacks it.",
             "-t complete:4 --delay 60ms --set think=0ms --channel raw --at '0ms drop 2-1 reply'",
             "requests-served", "Node 1 is next, with (1, 1), but has no reply from 2"},
            {"On the reliable channel, even the loss of 30% of all datagrams does no harm.",
             "-t complete:4 --delay 10ms --loss 30%", NULL, "4 requests served, one at a time"},
            {"Every node's reply is needed, so one crash stops all.", "-t complete:4 --at '0ms crash 3'",
             "requests-served", "Safe, but stuck"},
            {0}},
};
