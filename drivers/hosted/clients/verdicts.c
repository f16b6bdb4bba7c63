/* What the clients saw, as verdicts and figures. */
#include <stdlib.h>

#include "base/units.h"
#include "drivers/hosted/clients/clients.h"
#include "engine/checks/witnesses.h"
#include "engine/run/run.h"

/* Of the requests that no fault disturbs, more than one in so many must be answered, and one in so many
 * served. */
enum { ANSWERED_ONE_IN = 2, SERVED_ONE_IN = 10, FAIR_TRIES = 3, MANY_REFUSALS = 20 };

static int64_t count_operations(const struct clients *clients)
{
    return clients->outcomes[HISTORY_OK] + clients->outcomes[HISTORY_FAIL] +
           clients->outcomes[HISTORY_UNKNOWN];
}

/* A fault may have met the few requests of some type, and that is no proof against the node. */
static int64_t check_each_type(const struct clients *clients, struct asynet_run *run)
{
    int64_t served = 0;

    for (const struct request_type *type = clients->types; type < clients->types + REQUEST_TYPES; type++) {
        served += type->served;
        if (type->asked && !type->served)
            (type->asked >= FAIR_TRIES ? asynet_violated : asynet_undecided)(
                run, "no %s succeeded, of %s asked", type->name, show_number(type->asked).text);
        else if (type->served >= MANY_REFUSALS && !type->ok)
            asynet_violated(run, "no %s succeeded: %s were told that the key is missing or has another value",
                            type->name, show_number(type->served).text);
    }
    return served;
}

/* A client waits for a silent node, and asks little meanwhile, so the totals hide such a node. */
static void check_attendance(const struct attendance *node, asynet_id id, struct asynet_run *run)
{
    if (!node->silence.count)
        return;
    if (node->calm == node->asked && node->answered * ANSWERED_ONE_IN <= node->asked)
        asynet_violated(run, "%s answered %s of %s within 5 s, though no fault was in the way",
                        asynet_name(run, id), show_number(node->answered).text,
                        show_count(node->asked, "request").text);
    else if (node->silence.count >= FAIR_TRIES &&
             node->silence.last_us - node->silence.first_us >= CONVERGENCE_US)
        asynet_violated(run, "%s answered none of its last %s, from %s on, though no fault was in the way",
                        asynet_name(run, id), show_count(node->silence.count, "request").text,
                        show_duration(node->silence.first_us).text);
}

void clients_check_answers(const struct clients *clients, struct asynet_run *run)
{
    const int64_t *outcomes = clients->outcomes;
    int64_t answered = (int64_t)clients->latencies_us.count, operations = count_operations(clients);
    int64_t calm = 0;

    for (asynet_id node = 0; node < asynet_nodes(run); node++)
        calm += clients->pools[node].attendance.calm;
    if (!outcomes[HISTORY_OK])
        asynet_violated(run, "no request succeeded: %s failed, and %s timed out or ended in doubt",
                        show_number(outcomes[HISTORY_FAIL]).text,
                        show_number(outcomes[HISTORY_UNKNOWN]).text);
    if (calm && answered * ANSWERED_ONE_IN <= calm)
        asynet_violated(run, "only %s of %s got an answer within 5 s, though %s met no fault",
                        show_number(answered).text, show_count(operations, "request").text,
                        show_number(calm).text);

    int64_t served = check_each_type(clients, run);

    if (served * SERVED_ONE_IN < calm)
        asynet_violated(run, "only %s of %s succeeded, though %s met no fault", show_number(served).text,
                        show_count(operations, "request").text, show_number(calm).text);
    for (asynet_id node = 0; node < asynet_nodes(run); node++)
        check_attendance(&clients->pools[node].attendance, node, run);
}

void clients_check_availability(const struct clients *clients, struct asynet_run *run)
{
    int64_t ok = clients->outcomes[HISTORY_OK], operations = count_operations(clients);

    (operations && (double)ok / (double)operations >= clients->availability ? asynet_holds : asynet_violated)(
        run, "%s of %s were ok, and --availability asks for %g%%", show_number(ok).text,
        show_count(operations, "request").text, 100 * clients->availability);
}

/* The evidence is put into words without asynet_name(). Only the nodes that those words name will count. */
static void offer_nodes_as_witnesses(struct asynet_run *run)
{
    for (asynet_id node = 0; node < asynet_nodes(run); node++)
        witness_offer_node(run, node, NAME_OF(&run->world.setup->topology, node));
}

