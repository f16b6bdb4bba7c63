#include "engine/node/node.h"
#include "engine/node/program.h"

static void call(struct asynet_node *node, void (*handler)(struct asynet_node *node))
{
    if (handler)
        handler(node);
}

static void act(struct asynet_node *node, const struct cause *cause)
{
    const struct setup *setup = node_setup(node);

    switch (cause->kind) {
    case CAUSE_START:
        call(node, setup->algorithm->start);
        break;
    case CAUSE_MESSAGE:
        setup->messages[cause->message->view.type].receive(node, cause->message->view.port,
                                                           cause->message->view.body);
        break;
    case CAUSE_TIMER:
        setup->timers[cause->timer].fire(node);
        break;
    case CAUSE_ROUND:
        call(node, setup->algorithm->round);
        break;
    case CAUSE_COMPUTE:
        call(node, setup->algorithm->compute);
        break;
    case CAUSE_RECORDED:
        if (setup->algorithm->recorded)
            setup->algorithm->recorded(node, cause->cut);
        break;
    }
}

static bool has_work(struct asynet_node *node)
{
    const struct asynet_algorithm *algorithm = node_setup(node)->algorithm;

    return algorithm->pending && algorithm->pending(node);
}

const struct node_program c_handlers = {act, has_work};
