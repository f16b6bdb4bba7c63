#include "algorithms/order/shared/multicast.h"

#include "algorithms/common/sorted.h"

const struct asynet_note_type multicast_notes[] = {
    [MULTICAST_NOTE] = {"multicast", &multicast_id_record},
    [DELIVER_NOTE] = {"deliver", &multicast_id_record},
    [HOLD_NOTE] = {"hold", &multicast_id_record},
    {0},
};

bool multicast_is_sender(const struct asynet_node *node)
{
    const struct workload *workload = asynet_settings(node);

    return workload->senders[asynet_self(node)];
}

void multicast_plan_next_turn(struct asynet_node *node)
{
    const struct workload *workload = asynet_settings(node);
    struct member *member = asynet_state(node);

    member->turns++;
    if (member->turns < workload->multicasts)
        asynet_set_timer(node, NEXT_MULTICAST, workload->pause_us);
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

/* By number first, so that a new id belongs near the end of a set. */
static int compare_ids(const void *one, const void *other)
{
    const struct multicast_id *a = one, *b = other;

    return a->number != b->number ? compare_numbers(a->number, b->number)
                                  : compare_numbers(a->sender, b->sender);
}

bool multicast_set_has(const multicast_list *set, struct multicast_id id)
{
    return sorted_find(set, &id, compare_ids) != NULL;
}

bool multicast_set_add(multicast_list *set, struct multicast_id id)
{
    return sorted_add(set, &id, compare_ids);
}
