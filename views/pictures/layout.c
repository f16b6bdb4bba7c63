#include "views/pictures/layout.h"

#include <gvc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/interrupt.h"
#include "base/os/processes.h"
#include "base/text.h"
#include "base/units.h"
#include "topology/graph.h"
#include "views/figure/placer.h"

enum { SPACING = 100, MARGIN = 70, NEATO_NODE_LIMIT = 400, LEAST_GAP = 16 };

static void place_on_circle(const struct topology *topology, const int32_t *ring_ports, struct point *points)
{
    int32_t nodes = topology->node_count;
    double radius = fmax(1.6, nodes / (2 * M_PI));

    for (int32_t i = 0, node = 0; i < nodes; i++) {
        points[node] =
            (struct point){radius * sin(2 * M_PI * i / nodes), -radius * cos(2 * M_PI * i / nodes)};
        node = ring_ports && nodes > 2 ? topology->head[topology->first_arc[node] + ring_ports[node]] : i + 1;
    }
}

/* A node's children are its neighbours that come after it. Leaves take the next column. */
static void place_subtree(const struct topology *topology, int32_t node, int depth, double *column,
                          struct point *points)
{
    double first = *column;

    points[node].y = depth + 1;
    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++)
        if (topology->head[arc] > node && points[topology->head[arc]].y == 0)
            place_subtree(topology, topology->head[arc], depth + 1, column, points);
    *column += *column == first;
    points[node].x = 0.6 * (first + *column - 1) / 2;
}

/* Mercator's projection, which gives countries the shapes that people know. */
static void place_on_map(const struct topology *topology, struct point *points)
{
    for (int32_t node = 0; node < topology->node_count; node++) {
        struct place place = topology->places[node];

        points[node] = (struct point){fmod(place.longitude, 360) * M_PI / 180,
                                      -asinh(tan(fmax(-85, fmin(85, place.latitude)) * M_PI / 180))};
    }
}

/* The graph is not closed, as the process ends after this. */
static bool run_graphviz(const struct topology *topology, struct point *points)
{
    agseterr(AGMAX);

    GVC_t *context = gvContext();
    Agraph_t *graph = agopen("layout", Agundirected, NULL);

    agattr(graph, AGRAPH, "overlap", "true");
    agattr(graph, AGRAPH, "splines", "none");
    agattr(graph, AGNODE, "shape", "point");

    Agnode_t **nodes = allocate((size_t)topology->node_count, sizeof(Agnode_t *));

    for (int32_t node = 0; node < topology->node_count; node++)
        nodes[node] = agnode(graph, NULL, true);
    for (size_t i = 0; i < topology->links.count; i++)
        agedge(graph, nodes[topology->links.at[i].a], nodes[topology->links.at[i].b], NULL, true);

    bool placed = gvLayout(context, graph, topology->node_count <= NEATO_NODE_LIMIT ? "neato" : "sfdp") == 0;

    for (int32_t node = 0; placed && node < topology->node_count; node++)
        points[node] = (struct point){ND_coord(nodes[node]).x, ND_coord(nodes[node]).y};
    free(nodes);
    return placed;
}

static bool await_graphviz(pid_t child, struct failure *failure)
{
    int status = process_wait_or_end(child);

    if (!interrupt_check(failure))
        return false;
    if (WIFSIGNALED(status))
        return FAIL(failure, "Graphviz %s while it laid out the graph", process_fate(status).text);
    return status == 0 ||
           FAIL(failure, "Graphviz cannot lay out the graph without its neato plug-in; install the package "
                         "graphviz, and libgvplugin-neato-layout8 if your system has it");
}

/* In a child process, because Graphviz's plug-ins bring libraries that start threads, and the kernel lets no
 * process with threads enter a user namespace. */
static bool ask_graphviz(const struct topology *topology, struct point *points, struct failure *failure)
{
    size_t size = (size_t)topology->node_count * sizeof *points;
    struct point *shared = shared_allocate(size);
    pid_t child = process_fork(failure);

    if (!child)
        _exit(run_graphviz(topology, shared) ? STATUS_OK : STATUS_FAILED);

    bool placed = child > 0 && await_graphviz(child, failure);

    memcpy(points, shared, size);
    shared_free(shared, size);
    return placed;
}

