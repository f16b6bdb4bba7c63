/* Holds the stamps against happened-before, which the runtime works out from the run: a note's `past`. */
#include "algorithms/order/logical_clocks/state.h"
#include "algorithms/order/shared/table.h"

enum { WIDEST_VECTOR = 6 };

/* The events, node by node. Those of a node run from its `first` up to the next node's. */
struct timelines {
    const struct asynet_note **events;
    int *first;
};

struct pair {
    const struct asynet_note *low, *high; /* by Lamport stamp */
};

static const struct stamps *stamps_of(const struct asynet_note *event)
{
    return event->body;
}

static const char *name_of(struct asynet_run *run, const struct asynet_note *event)
{
    return order_label(run, event->node, event->past[event->node]);
}

static const char *witness_event(struct asynet_run *run, const struct asynet_note *event)
{
    return asynet_witness_step(run, event->node, event->step, name_of(run, event));
}

static struct timelines sort_by_node(struct asynet_run *run)
{
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);
    struct timelines lines = {asynet_check_scratch(run, (size_t)count + 1, sizeof *lines.events),
                              asynet_check_scratch(run, (size_t)asynet_nodes(run) + 1, sizeof *lines.first)};

    for (int i = 0; i < count; i++)
        lines.first[notes[i].node + 1]++;
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        lines.first[id + 1] += lines.first[id];
    for (const struct asynet_note *event = notes; count--; event++)
        lines.events[lines.first[event->node] + event->past[event->node] - 1] = event;
    return lines;
}

/* A node's event by its number, from 1, or NULL. */
static const struct asynet_note *event_at(struct timelines lines, asynet_id id, int number)
{
    return number < 1 || number > lines.first[id + 1] - lines.first[id]
               ? NULL
               : lines.events[lines.first[id] + number - 1];
}

/* Each node's latest event before f is enough: its earlier ones were held against that one. */
static void check_lamport_order(struct asynet_run *run)
{
    struct timelines lines = sort_by_node(run);
    int count;

    for (const struct asynet_note *f = asynet_notes(run, &count); count--; f++)
        for (asynet_id id = 0; id < asynet_nodes(run); id++) {
            int before_f = id == f->node ? f->past[id] - 1 : f->past[id]; /* f is in its own past */
            const struct asynet_note *e = event_at(lines, id, before_f);

            if (e && stamps_of(e)->lamport >= stamps_of(f)->lamport) {
                asynet_violated(run, "event %s happened before %s, but their stamps are %d and %d",
                                witness_event(run, e), witness_event(run, f), stamps_of(e)->lamport,
                                stamps_of(f)->lamport);
                return;
            }
        }
}

/* Vectors that count each node's events in the past are ordered as those pasts are, by inclusion. */
static void check_vector_order(struct asynet_run *run)
{
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = asynet_step(run)->first_note; i < count; i++)
        for (asynet_id id = 0; id < asynet_nodes(run); id++)
            if (stamps_of(&notes[i])->vector[id] != notes[i].past[id])
                asynet_violated(run, "%s of node %s led up to %s, but its vector says %d",
                                asynet_count(run, notes[i].past[id], "event"), asynet_name(run, id),
                                witness_event(run, &notes[i]), stamps_of(&notes[i])->vector[id]);
}

const struct asynet_property logical_clocks_properties[] = {
    {"lamport-order", "if e happened before f, then e has the smaller Lamport stamp", NULL,
     check_lamport_order, ASYNET_ANY_ORDER},
    {"vector-order", "e happened before f exactly when e has the smaller vector", check_vector_order, NULL,
     ASYNET_ANY_ORDER},
    {0},
};

static int64_t concurrent_pairs(struct asynet_run *run)
{
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);
    int64_t pairs = 0;

    /* Of the events up to each one, those outside its past are concurrent with it. */
    for (int i = 0; i < count; i++) {
        pairs += i + 1;
        for (asynet_id id = 0; id < asynet_nodes(run); id++)
            pairs -= notes[i].past[id];
    }
    return pairs;
}

