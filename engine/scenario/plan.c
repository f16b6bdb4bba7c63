#include "engine/scenario/plan.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "engine/scenario/settings.h"

/* The next word, or "" at the end. */
static char *next_word(char **rest)
{
    static char none[1];
    char *word;

    do
        word = text_split(rest, " \t");
    while (word && !*word);
    return word ? word : none;
}

/* A unit may stand apart from its number. */
static bool next_duration(struct setup *setup, char *word, char **rest, int64_t *duration_us,
                          struct failure *failure)
{
    if (parse_duration(word, duration_us, failure))
        return true;

    struct failure ignored;

    return parse_duration(arena_format(&setup->arena, "%s%s", word, next_word(rest)), duration_us, &ignored);
}

static bool parse_when(struct setup *setup, struct fault *fault, char **rest, struct failure *failure)
{
    char *word = next_word(rest);
    int64_t round;

    if (isdigit((unsigned char)word[0]) || word[0] == '.' || word[0] == '-')
        return next_duration(setup, word, rest, &fault->time_us, failure);
    if (strcasecmp(word, "round") != 0)
        return REFUSE(failure, "begin with when, as in '500ms crash 2' or 'round 2 crash 2'");
    if (!parse_integer(next_word(rest), 1, 100000, &round, failure))
        return false;
    fault->round = (int)round;
    return true;
}

static bool parse_crash_point(struct fault *fault, char **rest, struct failure *failure)
{
    const char *word = next_word(rest);

    if (!*word)
        return true;
    if (strcasecmp(word, "after") == 0 &&
        parse_integer(next_word(rest), 0, INT32_MAX, &fault->sends, failure)) {
        word = next_word(rest);
        if (strcasecmp(word, "sends") == 0 || strcasecmp(word, "send") == 0)
            return true;
    }
    return REFUSE(failure, "write crash NODE, or crash NODE after N sends");
}

/* The nodes that are not named form one more side. */
static bool parse_sides(struct setup *setup, struct fault *fault, char *text, struct failure *failure)
{
    int32_t side = 0, named = 0;

    fault->sides = arena_allocate(&setup->arena, (size_t)setup->topology.node_count, sizeof *fault->sides);
    for (char *group; (group = text_split(&text, "/"));) {
        side++;
        for (char *name; (name = text_split(&group, ",")); named++) {
            int32_t node;

            if (!topology_parse_node(&setup->topology, name, &node, failure))
                return false;
            if (fault->sides[node])
                return REFUSE(failure, "node %s is named twice", NAME_OF(&setup->topology, node));
            fault->sides[node] = side;
        }
    }
    return side > 1 || (side && named < setup->topology.node_count) ||
           REFUSE(failure, "a partition needs two sides, as in partition a,b/c,d");
}

static bool parse_intercept(struct setup *setup, struct fault *fault, char **rest, struct failure *failure)
{
    const char **types = arena_allocate(&setup->arena, (size_t)setup->message_count, sizeof *types);

    if (!setup->raw)
        return REFUSE(failure, "%s needs --channel raw, as the reliable channel would undo it",
                      fault_names[fault->kind]);
    if (!topology_parse_arc(&setup->topology, next_word(rest), &fault->change.arc, failure))
        return false;
    if (!topology_is_usable(&setup->topology, fault->change.arc))
        return REFUSE(failure, "that link goes only the other way");
    if (fault->kind == FAULT_HOLD && !next_duration(setup, next_word(rest), rest, &fault->hold_us, failure))
        return false;
    for (int type = 0; type <= SNAPSHOT_MARKER(setup); type++)
        types[type] = setup->messages[type].name;

    const char *type = next_word(rest);

    return !*type || parse_choice(type, types, &fault->type, failure);
}

static bool parse_what(struct setup *setup, struct fault *fault, char **rest, struct failure *failure)
{
    char *all = *rest;

    switch (fault->kind) {
    case FAULT_CRASH:
    case FAULT_RESTART:
        return topology_parse_node(&setup->topology, next_word(rest), &fault->node, failure) &&
               (fault->kind == FAULT_RESTART || parse_crash_point(fault, rest, failure));
    case FAULT_LINK:
        *rest = NULL;
        return link_change_parse(&fault->change, &setup->topology, all ? all : "", failure);
    case FAULT_PARTITION:
        *rest = NULL;
        return parse_sides(setup, fault, all, failure);
    case FAULT_HEAL:
        return true;
    default:
        return parse_intercept(setup, fault, rest, failure);
    }
}

bool plan_add_fault(struct setup *setup, const char *text, struct failure *failure)
{
    char *rest = arena_format(&setup->arena, "%s", text);
    struct fault fault = {
        .text = arena_format(&setup->arena, "%s", text), .node = ASYNET_NO_NODE, .type = ANY_TYPE};
    int kind;

    if (setup->faults.count == PLAN_FAULT_LIMIT)
        return REFUSE(failure, "a run takes at most %d faults", PLAN_FAULT_LIMIT);
    if (!parse_when(setup, &fault, &rest, failure) ||
        !parse_choice(next_word(&rest), fault_names, &kind, failure))
        return false;
    fault.kind = (enum fault_kind)kind;
    if (!parse_what(setup, &fault, &rest, failure))
        return false;

    const char *extra = next_word(&rest);

    if (*extra)
        return REFUSE(failure, "\"%s\" is a word too many", extra);
    PUSH(setup->faults, fault);
    return true;
}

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

bool plan_add_traitor(struct setup *setup, const char *text, struct failure *failure)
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

bool plan_add_clock(struct setup *setup, const char *text, struct failure *failure)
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
