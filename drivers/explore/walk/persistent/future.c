#include "drivers/explore/walk/persistent/future.h"

static uint64_t need_of_arcs(const struct topology *topology, uint64_t arcs)
{
    /* A set of arcs that has wrapped round would claim too much. */
    return topology_arc_count(topology) <= 64 ? arcs << topology->node_count : 0;
}

struct future_step future_step_of(const struct topology *topology, asynet_id node, int32_t emptied,
                                  struct footprint footprint)
{
    return (struct future_step){footprint,
                                node_bit(node) | need_of_arcs(topology, emptied < 0 ? 0 : arc_bit(emptied)),
                                node_bit(node) | need_of_arcs(topology, footprint.sent_on)};
}

/* Of one kind of event: those that were known, the step's own, and those after it. Only what every way to an
 * event needs is needed. */
static void add_needs(uint64_t *needs, uint64_t known, uint64_t own, const uint64_t *later_needs,
                      uint64_t later, const struct future_step *step)
{
    FOR_EACH_IN_SET (event, own | later) {
        uint64_t these = own >> event & 1 ? step->needs : UINT64_MAX;

        if (later >> event & 1)
            these &= later_needs[event] | (later_needs[event] & step->serves ? step->needs : 0);
        needs[event] = known >> event & 1 ? needs[event] & these : these;
    }
}

void future_add(struct future *future, const struct future_step *step, const struct future *after)
{
    add_needs(future->send_needs, future->footprint.sent_on, step->footprint.sent_on, after->send_needs,
              after->footprint.sent_on, step);
    add_needs(future->read_needs, future->footprint.readers, step->footprint.readers, after->read_needs,
              after->footprint.readers, step);
    footprint_add(&future->footprint, step->footprint);
    footprint_add(&future->footprint, after->footprint);
}

bool future_file(const struct future *future, struct shelf *shelf, struct filed_future *filed)
{
    size_t count = (size_t)__builtin_popcountll(future->footprint.sent_on) +
                   (size_t)__builtin_popcount(future->footprint.readers);
    uint64_t *word = shelf_take(shelf, count * sizeof *word);

    if (!word)
        return false;
    *filed = (struct filed_future){future->footprint, word};
    FOR_EACH_IN_SET (arc, future->footprint.sent_on)
        *word++ = future->send_needs[arc];
    FOR_EACH_IN_SET (node, future->footprint.readers)
        *word++ = future->read_needs[node];
    return true;
}

void future_fetch(struct future *future, const struct filed_future *filed)
{
    const uint64_t *word = filed->needs;

    future->footprint = filed->footprint;
    FOR_EACH_IN_SET (arc, future->footprint.sent_on)
        future->send_needs[arc] = *word++;
    FOR_EACH_IN_SET (node, future->footprint.readers)
        future->read_needs[node] = *word++;
}
