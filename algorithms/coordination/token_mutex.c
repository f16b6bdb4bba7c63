/* Mutual exclusion by a token that goes round a ring: only the node that has it may enter. */
#include "algorithms/problems/mutex/mutex.h"

enum { TOKEN };             /* messages */
enum { HOLDING, LONE_LAP }; /* timers; a lone node passes the token to itself by the second */

struct state {
    enum asynet_section section;
    bool has_token;
    int entries;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_SECTION(struct state),
                  ASYNET_FIELD(struct state, has_token, ASYNET_BOOL, .look = ASYNET_LOOK_CAPTION),
                  ASYNET_FIELD(struct state, entries, ASYNET_INT));

struct settings {
    int entries;
    int64_t hold_us;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, entries, ASYNET_INT, .help = "how often each node enters", .initial = "1",
                 .least = 1),
    ASYNET_FIELD(struct settings, hold_us, ASYNET_DURATION, .help = "how long it stays", .initial = "50ms"));

/* Every node enters on every lap. So one that wants no more knows that none does, and lets the token rest. */
static void take_token(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    state->has_token = true;
    if (state->section != ASYNET_WANTED)
        return;
    state->section = ASYNET_HELD;
    state->entries++;
    asynet_set_timer(node, HOLDING, settings->hold_us);
}

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->section = ASYNET_WANTED;
    if (asynet_is_root(node))
        take_token(node);
}

static void on_token(struct asynet_node *node, asynet_port from, const void *body)
{
    take_token(node);
}

static void leave(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);

    state->section = state->entries < settings->entries ? ASYNET_WANTED : ASYNET_RELEASED;
    if (asynet_successor(node) == ASYNET_NO_PORT) {
        asynet_set_timer(node, LONE_LAP, 0);
        return;
    }
    state->has_token = false;
    asynet_send(node, asynet_successor(node), TOKEN, NULL);
}

/* Theorems. While the token takes one path, that path leads from each exit to the next entry: so mutual
 * exclusion is judged by causality without a vector clock, on a ring of any size. */

struct path {
    asynet_id owner; /* the last to get the token */
    bool passed;     /* it has sent it on */
    int64_t passes;
    bool replaced; /* it was lost on its way or with another node, and a restart made a new one */
};

static const struct asynet_record path_record = ASYNET_RECORD(
    struct path, ASYNET_FIELD(struct path, owner, ASYNET_NODE),
    ASYNET_FIELD(struct path, passed, ASYNET_BOOL), ASYNET_FIELD(struct path, passes, ASYNET_INT),
    ASYNET_FIELD(struct path, replaced, ASYNET_BOOL, .hidden = true));

/* A token dies with the node that has it, or that it is sent to. */
static int count_tokens(const struct asynet_run *run)
{
    int count = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct asynet_node *node = asynet_node(run, id);

        count += asynet_is_up(run, id) && ((const struct state *)asynet_state_of(run, id))->has_token;
        for (asynet_port port = 0; port < asynet_degree(node); port++)
            count += asynet_in_flight(run, id, port) && asynet_is_up(run, asynet_neighbour(node, port));
    }
    return count;
}

static void check_one_token(struct asynet_run *run)
{
    struct path *path = asynet_memory(run, &path_record);
    const struct asynet_step *step = asynet_step(run);
    const struct state *state = asynet_state_of(run, step->node);
    int64_t sent = asynet_sent(run) - path->passes;

    if (path->owner == ASYNET_NO_NODE)
        path->owner = asynet_root_of(run);
    if (step->message && path->passed && step->message->from == path->owner) {
        path->owner = step->node;
        path->passed = false;
    }
    if (sent == 1 && step->node == path->owner && !path->passed) {
        path->passed = true;
        path->passes++;
    }

    bool sent_another = path->passes < asynet_sent(run);
    bool acts_as_owner = state->has_token || state->section == ASYNET_HELD;
    bool is_owner = step->node == path->owner && !path->passed;

    if (acts_as_owner && !is_owner && asynet_restarts(run, step->node) && count_tokens(run) == 1)
        *path = (struct path){step->node, .passes = path->passes, .replaced = true};
    else if (sent_another || (acts_as_owner && !is_owner))
        asynet_violated(run, "node %s acts on a second token; the first is %s %s",
                        asynet_name(run, step->node), path->passed ? "on its way from" : "with",
                        asynet_name(run, path->owner));
}

static void conclude_one_token(struct asynet_run *run)
{
    if (((const struct path *)asynet_memory(run, &path_record))->replaced)
        asynet_holds(run, "the token was lost before a restart made another, so there never were two");
}

static void measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int64_t passes = asynet_nodes(run) > 1 ? (int64_t)asynet_nodes(run) * settings->entries : 0;

    asynet_expect_messages(run, passes, passes, passes ? "one pass an entry" : "a lone node's passes");
}

static void report(struct asynet_run *run)
{
    const struct mutex_history *history = mutex_history(run);
    asynet_id last = history->stays.count ? history->stays.at[history->stays.count - 1].node : ASYNET_NO_NODE;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && ((const struct state *)asynet_state_of(run, id))->has_token)
            return;
    if (!asynet_came_to_rest(run) || last == ASYNET_NO_NODE)
        return;
    asynet_blank_line(run);
    asynet_say(run, "The token is lost: node %s used it last, and nobody makes another.",
               asynet_name(run, last));
}

const struct asynet_algorithm token_mutex = {
    .name = "token-mutex",
    .summary = "mutual exclusion by a token that goes round a ring",
    .idea =
        "The root starts with the only token. A node that gets it enters the critical section, and passes "
        "it to its successor when it leaves. Here every node wants to enter on every lap, and the token "
        "rests at the root after the last.",
    .cost = "One message an entry, as all want to enter. A request waits for up to a whole lap.",
    .source = "Le Lann, 1977; Vaidya, CS 425: mutual exclusion",
    .sample = "ring:5",
    .model = {ASYNET_RING},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[TOKEN] = {"token", on_token}, {0}},
    .timers =
        (const struct asynet_timer_type[]){
            [HOLDING] = {"leave", leave}, [LONE_LAP] = {"lap", take_token}, {0}},
    .start = start,
    .problem = &asynet_mutual_exclusion_problem,
    .checks.properties =
        (const struct asynet_property[]){{"one-token",
                                          "there is one token at most, and only its holder enters",
                                          check_one_token, conclude_one_token, 0},
                                         {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){{"A lost token stops everything.",
                                            "-t ring:5 --channel raw --at '0ms drop 2-3'", "requests-served",
                                            "The token is lost: node 2 used it last"},
                                           {"A root that restarts makes a second token.",
                                            "-t ring:5 --delay 10ms --set hold=200ms --at '520ms restart 0'",
                                            "mutual-exclusion", "node 0 entered while 2 was inside"},
                                           {0}},
};