static void check_final_reads(const struct clients *clients, asynet_id node, struct asynet_run *run)
{
    const struct final_reads *reads = &clients->evidence.finals[node];

    if (!clients->done)
        asynet_undecided(run, "the run was stopped before the final reads were over");
    else if (reads->wrong && reads->right)
        asynet_violated(run, "%s; %d of its last %d reads were wrong", reads->shortage, reads->wrong,
                        reads->wrong + reads->right);
    else if (reads->wrong)
        asynet_violated(run, "%s", reads->shortage);
    else if (!reads->right)
        asynet_violated(run, "n%d answered no read in the end", node);
}

/* A fault that lasts may hide it for good. */
static void check_nothing_unseen(const struct clients *clients, struct asynet_run *run)
{
    char *unseen = clients->workload->describe_unseen(&clients->evidence);

    if (unseen && !clients->done)
        asynet_undecided(run, "the run was stopped before the final reads were over");
    else if (unseen && (clients->calm_spell || clients->owner.has_delivered_all(clients->owner.context)))
        asynet_violated(run, "%s", unseen);
    else if (unseen)
        asynet_undecided(run, "%s; but a fault or a lossy link may be in the way", unseen);
    free(unseen);
}

void clients_check_workload(const struct clients *clients, struct asynet_run *run)
{
    offer_nodes_as_witnesses(run);
    if (clients->evidence.flaw) {
        asynet_violated(run, "%s", clients->evidence.flaw);
        return;
    }
    for (asynet_id node = 0; clients->workload->converges && node < asynet_nodes(run); node++)
        if (asynet_is_up(run, node))
            check_final_reads(clients, node, run);
    if (!clients->outcomes[HISTORY_OK])
        asynet_undecided(run, "no request was ok, so there was little to check");
    else if (clients->workload->check)
        clients->workload->check(run, &clients->evidence);
    if (clients->workload->describe_unseen)
        check_nothing_unseen(clients, run);
}

static void state_percentiles(struct asynet_run *run, const char *name, const char *words, int64_t *times_us,
                              size_t count)
{
    static const int percents[] = {50, 95, 99, 100};
    const char *line = words;

    if (!count)
        return;
    qsort(times_us, count, sizeof *times_us, compare_int64);
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        int64_t time_us = times_us[(count * (size_t)percents[i] + 99) / 100 - 1];
        const char *label = percents[i] < 100 ? asynet_text(run, "p%d", percents[i]) : "max";

        asynet_fact_real(run, asynet_text(run, "%s_%s_ms", name, label), (double)time_us / MILLISECOND);
        line = asynet_text(run, "%s   %s %s", line, label, show_duration(time_us).text);
    }
    asynet_say(run, "%s", line);
}

void clients_measure(struct clients *clients, int64_t service_messages, struct asynet_run *run)
{
    const struct evidence *evidence = &clients->evidence;
    int64_t operations = count_operations(clients);
    int64_t *spreads_us = asynet_check_scratch(run, evidence->elements.count, sizeof *spreads_us);
    double per_operation = (double)asynet_sent(run) / (double)most(operations, 1);
    size_t acknowledged = 0;

    asynet_fact(run, "operations", operations);
    asynet_fact(run, "operations_ok", clients->outcomes[HISTORY_OK]);
    asynet_fact(run, "operations_failed", clients->outcomes[HISTORY_FAIL]);
    asynet_fact(run, "operations_unknown", clients->outcomes[HISTORY_UNKNOWN]);
    asynet_fact_real(run, "messages_per_operation", per_operation);
    asynet_say(run, "%s: %s ok, %s failed, %s unknown · %.1f messages between nodes for each",
               show_count(operations, "operation").text, show_number(clients->outcomes[HISTORY_OK]).text,
               show_number(clients->outcomes[HISTORY_FAIL]).text,
               show_number(clients->outcomes[HISTORY_UNKNOWN]).text, per_operation);
    asynet_fact(run, "service_messages", service_messages);
    if (service_messages)
        asynet_say(run, "and %.1f to and from services",
                   (double)service_messages / (double)most(operations, 1));
    state_percentiles(run, "latency", "until the answer           ", clients->latencies_us.at,
                      clients->latencies_us.count);
    for (size_t i = 0; i < evidence->elements.count; i++)
        if (evidence->elements.at[i].outcome == HISTORY_OK)
            spreads_us[acknowledged++] =
                evidence->elements.at[i].absent_us - evidence->elements.at[i].sent_us;
    state_percentiles(run, "stable", "until no read lacks a value", spreads_us, acknowledged);
}
