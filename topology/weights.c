#include "topology/weights.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "base/units.h"

bool weight_parse(const char *text, double *weight, struct failure *failure)
{
    return parse_real(text, weight, failure) &&
           (fabs(*weight) <= LARGEST_WEIGHT || REFUSE(failure, "a weight lies between -1e12 and 1e12"));
}

bool weight_range_parse(const char *text, struct weight_range *range, struct failure *failure)
{
    const char *dots = strstr(text, "..");
    char *first = format_text("%.*s", dots ? (int)(dots - text) : (int)strlen(text), text);
    bool valid = weight_parse(text_trim(first), &range->low, failure) &&
                 weight_parse(dots ? dots + 2 : text_trim(first), &range->high, failure);

    free(first);
    if (!valid || range->low == range->high)
        return valid;
    if (range->low != floor(range->low) || range->high != floor(range->high))
        return REFUSE(failure, "a range is of whole numbers, as in 1..100");
    return range->low < range->high || REFUSE(failure, "the range runs backwards");
}

static int32_t arc_of(const struct topology *topology, size_t link)
{
    return topology_find_arc(topology, topology->links.at[link].a, topology->links.at[link].b);
}

void weights_draw(struct topology *topology, struct weight_range range, uint64_t seed)
{
    struct random random = random_stream(seed, STREAM_WEIGHTS, 0);

    for (int32_t arc = 0; arc < topology_arc_count(topology); arc++) {
        int32_t ways[] = {arc, topology->reverse[arc]};

        if (arc > ways[1])
            continue;

        double weight = range.low + (double)random_below(&random, (int64_t)(range.high - range.low) + 1);

        for (size_t i = 0; i < COUNT_OF(ways); i++)
            if (isnan(topology_weight(topology, ways[i])))
                topology_set_weight(topology, ways[i], weight);
    }
}

size_t weights_missing(const struct topology *topology)
{
    size_t missing = 0;

    for (size_t link = 0; link < topology->links.count; link++)
        missing += isnan(topology_weight(topology, arc_of(topology, link))) != 0;
    return missing;
}

static double to_15_digits(double weight)
{
    char digits[32];

    if (weight == floor(weight))
        return weight + 0.0; /* which makes -0 into 0 */
    snprintf(digits, sizeof digits, "%.15g", weight);
    return strtod(digits, NULL);
}

bool weights_settle(struct topology *topology, struct failure *failure)
{
    for (size_t link = 0; link < topology->links.count; link++) {
        int32_t arc = arc_of(topology, link), back = topology->reverse[arc];

        if (!(fabs(topology->weights[arc]) <= LARGEST_WEIGHT))
            return REFUSE(failure, "the link %s-%s weighs %g, but a weight lies between -1e12 and 1e12",
                          NAME_OF(topology, topology->links.at[link].a),
                          NAME_OF(topology, topology->links.at[link].b), topology->weights[arc]);
        topology->weights[arc] = to_15_digits(topology->weights[arc]);
        if (!topology->directed || !topology_is_usable(topology, back))
            topology->weights[back] = topology->weights[arc];
    }
    return true;
}

/* Dijkstra's frontier is a binary heap, with the nearest first. A node may stand in it more than once. */
struct reached {
    double distance;
    int32_t node;
};

typedef VECTOR(struct reached) frontier;

static void frontier_add(frontier *heap, struct reached added)
{
    size_t at = heap->count;

    PUSH(*heap, added);
    for (; at && heap->at[(at - 1) / 2].distance > added.distance; at = (at - 1) / 2)
        heap->at[at] = heap->at[(at - 1) / 2];
    heap->at[at] = added;
}

static struct reached frontier_take(frontier *heap)
{
    struct reached nearest = heap->at[0], last = heap->at[--heap->count];
    size_t at = 0;

    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && heap->at[child + 1].distance < heap->at[child].distance;
        if (last.distance <= heap->at[child].distance)
            break;
        heap->at[at] = heap->at[child];
    }
    heap->at[at] = last;
    return nearest;
}

double *weights_distances(const struct topology *topology, int32_t from)
{
    for (int32_t arc = 0; arc < topology_arc_count(topology); arc++)
        if (topology->weights[arc] < 0)
            return NULL;

    double *distances = allocate((size_t)topology->node_count, sizeof *distances);
    frontier heap = {0};

    for (int32_t node = 0; node < topology->node_count; node++)
        distances[node] = node == from ? 0 : INFINITY;
    frontier_add(&heap, (struct reached){0, from});
    while (heap.count) {
        struct reached near = frontier_take(&heap);

        if (near.distance > distances[near.node])
            continue;
        for (int32_t arc = topology->first_arc[near.node]; arc < topology->first_arc[near.node + 1]; arc++) {
            struct reached next = {near.distance + topology->weights[arc], topology->head[arc]};

            if (topology_is_usable(topology, arc) && next.distance < distances[next.node]) {
                distances[next.node] = next.distance;
                frontier_add(&heap, next);
            }
        }
    }
    free(heap.at);
    return distances;
}

struct ranked_link {
    double weight;
    int64_t low_uid, high_uid;
    struct link ends;
    int32_t arc;
};

static int compare_links(const void *left, const void *right)
{
    const struct ranked_link *a = left, *b = right;

    if (a->weight != b->weight)
        return a->weight < b->weight ? -1 : 1;
    return a->low_uid != b->low_uid ? compare_int64(&a->low_uid, &b->low_uid)
                                    : compare_int64(&a->high_uid, &b->high_uid);
}

static struct ranked_link *sort_links(const struct topology *topology, const int64_t *uids)
{
    struct ranked_link *links = allocate(topology->links.count, sizeof *links);

    for (size_t i = 0; i < topology->links.count; i++) {
        struct link ends = topology->links.at[i];
        int64_t a = uids ? uids[ends.a] : ends.a, b = uids ? uids[ends.b] : ends.b;
        int32_t arc = arc_of(topology, i);

        links[i] = (struct ranked_link){topology->weights[arc], least(a, b), most(a, b), ends, arc};
    }
    qsort(links, topology->links.count, sizeof *links, compare_links);
    return links;
}

/* Of a forest of disjoint sets. It halves the path on the way. */
static int32_t find_set(int32_t *above, int32_t node)
{
    while (above[node] != node)
        node = above[node] = above[above[node]];
    return node;
}

/* A link is in some minimum tree unless lighter ones join its ends. So all links of one weight are judged
 * before Kruskal's algorithm takes any of them. */
uint8_t *weights_minimum_trees(const struct topology *topology, const int64_t *uids)
{
    struct ranked_link *links = sort_links(topology, uids);
    uint8_t *places = allocate((size_t)topology_arc_count(topology), sizeof *places);
    int32_t *above = allocate((size_t)topology->node_count, sizeof *above);

    for (int32_t node = 0; node < topology->node_count; node++)
        above[node] = node;
    for (size_t i = 0, judged = 0; i < topology->links.count; i++) {
        for (; judged < topology->links.count && links[judged].weight == links[i].weight; judged++)
            if (find_set(above, links[judged].ends.a) != find_set(above, links[judged].ends.b))
                places[links[judged].arc] = IN_ANOTHER_MINIMUM_TREE;

        int32_t a = find_set(above, links[i].ends.a), b = find_set(above, links[i].ends.b);

        if (a != b)
            places[links[i].arc] = IN_KRUSKALS_TREE;
        above[a] = b;
        places[topology->reverse[links[i].arc]] = places[links[i].arc];
    }
    free(links);
    free(above);
    return places;
}
