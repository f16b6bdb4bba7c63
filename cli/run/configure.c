#include "cli/run/configure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "algorithms/catalogue.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/plugin/plugin.h"
#include "cli/run/network.h"
#include "engine/scenario/plan.h"
#include "engine/scenario/settings.h"
#include "views/terminal.h"

#define LARGEST_VALUE INT64_C(1000000000000000) /* so that JSON readers keep every digit */

const struct asynet_algorithm *choose_algorithm(const struct arguments *arguments, struct failure *failure)
{
    if (arguments->words.count != 1) {
        if (arguments->words.count)
            failure_set(failure, STATUS_BAD_INPUT, "\"%s\" is a word too many; name one algorithm",
                        arguments->words.at[1]);
        else
            failure_set(failure, STATUS_BAD_INPUT,
                        "name an algorithm, such as spanning-tree; `asynet list` shows them");
        return NULL;
    }

    return find_algorithm(arguments->words.at[0], failure);
}

const struct asynet_algorithm *find_algorithm(const char *name, struct failure *failure)
{
    struct nearest nearest = {.typed = name};
    const struct asynet_algorithm *algorithm;

    if (strpbrk(name, "./"))
        return plugin_load(name, failure);
    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++) {
        if (strcasecmp(algorithm->name, nearest.typed) == 0)
            return algorithm;
        nearest_consider(&nearest, algorithm->name);
    }
    failure_set(failure, STATUS_BAD_INPUT,
                "there is no algorithm \"%s\"; did you mean %s? `asynet list` shows them all", nearest.typed,
                nearest.best);
    return NULL;
}

static int64_t *per_node(struct setup *setup)
{
    return arena_allocate(&setup->arena, (size_t)setup->topology.node_count, sizeof(int64_t));
}

static bool parse_per_node(struct setup *setup, const char *text, int64_t low, int64_t *values,
                           struct failure *failure)
{
    char *rest = arena_format(&setup->arena, "%s", text);
    int32_t count = 0;

    for (char *item; (item = text_split(&rest, ",; "));)
        if (*item && count++ < setup->topology.node_count &&
            !parse_integer(item, low, LARGEST_VALUE, &values[count - 1], failure))
            return false;
    return count == setup->topology.node_count ||
           REFUSE(failure, "that is %s for %s", show_count(count, "value").text,
                  show_count(setup->topology.node_count, "node").text);
}

static bool check_distinct(const int64_t *values, size_t count, struct failure *failure)
{
    int64_t *sorted = duplicate(values, count, sizeof *sorted);
    bool distinct = true;

    qsort(sorted, count, sizeof *sorted, compare_int64);
    for (size_t i = 1; distinct && i < count; i++)
        distinct =
            sorted[i] != sorted[i - 1] || REFUSE(failure, "two nodes have the UID %" PRId64, sorted[i]);
    free(sorted);
    return distinct;
}

/* They rise by random gaps. Where they begin and how wide the gaps are is drawn too, so that a UID says
 * little of its rank. All fit an int32_t. */
static void spread_uids(int64_t *uids, int32_t count, struct random *random)
{
    const int64_t room = 1000000000, widest = room / count;
    int64_t gap = widest / 8 + random_below(random, widest - widest / 8), uid = random_below(random, room);

    for (int32_t node = 0; node < count; node++)
        uids[node] = uid += 1 + random_below(random, gap);
}

static void shuffle(int64_t *values, int32_t count, struct random *random)
{
    for (int32_t i = 0; i < count; i++) {
        int64_t place = random_below(random, i + 1), value = values[i];

        values[i] = values[place];
        values[place] = value;
    }
}

static bool parse_uids(struct setup *setup, const char *text, struct failure *failure)
{
    enum { ASCENDING, DESCENDING, SHUFFLED, RANDOM };
    static const char *const orders[] = {"ascending", "descending", "shuffled", "random", NULL};
    struct random random = random_stream(setup->seed, STREAM_UIDS, 0);
    int32_t count = setup->topology.node_count;
    int order;

    setup->uids = per_node(setup);
    if (strpbrk(text, "0123456789"))
        return parse_per_node(setup, text, 0, setup->uids, failure) &&
               check_distinct(setup->uids, (size_t)count, failure);
    if (!parse_choice(text, orders, &order, failure))
        return false;
    for (int32_t node = 0; node < count; node++)
        setup->uids[node] = order == DESCENDING ? count - 1 - node : node;
    if (order == RANDOM)
        spread_uids(setup->uids, count, &random);
    if (order == RANDOM || order == SHUFFLED)
        shuffle(setup->uids, count, &random);
    return true;
}

