#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/recognize.h"
#include "topology/formats/sketch.h"

static bool read_sketch(struct sketch *sketch, const char *bytes, struct failure *failure)
{
    const char *name = sketch->file_name, *text = text_skip_mark((char *)bytes), *foreign;
    bool told = sketch->reading->format != FORMAT_UNKNOWN;
    enum format format = told ? sketch->reading->format : recognize_format(name, text);

    if (format == FORMAT_GRAPHML)
        return read_graphml(sketch, bytes, sketch->file_size, failure);
    if (!told && (format == FORMAT_EDGES || format == FORMAT_ADJACENCY) &&
        (foreign = recognize_foreign_format(name, text)))
        return refuse_foreign_format(foreign, failure);
    if (strlen(bytes) < sketch->file_size)
        return REFUSE(failure, "this is not UTF-8 text; unpack it, or save it as UTF-8");
    switch (format) {
    case FORMAT_DOT:
        return read_dot(sketch, text, failure);
    case FORMAT_GML:
        return read_gml(sketch, text, failure);
    case FORMAT_JSON:
        return read_node_link(sketch, text, failure);
    case FORMAT_PAJEK:
        return read_pajek(sketch, text, failure);
    case FORMAT_MATRIX_MARKET:
        return read_matrix_market(sketch, text, failure);
    case FORMAT_DIMACS:
        return read_dimacs(sketch, text, failure);
    default:
        return read_table(sketch, text, !told && format == FORMAT_EDGES ? FORMAT_UNKNOWN : format, failure);
    }
}

static bool differ(const struct reading *reading, const struct link_detail *a, const struct link_detail *b)
{
    bool both_have_delays = a->out.given & b->out.given & 1U << LINK_DELAY;

    return (both_have_delays && a->out.model.delay_us != b->out.model.delay_us) ||
           (!reading->needs_weights && islessgreater(a->weight, b->weight));
}

/* A table of pings may have a row for each direction, and these become one link. */
static void doubt_merged_directions(struct reading *reading, const struct topology *topology)
{
    if (!topology->merged_links || !reading->details.count || reading->listed_one_way)
        return;

    const struct link_detail **first =
        allocate((size_t)topology_arc_count(topology), sizeof(struct link_detail *));

    for (size_t i = 0; i < reading->details.count; i++) {
        const struct link_detail *detail = &reading->details.at[i];
        int32_t arc = topology_find_arc(topology, detail->link.a, detail->link.b);

        if (arc < 0 || first[arc])
            continue;
        first[arc] = detail;
        if (first[topology->reverse[arc]] && differ(reading, first[topology->reverse[arc]], detail)) {
            reading_remark(
                reading,
                "the two directions between \"%.40s\" and \"%.40s\" differ, and the first counts for both (--directed or back_delay keeps both)",
                NAME_OF(topology, detail->link.b), NAME_OF(topology, detail->link.a));
            break;
        }
    }
    free(first);
}

bool topology_read(struct topology *topology, struct reading *reading, const char *name, const char *bytes,
                   size_t size, struct failure *failure)
{
    struct sketch sketch = {.reading = reading, .file_name = name, .file_size = size};
    bool valid = read_sketch(&sketch, bytes, failure);

    if (valid && !sketch.nodes.count) {
        sketch.line = 0;
        valid = REFUSE(failure, "there is no node in this file");
    }
    if (valid) {
        sketch_finish(&sketch, topology);
        doubt_merged_directions(reading, topology);
        if (*sketch.stand_in)
            reading_remark(reading, "took \"%s\" for the weight", sketch.stand_in);
    } else if (sketch.line) {
        failure_prefix(failure, "%s:%d", name, sketch.line);
    } else {
        failure_prefix(failure, "%s", name);
    }
    sketch_free(&sketch);
    return valid;
}

static void apply_to_arc(const struct link_detail *detail, int32_t arc, struct topology *topology,
                         struct link_table *links, bool *delayed)
{
    link_table_patch(links, arc, &detail->out);
    delayed[arc] |= detail->out.given >> LINK_DELAY & 1;
    if (!isnan(detail->weight))
        topology_set_weight(topology, arc, detail->weight);
}

/* No shortest path and no minimum tree would take a heavier one. */
static void keep_lightest(struct reading *reading, struct topology *topology)
{
    for (size_t i = 0; i < reading->details.count; i++) {
        const struct link_detail *detail = &reading->details.at[i];
        int32_t arc = topology_find_arc(topology, detail->link.a, detail->link.b);

        if (arc < 0 || !islessgreater(detail->weight, topology_weight(topology, arc)))
            continue;
        reading_remark(reading, "of parallel links%s, the lightest weight counts",
                       topology->directed ? "" : " and of a link's two directions");
        topology_set_weight(topology, arc, fmin(detail->weight, topology_weight(topology, arc)));
        if (!topology->directed)
            topology_set_weight(topology, topology->reverse[arc], topology_weight(topology, arc));
    }
}

size_t reading_apply(struct reading *reading, struct topology *topology, struct link_table *links)
{
    if (!reading->details.count)
        return topology->links.count;

    bool *delayed = allocate((size_t)links->arc_count, sizeof *delayed);
    size_t undelayed = 0;

    /* A link that is listed one way lends its settings to the way back, unless that is listed too. */
    for (int pass = 0; pass <= reading->listed_one_way; pass++)
        for (size_t i = reading->details.count; i--;) {
            const struct link_detail *detail = &reading->details.at[i];
            int32_t arc = topology_find_arc(topology, detail->link.a, detail->link.b);

            if (arc >= 0)
                apply_to_arc(detail, arc, topology, links, delayed);
            if (arc >= 0 && !pass) {
                apply_to_arc(detail, topology->reverse[arc], topology, links, delayed);
                link_table_patch(links, topology->reverse[arc], &detail->back);
            }
        }
    if (reading->needs_weights && topology->merged_links)
        keep_lightest(reading, topology);
    for (size_t i = 0; i < topology->links.count; i++)
        undelayed += !delayed[topology_find_arc(topology, topology->links.at[i].a, topology->links.at[i].b)];
    free(delayed);
    return undelayed;
}
