/* Gossip mends what a crash or a loss left out: now and then a node sends its whole replica to a random
 * other. That suits every protocol. A whole replica holds the causes of all that is in it, and to a quorum it
 * is only a late store. */
#include "algorithms/storage/kv_store/state.h"

void anti_entropy_plan(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    if (settings->gossip_us && asynet_degree(node))
        asynet_set_timer(node, GOSSIP_TIMER, settings->gossip_us);
}

void anti_entropy_send(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);

    asynet_send(node, (asynet_port)asynet_random(node, asynet_degree(node)), GOSSIP,
                &(struct gossip){state->store.replica, state->applied});
    anti_entropy_plan(node);
}

void anti_entropy_on_gossip(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct gossip *gossip = body;

    for (int i = 0; i < gossip->replica.count; i++)
        kv_apply(asynet_state(node), &gossip->replica.at[i]);
    causal_catch_up(node, gossip->applied);
}
