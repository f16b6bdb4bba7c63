/* One order everywhere: whoever first delivers a k-th message decides what every node's k-th must be. */
#include "algorithms/common/problem.h"
#include "algorithms/order/total_order_multicast/state.h"

struct history {
    multicast_list order;
    int32_t *deliveries; /* by each node */
};

static const struct asynet_record history_record = ASYNET_RECORD(
    struct history, ASYNET_LIST_OF(struct history, order, ASYNET_STRUCT, .record = &multicast_id_record),
    ASYNET_PER_NODE(struct history, deliveries, ASYNET_INT));

static const struct asynet_note *first_delivery(const struct asynet_note *notes, struct multicast_id id)
{
    while (notes->type != DELIVER_NOTE || !multicast_is_same(*(const struct multicast_id *)notes->body, id))
        notes++;
    return notes;
}

static void check_total_order(struct asynet_run *run)
{
    struct history *history = asynet_memory(run, &history_record);
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = asynet_step(run)->first_note; i < count; i++) {
        if (notes[i].type != DELIVER_NOTE)
            continue;

        const struct multicast_id *id = notes[i].body;
        int place = history->deliveries[notes[i].node]++;

        if (place == history->order.count)
            asynet_append(&history->order, id);

        struct multicast_id expected = history->order.at[place];

        if (!multicast_is_same(*id, expected)) {
            asynet_violated(run, "node %s delivered %s in place %d, where %s has %s",
                            asynet_name(run, notes[i].node), multicast_name(run, *id), place + 1,
                            problem_witness_note(run, first_delivery(notes, expected)),
                            multicast_name(run, expected));
            return;
        }
    }
}

const struct asynet_property total_order_properties[] = {
    {"total-order", "at every step, each node's deliveries are a beginning of one and the same order",
     check_total_order, NULL, ASYNET_NOTES_ONLY},
    {"all-delivered", "what a correct node multicasts, every correct node delivers", NULL,
     multicast_check_all_delivered, ASYNET_LIVENESS | ASYNET_NOTES_ONLY},
    {0},
};

void total_order_measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int64_t n = asynet_nodes(run), agreed = multicast_count(run) * 3 * (n - 1);
    int64_t sequenced = multicast_count(run) * n - multicast_member(run, asynet_root_of(run))->sent;

    if (settings->by == BY_AGREEMENT)
        asynet_expect_messages(run, agreed, agreed, "3(n - 1) a multicast");
    else
        asynet_expect_messages(run, sequenced, sequenced, "n a multicast, or n - 1 from the sequencer");
}

void total_order_report(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    asynet_id notable = multicast_say_outcome(run);

    if (settings->by == BY_AGREEMENT)
        asynet_say(run, "A message takes its place once every node has proposed a priority for it.");
    else
        asynet_say(run, "A message takes its place when it reaches the sequencer, node %s.",
                   asynet_name(run, asynet_root_of(run)));
    multicast_say_orders(run, notable);
}
