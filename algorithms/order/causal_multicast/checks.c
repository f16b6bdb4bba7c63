/* A message's causes are what its sender had delivered when it sent it. A message that had only arrived there
 * is no cause, so this is a finer order than the runtime's happened-before. These checks know nothing of the
 * algorithm's vectors: they follow what was delivered. */
#include "algorithms/order/causal_multicast/state.h"

struct reader {
    multicast_list delivered;    /* a set */
    multicast_list order;        /* the same, as they came */
    ASYNET_LIST(int32_t) causes; /* of each of its own messages: this many of its first deliveries */
};

static const struct asynet_record reader_record = ASYNET_RECORD(
    struct reader, ASYNET_LIST_OF(struct reader, delivered, ASYNET_STRUCT, .record = &multicast_id_record),
    ASYNET_LIST_OF(struct reader, order, ASYNET_STRUCT, .record = &multicast_id_record),
    ASYNET_LIST_OF(struct reader, causes, ASYNET_INT));

struct history {
    struct reader *readers;
    asynet_id culprit; /* the node that delivered `effect` before `cause` */
    struct multicast_id effect, cause;
};

static const struct asynet_record history_record = ASYNET_RECORD(
    struct history, ASYNET_PER_NODE(struct history, readers, ASYNET_STRUCT, .record = &reader_record),
    ASYNET_FIELD(struct history, culprit, ASYNET_NODE),
    ASYNET_FIELD(struct history, effect, ASYNET_STRUCT, .record = &multicast_id_record),
    ASYNET_FIELD(struct history, cause, ASYNET_STRUCT, .record = &multicast_id_record));

/* Only the causes since the sender's previous message need a look. That one is among them, and the earlier
 * ones were looked for when it was delivered. A sender that restarts uses its numbers again, so its causes
 * are unknown. */
static const struct multicast_id *missing_cause(struct asynet_run *run, const struct history *history,
                                                asynet_id node, struct multicast_id id)
{
    if (id.sender < 0 || id.sender >= asynet_nodes(run) || asynet_restarts(run, id.sender))
        return NULL;

    const struct reader *sender = &history->readers[id.sender];
    const multicast_list *order = &sender->order;

    if (id.number < 1 || id.number > sender->causes.count)
        return NULL;

    int causes = sender->causes.at[id.number - 1];
    int causes_of_previous = id.number > 1 ? sender->causes.at[id.number - 2] : 0;

    for (int i = causes_of_previous; i < causes; i++)
        if (!multicast_set_has(&history->readers[node].delivered, order->at[i]))
            return &order->at[i];
    return NULL;
}

static const char *tell_inversion(struct asynet_run *run, const struct history *history)
{
    return asynet_text(run, "node %s delivered %s before %s", asynet_name(run, history->culprit),
                       multicast_name(run, history->effect), multicast_name(run, history->cause));
}

/* The effect is no witness if it had arrived before, and was held back. */
static void blame_inversion(struct asynet_run *run, const struct history *history)
{
    const struct asynet_message *arrived = asynet_step(run)->message;

    if (arrived && multicast_is_same(((const struct data *)arrived->body)->id, history->effect))
        asynet_witness_message(run, asynet_message_number(arrived), multicast_name(run, history->effect));
    multicast_witness_missing(run, history->cause, history->culprit);
    asynet_violated(run, "%s, one of its causes", tell_inversion(run, history));
}

static void check_causal_order(struct asynet_run *run)
{
    struct history *history = asynet_memory(run, &history_record);
    asynet_id node = asynet_step(run)->node;
    struct reader *reader = &history->readers[node];
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = asynet_step(run)->first_note; i < count; i++) {
        const struct multicast_id *id = notes[i].body;

        if (notes[i].type == MULTICAST_NOTE)
            asynet_append(&reader->causes, &reader->delivered.count);
        if (notes[i].type != DELIVER_NOTE)
            continue;

        const struct multicast_id *cause = missing_cause(run, history, node, *id);

        if (cause) {
            *history = (struct history){history->readers, node, *id, *cause};
            blame_inversion(run, history);
            return;
        }
        if (multicast_set_add(&reader->delivered, *id))
            asynet_append(&reader->order, id);
    }
}

static void doubt_restarted_senders(struct asynet_run *run)
{
    const struct history *history = asynet_memory(run, &history_record);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_restarts(run, id) && history->readers[id].causes.count)
            asynet_undecided(run, "node %s restarted, and the causes of its messages were not checked since",
                             asynet_name(run, id));
}

const struct asynet_property causal_multicast_properties[] = {
    {"causal-order", "a message is delivered after all that its sender had delivered", check_causal_order,
     doubt_restarted_senders, ASYNET_NOTES_ONLY},
    {"all-delivered", "what a correct node multicasts, every correct node delivers", NULL,
     multicast_check_all_delivered, ASYNET_LIVENESS | ASYNET_NOTES_ONLY},
    {0},
};

static int count_holds(struct asynet_run *run)
{
    int count, holds = 0;

    for (const struct asynet_note *note = asynet_notes(run, &count); count--; note++)
        holds += note->type == HOLD_NOTE;
    return holds;
}

void causal_multicast_measure(struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int64_t messages = multicast_count(run) * (asynet_nodes(run) - 1);

    if (!settings->hold_back)
        asynet_assumption_broken(run, "a message waits for its causes, but hold-back is off");
    asynet_fact(run, "held_back", count_holds(run));
    asynet_expect_messages(run, messages, messages, "n - 1 a multicast");
}

static void explain_first_hold(struct asynet_run *run)
{
    int count, i = 0;
    const struct asynet_note *notes = asynet_notes(run, &count);

    while (i < count && notes[i].type != HOLD_NOTE)
        i++;
    if (i == count) {
        asynet_say(run, "No message was held back.");
        return;
    }

    const struct asynet_note *hold = &notes[i];
    const struct multicast_id *id = hold->body;

    while (i < count && !(notes[i].type == DELIVER_NOTE && notes[i].node == hold->node &&
                          multicast_is_same(*(const struct multicast_id *)notes[i].body, *id)))
        i++;
    if (i == count)
        asynet_say(run, "Node %s still holds %s back, which came at %s.", asynet_name(run, hold->node),
                   multicast_name(run, *id), asynet_duration(run, hold->time_us));
    else
        asynet_say(run, "Node %s held %s back from %s to %s, when its causes had come.",
                   asynet_name(run, hold->node), multicast_name(run, *id),
                   asynet_duration(run, hold->time_us), asynet_duration(run, notes[i].time_us));
    if (count_holds(run) > 1)
        asynet_say(run, "In all, %s had to wait.", asynet_count(run, count_holds(run), "arrival"));
}

void causal_multicast_report(struct asynet_run *run)
{
    const struct history *history = asynet_memory(run, &history_record);
    asynet_id notable = history->culprit;

    if (notable == ASYNET_NO_NODE) {
        notable = multicast_say_outcome(run);
        explain_first_hold(run);
    } else {
        asynet_say(run, "%s: %s.",
                   history->effect.sender == history->cause.sender ? "A message overtook an earlier one"
                                                                   : "An answer came before its question",
                   tell_inversion(run, history));
        asynet_say(run, "Node %s had delivered %s when it sent %s.", asynet_name(run, history->effect.sender),
                   multicast_name(run, history->cause), multicast_name(run, history->effect));
    }
    multicast_say_orders(run, notable);
}
