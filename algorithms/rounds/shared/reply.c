#include "algorithms/rounds/shared/reply.h"

#include "algorithms/common/sorted.h"

static int by_link(const void *one, const void *other)
{
    const struct flooded_reply *a = one, *b = other;

    return a->from != b->from ? compare_numbers(a->from, b->from) : compare_numbers(a->to, b->to);
}

void reply_send(struct asynet_node *node, flooded_replies *seen, asynet_port to, int type)
{
    if (asynet_can_send(node, to)) {
        asynet_send(node, to, type, NULL);
        return;
    }

    struct flooded_reply reply = {asynet_self(node), asynet_neighbour(node, to), type == PARENT};
    bool is_new = sorted_add(seen, &reply, by_link);

    if (is_new)
        asynet_send_all(node, FLOODED_REPLY, &reply);
}

void reply_relay(struct asynet_node *node, flooded_replies *seen, const struct flooded_reply *reply,
                 reply_handler *on_parent, reply_handler *on_nonparent)
{
    bool is_new = sorted_add(seen, reply, by_link);

    if (!is_new)
        return;
    if (reply->to != asynet_self(node))
        asynet_send_all(node, FLOODED_REPLY, reply);
    else if (reply->parent)
        on_parent(node, asynet_port_to(node, reply->from), NULL);
    else
        on_nonparent(node, asynet_port_to(node, reply->from), NULL);
}
