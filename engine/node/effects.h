/* What a node does within a step, whether its program or a layer asks. Each is told to the stepper's owner.
 */
#ifndef ENGINE_NODE_EFFECTS_H
#define ENGINE_NODE_EFFECTS_H

#include "engine/node/node.h"
#include "engine/supervisor.h"

/* It does not return if the node is due to crash after this message. */
void node_send(struct asynet_node *node, asynet_port port, int type, const void *body);
void node_set_timer(struct asynet_node *node, int timer, int64_t due_us); /* NEVER cancels it */
void node_crash(struct asynet_node *node, bool while_sending);
/* Leaves the step, which has broken a rule. */
_Noreturn void node_abort(const struct asynet_node *node, const char *format, ...) PRINTF(2);

/* Before each effect. It aborts a step that floods, or that the supervisor wants to stop. */
static inline void node_count_effect(const struct asynet_node *node)
{
    enum { MOST_EFFECTS = 1000000 }; /* in one step, beyond a few for each arc */

    supervisor_heed();
    if (++node->stepper->in_step.effects > MOST_EFFECTS + 4 * (int64_t)node_setup(node)->links.arc_count)
        node_abort(node, "its handler floods: it sent, noted or drew over a million times in one step");
}

static inline void node_tell(const struct asynet_node *node, struct event *event)
{
    event->node = node->id;
    node->stepper->owner.hear(node->stepper->owner.context, event);
}

#endif
