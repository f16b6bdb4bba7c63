#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/os/interrupt.h"
#include "cli/commands.h"
#include "cli/run/network.h"
#include "cli/run/outputs.h"
#include "engine/values/value_json.h"
#include "topology/formats/formats.h"
#include "topology/graph.h"
#include "views/terminal.h"

#define WRITTEN_FORMATS "edges, csv, dot, gml, graphml and json"

struct range_of {
    int64_t least, most;
};

static void widen(struct range_of *range, int64_t value)
{
    *range = (struct range_of){least(range->least, value), most(range->most, value)};
}

static void describe(const struct picture *picture, bool as_json)
{
    const struct topology *topology = picture->topology;
    int32_t *labels = graph_components(topology, NULL, NULL), components;
    int32_t diameter =
        graph_diameter(topology, graph_largest_component(topology, labels, &components), EITHER_WAY);
    struct range_of degrees = {NEVER, 0}, delays_us = {NEVER, topology->links.count ? 0 : NEVER};

    free(labels);
    for (int32_t node = 0; node < topology->node_count; node++)
        widen(&degrees, topology_degree(topology, node));
    for (int32_t arc = 0; arc < picture->links->arc_count; arc++)
        widen(&delays_us, picture->links->delay_us[arc]);
    if (as_json) {
        print_json(
            json_pack("{si sb si sI si si s{sI sI} s{so so}}", "format", 1, "directed", topology->directed,
                      "nodes", topology->node_count, "links", (json_int_t)topology->links.count, "components",
                      components, "diameter", diameter, "degree", "least", (json_int_t)degrees.least, "most",
                      (json_int_t)degrees.most, "delay_ms", "least", milliseconds_to_json(delays_us.least),
                      "most", milliseconds_to_json(delays_us.most)));
        return;
    }
    print(stdout, BOLD, "%s", picture->title);
    print(stdout, PLAIN, ": %s and %s, %sdirected\n", show_count(topology->node_count, "node").text,
          show_count((int64_t)topology->links.count, "link").text, topology->directed ? "" : "un");
    print(stdout, PLAIN, "components   %s\n", show_number(components).text);
    print(stdout, PLAIN, "diameter     %s%s%s\n", show_count(diameter, "hop").text,
          components > 1 ? ", in the largest component" : "",
          topology->directed ? ", ignoring direction" : "");
    print(stdout, PLAIN, "neighbours   %s to %s\n", show_number(degrees.least).text,
          show_number(degrees.most).text);
    if (topology->links.count)
        print(stdout, PLAIN, "delays       %s to %s\n", show_duration(delays_us.least).text,
              show_duration(delays_us.most).text);
    print(stdout, PLAIN, "nodes       ");
    for (int32_t node = 0; node < least(topology->node_count, 8); node++)
        print(stdout, PLAIN, "%s %s", node ? "," : "", NAME_OF(topology, node));
    print(stdout, PLAIN, "%s\n", topology->node_count > 8 ? ", …" : "");
}

static bool open_conversion(const struct arguments *arguments, struct draft *draft, int *format,
                            struct failure *failure)
{
    const char *path = option_value(arguments, OPTION_OUTPUT);

    if (!option_choice(arguments, OPTION_FORMAT, format_names, format, failure))
        return false;
    if (option_value(arguments, OPTION_FORMAT))
        return *format < FORMATS_WRITTEN
                   ? draft_open(draft, path ? path : "-", failure)
                   : REFUSE(failure, "--format %s is only read; " WRITTEN_FORMATS " are written",
                            format_names[*format]);
    if (path && strcmp(path, "-") != 0 && !strcasestr(path, ".txt") &&
        (*format = (int)format_of_path(path)) >= FORMATS_WRITTEN)
        return REFUSE(
            failure, "the name %s tells no format that is written; add --format with one of " WRITTEN_FORMATS,
            path);
    return !path || draft_open(draft, path, failure);
}

static bool goes_to_output(const struct draft *draft)
{
    return draft->path && strcmp(draft->path, "-") == 0;
}

int command_topology(const struct arguments *arguments, struct failure *failure)
{
    const char *option = option_value(arguments, OPTION_TOPOLOGY),
               *spec = arguments->words.count ? arguments->words.at[0] : option;
    struct topology topology = {0};
    struct link_table links = {0};
    struct outputs outputs = {0};
    struct draft converted = {0};
    uint64_t seed;
    int format;
    bool well = (arguments->words.count + !!option == 1 ||
                 REFUSE(failure, "name one topology, such as grid:3x4 or a file")) &&
                open_conversion(arguments, &converted, &format, failure) &&
                outputs_open(&outputs, arguments, failure) && read_seed(arguments, &seed, failure) &&
                build_network(arguments, spec, seed, NULL, &topology, &links, failure);
    char *title = well ? picture_title("", spec, &topology) : NULL;
    struct picture picture = {&topology, &links, title};

    if (well && converted.file)
        topology_write(&topology, &links, (enum format)format, converted.file);
    well = well && outputs_draw(&outputs, &picture, failure) && outputs_commit(&outputs, failure) &&
           draft_commit(&converted, failure);
    /* A diameter may take long, and nothing is left to tidy. */
    interrupt_release();
    if (well && !goes_to_output(&converted) && !goes_to_output(&outputs.svg) && !goes_to_output(&outputs.dot))
        describe(&picture, option_value(arguments, OPTION_JSON));
    free(title);
    draft_close(&converted);
    outputs_close(&outputs);
    link_table_free(&links);
    topology_free(&topology);
    return well ? STATUS_OK : (int)failure->status;
}