void logical_clocks_measure(struct asynet_run *run)
{
    int count, sends = 0;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = 0; i < count; i++)
        sends += notes[i].type == SEND_EVENT;
    asynet_fact(run, "events", count);
    asynet_fact(run, "concurrent_pairs", concurrent_pairs(run));
    asynet_expect_messages(run, sends, sends, "one for each send event");
}

/* The concurrent events whose Lamport stamps lie farthest apart, if any differ. */
static struct pair most_misleading_pair(struct asynet_run *run)
{
    struct timelines lines = sort_by_node(run);
    struct pair pair = {0};
    int count, widest = 0;

    for (const struct asynet_note *high = asynet_notes(run, &count); count--; high++)
        for (asynet_id id = 0; id < asynet_nodes(run); id++) {
            const struct asynet_note *low = event_at(lines, id, high->past[id] + 1);
            int gap = low ? stamps_of(high)->lamport - stamps_of(low)->lamport : 0;

            if (gap > widest && !asynet_happened_before(high, low)) {
                widest = gap;
                pair = (struct pair){low, high};
            }
        }
    return pair;
}

/* "4 (1,3,0)", or only "4" where vectors are too wide to show. */
static const char *show_stamps(struct asynet_run *run, const struct asynet_note *event)
{
    const struct stamps *stamps = stamps_of(event);
    const char *text = asynet_text(run, "%d", stamps->lamport);

    for (asynet_id id = 0; asynet_nodes(run) <= WIDEST_VECTOR && id < asynet_nodes(run); id++)
        text = asynet_text(run, "%s%s%d%s", text, id ? "," : " (", stamps->vector[id],
                           id + 1 == asynet_nodes(run) ? ")" : "");
    return text;
}

static const char *timeline(struct asynet_run *run, asynet_id id)
{
    static const char *const signs[] = {[LOCAL_EVENT] = "·", [SEND_EVENT] = "↑", [RECEIVE_EVENT] = "↓"};
    const char *row = "";
    int count;

    for (const struct asynet_note *event = asynet_notes(run, &count); count--; event++)
        if (event->node == id &&
            !order_extend_row(run, &row,
                              asynet_text(run, "%s%s", signs[event->type], show_stamps(run, event))))
            break;
    return *row ? row : "none";
}

static void explain_pair(struct asynet_run *run, const struct asynet_note *low,
                         const struct asynet_note *high)
{
    asynet_say(run, "Events %s and %s are concurrent, yet Lamport stamps order them: %d < %d.",
               name_of(run, low), name_of(run, high), stamps_of(low)->lamport, stamps_of(high)->lamport);
    asynet_say(
        run,
        "Their vectors have %d against %d in the place of node %s, and %d against %d in that of node %s.",
        stamps_of(low)->vector[low->node], stamps_of(high)->vector[low->node], asynet_name(run, low->node),
        stamps_of(low)->vector[high->node], stamps_of(high)->vector[high->node],
        asynet_name(run, high->node));
}

void logical_clocks_report(struct asynet_run *run)
{
    struct pair pair = most_misleading_pair(run);
    int count;

    asynet_notes(run, &count);
    if (pair.low)
        explain_pair(run, pair.low, pair.high);
    else
        asynet_say(run, "In this run, Lamport stamps order no two concurrent events.");
    asynet_say(run, "Among %s, happened-before leaves %s unordered.", asynet_count(run, count, "event"),
               asynet_count(run, concurrent_pairs(run), "pair"));
    order_table(run,
                asynet_text(run, "its events from #1 on, with Lamport stamp%s: · local, ↑ send, ↓ receive",
                            asynet_nodes(run) <= WIDEST_VECTOR ? " and (vector)" : ""),
                pair.high ? pair.high->node : ASYNET_NO_NODE, timeline);
}