static bool parse_inputs(struct setup *setup, const char *text, struct failure *failure)
{
    if (!setup->algorithm->inputs_below)
        return REFUSE(failure, "%s takes no inputs", setup->algorithm->name);
    setup->inputs = per_node(setup);
    return parse_per_node(setup, text, -LARGEST_VALUE, setup->inputs, failure);
}

static bool apply_option(struct setup *setup, const struct argument *argument, struct failure *failure)
{
    const char *text = argument->value;

    switch (argument->option) {
    case OPTION_ROOT:
        return topology_parse_node(&setup->topology, arena_format(&setup->arena, "%s", text), &setup->root,
                                   failure);
    case OPTION_UIDS:
        return parse_uids(setup, text, failure);
    case OPTION_INPUTS:
        return parse_inputs(setup, text, failure);
    case OPTION_SET:
        return settings_assign(setup, text, true, failure);
    case OPTION_AT:
        return plan_add_fault(setup, text, failure);
    case OPTION_BYZANTINE:
        return plan_add_traitor(setup, text, failure);
    case OPTION_CLOCK:
        return plan_add_clock(setup, text, failure);
    case OPTION_SNAPSHOT:
        if (setup->algorithm->recorded)
            return REFUSE(failure, "%s takes snapshots of its own", setup->algorithm->name);
        return parse_duration(text, &setup->snapshot_us, failure);
    case OPTION_UNTIL:
        return parse_duration(text, &setup->until_us, failure);
    case OPTION_PROBLEM:
        return marking_set_problem(setup, standard_problems, text, failure);
    case OPTION_MAX_MESSAGES:
        return marking_set_bound(setup, COST_MESSAGES, text, failure);
    case OPTION_MAX_ROUNDS:
        return marking_set_bound(setup, COST_ROUNDS, text, failure);
    default:
        return true;
    }
}

static bool read_network_choices(struct setup *setup, const struct arguments *arguments,
                                 struct failure *failure)
{
    static const char *const channels[] = {"reliable", "raw", NULL};
    int net, shaper, channel;

    const char *const nets[] = {net_names[NET_AUTO], net_names[NET_NETNS], net_names[NET_UDP],
                                net_names[NET_SIM], NULL};

    if (!option_choice(arguments, OPTION_NET, nets, &net, failure) ||
        !option_choice(arguments, OPTION_SHAPER, shaper_names, &shaper, failure) ||
        !option_choice(arguments, OPTION_CHANNEL, channels, &channel, failure))
        return false;
    if (shaper == SHAPER_NETEM && (net == NET_UDP || net == NET_SIM))
        return REFUSE(failure,
                      "--shaper netem needs --net netns: netem sits on the links between namespaces");
    setup->net = (enum net)net;
    setup->shaper = net == NET_UDP || net == NET_SIM ? SHAPER_BUILTIN : (enum shaping)shaper;
    setup->raw = channel;
    return true;
}

bool configure_algorithm(struct setup *setup, const struct asynet_algorithm *algorithm,
                         const struct arguments *arguments, struct failure *failure)
{
    setup->until_us = setup->snapshot_us = NEVER;
    setup->timeout_us = 60 * SECOND;
    setup->source = plugin_path(algorithm);
    if (!option_duration(arguments, OPTION_TIMEOUT, &setup->timeout_us, failure) ||
        !option_duration(arguments, OPTION_ROUND_TIME, &setup->round_time_us, failure) ||
        !read_network_choices(setup, arguments, failure) || !setup_adopt_algorithm(setup, algorithm, failure))
        return false;
    for (size_t i = 0; i < arguments->options.count; i++)
        if (!apply_option(setup, &arguments->options.at[i], failure))
            return blame_option(arguments->options.at[i].option, arguments->options.at[i].value, failure);
    return marking_finish(setup, failure) && setup_finish(setup, failure);
}

bool configure_run(struct setup *setup, const struct asynet_algorithm *algorithm,
                   const struct arguments *arguments, struct failure *failure)
{
    const char *spec = option_value(arguments, OPTION_TOPOLOGY);

    if (!spec && getenv(LAB_VARIABLE) && !lab_join(setup->lab = allocate(1, sizeof *setup->lab), failure))
        return false;
    setup->topology_name = spec                ? spec
                           : setup->lab        ? "the lab"
                           : algorithm->sample ? algorithm->sample
                                               : "ring:6";
    if (!read_seed(arguments, &setup->seed, failure) ||
        !build_network(arguments, setup->topology_name, setup->seed, setup->lab, &setup->topology,
                       &setup->links, failure) ||
        !configure_algorithm(setup, algorithm, arguments, failure))
        return false;
    if (setup->source && marking_is_chosen(&setup->marking) && setup->topology_name == algorithm->sample)
        remark_once("%s chose its own topology, %s; to mark it, choose one with -t", algorithm->name,
                    algorithm->sample);
    return true;
}
