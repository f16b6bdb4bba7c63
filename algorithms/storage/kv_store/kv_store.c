/* A key-value store with a replica at each node, where the newer stamp always wins. A client uses its own
 * node's replica. A setting picks one of three protocols, which differ in who waits:
 *
 *   linearizable.c   an operation waits for a majority
 *   causal.c         an update waits for its causes
 *   eventual.c       nothing waits
 *
 * With each of them, anti_entropy.c mends what was missed. */
#include "algorithms/storage/kv_store/state.h"

static void on_client(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    const struct operation *operation = client_invoke(node);

    if (settings->consistency == LINEARIZABLE)
        linearizable_invoke(node, operation);
    else if (settings->consistency == CAUSAL)
        causal_invoke(node, operation);
    else
        eventual_invoke(node, operation);
}

static void start(struct asynet_node *node)
{
    client_start(node);
    anti_entropy_plan(node);
}

static void configure(struct asynet_run *run, void *settings)
{
    int64_t gossip_us = ((const struct settings *)settings)->gossip_us;

    if (gossip_us && gossip_us < ASYNET_MS)
        asynet_refuse(run, "gossip more often than every 1ms would flood the network; 0 turns it off");
    script_configure(run, settings);
}

#define FRIENDS "-t alice-bob,bob-calvin,alice-calvin --delay 10ms --link alice-calvin:delay=300ms"
#define POSTS \
    " --set 'script=alice write post My cat was hit by a car; alice at 400ms write update It is fine; "
#define CALVIN_READS "calvin read post; calvin read update'"
#define GREAT                        \
    FRIENDS " --set gossip=2s" POSTS \
            "bob at 470ms await update; bob write reply That’s great!; calvin await reply; " CALVIN_READS
#define TERRIBLE  \
    FRIENDS POSTS \
        "bob at 70ms await post; bob write reply That’s terrible!; calvin at 850ms await reply; " CALVIN_READS
#define PARTITION \
    "-t complete:5 --delay 10ms --set operations=20 --at '200ms partition 0,1,2/3,4' --at '1s heal'"
#define HALF_SENT \
    "--set consistency=eventual --delay 10ms --set 'script=0 at 100ms write x 1' --at '0ms crash 0 after 1 sends'"

static const struct asynet_experiment experiments[] = {
    {"Alice posts that her cat was hit by a car, then that it is fine, and Bob answers. The eventual store shows "
     "Calvin the reply before the post that it answers.",
     "--set consistency=eventual " GREAT, NULL, "calvin reads update = nil"},
    {"With the same delays, the causal store holds the reply back until Calvin has both posts. The price is that he sees no reply for a while after Bob wrote it.",
     "--set consistency=causal " GREAT, NULL, "but not linearizable: calvin reads reply = nil after bob"},
    {"The linearizable store shows Calvin both posts too, with no stale read: every operation waits for a majority.",
     "--set consistency=linearizable " GREAT, NULL, "calvin reads update = \"It is fine\""},
    {"Bob saw only the first post. Calvin may see the good news beside Bob's dismay, and no model forbids it.",
     "--set consistency=causal " TERRIBLE, NULL, "calvin reads update = \"It is fine\""},
    {"In a partition the quorum store's minority stops.", PARTITION, NULL, "3,4 (2 of 5 nodes) stopped"},
    {"The eventual store goes on, and converges after healing.", "--set consistency=eventual " PARTITION,
     NULL, "After it healed, the replicas converged"},
    {"A writer crashes after telling one replica. Without gossip, the other never learns.",
     HALF_SENT " --set gossip=0", "convergence", "the replicas of nodes 1 and 2 differ"},
    {0}};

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
            [QUERY] = {"query", linearizable_on_query, &request_record},
            [VERSION] = {"version", linearizable_on_version, &request_record},
            [STORE] = {"store", linearizable_on_store, &request_record},
            [STORED] = {"stored", linearizable_on_stored, &request_record},
            [CAUSAL_UPDATE] = {"causal-update", causal_on_update, &causal_update_record},
            [UPDATE] = {"update", eventual_on_update, &version_record},
            [GOSSIP] = {"gossip", anti_entropy_on_gossip, &gossip_record, .background = true},
            {0}},
    .timers =
        (const struct asynet_timer_type[]){[CLIENT_TIMER] = {"client", on_client},
                                           [GOSSIP_TIMER] = {"gossip", anti_entropy_send, .background = true},
                                           {0}},
    .notes = client_notes,
    .inputs_below = WORKLOAD_SEEDS,
    .configure = configure,
    .start = start,
    .settled = kv_is_settled,
    .checks = {.observe = storage_observe,
               .properties = kv_properties,
               .measure = kv_measure,
               .report = storage_report},
    .experiments = experiments,
};
