#include "views/network.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "engine/values/value_json.h"
#include "topology/diameter.h"
#include "views/terminal.h"

struct range_of {
    int64_t least, most;
};

static void widen(struct range_of *range, int64_t value)
{
    *range = (struct range_of){least(range->least, value), most(range->most, value)};
}

void network_print(const char *title, const struct topology *topology, const struct link_table *links,
                   int64_t deadline_us, bool as_json)
{
    int32_t *labels = graph_components(topology, NULL, NULL), components;
    struct diameter diameter = diameter_find(topology, graph_largest_component(topology, labels, &components),
                                             EITHER_WAY, deadline_us);
    bool is_exact = diameter.least == diameter.most;
    struct range_of degrees = {NEVER, 0}, delays_us = {NEVER, topology->links.count ? 0 : NEVER};

    free(labels);
    for (int32_t node = 0; node < topology->node_count; node++)
        widen(&degrees, topology_degree(topology, node));
    for (int32_t arc = 0; arc < links->arc_count; arc++)
        widen(&delays_us, links->delay_us[arc]);
    if (as_json) {
        print_json(json_pack(
            "{si sb si sI si so s{si si} s{sI sI} s{so so}}", "format", 1, "directed", topology->directed,
            "nodes", topology->node_count, "links", (json_int_t)topology->links.count, "components",
            components, "diameter", is_exact ? json_integer(diameter.least) : json_null(), "diameter_bounds",
            "least", diameter.least, "most", diameter.most, "degree", "least", (json_int_t)degrees.least,
            "most", (json_int_t)degrees.most, "delay_ms", "least", milliseconds_to_json(delays_us.least),
            "most", milliseconds_to_json(delays_us.most)));
        return;
    }
    print(stdout, BOLD, "%s", title);
    print(stdout, PLAIN, ": %s and %s, %sdirected\n", show_count(topology->node_count, "node").text,
          show_count((int64_t)topology->links.count, "link").text, topology->directed ? "" : "un");
    print(stdout, PLAIN, "components   %s\n", show_number(components).text);
    print(stdout, PLAIN, "diameter     %s%s%s%s%s%s\n", is_exact ? "" : show_number(diameter.least).text,
          is_exact ? "" : " to ", show_count(diameter.most, "hop").text,
          components > 1 ? ", in the largest component" : "",
          topology->directed ? ", ignoring direction" : "",
          is_exact ? "" : " (only bounds were found in time; raise --timeout)");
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
