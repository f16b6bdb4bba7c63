#include "algorithms/order/shared/multicast_checks.h"

#include "algorithms/common/problem.h"

struct receiver {
    multicast_list delivered; /* a set */
    bool began_at_start;      /* its first multicast came before anything could arrive anywhere */
};

static const struct asynet_record receiver_record =
    ASYNET_RECORD(struct receiver,
                  ASYNET_LIST_OF(struct receiver, delivered, ASYNET_STRUCT, .record = &multicast_id_record),
                  ASYNET_FIELD(struct receiver, began_at_start, ASYNET_BOOL));

/* What has been sent and delivered, by the notes alone. A search compares those, so it need not compare this.
 */
struct ledger {
    multicast_list sent; /* a set */
    struct receiver *receivers;
    enum { SOUND, INVENTED, REPEATED } fault;
    struct multicast_id faulty; /* the delivery that should not be */
};

static const struct asynet_record ledger_record = ASYNET_RECORD(
    struct ledger,
    ASYNET_LIST_OF(struct ledger, sent, ASYNET_STRUCT, .record = &multicast_id_record, .hidden = true),
    ASYNET_PER_NODE(struct ledger, receivers, ASYNET_STRUCT, .record = &receiver_record, .hidden = true),
    ASYNET_FIELD(struct ledger, fault, ASYNET_INT),
    ASYNET_FIELD(struct ledger, faulty, ASYNET_STRUCT, .record = &multicast_id_record));

/* A message that a correct node lacks. */
struct gap {
    asynet_id node;
    struct multicast_id id;
    asynet_id holder; /* a correct node that has it, where that matters */
};

static struct ledger *ledger_of(struct asynet_run *run)
{
    return asynet_memory(run, &ledger_record);
}

const struct member *multicast_member(const struct asynet_run *run, asynet_id id)
{
    return asynet_state_of(run, id);
}

int64_t multicast_count(struct asynet_run *run)
{
    return ledger_of(run)->sent.count;
}

const char *multicast_name(struct asynet_run *run, struct multicast_id id)
{
    return order_label(run, id.sender, id.number);
}

const char *multicast_witness_missing(struct asynet_run *run, struct multicast_id id, asynet_id to)
{
    int count;

    for (const struct asynet_note *note = asynet_notes(run, &count); count--; note++)
        if (note->type == MULTICAST_NOTE && multicast_is_same(*(const struct multicast_id *)note->body, id))
            return asynet_witness_missing(run, note->step, to, multicast_name(run, id));
    return multicast_name(run, id);
}

/* Whether it has been multicast can depend on the order of the steps. A look at the sender tells a search so.
 */
static bool was_multicast(struct asynet_run *run, const struct ledger *ledger, struct multicast_id id)
{
    if (!multicast_set_has(&ledger->sent, id))
        return false;
    if (id.number > 1 || !ledger->receivers[id.sender].began_at_start)
        multicast_member(run, id.sender);
    return true;
}

static void observe(struct asynet_run *run)
{
    struct ledger *ledger = ledger_of(run);
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = asynet_step(run)->first_note; i < count; i++) {
        const struct multicast_id *id = notes[i].body;

        if (notes[i].type == MULTICAST_NOTE) {
            multicast_set_add(&ledger->sent, *id);
            ledger->receivers[notes[i].node].began_at_start |= notes[i].step <= asynet_nodes(run);
        }
        if (notes[i].type != DELIVER_NOTE)
            continue;

        bool is_new = multicast_set_add(&ledger->receivers[notes[i].node].delivered, *id);

        if (!is_new || !was_multicast(run, ledger, *id)) {
            ledger->fault = is_new ? INVENTED : REPEATED;
            ledger->faulty = *id;
        }
    }
}

static void check_integrity(struct asynet_run *run)
{
    const struct ledger *ledger = ledger_of(run);
    asynet_id node = asynet_step(run)->node;

    if (ledger->fault == INVENTED)
        asynet_violated(run, "node %s delivered %s, which was never multicast", asynet_name(run, node),
                        multicast_name(run, ledger->faulty));
    else if (ledger->fault == REPEATED)
        asynet_violated(run, "node %s delivered %s twice", asynet_name(run, node),
                        multicast_name(run, ledger->faulty));
}

/* The first correct node that has delivered this message, or the first that has not; or no node. */
static asynet_id first_correct(struct asynet_run *run, struct multicast_id id, bool delivered)
{
    const struct receiver *receivers = ledger_of(run)->receivers;

    for (asynet_id node = 0; node < asynet_nodes(run); node++)
        if (asynet_is_correct(run, node) && multicast_set_has(&receivers[node].delivered, id) == delivered)
            return node;
    return ASYNET_NO_NODE;
}

/* What every correct node owes: the messages of correct senders, or those that a correct node delivered. */
enum duty { SENT_BY_CORRECT, DELIVERED_BY_CORRECT };

