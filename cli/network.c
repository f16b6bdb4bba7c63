#include "cli/network.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/terminal.h"
#include "net/generate.h"

#define DEFAULT_DELAYS "5ms..50ms"

bool read_seed(const struct arguments *arguments, uint64_t *seed, struct failure *failure)
{
    const char *text = option_value(arguments, OPTION_SEED);
    int64_t number = 1;

    if (text && !parse_integer(text, 0, INT64_MAX, &number, failure))
        return blame_option(OPTION_SEED, text, failure);
    *seed = (uint64_t)number;
    return true;
}

bool read_link_options(const struct arguments *arguments, bool with_delay, struct link_patch *patch,
                       struct failure *failure)
{
    _Static_assert(OPTION_RATE - OPTION_DELAY == LINK_RATE - LINK_DELAY,
                   "the options are in the settings' order");

    for (int setting = with_delay ? LINK_DELAY : LINK_JITTER; setting < LINK_SETTINGS; setting++) {
        enum option option = (enum option)(OPTION_DELAY + setting);
        const char *text = option_value(arguments, option);

        if (text && !link_patch_set(patch, (enum link_setting)setting, text, failure))
            return blame_option(option, text, failure);
    }
    return true;
}

static bool draw_delays(const char *text, uint64_t seed, const struct topology *topology,
                        struct link_table *links, struct failure *failure)
{
    const char *dots = strstr(text, "..");
    char *first = format_text("%.*s", dots ? (int)(dots - text) : (int)strlen(text), text);
    struct link_patch low = {0}, high = {0};
    bool valid = link_patch_set(&low, LINK_DELAY, text_trim(first), failure) &&
                 link_patch_set(&high, LINK_DELAY, dots ? dots + 2 : first, failure) &&
                 (low.model.delay_us <= high.model.delay_us || REFUSE(failure, "the range runs backwards"));

    free(first);
    if (!valid)
        return blame_option(OPTION_DELAY, text, failure);
    link_table_draw_delays(links, topology, low.model.delay_us, high.model.delay_us, seed);
    return true;
}

static bool build_topology(const struct arguments *arguments, const char *spec, uint64_t seed,
                           struct topology *topology, struct failure *failure)
{
    topology->directed = option_value(arguments, OPTION_DIRECTED);
    if (topology->directed && option_value(arguments, OPTION_UNDIRECTED))
        return REFUSE(failure, "--directed and --undirected contradict each other");
    if (!(is_generator_spec(spec) ? generate_topology(topology, spec, seed, failure)
                                  : parse_inline_topology(topology, spec, failure)))
        return blame_option(OPTION_TOPOLOGY, spec, failure);
    topology_finish(topology);
    if (topology->names.count && topology->dropped_loops + topology->merged_links)
        remark("dropped %s and merged %s", show_count((int64_t)topology->dropped_loops, "self-loop").text,
               show_count((int64_t)topology->merged_links, "parallel link").text);
    return true;
}

bool build_network(const struct arguments *arguments, const char *spec, uint64_t seed,
                   struct topology *topology, struct link_table *links, struct failure *failure)
{
    const char *delay = option_value(arguments, OPTION_DELAY);
    struct link_patch patch = {0};

    if (!read_link_options(arguments, false, &patch, failure) ||
        !build_topology(arguments, spec, seed, topology, failure))
        return false;
    link_table_init(links, topology);
    if (!draw_delays(delay ? delay : DEFAULT_DELAYS, seed, topology, links, failure))
        return false;
    link_table_patch_all(links, &patch);
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct argument *argument = &arguments->options.at[i];
        struct link_change change;

        if (argument->option != OPTION_LINK)
            continue;
        if (!link_change_parse(&change, topology, argument->value, failure))
            return blame_option(OPTION_LINK, argument->value, failure);
        link_table_change(links, topology, &change);
    }
    return true;
}
