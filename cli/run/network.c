#include "cli/run/network.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/numbers.h"
#include "base/os/files.h"
#include "base/text.h"
#include "base/units.h"
#include "topology/component.h"
#include "topology/formats/formats.h"
#include "topology/generators/generate.h"
#include "topology/generators/link_list.h"
#include "topology/geography.h"
#include "topology/weights.h"
#include "views/terminal.h"

#define DEFAULT_DELAYS "5ms..50ms"

static bool has_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && (!S_ISDIR(status.st_mode) || strchr(path, '/'));
}

struct confinement confinement = {has_file, file_read};

bool read_seed(const struct arguments *arguments, uint64_t *seed, struct failure *failure)
{
    *seed = 1;
    return option_integer(arguments, OPTION_SEED, 0, INT64_MAX, (int64_t *)seed, failure);
}

bool read_link_options(const struct arguments *arguments, bool with_delay, struct link_patch *patch,
                       struct failure *failure)
{
    static const enum option options[LINK_SETTINGS] = {
#define LINK_OPTION(id, ...) OPTION_##id,
#include "topology/link.def"
#undef LINK_OPTION
    };

    for (enum link_setting setting = 0; setting < LINK_SETTINGS; setting++) {
        enum option option = options[setting];
        const char *text = option_value(arguments, option);

        if (text && (with_delay || setting != LINK_DELAY) && !link_patch_set(patch, setting, text, failure))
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

/* my-map.net, unlike a.net-b.net, has one dot. */
static bool has_an_ending(const char *spec)
{
    const char *dot = strchr(spec, '.');

    return dot && isalpha((unsigned char)dot[1]) && !strpbrk(dot, "-,;");
}

/* Anything with a dot or a slash in it is meant for a file, unless it also lists links. */
static bool names_a_file(const char *spec)
{
    if (strcmp(spec, "-") == 0 || confinement.has_file(spec))
        return true;
    if (format_of_path(spec) != FORMAT_UNKNOWN || strcasestr(spec, ".txt") ||
        strchr("/.~", *spec ? *spec : 'x'))
        return true;
    return !strpbrk(spec, ":\",") &&
           (strchr(spec, '/') || has_an_ending(spec) || (strchr(spec, '.') && !strchr(spec, '-')));
}

/* Standard input is kept, as a sweep builds its network again for every run. */
static char *read_topology_file(const char *path, size_t *size, struct failure *failure)
{
    static char *input;
    static size_t input_size;

    if (strcmp(path, "-") != 0)
        return confinement.read_file(path, TOPOLOGY_FILE_LIMIT, size, failure);
    if (!input)
        input = confinement.read_file(path, TOPOLOGY_FILE_LIMIT, &input_size, failure);
    *size = input_size;
    return input ? duplicate(input, input_size + 1, 1) : NULL;
}

static bool check_size(const char *spec, int64_t nodes, size_t links, struct failure *failure)
{
    return !confinement.check_size || confinement.check_size(nodes, (int64_t)links, failure) ||
           WITHIN(failure, "%s", spec);
}

static bool build_topology(const char *spec, uint64_t seed, struct reading *reading,
                           struct topology *topology, struct failure *failure)
{
    if (reading->directed && reading->undirected)
        return REFUSE(failure, "--directed and --undirected contradict each other");
    if (names_a_file(spec)) {
        size_t size;
        char *bytes = read_topology_file(spec, &size, failure);
        bool read =
            bytes && topology_read(topology, reading, strcmp(spec, "-") != 0 ? spec : "standard input", bytes,
                                   size, failure);

        free(bytes);
        return read;
    }
    if (reading->format != FORMAT_UNKNOWN)
        return REFUSE(failure, "--read-as is for a file, and there is no file %s", spec);
    if (!check_size(spec, generator_node_count(spec), 0, failure))
        return false;
    topology->directed = reading->directed;
    if (!(is_generator_spec(spec) ? generate_topology(topology, spec, seed, failure)
                                  : parse_link_list(topology, spec, failure)))
        return blame_option(OPTION_TOPOLOGY, spec, failure);
    topology_finish(topology);
    return true;
}

static bool set_delays(const char *delay, uint64_t seed, struct reading *reading, struct topology *topology,
                       struct link_table *links, struct failure *failure)
{
    int32_t guessed;

    if (reading->weight_is_delay) {
        for (size_t i = 0; i < reading->details.count; i++)
            if (reading->details.at[i].out.given & 1U << LINK_DELAY)
                return true;
        return REFUSE(failure, "--delay weight: no link of this topology has a weight");
    }
    if (strcasecmp(delay, "distance") != 0)
        return draw_delays(delay, seed, topology, links, failure);
    if (*reading->misplaced)
        return REFUSE(failure, "--delay distance: %s", reading->misplaced);
    if (!geography_set_delays(topology, links, &guessed, failure))
        return blame_option(OPTION_DELAY, delay, failure);
    if (geography_doubt(topology))
        reading_remark(reading, "%s", geography_doubt(topology));
    if (guessed)
        remark_once("placed %s without coordinates amid the neighbours that have them",
                    show_count(guessed, "node").text);
    return true;
}

/* One line on what of a file went unused, and on the delays that were drawn in its place. */
static void tell_reading(const char *spec, struct reading *reading, const struct topology *topology,
                         size_t drawn, bool keeps_weights)
{
    bool weights_unused = drawn && topology->weights && !reading->weight_is_delay && !keeps_weights;

    if (*reading->ignored)
        reading_remark(reading, "ignored %s", reading->ignored);
    if (drawn && drawn < topology->links.count)
        reading_remark(reading, "%s of %s got a delay drawn from " DEFAULT_DELAYS ", for lack of a %s",
                       show_number((int64_t)drawn).text,
                       show_count((int64_t)topology->links.count, "link").text,
                       reading->weight_is_delay ? "weight" : "delay in the file");
    else if (drawn && (weights_unused || *reading->ignored))
        reading_remark(reading, "the delays are drawn from " DEFAULT_DELAYS);
    if (weights_unused)
        reading_remark(reading, "the weights are not used (--delay weight takes them for ms)");
    if (*reading->remarks)
        remark_once("%s: %s", strcmp(spec, "-") != 0 ? spec : "standard input", reading->remarks);
}

static bool build_with_delays(const struct arguments *arguments, const char *spec, uint64_t seed,
                              const struct lab *lab, bool weighted, struct topology *topology,
                              struct link_table *links, struct failure *failure)
{
    const char *delay = option_value(arguments, OPTION_DELAY);
    struct reading reading = {.directed = option_value(arguments, OPTION_DIRECTED),
                              .undirected = option_value(arguments, OPTION_UNDIRECTED),
                              .weight_is_delay = delay && strcasecmp(delay, "weight") == 0,
                              .needs_weights = weighted && !option_value(arguments, OPTION_WEIGHT)};
    bool draws = !delay || reading.weight_is_delay;
    size_t undelayed = 0;
    int format;

    if (!option_choice(arguments, OPTION_READ_AS, format_names, &format, failure))
        return false;
    reading.format = option_value(arguments, OPTION_READ_AS) ? (enum format)format : FORMAT_UNKNOWN;

    bool built = lab || (build_topology(spec, seed, &reading, topology, failure) &&
                         check_size(spec, topology->node_count, topology->links.count, failure));

    if (lab) {
        lab_copy_network(lab, topology, links);
    } else if (built) {
        link_table_init(links, topology);
        if (draws)
            draw_delays(DEFAULT_DELAYS, seed, topology, links, failure);
        undelayed = reading_apply(&reading, topology, links);
    }
    built = built && (!delay || set_delays(delay, seed, &reading, topology, links, failure));
    if (built)
        tell_reading(spec, &reading, topology, draws ? undelayed : 0, weighted);
    free(reading.details.at);
    return built;
}

static void tidy(const struct arguments *arguments, struct topology *topology, struct link_table *links)
{
    if (topology->names.count && topology->dropped_loops + topology->merged_links)
        remark_once("dropped %s and merged %s",
                    show_count((int64_t)topology->dropped_loops, "self-loop").text,
                    show_count((int64_t)topology->merged_links, "parallel link").text);

    int32_t dropped =
        option_value(arguments, OPTION_LARGEST_COMPONENT) ? keep_largest_component(topology, links) : 0;

    if (dropped)
        remark_once("kept the largest component, and left out %s", show_count(dropped, "node").text);
}

/* Like --delay, it takes the place of what a file says. */
static bool draw_weights(const char *text, uint64_t seed, struct topology *topology, struct failure *failure)
{
    struct weight_range range;

    if (!weight_range_parse(text, &range, failure))
        return blame_option(OPTION_WEIGHT, text, failure);
    free(topology->weights);
    topology->weights = NULL;
    weights_draw(topology, range, seed);
    return true;
}

static bool change_link(const char *text, struct topology *topology, struct link_table *links,
                        struct failure *failure)
{
    struct link_change change;
    double weight;

    if (!link_option_parse(&change, &weight, topology, text, failure))
        return blame_option(OPTION_LINK, text, failure);
    link_table_change(links, topology, &change);
    if (!isnan(weight))
        topology_set_weight(topology, change.arc, weight);
    if (!isnan(weight) && !change.oneway)
        topology_set_weight(topology, topology->reverse[change.arc], weight);
    return true;
}

static bool build(const struct arguments *arguments, const char *spec, uint64_t seed, const struct lab *lab,
                  bool weighted, struct topology *topology, struct link_table *links, struct failure *failure)
{
    const char *weight = option_value(arguments, OPTION_WEIGHT);
    struct link_patch patch = {0};

    if (!read_link_options(arguments, false, &patch, failure) ||
        !build_with_delays(arguments, spec, seed, lab, weighted, topology, links, failure))
        return false;
    tidy(arguments, topology, links);
    geography_choose_map(topology);
    link_table_patch_all(links, &patch);
    if (weight && !draw_weights(weight, seed, topology, failure))
        return false;

    bool expects_weights = weighted && !weight && !lab && names_a_file(spec);

    for (size_t i = 0; i < arguments->options.count; i++)
        if (arguments->options.at[i].option == OPTION_LINK &&
            !change_link(arguments->options.at[i].value, topology, links, failure))
            return false;
    if (expects_weights && weights_missing(topology))
        remark_once("%s of %s got a weight drawn from 1..100, for lack of one in the file",
                    show_number((int64_t)weights_missing(topology)).text,
                    show_count((int64_t)topology->links.count, "link").text);
    return true;
}

bool build_network(const struct arguments *arguments, const char *spec, uint64_t seed, const struct lab *lab,
                   struct topology *topology, struct link_table *links, struct failure *failure)
{
    return build(arguments, spec, seed, lab, false, topology, links, failure);
}

bool build_network_of_run(const struct arguments *arguments, struct setup *setup, struct failure *failure)
{
    return build(arguments, setup->topology_name, setup->seed, setup->lab, setup->weighted, &setup->topology,
                 &setup->links, failure);
}
