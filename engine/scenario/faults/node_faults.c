#include "engine/scenario/faults/node_faults.h"

#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "engine/scenario/settings.h"

/* NODE:REST */
static struct node_fault *parse_node_fault(struct setup *setup, const char *text, const char *example,
                                           char **rest, struct failure *failure)
{
    int32_t node;

    *rest = arena_format(&setup->arena, "%s", text);

    char *name = text_split(rest, ":");

    if (!*rest) {
        failure_set(failure, STATUS_BAD_INPUT, "write %s", example);
        return NULL;
    }
    if (!topology_parse_node(&setup->topology, name, &node, failure))
        return NULL;
    if (!setup->node_faults)
        setup->node_faults =
            arena_allocate(&setup->arena, (size_t)setup->topology.node_count, sizeof *setup->node_faults);
    return &setup->node_faults[node];
}

bool node_faults_add_traitor(struct setup *setup, const char *text, struct failure *failure)
{
    char *rest;
    struct node_fault *node_fault = parse_node_fault(
        setup, text, "NODE:silent, NODE:random, NODE:two-faced or NODE:always=V", &rest, failure);
    int index;

    if (!node_fault || !parse_choice(text_split(&rest, "="), strategy_names + SILENT, &index, failure))
        return false;
    node_fault->strategy = (enum strategy)(SILENT + index);
    if ((node_fault->strategy == ALWAYS) != (rest != NULL))
        return REFUSE(failure, "always takes a value, as in always=0, and the other strategies take none");
    return !rest || parse_integer(rest, INT32_MIN, INT32_MAX, &node_fault->lie, failure);
}

bool node_faults_add_clock(struct setup *setup, const char *text, struct failure *failure)
{
    static const char *const names[] = {"offset", "drift", NULL};
    char *rest;
    struct node_fault *node_fault =
        parse_node_fault(setup, text, "NODE:offset=40ms,drift=200ppm", &rest, failure);

    for (char *value; node_fault && (value = text_split(&rest, ","));) {
        int index;

        if (!parse_choice(text_split(&value, "="), names, &index, failure))
            return false;
        if (!value)
            return REFUSE(failure, "%s needs a value, as in offset=40ms,drift=200ppm", names[index]);
        if (!(index ? parse_drift(value, &node_fault->drift_ppm, failure)
                    : parse_signed_duration(value, &node_fault->offset_us, failure)))
            return false;
    }
    return node_fault != NULL;
}
