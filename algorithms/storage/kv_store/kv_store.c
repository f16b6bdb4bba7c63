/* A key-value store with a replica at each node, where the newer stamp always wins. A client uses the closest
 * replica, its own node's. The three consistency models differ in what an operation waits for: a majority
 * (Attiya, Bar-Noy and Dolev), or nothing; and in what an update waits for: its causes, or nothing. */
#include "algorithms/storage/kv_store/state.h"

#include <string.h>

enum { GOSSIP_TIMER = CLIENT_TIMER + 1 };

struct request {
    int serial; /* of the client's operation */
    struct version version;
};

struct causal_update {
    struct version version;
    int *stamp; /* a vector clock of writes */
};

struct gossip {
    version_list replica;
    int *applied;
};

struct state {
    struct site site;
    int64_t counter; /* Lamport's: the largest in any version that this node has seen */

    /* Linearizable. */
    int awaited; /* the type of answer */
    int answers;
    bool *answered;
    struct version newest;

    /* Causal. */
    int *applied; /* how many of each node's writes */
    ASYNET_LIST(struct causal_update) held;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct kv_settings,
    ASYNET_FIELD(struct kv_settings, consistency, ASYNET_ENUM,
                 .labels = ASYNET_LABELS("linearizable", "causal", "eventual"),
                 .help = "majority quorums with write-back; causal delivery; or just the last writer wins"),
    ASYNET_FIELD(struct kv_settings, gossip_us, ASYNET_DURATION, .initial = "500ms",
                 .help = "how often a node sends its whole replica to a random other; 0 for never"),
    WORKLOAD_FIELDS);

static const struct asynet_record request_record =
    ASYNET_RECORD(struct request, ASYNET_FIELD(struct request, serial, ASYNET_INT),
                  ASYNET_FIELD(struct request, version, ASYNET_STRUCT, .record = &version_record));

static const struct asynet_record causal_update_record =
    ASYNET_RECORD(struct causal_update,
                  ASYNET_FIELD(struct causal_update, version, ASYNET_STRUCT, .record = &version_record),
                  ASYNET_PER_NODE(struct causal_update, stamp, ASYNET_INT));

static const struct asynet_record gossip_record = ASYNET_RECORD(
    struct gossip, ASYNET_LIST_OF(struct gossip, replica, ASYNET_STRUCT, .record = &version_record),
    ASYNET_PER_NODE(struct gossip, applied, ASYNET_INT));

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, SITE_FIELDS, ASYNET_FIELD(struct state, counter, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct state, awaited, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct state, answers, ASYNET_INT, .hidden = true),
    ASYNET_PER_PORT(struct state, answered, ASYNET_BOOL, .hidden = true),
    ASYNET_FIELD(struct state, newest, ASYNET_STRUCT, .record = &version_record, .hidden = true),
    ASYNET_PER_NODE(struct state, applied, ASYNET_INT, .hidden = true),
    ASYNET_LIST_OF(struct state, held, ASYNET_STRUCT, .record = &causal_update_record, .hidden = true));

static void apply(struct state *state, const struct version *version)
{
    if (version->counter > state->counter)
        state->counter = version->counter;
    replica_merge(&state->site.replica, version);
}

/* The client's write, stamped above this counter. */
static struct version new_version(struct asynet_node *node, int64_t counter)
{
    const struct state *state = asynet_state(node);
    struct version version = {.counter = counter + 1, .writer = asynet_self(node)};

    memcpy(version.key, state->site.client.operation.key, KEY_BYTES);
    memcpy(version.value, state->site.client.operation.value, VALUE_BYTES);
    return version;
}

/* Linearizable: learn the newest version from a majority, then store a version at a majority. Any two
 * majorities meet. A read stores what it will return, or a later read might find only older versions. */

static void count_answer(struct asynet_node *node);

static void ask_all(struct asynet_node *node, int question, int answer)
{
    struct state *state = asynet_state(node);

    state->awaited = answer;
    state->answers = 0;
    memset(state->answered, 0, (size_t)asynet_degree(node));
    asynet_send_all(node, question, &(struct request){state->site.client.serial, state->newest});
    count_answer(node); /* its own */
}

static void count_answer(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (++state->answers <= asynet_network_size(node) / 2)
        return;
    if (state->awaited == KV_STORED) {
        client_return(node, state->newest.value);
        return;
    }
    if (state->site.client.operation.function == OPERATION_WRITE)
        state->newest = new_version(node, state->newest.counter);
    apply(state, &state->newest);
    ask_all(node, KV_STORE, KV_STORED);
}

static void on_query(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct request *request = body;
    const struct state *state = asynet_state(node);

    asynet_send(node, from, KV_VERSION,
                &(struct request){request->serial, replica_get(&state->site.replica, request->version.key)});
}

static void on_store(struct asynet_node *node, asynet_port from, const void *body)
{
    apply(asynet_state(node), &((const struct request *)body)->version);
    asynet_send(node, from, KV_STORED, body);
}

static void take_answer(struct asynet_node *node, asynet_port from, int type, const struct request *answer)
{
    struct state *state = asynet_state(node);

    if (!client_waits_for(node, answer->serial) || type != state->awaited || state->answered[from])
        return;
    state->answered[from] = true;
    if (version_is_newer(&answer->version, &state->newest))
        state->newest = answer->version;
    count_answer(node);
}

static void on_version(struct asynet_node *node, asynet_port from, const void *body)
{
    take_answer(node, from, KV_VERSION, body);
}

static void on_stored(struct asynet_node *node, asynet_port from, const void *body)
{
    take_answer(node, from, KV_STORED, body);
}

/* Causal: an update is held back until all that its writer had applied is applied here. */

