/* Counts the money in the recorded cut. That the cut is consistent, the runtime checks for any snapshot. */
#include <inttypes.h>

#include "algorithms/order/snapshot.h"

struct audit {
    struct share recorded;
    int64_t total, recorded_total;
    asynet_id unfinished; /* a node whose share is not complete */
};

static struct audit audit_bank(const struct asynet_run *run)
{
    const struct bank_settings *settings = asynet_settings_of(run);
    struct audit audit = {.total = settings->balance * asynet_nodes(run), .unfinished = ASYNET_NO_NODE};

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct asynet_cut *cut = asynet_cut_of(run, id);

        if (!cut || !cut->complete) {
            audit.unfinished = id;
            return audit;
        }

        struct share share = bank_share(cut);

        audit.recorded.balance += share.balance;
        audit.recorded.in_flight += share.in_flight;
    }
    audit.recorded_total = audit.recorded.balance + audit.recorded.in_flight;
    return audit;
}

static void check_completion(struct asynet_run *run)
{
    struct audit audit = audit_bank(run);

    if (audit.unfinished != ASYNET_NO_NODE)
        asynet_violated(run, "node %s %s", asynet_name(run, audit.unfinished),
                        asynet_cut_of(run, audit.unfinished) ? "still waits for a marker"
                                                             : "has recorded nothing");
}

static void check_total(struct asynet_run *run)
{
    struct audit audit = audit_bank(run);

    if (audit.unfinished != ASYNET_NO_NODE)
        asynet_undecided(run, "the snapshot is not complete");
    else if (audit.recorded_total != audit.total)
        asynet_violated(run, "the records hold %" PRId64 ", but the bank has %" PRId64, audit.recorded_total,
                        audit.total);
}

static void check_markers(struct asynet_run *run)
{
    const char *markers = asynet_count(run, asynet_markers_sent(run), "marker");

    if (!asynet_came_to_rest(run))
        asynet_does_not_apply(run);
    else if (asynet_markers_sent(run) != asynet_edges(run))
        asynet_violated(run, "%s on %s", markers, asynet_count(run, asynet_edges(run), "directed edge"));
    else
        asynet_holds(run, "%s = E", markers);
}

const struct asynet_property bank_properties[] = {
    {"termination", "every node records its state and all its incoming links", NULL, check_completion,
     ASYNET_LIVENESS},
    {"recorded-total", "the recorded nodes and channels hold all the money", NULL, check_total},
    {"marker-count", "one marker goes over each directed edge", NULL, check_markers, ASYNET_FAULT_FREE},
    {0},
};

void bank_measure(struct asynet_run *run)
{
    const struct bank_settings *settings = asynet_settings_of(run);
    struct audit audit = audit_bank(run);
    int64_t transfers = (int64_t)settings->transfers * asynet_nodes(run);

    asynet_fact(run, "total", audit.total);
    asynet_fact(run, "recorded_total",
                audit.unfinished == ASYNET_NO_NODE ? audit.recorded_total : ASYNET_NONE);
    if (asynet_edges(run))
        asynet_expect_messages(run, transfers, transfers, "n · transfers");
}

static const char *share_row(struct asynet_run *run, asynet_id id)
{
    const struct asynet_cut *cut = asynet_cut_of(run, id);

    if (!cut)
        return "no record";

    const char *row =
        asynet_text(run, "%7" PRId64 "%s", bank_share(cut).balance, cut->complete ? "" : "  (incomplete)");

    for (int i = 0; i < cut->message_count; i++) {
        const struct transfer *transfer = cut->messages[i].body;

        if (!order_extend_row(run, &row,
                              asynet_text(run, "+%" PRId64 " from %s", transfer->amount,
                                          asynet_name(run, cut->messages[i].from))))
            break;
    }
    return row;
}

void bank_report(struct asynet_run *run)
{
    struct audit audit = audit_bank(run);
    int64_t excess = audit.recorded_total - audit.total;
    const char *sum = asynet_text(run, "%" PRId64 " at nodes + %" PRId64 " in flight = %" PRId64,
                                  audit.recorded.balance, audit.recorded.in_flight, audit.recorded_total);

    if (audit.unfinished != ASYNET_NO_NODE)
        asynet_say(run, "The snapshot is not complete at node %s, so the money cannot be counted.",
                   asynet_name(run, audit.unfinished));
    else if (excess)
        asynet_say(run, "The snapshot %s %" PRId64 ": %s, but the bank has %" PRId64 ".",
                   excess > 0 ? "invented" : "lost", excess > 0 ? excess : -excess, sum, audit.total);
    else
        asynet_say(run, "The snapshot holds all the money: %s.", sum);
    order_table(run, "balance  in flight to it", audit.unfinished, share_row);
}
