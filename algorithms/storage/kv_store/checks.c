/* Each protocol claims one consistency model. All claim availability and convergence. */
#include <stdlib.h>
#include <string.h>

#include "algorithms/storage/kv_store/state.h"

/* Far more than gossip needs, unless something keeps it from a replica for good, as a silent traitor can. */
enum { MOST_GOSSIP_PERIODS = 100, MOST_GOSSIP_HOPS = 10 };

struct patience {
    int64_t last_gossip; /* the count of gossip messages at which the wait for convergence ends */
};

static const struct asynet_record patience_record =
    ASYNET_RECORD(struct patience, ASYNET_FIELD(struct patience, last_gossip, ASYNET_MAYBE));

static enum consistency consistency(const struct asynet_run *run)
{
    return ((const struct settings *)asynet_settings_of(run))->consistency;
}

bool kv_is_settled(struct asynet_run *run)
{
    int64_t period_us = ((const struct settings *)asynet_settings_of(run))->gossip_us;
    asynet_id other;

    if (!period_us || storage_divergent_node(run, &other) == ASYNET_NO_NODE)
        return true;

    struct patience *patience = asynet_memory(run, &patience_record);
    int64_t gossip = asynet_sent_of_type(run, GOSSIP);
    int64_t periods = MOST_GOSSIP_PERIODS + MOST_GOSSIP_HOPS * asynet_largest_delay(run) / period_us;

    if (patience->last_gossip == ASYNET_NONE)
        patience->last_gossip = gossip + periods * asynet_nodes(run);
    return gossip > patience->last_gossip;
}

static void check_linearizable(struct asynet_run *run)
{
    storage_check_model(run, HISTORY_LINEARIZABLE, consistency(run) == LINEARIZABLE);
}

static void check_causal(struct asynet_run *run)
{
    storage_check_model(run, HISTORY_CAUSAL, consistency(run) == CAUSAL);
}

static int compare_operations(const struct operation *a, const struct operation *b)
{
    int order = strcmp(a->key, b->key);

    return order ? order : strcmp(a->value, b->value);
}

/* By key and value, and then in the order of events. */
static int compare_notes(const void *left, const void *right)
{
    const struct asynet_note *a = *(const struct asynet_note *const *)left,
                             *b = *(const struct asynet_note *const *)right;
    int order = compare_operations(a->body, b->body);

    return order ? order : (a > b) - (a < b);
}

/* With convergence, this is all that eventual consistency promises. */
static void check_eventual(struct asynet_run *run)
{
    if (consistency(run) != EVENTUAL) {
        asynet_does_not_apply(run);
        return;
    }

    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);
    const struct asynet_note **sorted = asynet_check_scratch(run, (size_t)count + 1, sizeof *sorted);

    for (int i = 0; i < count; i++)
        sorted[i] = &notes[i];
    qsort(sorted, (size_t)count, sizeof *sorted, compare_notes);
    for (int i = 0; i < count; i++) {
        const struct operation *operation = sorted[i]->body;
        bool first_of_its_value = i == 0 || compare_operations(sorted[i - 1]->body, operation) != 0;

        if (first_of_its_value && operation->function == OPERATION_READ && *operation->value)
            asynet_violated(run, "%s read %s = %s, which nobody had written",
                            storage_witness_client(run, sorted[i]), operation->key, operation->value);
    }
}

static int quorum(const struct asynet_run *run)
{
    return consistency(run) == LINEARIZABLE ? asynet_nodes(run) / 2 + 1 : 1;
}

static void check_availability(struct asynet_run *run)
{
    storage_check_availability(run, quorum(run));
}

const struct asynet_property kv_properties[] = {
    {"linearizable", "one order of all operations agrees with real time and with every read", NULL,
     check_linearizable},
    {"causal", "every read returns the newest write among its causes, by one order of writes", NULL,
     check_causal},
    {"eventual", "every read returns nil, or a value that had been written to its key", NULL, check_eventual},
    {"availability", "every operation of a correct client returns, if it reaches the replicas it needs", NULL,
     check_availability, ASYNET_LIVENESS},
    {"convergence", "in the end, live replicas that reach one another hold the same", NULL,
     storage_check_convergence, ASYNET_LIVENESS},
    {0}};

static bool has_cut_link(const struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
            if (asynet_is_cut(run, id, port))
                return true;
    return false;
}

static void assume_gossip(struct asynet_run *run)
{
    asynet_id other;

    if (!((const struct settings *)asynet_settings_of(run))->gossip_us &&
        storage_divergent_node(run, &other) != ASYNET_NO_NODE &&
        (asynet_faulty_nodes(run) || has_cut_link(run)))
        asynet_assumption_broken(run,
                                 "gossip mends what a crash or a cut link leaves out, but gossip is off");
}

void kv_measure(struct asynet_run *run)
{
    bool quorums = consistency(run) == LINEARIZABLE;
    int64_t writes = storage_invocations(run, OPERATION_WRITE, ASYNET_NO_NODE);
    int64_t reads = storage_invocations(run, OPERATION_READ, ASYNET_NO_NODE);
    int64_t gossip = asynet_sent_of_type(run, GOSSIP);
    int64_t messages = (asynet_nodes(run) - 1) * (quorums ? 4 * (reads + writes) : writes) + gossip;
    int faulty = asynet_faulty_nodes(run);

    storage_measure(run);
    assume_gossip(run);
    asynet_expect_messages(
        run, messages, messages,
        asynet_text(run, "%s%s", quorums ? "4(n - 1) an operation" : "n - 1 a write",
                    gossip ? asynet_text(run, ", and %s", asynet_count(run, gossip, "gossip message")) : ""));
    if (quorums && asynet_nodes(run) - faulty < quorum(run))
        asynet_assumption_broken(run, "%d of %s failed, which leaves no majority", faulty,
                                 asynet_count(run, asynet_nodes(run), "node"));
}