static bool has_its_causes(struct asynet_node *node, const struct causal_update *update)
{
    const struct state *state = asynet_state(node);

    for (asynet_id id = 0; id < asynet_network_size(node); id++)
        if (update->stamp[id] > state->applied[id] + (id == update->version.writer))
            return false;
    return true;
}

static void apply_causal(struct asynet_node *node, const struct version *versions, int count,
                         const int *stamp)
{
    struct state *state = asynet_state(node);

    for (int i = 0; i < count; i++)
        apply(state, &versions[i]);
    for (asynet_id id = 0; id < asynet_network_size(node); id++)
        if (stamp[id] > state->applied[id])
            state->applied[id] = stamp[id];
}

static void release_held(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    for (int i = 0; i < state->held.count; i++)
        if (has_its_causes(node, &state->held.at[i])) {
            apply_causal(node, &state->held.at[i].version, 1, state->held.at[i].stamp);
            asynet_remove(&state->held, i);
            i = -1; /* it may be the cause of an earlier one */
        }
}

static void on_causal_update(struct asynet_node *node, asynet_port from, const void *body)
{
    asynet_append(&((struct state *)asynet_state(node))->held, body);
    if (has_its_causes(node, body))
        release_held(node);
}

/* Eventual: an update is applied as it comes. */

static void on_update(struct asynet_node *node, asynet_port from, const void *body)
{
    apply(asynet_state(node), body);
}

/* Anti-entropy mends what a crash or a loss left out. It suits every model: a whole replica holds the causes
 * of all that is in it, and to a quorum it is only a late store. */

static void plan_gossip(struct asynet_node *node)
{
    const struct kv_settings *settings = asynet_settings(node);

    if (settings->gossip_us && asynet_degree(node))
        asynet_set_timer(node, GOSSIP_TIMER, settings->gossip_us);
}

static void send_gossip(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);

    asynet_send(node, (asynet_port)asynet_random(node, asynet_degree(node)), KV_GOSSIP,
                &(struct gossip){state->site.replica, state->applied});
    plan_gossip(node);
}

static void on_gossip(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct gossip *gossip = body;

    apply_causal(node, gossip->replica.at, gossip->replica.count, gossip->applied);
    release_held(node);
}

/* The client's side. */

static void write_and_tell(struct asynet_node *node, enum kv_consistency consistency)
{
    struct state *state = asynet_state(node);
    struct version version = new_version(node, state->counter);

    apply(state, &version);
    if (consistency == KV_CAUSAL) {
        state->applied[asynet_self(node)]++;
        asynet_send_all(node, KV_CAUSAL_UPDATE, &(struct causal_update){version, state->applied});
    } else {
        asynet_send_all(node, KV_UPDATE, &version);
    }
}

static void on_client(struct asynet_node *node)
{
    const struct kv_settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    const struct operation *operation = client_invoke(node);
    struct version own = replica_get(&state->site.replica, operation->key);

    if (settings->consistency == KV_LINEARIZABLE) {
        state->newest = own;
        ask_all(node, KV_QUERY, KV_VERSION);
        return;
    }
    if (operation->function == OPERATION_WRITE)
        write_and_tell(node, settings->consistency);
    client_return(node, own.value);
}

static void start(struct asynet_node *node)
{
    client_start(node);
    plan_gossip(node);
}

static void configure(struct asynet_run *run, void *settings)
{
    int64_t gossip_us = ((const struct kv_settings *)settings)->gossip_us;

    if (gossip_us && gossip_us < ASYNET_MS)
        asynet_refuse(run, "gossip more often than every 1ms would flood the network; 0 turns it off");
    script_configure(run, settings);
}

const struct asynet_algorithm kv_store = {
    .name = "kv-store",
    .summary = "a replicated map that is linearizable, causal or eventually consistent",
    .idea =
        "Each node has a replica and a client, and of two values the one with the newer stamp wins. The "
        "linearizable store asks a majority for the newest value and then stores one at a majority, so it is "
        "slow, and a minority cannot use it. The other two answer at once and tell the others afterwards: the "
        "causal store holds an update back until its causes have come, and the eventual one does not. In all "
        "three, gossip mends what was missed.",
    .cost =
        "Linearizable: 4(n - 1) messages and two round trips an operation. Causal and eventual: n - 1 a write, "
        "and no waiting. Gossip adds n in each period.",
    .source = "Attiya, Bar-Noy and Dolev's quorum register; Vaidya, CS 425: key-value stores",
    .sample = "complete:3",
    .model =
        {ASYNET_COMPLETE, ASYNET_ASYNCHRONOUS, ASYNET_CRASHES | ASYNET_PARTITIONS,
         "a live majority, for the linearizable store to answer, and gossip, for replicas to converge after a fault"},
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){
            [KV_QUERY] = {"query", on_query, &request_record},
            [KV_VERSION] = {"version", on_version, &request_record},
            [KV_STORE] = {"store", on_store, &request_record},
            [KV_STORED] = {"stored", on_stored, &request_record},
            [KV_CAUSAL_UPDATE] = {"causal-update", on_causal_update, &causal_update_record},
            [KV_UPDATE] = {"update", on_update, &version_record},
            [KV_GOSSIP] = {"gossip", on_gossip, &gossip_record, .background = true},
            {0}},
    .timers = (const struct asynet_timer_type[]){[CLIENT_TIMER] = {"client", on_client},
                                                 [GOSSIP_TIMER] = {"gossip", send_gossip, .background = true},
                                                 {0}},
    .notes = client_notes,
    .inputs_below = WORKLOAD_SEEDS,
    .configure = configure,
    .start = start,
    .settled = kv_is_settled,
    .checks = {storage_observe, kv_properties, kv_measure, storage_report},
    .experiments = kv_experiments,
};
