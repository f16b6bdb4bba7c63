/* The two stages in which a setup is checked and completed. */
#include "engine/scenario/setup.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/units.h"
#include "engine/node/layers/layer.h"
#include "engine/node/stable.h"
#include "engine/scenario/settings.h"
#include "topology/graph.h"
#include "topology/weights.h"

static bool check_tables(struct setup *setup, struct failure *failure)
{
    const struct asynet_algorithm *algorithm = setup->algorithm;

    if (!algorithm->state)
        return REFUSE(failure, "it declares no state");
    for (const struct asynet_message_type *type = algorithm->messages; type && type->name; type++) {
        if (!type->receive && setup->program == &c_handlers)
            return REFUSE(failure, "the message \"%s\" has no handler, or the table does not end with {0}",
                          type->name);
        if (!record_validate(type->record, false, failure))
            return false;
        if (record_has_gap(type->record))
            return REFUSE(failure, "the record of the message \"%s\" leaves out a member of its struct",
                          type->name);
        setup->own_messages++;
    }
    for (const struct asynet_timer_type *type = algorithm->timers; type && type->name; type++) {
        if (!type->fire && setup->program == &c_handlers)
            return REFUSE(failure, "the timer \"%s\" has no handler, or the table does not end with {0}",
                          type->name);
        setup->own_timers++;
    }
    for (const struct asynet_note_type *type = algorithm->notes; type && type->name; type++) {
        if (!record_validate(type->record, false, failure))
            return false;
        setup->note_count++;
    }
    return record_validate(algorithm->state, true, failure) &&
           record_validate(algorithm->settings, false, failure) && stable_validate(algorithm, failure);
}

bool setup_adopt_algorithm(struct setup *setup, const struct asynet_algorithm *algorithm,
                           struct failure *failure)
{
    setup->algorithm = algorithm;
    setup->program = setup->program ? setup->program : &c_handlers;
    if (!check_tables(setup, failure))
        return WITHIN(failure, "%s", algorithm->name);
    setup->has_flat_state = record_is_flat(algorithm->state);
    layers_add_types(setup);
    setup->settings = value_create(algorithm->settings, NULL, setup_extent(setup));
    return settings_reset(setup, failure);
}

static bool check_reach(const struct setup *setup, enum direction direction, struct failure *failure)
{
    const struct topology *topology = &setup->topology;
    int32_t *hops = graph_hops(topology, setup->root, direction), node = 0;

    while (node < topology->node_count && hops[node] >= 0)
        node++;
    free(hops);
    if (node == topology->node_count)
        return true;
    return REFUSE(failure, "%s needs a %sconnected graph, but this one is %s: no path leads from %s to %s%s",
                  setup->algorithm->name, direction == EITHER_WAY ? "" : "strongly ",
                  direction == EITHER_WAY ? "disconnected" : "not",
                  NAME_OF(topology, direction == BACKWARD ? node : setup->root),
                  NAME_OF(topology, direction == BACKWARD ? setup->root : node),
                  direction == EITHER_WAY ? "; --largest-component keeps the largest part" : "");
}

static bool check_graph(struct setup *setup, struct failure *failure)
{
    const struct topology *topology = &setup->topology;
    const char *name = setup->algorithm->name;
    enum asynet_graph graph = setup->algorithm->model.graph;
    int64_t nodes = topology->node_count;

    if (topology->directed && (graph == ASYNET_UNDIRECTED || graph == ASYNET_COMPLETE))
        return REFUSE(failure, "%s needs an undirected graph, whose links go both ways; try --undirected",
                      name);
    if (!topology->known_diameter && !check_reach(setup, EITHER_WAY, failure))
        return false;
    if (graph == ASYNET_COMPLETE && topology_arc_count(topology) != nodes * (nodes - 1))
        return REFUSE(failure, "%s needs a complete graph, such as complete:%d", name, topology->node_count);
    if (graph == ASYNET_RING && !(setup->ring_ports = graph_ring_ports(topology)))
        return REFUSE(failure, "%s needs a ring, such as ring:%d", name, topology->node_count);
    return !topology->directed ||
           (check_reach(setup, FORWARD, failure) && check_reach(setup, BACKWARD, failure));
}

bool checks_read_weights(const struct asynet_checks *checks)
{
    for (const struct asynet_property *property = checks ? checks->properties : NULL;
         property && property->name; property++)
        if (property->flags & ASYNET_WEIGHTED)
            return true;
    return false;
}

static bool weigh_links(struct setup *setup, struct failure *failure)
{
    setup->weighted |= checks_read_weights(setup->algorithm->problem) ||
                       checks_read_weights(&setup->algorithm->checks) ||
                       (setup->marking.problem && checks_read_weights(setup->marking.problem->checks));
    if (!setup->weighted)
        return true;
    weights_draw(&setup->topology, DEFAULT_WEIGHTS, setup->seed);
    return weights_settle(&setup->topology, failure);
}

