#include "engine/scenario/faults/faults.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "engine/scenario/faults/conditions.h"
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

static bool parse_node(struct setup *setup, struct fault *fault, char **rest, struct failure *failure)
{
    return topology_parse_node(&setup->topology, next_word(rest), &fault->node, failure);
}

static bool parse_crash(struct setup *setup, struct fault *fault, char **rest, struct failure *failure)
{
    if (!parse_node(setup, fault, rest, failure))
        return false;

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

static bool parse_link(struct setup *setup, struct fault *fault, char **rest, struct failure *failure)
{
    const char *text = *rest ? *rest : "";

    *rest = NULL;
    return link_change_parse(&fault->change, &setup->topology, text, failure);
}

static bool parse_arc(struct setup *setup, struct fault *fault, char **rest, struct failure *failure)
{
    return topology_parse_arc(&setup->topology, next_word(rest), &fault->change.arc, failure);
}

/* The nodes that are not named form one more side. */
static bool parse_sides(struct setup *setup, struct fault *fault, char **rest, struct failure *failure)
{
    int32_t side = 0, named = 0;

    fault->sides = arena_allocate(&setup->arena, (size_t)setup->topology.node_count, sizeof *fault->sides);
    for (char *group; (group = text_split(rest, "/"));) {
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

/* A layer's background messages are not for users to name. */
static bool parse_type(struct setup *setup, struct fault *fault, const char *name, struct failure *failure)
{
    const char **names = arena_allocate(&setup->arena, (size_t)setup->message_count + 1, sizeof *names);
    int *types = arena_allocate(&setup->arena, (size_t)setup->message_count, sizeof *types), count = 0, index;

    for (int type = 0; type < setup->message_count; type++)
        if (type < setup->own_messages || !setup->messages[type].background) {
            names[count] = setup->messages[type].name;
            types[count++] = type;
        }
    if (!parse_choice(name, names, &index, failure))
        return false;
    fault->type = types[index];
    return true;
}

static bool parse_intercept(struct setup *setup, struct fault *fault, char **rest, struct failure *failure)
{
    if (!setup->program)
        return REFUSE(failure, "%s needs an algorithm's messages, so it is for runs only", fault->kind->name);
    if (!setup->raw)
        return REFUSE(failure, "%s needs --channel raw, as the reliable channel would undo it",
                      fault->kind->name);
    if (!parse_arc(setup, fault, rest, failure))
        return false;
    if (!topology_is_usable(&setup->topology, fault->change.arc))
        return REFUSE(failure, "that link goes only the other way");
    if (!fault->kind->drops && !next_duration(setup, next_word(rest), rest, &fault->hold_us, failure))
        return false;

    const char *type = next_word(rest);

    return !*type || parse_type(setup, fault, type, failure);
}

static void crash(struct conditions *conditions, const struct fault *fault)
{
    if (fault->sends)
        conditions->health[fault->node].sends_left = fault->sends;
    else
        conditions_crash(conditions, fault->node);
}

static void restart(struct conditions *conditions, const struct fault *fault)
{
    struct health *health = &conditions->health[fault->node];

    *health = (struct health){.has_crashed = true,
                              .restarts = health->restarts + 1,
                              .born_us = fault->time_us,
                              .crashed_us = health->crashed_us};
}

static void pause_node(struct conditions *conditions, const struct fault *fault)
{
    conditions->health[fault->node].paused = conditions_is_up(conditions, fault->node);
}

static void resume_node(struct conditions *conditions, const struct fault *fault)
{
    conditions->health[fault->node].paused = false;
}

static void switch_link(struct conditions *conditions, int32_t arc, bool is_down)
{
    conditions->down_arcs[arc] = conditions->down_arcs[conditions->setup->topology.reverse[arc]] = is_down;
}

static void take_link_down(struct conditions *conditions, const struct fault *fault)
{
    switch_link(conditions, fault->change.arc, true);
}

static void bring_link_up(struct conditions *conditions, const struct fault *fault)
{
    switch_link(conditions, fault->change.arc, false);
}

static void change_link(struct conditions *conditions, const struct fault *fault)
{
    link_table_change(&conditions->links, &conditions->setup->topology, &fault->change);
}

static void set_sides(struct conditions *conditions, const struct fault *fault)
{
    conditions->sides = fault->sides;
}

static void await_message(struct conditions *conditions, const struct fault *fault)
{
    PUSH(conditions->intercepts, fault);
}

const struct fault_kind fault_kinds[] = {
    {"crash", "NODE [after N sends]", parse_crash, crash, .kills = true},
    {"restart", "NODE", parse_node, restart, ITS_NODES_LINKS, .kills = true, .revives = true},
    {"pause", "NODE", parse_node, pause_node, ITS_NODES_LINKS, .pauses = true},
    {"resume", "NODE", parse_node, resume_node, ITS_NODES_LINKS, .resumes = true},
    {"link", "SPEC", parse_link, change_link, ITS_LINK, .changes_model = true},
    {"down", "a-b", parse_arc, take_link_down, ITS_LINK, .switches_link = true},
    {"up", "a-b", parse_arc, bring_link_up, ITS_LINK, .switches_link = true},
    {"partition", "a,b/c,d", parse_sides, set_sides, EVERY_LINK},
    {"heal", "", NULL, set_sides, EVERY_LINK},
    {"drop", "a-b [TYPE]", parse_intercept, await_message, .intercepts = true, .drops = true},
    {"hold", "a-b TIME [TYPE]", parse_intercept, await_message, .intercepts = true},
    {0},
};

static bool parse_kind(struct fault *fault, const char *word, struct failure *failure)
{
    const char *names[COUNT_OF(fault_kinds)];
    int index;

    for (size_t i = 0; i < COUNT_OF(fault_kinds); i++)
        names[i] = fault_kinds[i].name;
    if (!parse_choice(word, names, &index, failure))
        return false;
    fault->kind = &fault_kinds[index];
    return true;
}

bool faults_add(struct setup *setup, const char *text, struct failure *failure)
{
    char *rest = arena_format(&setup->arena, "%s", text);
    struct fault fault = {
        .text = arena_format(&setup->arena, "%s", text), .node = ASYNET_NO_NODE, .type = ANY_TYPE};

    if (setup->faults.count == FAULT_LIMIT)
        return REFUSE(failure, "a run takes at most %d faults", FAULT_LIMIT);
    if (!parse_when(setup, &fault, &rest, failure) || !parse_kind(&fault, next_word(&rest), failure) ||
        (fault.kind->parse && !fault.kind->parse(setup, &fault, &rest, failure)))
        return false;

    const char *extra = next_word(&rest);

    if (*extra)
        return REFUSE(failure, "\"%s\" is a word too many", extra);
    PUSH(setup->faults, fault);
    return true;
}

struct fault fault_chosen_restart(asynet_id node, int64_t time_us)
{
    const struct fault_kind *kind = fault_kinds;

    while (!kind->revives)
        kind++;
    return (struct fault){.time_us = time_us, .kind = kind, .node = node, .type = ANY_TYPE};
}

/* By insertion, which keeps faults at the same time in the order given. */
void faults_sort(struct setup *setup)
{
    struct fault *faults = setup->faults.at;

    for (size_t i = 0; i < setup->faults.count; i++) {
        struct fault fault = faults[i];
        size_t at = i;

        if (fault.round)
            fault.time_us = (fault.round - 1) * setup->round_time_us;
        for (; at && faults[at - 1].time_us > fault.time_us; at--)
            faults[at] = faults[at - 1];
        faults[at] = fault;
    }
}

struct arc_range fault_arcs(const struct fault *fault, const struct topology *topology)
{
    switch (fault->kind->reach) {
    case ITS_LINK:
        return (struct arc_range){fault->change.arc, fault->change.arc + 1};
    case ITS_NODES_LINKS:
        return (struct arc_range){topology->first_arc[fault->node], topology->first_arc[fault->node + 1]};
    case EVERY_LINK:
        return (struct arc_range){0, topology_arc_count(topology)};
    default:
        return (struct arc_range){0};
    }
}
