/* Chandy and Lamport's snapshot, of nodes that pass money about. The markers are a layer that can wrap any
 * algorithm, in engine/node/layers/snapshot.c. Here is the bank that it records, which never stops for it. */
#include <inttypes.h>

#include "algorithms/order/shared/table.h"
#include "algorithms/order/shared/workload.h"

enum { TRANSFER };              /* messages */
enum { NEXT_TRANSFER, RECORD }; /* timers */
enum { RECORDED };              /* notes */
enum { LARGEST_AMOUNT = 20 };

struct account {
    int64_t balance;
    int32_t transfers;
};

static const struct asynet_record account_record = ASYNET_RECORD(
    struct account, ASYNET_FIELD(struct account, balance, ASYNET_INT, .look = ASYNET_LOOK_PROGRESS),
    ASYNET_FIELD(struct account, transfers, ASYNET_INT, .hidden = true));

struct transfer {
    int64_t amount;
};

static const struct asynet_record transfer_record =
    ASYNET_RECORD(struct transfer, ASYNET_FIELD(struct transfer, amount, ASYNET_INT));

/* The money in one node's share of the snapshot. */
struct share {
    int64_t balance, in_flight;
};

static const struct asynet_record share_record =
    ASYNET_RECORD(struct share, ASYNET_FIELD(struct share, balance, ASYNET_INT),
                  ASYNET_FIELD(struct share, in_flight, ASYNET_INT));

struct settings {
    int64_t balance;
    int32_t transfers;
    int64_t pause_us, record_at_us;
};

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct settings,
                  ASYNET_FIELD(struct settings, balance, ASYNET_INT, .initial = "100", .least = 1,
                               .most = 1000000000, .help = "each node's money at the start"),
                  ASYNET_FIELD(struct settings, transfers, ASYNET_INT, .initial = "8", .most = 100000,
                               .help = "payments by each node, the first at the start"),
                  ASYNET_FIELD(struct settings, pause_us, ASYNET_DURATION, .initial = "20ms",
                               .most = ORDER_LONGEST_PAUSE, .help = "between its payments"),
                  ASYNET_FIELD(struct settings, record_at_us, ASYNET_DURATION, .initial = "50ms",
                               .most = ORDER_LONGEST_PAUSE, .help = "when the root starts the snapshot"));

static void pay_someone(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct account *account = asynet_state(node);
    int64_t amount = 1 + asynet_random(node, LARGEST_AMOUNT);

    if (amount > account->balance)
        amount = account->balance;
    account->balance -= amount;
    asynet_send(node, order_random_port(node), TRANSFER, &(struct transfer){amount});
    if (++account->transfers < settings->transfers)
        asynet_set_timer(node, NEXT_TRANSFER, settings->pause_us);
}

static void start(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    struct account *account = asynet_state(node);

    account->balance = settings->balance;
    if (asynet_is_root(node))
        asynet_set_timer(node, RECORD, settings->record_at_us);
    if (settings->transfers && asynet_degree(node))
        pay_someone(node);
}

static void on_transfer(struct asynet_node *node, asynet_port from, const void *body)
{
    struct account *account = asynet_state(node);
    const struct transfer *transfer = body;

    account->balance += transfer->amount;
}

static struct share share_of(const struct asynet_cut *cut)
{
    const struct account *account = cut->state;
    struct share share = {.balance = account->balance};

    for (int i = 0; i < cut->message_count; i++) {
        const struct transfer *transfer = cut->messages[i].body;

        share.in_flight += transfer->amount;
    }
    return share;
}

static void recorded(struct asynet_node *node, const struct asynet_cut *cut)
{
    struct share share = share_of(cut);

    asynet_note(node, RECORDED, &share);
}

/* Theorems. They count the money in the recorded cut. That the cut is consistent is checked for any snapshot.
 */

struct audit {
    struct share recorded;
    int64_t total, recorded_total;
    asynet_id unfinished; /* a node whose share is not complete */
};

static struct audit audit_bank(const struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    struct audit audit = {.total = settings->balance * asynet_nodes(run), .unfinished = ASYNET_NO_NODE};

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct asynet_cut *cut = asynet_cut_of(run, id);

        if (!cut || !cut->complete) {
            audit.unfinished = id;
            return audit;
        }

        struct share share = share_of(cut);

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

static const struct asynet_property properties[] = {
    {"termination", "every node records its state and all its incoming links", NULL, check_completion,
     ASYNET_LIVENESS | ASYNET_ANY_ORDER},
    {"recorded-total", "the recorded nodes and channels hold all the money", NULL, check_total,
     ASYNET_ANY_ORDER},
    {"marker-count", "one marker goes over each directed edge", NULL, check_markers,
     ASYNET_FAULT_FREE | ASYNET_ANY_ORDER},
    {0},
};

static void measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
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
        asynet_text(run, "%7" PRId64 "%s", share_of(cut).balance, cut->complete ? "" : "  (incomplete)");

    for (int i = 0; i < cut->message_count; i++) {
        const struct transfer *transfer = cut->messages[i].body;

        if (!order_extend_row(run, &row,
                              asynet_text(run, "+%" PRId64 " from %s", transfer->amount,
                                          asynet_name(run, cut->messages[i].from))))
            break;
    }
    return row;
}

static void report(struct asynet_run *run)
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

const struct asynet_algorithm snapshot = {
    .name = "snapshot",
    .summary = "Chandy and Lamport's markers count all the money while it moves",
    .idea =
        "Nodes pay one another at random. The root records its balance and sends a marker on every link, "
        "and so does each other node on its first marker. What then arrives on another link, ahead of that "
        "link's marker, is recorded as in flight. The bank may never have been in the recorded state, but "
        "it could have been, so all the money is there. A marker parts before from after only on a FIFO "
        "channel.",
    .cost = "E markers, one on each directed edge, beside the bank's own n · transfers messages.",
    .source = "Chandy and Lamport, Distributed Snapshots; Lynch, Distributed Algorithms: ChandyLamport",
    .sample = "complete:4",
    .model.graph = ASYNET_STRONGLY_CONNECTED,
    .state = &account_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){[TRANSFER] = {"transfer", on_transfer, &transfer_record}, {0}},
    .timers =
        (const struct asynet_timer_type[]){
            [NEXT_TRANSFER] = {"next-transfer", pay_someone}, [RECORD] = {"record", asynet_snapshot}, {0}},
    .notes = (const struct asynet_note_type[]){[RECORDED] = {"recorded", &share_record}, {0}},
    .start = start,
    .recorded = recorded,
    .checks = {.properties = properties, .measure = measure, .report = report},
    .experiments =
        (const struct asynet_experiment[]){
            {"On slow links much of the money is in flight, and the snapshot finds it there.",
             "-t ring:4 --delay 150ms", NULL, "The snapshot holds all the money"},
            {"Without FIFO, a payment that the marker overtakes is in no record: money is lost.",
             "-t line:2 --delay 10ms --set transfers=1 --set record-at=100ms --channel raw "
             "--at '0ms hold 0-1 300ms transfer'",
             "recorded-total", "The snapshot lost"},
            {"A payment that overtakes the marker is in two: money is invented.",
             "-t line:2 --delay 10ms --set transfers=2 --set pause=200ms --set record-at=100ms --channel raw "
             "--at '0ms hold 0-1 300ms marker'",
             "recorded-total", "The snapshot invented"},
            {0}},
};
