#include "views/network.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "engine/values/value_json.h"
#include "topology/graph.h"
#include "views/terminal.h"

struct range_of {
    int64_t least, most;
};

static void widen(struct range_of *range, int64_t value)
{
    *range = (struct range_of){least(range->least, value), most(range->most, value)};
}

void network_print(const char *title, const struct topology *topology, const struct link_table *links,
                   bool as_json)
{
    int32_t *labels = graph_components(topology, NULL, NULL), components;
    int32_t diameter =
        graph_diameter(topology, graph_largest_component(topology, labels, &components), EITHER_WAY);
    struct range_of degrees = {NEVER, 0}, delays_us = {NEVER, topology->links.count ? 0 : NEVER};

    free(labels);
    for (int32_t node = 0; node < topology->node_count; node++)
        widen(&degrees, topology_degree(topology, node));
    for (int32_t arc = 0; arc < links->arc_count; arc++)
        widen(&delays_us, links->delay_us[arc]);
    if (as_json) {
        print_json(
            json_pack("{si sb si sI si si s{sI sI} s{so so}}", "format", 1, "directed", topology->directed,
                      "nodes", topology->node_count, "links", (json_int_t)topology->links.count, "components",
                      components, "diameter", diameter, "degree", "least", (json_int_t)degrees.least, "most",
                      (json_int_t)degrees.most, "delay_ms", "least", milliseconds_to_json(delays_us.least),
                      "most", milliseconds_to_json(delays_us.most)));
        return;
    }
    print(stdout, BOLD, "%s", title);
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
