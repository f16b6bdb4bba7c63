#include "engine/node/conditions.h"

#include <stdlib.h>
#include <string.h>

void conditions_init(struct conditions *conditions, const struct setup *setup)
{
    *conditions = (struct conditions){.setup = setup, .links = setup->links};
    if (!setup->faults.count && !setup->explored)
        return;
    conditions->health = allocate((size_t)setup->topology.node_count, sizeof *conditions->health);
    link_table_copy(&conditions->links, &setup->links);
}

void conditions_free(struct conditions *conditions)
{
    if (conditions->health)
        link_table_free(&conditions->links);
    free(conditions->health);
    free(conditions->intercepts.at);
}

void conditions_crash(struct conditions *conditions, asynet_id node)
{
    struct health *health = &conditions->health[node];

    health->down = health->has_crashed = true;
    health->sends_left = 0;
}

const struct fault *conditions_advance(struct conditions *conditions)
{
    const struct fault *fault = &conditions->setup->faults.at[conditions->applied++];

    switch (fault->kind) {
    case FAULT_CRASH:
        if (fault->sends)
            conditions->health[fault->node].sends_left = fault->sends;
        else
            conditions_crash(conditions, fault->node);
        break;
    case FAULT_RESTART:
        conditions->health[fault->node] =
            (struct health){.has_crashed = true,
                            .restarts = conditions->health[fault->node].restarts + 1,
                            .born_us = fault->time_us};
        break;
    case FAULT_LINK:
        link_table_change(&conditions->links, &conditions->setup->topology, &fault->change);
        break;
    case FAULT_PARTITION:
    case FAULT_HEAL:
        conditions->sides = fault->sides;
        break;
    default:
        PUSH(conditions->intercepts, fault);
    }
    return fault;
}

void conditions_intercept(struct conditions *conditions, struct message *message)
{
    for (size_t i = 0; i < conditions->intercepts.count; i++) {
        const struct fault **fault = &conditions->intercepts.at[i];

        if ((*fault)->change.arc != message->arc ||
            ((*fault)->type != ANY_TYPE && (*fault)->type != message->view.type))
            continue;
        message->dropped = (*fault)->kind == FAULT_DROP;
        message->hold_us = (*fault)->hold_us;
        memmove(fault, fault + 1, (--conditions->intercepts.count - i) * sizeof(const struct fault *));
        return;
    }
}

struct link_model conditions_link(const struct conditions *conditions, int32_t arc)
{
    const struct topology *topology = &conditions->setup->topology;
    struct link_model model = link_table_get(&conditions->links, arc);

    if (conditions->sides &&
        conditions->sides[topology->head[arc]] != conditions->sides[topology_tail(topology, arc)])
        model.loss = 1;
    return model;
}

bool conditions_is_cut(const struct conditions *conditions, int32_t arc)
{
    if (conditions->setup->clean_links && !conditions->sides)
        return false;

    struct link_model out = conditions_link(conditions, arc);
    struct link_model back = conditions_link(conditions, conditions->setup->topology.reverse[arc]);

    return out.loss >= 1 || out.corrupt >= 1 || back.loss >= 1 || back.corrupt >= 1;
}

uint32_t conditions_epoch(const struct conditions *conditions, int32_t arc)
{
    const struct topology *topology = &conditions->setup->topology;

    return conditions->health ? (uint32_t)(conditions->health[topology->head[arc]].restarts +
                                           conditions->health[topology_tail(topology, arc)].restarts)
                              : 0;
}
