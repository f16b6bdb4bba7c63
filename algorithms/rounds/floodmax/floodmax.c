/* FloodMax: every round, send the largest UID seen. After `diameter` rounds it has been everywhere, and its
 * owner leads. OptFloodMax differs in one line: it sends only news. */
#include "algorithms/rounds/floodmax/state.h"

enum { UID };

struct uid {
    int64_t uid;
};

static const struct asynet_record uid_record =
    ASYNET_RECORD(struct uid, ASYNET_FIELD(struct uid, uid, ASYNET_INT, .forgeable = true));

static bool is_undecided(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);

    return state->status == ASYNET_UNKNOWN;
}

static void decide_if_last_round(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    if (is_undecided(node) && asynet_round(node) >= settings->diameter)
        state->status = state->max_uid == asynet_uid(node) ? ASYNET_LEADER : ASYNET_NONLEADER;
}

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->max_uid = asynet_uid(node);
    state->new_info = true;
    decide_if_last_round(node); /* a lone node needs no round */
}

/* A round of floodmax. */
static void send_max_uid(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (is_undecided(node))
        asynet_send_all(node, UID, &(struct uid){state->max_uid});
    state->new_info = false;
}

/* A round of opt-floodmax. */
static void send_max_uid_if_new(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);

    if (state->new_info)
        send_max_uid(node);
}

static void on_uid(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct uid *heard = body;
    struct state *state = asynet_state(node);

    if (heard->uid > state->max_uid) {
        state->max_uid = heard->uid;
        state->new_info = true;
    }
}

static void configure(struct asynet_run *run, void *values)
{
    struct settings *settings = values;

    if (settings->diameter == ASYNET_NONE)
        settings->diameter = asynet_diameter_bound(run);
}

static const struct asynet_message_type messages[] = {[UID] = {"uid", on_uid, &uid_record}, {0}};

const struct asynet_algorithm sync_floodmax = {
    .name = "floodmax",
    .summary = "elects the largest UID by flooding it for as many rounds as the diameter",
    .idea = "In every round each node sends the largest UID that it has seen to all its out-neighbours. That "
            "of the whole network travels a hop a round, so after D rounds every node has it. The node whose "
            "own UID it is leads, and the others know that they do not.",
    .cost = "diameter · E messages, in diameter rounds.",
    .source = "Lynch, Distributed Algorithms: FloodMax",
    .sample = "grid:3x3",
    .model = {ASYNET_STRONGLY_CONNECTED, ASYNET_ROUNDS, .assumes = "that nodes know an upper bound on D"},
    .state = &state_record,
    .settings = &settings_record,
    .messages = messages,
    .configure = configure,
    .start = start,
    .round = send_max_uid,
    .compute = decide_if_last_round,
    .pending = is_undecided,
    .problem = &asynet_election_problem,
    .checks = {sync_floodmax_observe, sync_floodmax_properties, sync_floodmax_measure, sync_floodmax_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"The two largest UIDs are at the ends of a line. With too small a diameter neither hears of the "
             "other, and both lead.",
             "-t line:6 --uids 5,0,1,2,3,4 --set diameter=3", "one-leader", "2 leaders"},
            {"With too large a one the answer is right, at a price.",
             "-t line:6 --uids 5,0,1,2,3,4 --set diameter=20", NULL, "15 rounds before they could decide"},
            {"One-way links will do, if every node can reach every other.", "-t ring:6 --directed", NULL,
             "30 = diameter · E"},
            {0}},
};

const struct asynet_algorithm sync_opt_floodmax = {
    .name = "opt-floodmax",
    .summary = "floodmax, sending the largest UID only when it has changed",
    .idea =
        "A neighbour gains nothing from hearing the same UID again, so after round 1 a node sends only if "
        "its largest UID has just changed. The proof is a simulation relation: after every round each "
        "node is in the state that floodmax would have left it in.",
    .cost = "At most diameter · E messages, in diameter rounds. The saving depends on where the UIDs lie.",
    .source = "Lynch, Distributed Algorithms: OptFloodMax",
    .sample = "grid:3x3",
    .model = {ASYNET_STRONGLY_CONNECTED, ASYNET_ROUNDS, .assumes = "that nodes know an upper bound on D"},
    .state = &state_record,
    .settings = &settings_record,
    .messages = messages,
    .configure = configure,
    .start = start,
    .round = send_max_uid_if_new,
    .compute = decide_if_last_round,
    .pending = is_undecided,
    .problem = &asynet_election_problem,
    .checks = {sync_floodmax_observe, sync_opt_floodmax_properties, sync_opt_floodmax_measure,
               sync_floodmax_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"Too large a diameter now costs rounds, but hardly any messages.",
             "-t line:6 --uids 5,0,1,2,3,4 --set diameter=20", NULL, "where floodmax sends 200"},
            {"When UIDs ascend along a line, each node hears of every larger one in turn, and less than half is saved.",
             "-t line:20 --delay 10ms", NULL, "took 398 messages, where floodmax sends 722"},
            {"Shuffled, most of them are soon overtaken.", "-t line:20 --delay 10ms --uids shuffled", NULL,
             "took 121 messages, where floodmax sends 722"},
            {0}},
};
