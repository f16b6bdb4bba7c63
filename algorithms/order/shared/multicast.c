#include "algorithms/order/shared/multicast.h"

const struct asynet_record multicast_id_record =
    ASYNET_RECORD(struct multicast_id, ASYNET_FIELD(struct multicast_id, sender, ASYNET_NODE),
                  ASYNET_FIELD(struct multicast_id, number, ASYNET_INT));

const struct asynet_note_type multicast_notes[] = {
    [MULTICAST_NOTE] = {"multicast", &multicast_id_record},
    [DELIVER_NOTE] = {"deliver", &multicast_id_record},
    [HOLD_NOTE] = {"hold", &multicast_id_record},
    {0},
};

bool multicast_is_due(struct asynet_node *node)
{
    const struct workload *workload = asynet_settings(node);
    struct member *member = asynet_state(node);

    if (!workload->senders[asynet_self(node)])
        return false;
    if (++member->turns < workload->multicasts)
        asynet_set_timer(node, NEXT_MULTICAST, workload->pause_us);
    return true;
}

struct multicast_id multicast_begin(struct asynet_node *node)
{
    struct member *member = asynet_state(node);
    struct multicast_id id = {asynet_self(node), ++member->sent};

    asynet_note(node, MULTICAST_NOTE, &id);
    return id;
}

void multicast_deliver(struct asynet_node *node, struct multicast_id id)
{
    struct member *member = asynet_state(node);

    asynet_append(&member->delivered, &id);
    asynet_note(node, DELIVER_NOTE, &id);
}

bool multicast_is_same(struct multicast_id one, struct multicast_id other)
{
    return one.sender == other.sender && one.number == other.number;
}

/* A set is sorted by number first, so that a new id belongs near its end. */
static int place_in(const multicast_list *set, struct multicast_id id)
{
    int low = 0, high = set->count;

    while (low < high) {
        int middle = low + (high - low) / 2;
        struct multicast_id there = set->at[middle];

        if (there.number < id.number || (there.number == id.number && there.sender < id.sender))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool multicast_set_has(const multicast_list *set, struct multicast_id id)
{
    int place = place_in(set, id);

    return place < set->count && multicast_is_same(set->at[place], id);
}

bool multicast_set_add(multicast_list *set, struct multicast_id id)
{
    if (multicast_set_has(set, id))
        return false;
    asynet_insert(set, place_in(set, id), &id);
    return true;
}
