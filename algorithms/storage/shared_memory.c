/* Shared memory over total-order broadcast: every replica applies the same operations in the same order, and
 * an operation returns when its own broadcast is delivered. The root is the sequencer that fixes the order,
 * and FIFO channels keep it. */
#include <string.h>

#include "algorithms/storage/shared/checks.h"

enum { SUBMIT, DELIVER };

/* In place of a port: the sequencer needs no message to reach itself. */
#define ITSELF ASYNET_NO_PORT

struct state {
    struct store_state store;
    int64_t delivered;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, STORE_FIELDS,
                  ASYNET_FIELD(struct state, delivered, ASYNET_INT, .look = ASYNET_LOOK_CAPTION));

struct broadcast {
    asynet_id origin;
    int serial; /* of its client's operation */
    struct operation operation;
};

static const struct asynet_record broadcast_record =
    ASYNET_RECORD(struct broadcast, ASYNET_FIELD(struct broadcast, origin, ASYNET_NODE),
                  ASYNET_FIELD(struct broadcast, serial, ASYNET_INT),
                  ASYNET_FIELD(struct broadcast, operation, ASYNET_STRUCT, .record = &operation_record));

struct settings {
    struct workload workload;
    enum { BROADCAST, LOCAL } reads;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, reads, ASYNET_ENUM, .labels = ASYNET_LABELS("broadcast", "local"),
                 .help = "whether a read is broadcast too, or answered at once by the node's own replica"),
    WORKLOAD_FIELDS);

static void on_deliver(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct broadcast *broadcast = body;
    struct state *state = asynet_state(node);
    struct version version = replica_get(&state->store.replica, broadcast->operation.key);

    state->delivered++;
    if (broadcast->operation.function == OPERATION_WRITE) {
        memcpy(version.value, broadcast->operation.value, VALUE_BYTES);
        version.counter = state->delivered;
        version.writer = broadcast->origin;
        replica_merge(&state->store.replica, &version);
    }
    if (broadcast->origin == asynet_self(node) && client_waits_for(node, broadcast->serial))
        client_return(node, version.value);
}

/* At the sequencer. */
static void on_submit(struct asynet_node *node, asynet_port from, const void *body)
{
    asynet_send_all(node, DELIVER, body);
    on_deliver(node, ITSELF, body);
}

static void on_client(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    const struct operation *operation = client_invoke(node);
    struct broadcast broadcast = {asynet_self(node), state->store.client.serial, *operation};

    if (operation->function == OPERATION_READ && settings->reads == LOCAL)
        client_return(node, replica_get(&state->store.replica, operation->key).value);
    else if (asynet_is_root(node))
        on_submit(node, ITSELF, &broadcast);
    else
        asynet_send(node, asynet_port_to(node, asynet_root(node)), SUBMIT, &broadcast);
}

/* Theorems. */

static bool reads_locally(const struct asynet_run *run)
{
    return ((const struct settings *)asynet_settings_of(run))->reads == LOCAL;
}

static void check_linearizable(struct asynet_run *run)
{
    storage_check_model(run, HISTORY_LINEARIZABLE, !reads_locally(run));
}

static void check_sequential(struct asynet_run *run)
{
    storage_check_model(run, HISTORY_SEQUENTIAL, reads_locally(run));
}

static void check_availability(struct asynet_run *run)
{
    storage_check_availability(run, 1);
}

static int64_t broadcasts(const struct asynet_run *run, asynet_id node)
{
    return storage_invocations(run, OPERATION_WRITE, node) +
           (reads_locally(run) ? 0 : storage_invocations(run, OPERATION_READ, node));
}

static void measure(struct asynet_run *run)
{
    int64_t messages =
        asynet_nodes(run) * broadcasts(run, ASYNET_NO_NODE) - broadcasts(run, asynet_root_of(run));

    storage_measure(run);
    asynet_expect_messages(run, messages, messages, "n a broadcast, or n - 1 from the sequencer");
}

#define STALE_READ "--delay 10ms --link 0-2:delay=300ms --set 'script=1 write x 1; 2 at 150ms read x'"

const struct asynet_algorithm shared_memory = {
    .name = "shared-memory",
    .summary = "a replica at each node, kept in step by total-order broadcast",
    .idea =
        "Each node has a copy of the memory and a client. Operations are broadcast in one total order, which "
        "the root fixes, and each returns when its own node delivers it. That is linearizable. If reads skip "
        "the broadcast they cost nothing, but a replica that lags returns old values: all still see one order, "
        "which need not be that of real time.",
    .cost =
        "n messages a broadcast, or n - 1 from the root, and a round trip to the root. A local read is free.",
    .source = "Vaidya, CS 425: distributed shared memory",
    .sample = "complete:3",
    .model.graph = ASYNET_COMPLETE,
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[SUBMIT] = {"submit", on_submit, &broadcast_record},
                                                     [DELIVER] = {"deliver", on_deliver, &broadcast_record},
                                                     {0}},
    .timers = (const struct asynet_timer_type[]){[CLIENT_TIMER] = {"client", on_client}, {0}},
    .notes = client_notes,
    .inputs_below = WORKLOAD_SEEDS,
    .configure = script_configure,
    .start = client_start,
    .checks.observe = storage_observe,
    .checks.properties =
        (const struct asynet_property[]){
            {"linearizable", "one order of all operations agrees with real time and with every read", NULL,
             check_linearizable},
            {"sequential", "one order of all operations agrees with each client's own and with every read",
             NULL, check_sequential},
            {"availability", "every operation of a correct client returns", NULL, check_availability,
             ASYNET_LIVENESS},
            {"convergence", "in the end all replicas hold the same", NULL, storage_check_convergence,
             ASYNET_LIVENESS},
            {0}},
    .checks.measure = measure,
    .checks.report = storage_report,
    .experiments =
        (const struct asynet_experiment[]){
            {"A write completes at one node, and a later local read elsewhere returns the old value.",
             "--set reads=local " STALE_READ, NULL, "sequentially consistent, but not linearizable"},
            {"A read that is broadcast sees the write, and pays for it with a round trip.", STALE_READ, NULL,
             "process 2 reads x = 1"},
            {"In a partition, only the sequencer's side goes on.",
             "-t complete:5 --delay 10ms --set operations=20 --at '200ms partition 0,1/2,3,4' --at '1s heal'",
             NULL, "2,3,4 (3 of 5 nodes) stopped"},
            {"If a replica misses one broadcast, even a read that is broadcast is stale.",
             "--delay 10ms --channel raw --at '0ms drop 0-2' --set 'script=1 at 50ms write x 1; 2 at 200ms read x'",
             "linearizable", "process 2 reads x = nil after process 1 writes x = 1"},
            {0}},
};
