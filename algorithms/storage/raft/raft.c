/* Raft, by Ongaro and Ousterhout. The nodes elect a leader, which orders the clients' commands in a log and
 * copies that to the others. Every node applies the log to its replica of a key-value store.
 *
 *   state.h      figure 2's state and messages
 *   terms.c      its rules for all servers
 *   election.c   its rules for candidates, and RequestVote
 *   leader.c     its rules for leaders
 *   follower.c   its AppendEntries
 *   machine.c    the store
 *   requests.c   its clients
 *   safety.c     the properties of figure 3 */
#include "algorithms/storage/raft/state.h"

enum { MOST_OPERATIONS = 10000 }; /* the checks go through a node's log after each of its steps */

/* In a new cluster the root stands first, so that a plan of faults can name the first leader. */
static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    raft_outline(state);
    client_resume(node);
    if (asynet_is_root(node) && !state->term)
        asynet_set_timer(node, ELECTION_TIMER, 0);
    else
        raft_await_leader(node);
}

static void configure(struct asynet_run *run, void *values)
{
    struct settings *settings = values;
    int64_t operations = 0;

    if (!settings->timeout_us)
        settings->timeout_us = 4 * asynet_largest_delay(run) + 150 * ASYNET_MS;
    script_configure(run, settings);
    for (asynet_id id = 0; !settings->workload.instructions.count && id < asynet_nodes(run); id++)
        operations += settings->workload.clients[id] ? settings->workload.operations : 0;
    if (operations + settings->workload.instructions.count > MOST_OPERATIONS)
        asynet_refuse(run, "a log is never compacted, so all clients together have at most %d operations",
                      MOST_OPERATIONS);
}

#define THREE "-t complete:3 --delay 10ms "
#define AMNESIA \
    THREE "--set 'script=0 write x 1' --at '1s partition 0/1,2' --at '1s restart 1' --at '1s restart 2'"
#define DEPOSED \
    THREE       \
    "--set 'script=0 write x old; 1 at 2s write x new; 0 at 3s read x' --at '1s partition 0/1,2' --at '4s heal'"
/* The log of node 1 lags, so the election goes to whichever of the others it can reach. */
#define FIGURE_8                                                                                              \
    THREE                                                                                                     \
    "--channel raw --set 'script=0 write x 1; 0 at 1200ms write y 2; 2 at 3200ms write z 3; 1 at 7s read y' " \
    "--at '0ms partition 0,2/1' --at '1s partition 0/1,2' --at '3s partition 0,1/2' --at '5s partition 0/1,2'"

static const struct asynet_experiment experiments[] = {
    {"The leader is cut off with one follower. The majority elects another, and goes on.",
     "--delay 10ms --set operations=20 --at '300ms partition 0,1/2,3,4' --at '2s heal'", NULL,
     "2,3,4 (3 of 5 nodes) served"},
    {"Two nodes restart, and have forgotten their term and their votes. They elect a second leader for term 1.",
     AMNESIA " --set stable=no", "election-safety", "term 1 has two leaders"},
    {"With stable storage they go on to a later term.", AMNESIA, NULL, "leads term 2"},
    {"Figure 8 of the paper, on three nodes. Node 0 commits an entry of an earlier term because a majority has it. "
     "Node 2, whose last entry is newer, is elected all the same, and the entry is lost.",
     FIGURE_8 " --set commit=any-term", "leader-completeness", "without entry 2 (write y 2, of term 1)"},
    {"By Raft's rule, node 0 commits that entry only along with one of its own term, and then node 2 cannot win.",
     FIGURE_8, NULL, "reads y = 2"},
    {"A leader that answers reads by itself does not know that it is deposed, and gives a stale value.",
     DEPOSED " --set reads=local", "linearizable", "0 reads x = \"old\""},
    {"Through the log, the same read waits until the partition heals.", DEPOSED, NULL, "0 reads x = \"new\""},
    {0}};

const struct asynet_algorithm raft = {
    .name = "raft",
    .summary = "a replicated log with an elected leader, which serves a linearizable store",
    .idea =
        "A node that hears from no leader stands for the next term, and leads it if a majority votes for it. A "
        "node votes once in a term, and only for a log that is as up to date as its own. The leader appends each "
        "command to its log, and makes the others' logs copies of that. Once a majority has an entry of the "
        "leader's term, it is committed with all before it. No timing can lose a committed entry, but progress "
        "needs a leader that stays in touch.",
    .cost =
        "An election takes 2(n - 1) messages. A command takes at least as many and one round trip, and "
        "another if its client is not at the leader. An idle leader's heartbeats take 6(n - 1) a timeout.",
    .source = "Ongaro and Ousterhout, In Search of an Understandable Consensus Algorithm, 2014",
    .sample = "complete:5",
    .model = {ASYNET_COMPLETE, ASYNET_ASYNCHRONOUS,
              ASYNET_CRASHES | ASYNET_RESTARTS | ASYNET_PARTITIONS | ASYNET_RAW_CHANNEL,
              "stable storage; and a live majority with timely links, but only in order to answer"},
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){
            [REQUEST_VOTE] = {"request-vote", raft_on_request_vote, &request_vote_record, .background = true},
            [VOTE] = {"vote", raft_on_vote, &vote_record, .background = true},
            [APPEND] = {"append", raft_on_append, &append_record, .background = true},
            [APPENDED] = {"appended", raft_on_appended, &appended_record, .background = true},
            [REQUEST] = {"request", raft_on_request, &command_record},
            [ANSWER] = {"answer", raft_on_answer, &answer_record},
            {0}},
    .timers =
        (const struct asynet_timer_type[]){
            [CLIENT_TIMER] = {"client", raft_on_client},
            [ELECTION_TIMER] = {"election", raft_stand, .background = true},
            [HEARTBEAT_TIMER] = {"heartbeat", raft_send_appends, .background = true},
            [RETRY_TIMER] = {"retry", raft_submit, .background = true},
            {0}},
    .notes = client_notes,
    .inputs_below = WORKLOAD_SEEDS,
    .configure = configure,
    .start = start,
    .settled = raft_is_settled,
    .checks = {raft_observe, raft_properties, raft_measure, raft_report},
    .experiments = experiments,
};