/* True if some link loses everything, now or later. */
static bool survey_links(struct setup *setup)
{
    int64_t delay_us = 0, spread_us = 0;
    size_t arcs = (size_t)setup->links.arc_count, models = setup->links.models ? arcs : arcs > 0;
    bool cut = false;

    for (size_t arc = 0; arc < arcs; arc++)
        delay_us = most(delay_us, setup->links.delay_us[arc]);
    setup->clean_links = true;
    for (size_t i = 0; i < models + setup->faults.count; i++) {
        struct link_model model = i < models ? link_table_get(&setup->links, (int32_t)i)
                                             : setup->faults.at[i - models].change.patch.model;

        delay_us = most(delay_us, model.delay_us);
        spread_us = most(spread_us, link_model_spread_us(&model));
        setup->clean_links &= link_model_is_clean(&model);
        cut |= model.loss >= 1 || model.corrupt >= 1;
    }
    setup->largest_delay_us = delay_us + spread_us;
    return cut;
}

static struct tree_place *plant_beta_tree(struct setup *setup)
{
    const struct topology *topology = &setup->topology;
    struct tree_place *tree = arena_allocate(&setup->arena, (size_t)topology->node_count, sizeof *tree);
    int32_t *hops = graph_hops(topology, setup->root, FORWARD);

    for (asynet_id node = 0; node < topology->node_count; node++) {
        int32_t arc = topology->first_arc[node];

        while (hops[node] && hops[topology->head[arc]] >= hops[node])
            arc++;
        tree[node].parent = hops[node] ? topology->head[arc] : ASYNET_NO_NODE;
        if (hops[node])
            tree[tree[node].parent].children++;
    }
    free(hops);
    return tree;
}

static bool fit_synchronizer(struct setup *setup, struct failure *failure)
{
    const char *name = synchronizer_names[setup->synchronizer];

    if (setup->synchronizer == BY_MARKERS)
        return true;
    if (!setup_has_rounds(setup))
        return REFUSE(failure, "--synchronizer %s: %s has no rounds", name, setup->algorithm->name);
    if (setup->topology.directed)
        return REFUSE(
            failure, "--synchronizer %s: its acks need links that go both ways; use markers, or --undirected",
            name);
    if (setup->round_time_us)
        return REFUSE(
            failure,
            "--synchronizer %s waits for every node and message, so it cannot go with faults, the raw channel or --round-time, under which rounds go by the clock",
            name);
    if (setup->synchronizer == BY_BETA)
        setup->beta_tree = plant_beta_tree(setup);
    return true;
}

/* The reliable channel hides what a full queue drops, but the raw one would not. */
static bool check_limits(const struct setup *setup, struct failure *failure)
{
    bool limited = false;

    if (!setup->explored || !setup->raw)
        return true;
    for (int32_t arc = 0; arc < setup->links.arc_count; arc++)
        limited |= link_table_get(&setup->links, arc).limit > 0;
    for (size_t i = 0; i < setup->faults.count; i++)
        limited |= setup->faults.at[i].change.patch.model.limit > 0;
    return !limited || REFUSE(failure, "a search does not model a link's limit on the raw channel; with "
                                       "--loss 1%% in its place it tries losing any message");
}

static bool choose_round_time(struct setup *setup, struct failure *failure)
{
    bool timed =
        (setup->algorithm->model.timing == ASYNET_TIMED_ROUNDS && setup->synchronizer == BY_MARKERS) ||
        setup->raw || setup->loses_all;

    for (size_t i = 0; i < setup->faults.count; i++) {
        const struct fault *fault = &setup->faults.at[i];

        if (fault->round && !setup_has_rounds(setup))
            return REFUSE(failure, "--at '%s': %s has no rounds; give a time, such as 50ms", fault->text,
                          setup->algorithm->name);
        timed |= fault->round || !fault->kind->changes_model;
    }
    for (asynet_id node = 0; setup->node_faults && node < setup->topology.node_count; node++)
        timed |= setup_strategy(setup, node) != LOYAL;
    if (!setup_has_rounds(setup))
        return !setup->round_time_us ||
               REFUSE(failure, "--round-time: %s has no rounds", setup->algorithm->name);
    if (timed && !setup->round_time_us)
        setup->round_time_us = setup_default_round_time(setup);
    return true;
}

bool setup_finish(struct setup *setup, struct failure *failure)
{
    static int64_t finished;

    setup->number = ++finished;
    if (!check_graph(setup, failure) || !weigh_links(setup, failure) || !check_limits(setup, failure))
        return false;

    setup->loses_all = survey_links(setup);
    if (!nemesis_draw(setup, failure) || !choose_round_time(setup, failure) ||
        !fit_synchronizer(setup, failure))
        return false;
    faults_sort(setup);
    layers_choose(setup);
    return true;
}
