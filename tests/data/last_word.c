/* The root greets every leaf of a star. The invariant fails in one step of thousands, though the state after
 * that step is also reached by others: when leaf 1 hears just after all the even leaves, and no other. */
#include <asynet/asynet.h>

struct state {
    bool heard;
};

static void start(struct asynet_node *node)
{
    if (asynet_is_root(node))
        asynet_send_all(node, 0, NULL);
}

static void on_hello(struct asynet_node *node, asynet_port from, const void *body)
{
    ((struct state *)asynet_state(node))->heard = true;
}

static void check_step(struct asynet_run *run)
{
    bool fails = asynet_step(run)->node == 1;

    for (asynet_id id = 2; id < asynet_nodes(run); id++)
        fails &= asynet_read(run, id, "heard") == (id % 2 == 0);
    if (fails)
        asynet_violated(run, "leaf 1 came just after the even ones");
}

const struct asynet_algorithm asynet_algorithm = {
    .name = "last-word",
    .sample = "star:15",
    .state = &(const struct asynet_record)ASYNET_RECORD(struct state,
                                                        ASYNET_FIELD(struct state, heard, ASYNET_BOOL)),
    .messages = (const struct asynet_message_type[]){{"hello", on_hello}, {0}},
    .start = start,
    .checks.properties = (const struct asynet_property[]){{"in-turn", "leaf 1 is in turn", check_step}, {0}},
};