/* Scales by `factor`, or if that is 0, so that the longer side is `side`. */
static void frame(struct layout_plan *plan, int32_t nodes, double factor, double side)
{
    struct point low = plan->points[0], high = low;

    for (int32_t node = 0; node < nodes; node++) {
        low = (struct point){fmin(low.x, plan->points[node].x), fmin(low.y, plan->points[node].y)};
        high = (struct point){fmax(high.x, plan->points[node].x), fmax(high.y, plan->points[node].y)};
    }
    if (factor == 0)
        factor = side / fmax(fmax(high.x - low.x, high.y - low.y), 1e-9);
    for (int32_t node = 0; node < nodes; node++)
        plan->points[node] = (struct point){MARGIN + factor * (plan->points[node].x - low.x),
                                            MARGIN + factor * (plan->points[node].y - low.y)};
    plan->width = 2 * MARGIN + factor * (high.x - low.x);
    plan->height = 2 * MARGIN + factor * (high.y - low.y);
}

/* Maps put several nodes in one town. Each in turn goes to the nearest free place, of those that lie round
 * its own as the seeds of a sunflower do. */
static void spread(struct layout_plan *plan, int32_t nodes)
{
    enum { SEEDS_PER_NODE = 256 }; /* which reach to the placer's frame */
    const double golden_angle = M_PI * (3 - sqrt(5)), reach = plan->radius + LEAST_GAP / 2.0;
    struct placer placer;

    placer_init(&placer, box_grown((struct box){0, 0, plan->width, plan->height}, 4 * reach * sqrt(nodes)));
    for (int32_t node = 0; node < nodes; node++) {
        struct point home = plan->points[node], *point = &plan->points[node];

        for (int seed = 1;
             seed < SEEDS_PER_NODE * nodes && !placer_is_free(&placer, box_of_circle(*point, reach));
             seed += 1 + seed / 256)
            *point = point_moved(home, (struct point){cos(seed * golden_angle), sin(seed * golden_angle)},
                                 reach / 4 * sqrt(seed));
        placer_add_solid(&placer, box_of_circle(*point, reach), node);
    }
    placer_free(&placer);
    frame(plan, nodes, 1, 0);
}

bool layout_check_size(const struct topology *topology, struct failure *failure)
{
    return (topology->node_count <= LAYOUT_NODE_LIMIT && topology->links.count <= LAYOUT_LINK_LIMIT) ||
           REFUSE(failure, "a picture takes at most %s nodes and %s links",
                  show_number(LAYOUT_NODE_LIMIT).text, show_number(LAYOUT_LINK_LIMIT).text);
}

bool layout_plan(struct layout_plan *plan, const struct topology *topology, struct failure *failure)
{
    int32_t nodes = topology->node_count;
    bool by_rule = true, placed = true;

    *plan = (struct layout_plan){0};
    if (!layout_check_size(topology, failure))
        return false;

    int32_t *ring_ports = topology->layout == LAYOUT_MAP ? NULL : graph_ring_ports(topology);

    plan->points = allocate((size_t)nodes, sizeof *plan->points);
    if (topology->layout == LAYOUT_GRID && topology->columns) {
        for (int32_t node = 0; node < nodes; node++)
            plan->points[node] =
                (struct point){node % topology->columns, floor((double)node / topology->columns)};
    } else if (topology->layout == LAYOUT_CIRCLE || ring_ports) {
        place_on_circle(topology, ring_ports, plan->points);
    } else if (topology->layout == LAYOUT_TREE) {
        place_subtree(topology, 0, 0, &(double){0}, plan->points);
    } else if (topology->layout == LAYOUT_MAP) {
        by_rule = false;
        place_on_map(topology, plan->points);
    } else {
        by_rule = false;
        placed = ask_graphviz(topology, plan->points, failure);
    }
    frame(plan, nodes, by_rule ? SPACING : 0, 1.4 * SPACING * sqrt(nodes));
    plan->names_inside = topology->layout != LAYOUT_MAP;
    for (int32_t node = 0; node < nodes; node++)
        plan->names_inside &= text_columns(NAME_OF(topology, node)) <= 4;
    plan->radius = plan->names_inside ? 19 : 7;
    if (placed && !by_rule)
        spread(plan, nodes);
    free(ring_ports);
    return placed;
}

struct point layout_bend(const struct layout_plan *plan, const struct topology *topology, struct link link)
{
    struct point a = plan->points[link.a], b = plan->points[link.b];
    double length = fmax(hypot(b.x - a.x, b.y - a.y), 1), bend = 0;
    int32_t back = topology->reverse[topology_find_arc(topology, link.a, link.b)];

    if (topology->layout == LAYOUT_GRID && length > 1.5 * SPACING)
        bend = 0.9 * SPACING;
    else if (topology->directed && topology_is_usable(topology, back))
        bend = 0.3 * SPACING;
    return (struct point){(a.x + b.x) / 2 + bend * (b.y - a.y) / length,
                          (a.y + b.y) / 2 - bend * (b.x - a.x) / length};
}
