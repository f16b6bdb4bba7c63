/* Where the nodes of a topology go in a picture. Rings are round, grids square and trees in levels, a map
 * follows its coordinates, and Graphviz lays out the rest. No node lies on another. */
#ifndef VIEWS_PICTURES_LAYOUT_H
#define VIEWS_PICTURES_LAYOUT_H

#include "topology/topology.h"
#include "views/figure/geometry.h"

enum { LAYOUT_NODE_LIMIT = 2500, LAYOUT_LINK_LIMIT = 20000 };

/* In units of about a pixel, with y growing downwards and a margin all round. */
struct layout_plan {
    struct point *points; /* the caller's to free */
    double width, height, radius;
    bool names_inside; /* they fit in a node's circle */
};

bool layout_check_size(const struct topology *topology, struct failure *failure);
bool layout_plan(struct layout_plan *plan, const struct topology *topology, struct failure *failure);
/* The control point of a link's quadratic curve: one that would run through other nodes is bent. */
struct point layout_bend(const struct layout_plan *plan, const struct topology *topology, struct link link);

#endif