/* Its node is no node if all have done their duty. */
static struct gap first_gap(struct asynet_run *run, enum duty duty)
{
    const multicast_list *sent = &ledger_of(run)->sent;

    for (int i = 0; i < sent->count; i++) {
        struct multicast_id id = sent->at[i];
        struct gap gap = {
            .node = first_correct(run, id, false), .id = id, .holder = first_correct(run, id, true)};
        bool is_owed =
            duty == SENT_BY_CORRECT ? asynet_is_correct(run, id.sender) : gap.holder != ASYNET_NO_NODE;

        if (is_owed && gap.node != ASYNET_NO_NODE)
            return gap;
    }
    return (struct gap){.node = ASYNET_NO_NODE};
}

static const char *tell_gap(struct asynet_run *run, const struct gap *gap)
{
    return asynet_text(run, "node %s has not delivered %s%s", asynet_name(run, gap->node),
                       multicast_witness_missing(run, gap->id, gap->node),
                       gap->holder == ASYNET_NO_NODE
                           ? ""
                           : asynet_text(run, ", but node %s has", asynet_name(run, gap->holder)));
}

static void check_duty(struct asynet_run *run, enum duty duty)
{
    if (!problem_require_correct_node(run))
        return;

    struct gap gap = first_gap(run, duty);

    if (gap.node != ASYNET_NO_NODE)
        asynet_violated(run, "%s", tell_gap(run, &gap));
    else if (!multicast_count(run))
        asynet_holds(run, "nothing was multicast, so nothing is owed");
}

void multicast_check_all_delivered(struct asynet_run *run)
{
    check_duty(run, SENT_BY_CORRECT);
}

void multicast_check_agreement(struct asynet_run *run)
{
    check_duty(run, DELIVERED_BY_CORRECT);
}

/* The correct node that has delivered most, or no node. */
static asynet_id farthest_ahead(const struct asynet_run *run)
{
    asynet_id best = ASYNET_NO_NODE;

    for (asynet_id node = 0; node < asynet_nodes(run); node++)
        if (asynet_is_correct(run, node) &&
            (best == ASYNET_NO_NODE ||
             multicast_member(run, node)->delivered.count > multicast_member(run, best)->delivered.count))
            best = node;
    return best;
}

/* A correct node whose deliveries are no prefix of that one's, or no node. */
static asynet_id out_of_step(const struct asynet_run *run)
{
    asynet_id ahead = farthest_ahead(run);

    for (asynet_id node = 0; node < asynet_nodes(run); node++) {
        const multicast_list *order = &multicast_member(run, node)->delivered;

        for (int i = 0; asynet_is_correct(run, node) && i < order->count; i++)
            if (!multicast_is_same(order->at[i], multicast_member(run, ahead)->delivered.at[i]))
                return node;
    }
    return ASYNET_NO_NODE;
}

static void measure(struct asynet_run *run)
{
    asynet_fact(run, "multicasts", multicast_count(run));
    asynet_fact_bool(run, "one_order", out_of_step(run) == ASYNET_NO_NODE);
}

const struct asynet_checks multicast_problem = {
    .observe = observe,
    .properties =
        (const struct asynet_property[]){
            {"integrity", "a node delivers a message at most once, and only if it was multicast",
             check_integrity, NULL, ASYNET_NOTES_ONLY},
            {0}},
    .measure = measure,
};

asynet_id multicast_say_outcome(struct asynet_run *run)
{
    asynet_id ahead = farthest_ahead(run), odd = out_of_step(run);

    if (ahead == ASYNET_NO_NODE) {
        asynet_say(run, "No node is correct, so nothing is promised.");
        return ASYNET_NO_NODE;
    }

    struct gap gap = first_gap(run, DELIVERED_BY_CORRECT);

    if (gap.node == ASYNET_NO_NODE)
        gap = first_gap(run, SENT_BY_CORRECT);
    if (gap.node != ASYNET_NO_NODE) {
        asynet_say(run, "Not all is delivered: %s.", tell_gap(run, &gap));
        return gap.node;
    }

    int count = ledger_of(run)->receivers[ahead].delivered.count;

    asynet_say(run, "Every %snode delivered the same %s%s.", asynet_faulty_nodes(run) ? "correct " : "",
               count == 1 ? "message" : asynet_count(run, count, "message"),
               odd != ASYNET_NO_NODE ? ", but not in the same order"
               : count > 1           ? ", in the same order"
                                     : "");
    return odd;
}

static const char *delivery_order(struct asynet_run *run, asynet_id node)
{
    const multicast_list *order = &multicast_member(run, node)->delivered;
    const char *row = "";

    for (int i = 0; i < order->count; i++)
        if (!order_extend_row(run, &row, multicast_name(run, order->at[i])))
            break;
    return order->count ? row : "nothing";
}

void multicast_say_orders(struct asynet_run *run, asynet_id notable)
{
    order_table(run, "delivered, in this order (sender#number)", notable, delivery_order);
}
