/* Chandy and Lamport's snapshot, of nodes that pass money about. The markers are a layer that can wrap any
 * algorithm, in engine/node/layers/snapshot.c; here is the bank that it records, and that never stops for it.
 */
#include "algorithms/order/snapshot.h"

enum { TRANSFER };
enum { NEXT_TRANSFER, RECORD };
enum { RECORDED };
enum { LARGEST_AMOUNT = 20 };

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct bank_settings,
                  ASYNET_FIELD(struct bank_settings, balance, ASYNET_INT, .initial = "100", .least = 1,
                               .most = 1000000000, .help = "each node's money at the start"),
                  ASYNET_FIELD(struct bank_settings, transfers, ASYNET_INT, .initial = "8", .most = 100000,
                               .help = "payments by each node, the first at the start"),
                  ASYNET_FIELD(struct bank_settings, pause_us, ASYNET_DURATION, .initial = "20ms",
                               .most = ORDER_LONGEST_PAUSE, .help = "between its payments"),
                  ASYNET_FIELD(struct bank_settings, record_at_us, ASYNET_DURATION, .initial = "50ms",
                               .most = ORDER_LONGEST_PAUSE, .help = "when the root starts the snapshot"));

static const struct asynet_record account_record =
    ASYNET_RECORD(struct account, ASYNET_FIELD(struct account, balance, ASYNET_INT),
                  ASYNET_FIELD(struct account, transfers, ASYNET_INT, .hidden = true));

static const struct asynet_record transfer_record =
    ASYNET_RECORD(struct transfer, ASYNET_FIELD(struct transfer, amount, ASYNET_INT));

static const struct asynet_record share_record =
    ASYNET_RECORD(struct share, ASYNET_FIELD(struct share, balance, ASYNET_INT),
                  ASYNET_FIELD(struct share, in_flight, ASYNET_INT));

static void pay_someone(struct asynet_node *node)
{
    const struct bank_settings *settings = asynet_settings(node);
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
    const struct bank_settings *settings = asynet_settings(node);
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

struct share bank_share(const struct asynet_cut *cut)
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
    struct share share = bank_share(cut);

    asynet_note(node, RECORDED, &share);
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
    .checks = {.properties = bank_properties, .measure = bank_measure, .report = bank_report},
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
