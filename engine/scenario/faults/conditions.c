#include "engine/scenario/faults/conditions.h"

#include <stdlib.h>
#include <string.h>

void conditions_init(struct conditions *conditions, const struct setup *setup)
{
    *conditions = (struct conditions){.setup = setup, .links = setup->links};
    if (!setup->faults.count && !setup->explored)
        return;
    conditions->health = allocate((size_t)setup->topology.node_count, sizeof *conditions->health);
    link_table_copy(&conditions->links, &setup->links);
    for (size_t i = 0; i < setup->faults.count && !conditions->down_arcs; i++)
        if (setup->faults.at[i].kind->switches_link)
            conditions->down_arcs = allocate((size_t)setup->links.arc_count, sizeof *conditions->down_arcs);
}

void conditions_free(struct conditions *conditions)
{
    if (conditions->health)
        link_table_free(&conditions->links);
    free(conditions->health);
    free(conditions->down_arcs);
    free(conditions->intercepts.at);
}

void conditions_crash(struct conditions *conditions, asynet_id node)
{
    struct health *health = &conditions->health[node];

    health->down = health->has_crashed = true;
    health->paused = false;
    health->sends_left = 0;
}

const struct fault *conditions_advance(struct conditions *conditions)
{
    const struct fault *fault = &conditions->setup->faults.at[conditions->applied++];

    fault->kind->apply(conditions, fault);
    return fault;
}

const struct fault *conditions_take_intercept(struct conditions *conditions, int32_t arc, int type)
{
    for (size_t i = 0; i < conditions->intercepts.count; i++) {
        const struct fault **place = &conditions->intercepts.at[i], *fault = *place;

        if (fault->change.arc != arc || (fault->type != ANY_TYPE && fault->type != type))
            continue;
        memmove(place, place + 1, (--conditions->intercepts.count - i) * sizeof(const struct fault *));
        return fault;
    }
    return NULL;
}

struct link_model conditions_link(const struct conditions *conditions, int32_t arc)
{
    const struct topology *topology = &conditions->setup->topology;
    struct link_model model = link_table_get(&conditions->links, arc);

    if (conditions->sides &&
        conditions->sides[topology->head[arc]] != conditions->sides[topology_tail(topology, arc)])
        model.loss = 1;
    if (conditions->down_arcs && conditions->down_arcs[arc])
        model.loss = 1;
    return model;
}

bool conditions_is_severed(const struct conditions *conditions, int32_t arc)
{
    if (conditions->setup->clean_links && !conditions->sides && !conditions->down_arcs)
        return false;

    struct link_model out = conditions_link(conditions, arc);
    struct link_model back = conditions_link(conditions, conditions->setup->topology.reverse[arc]);

    return out.loss >= 1 || out.corrupt >= 1 || back.loss >= 1 || back.corrupt >= 1;
}

bool conditions_is_cut(const struct conditions *conditions, int32_t arc)
{
    const struct topology *topology = &conditions->setup->topology;

    return conditions_is_severed(conditions, arc) ||
           (conditions->applied && (conditions_is_paused(conditions, topology->head[arc]) ||
                                    conditions_is_paused(conditions, topology_tail(topology, arc))));
}

int64_t conditions_end_of_pause(const struct conditions *conditions, asynet_id node)
{
    const struct setup *setup = conditions->setup;

    for (size_t i = conditions->applied; i < setup->faults.count; i++)
        if (fault_ends_pause(&setup->faults.at[i], node))
            return setup->faults.at[i].time_us;
    return NEVER;
}

uint32_t conditions_epoch(const struct conditions *conditions, int32_t arc)
{
    const struct topology *topology = &conditions->setup->topology;

    return conditions->health ? (uint32_t)(conditions->health[topology->head[arc]].restarts +
                                           conditions->health[topology_tail(topology, arc)].restarts)
                              : 0;
}
