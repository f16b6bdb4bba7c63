/* The way of a message through a diagram. None crosses a cut while that is in force. */
#ifndef VIEWS_DIAGRAM_ROUTE_H
#define VIEWS_DIAGRAM_ROUTE_H

#include "views/diagram/grid.h"
#include "views/figure/sheet.h"

#define MARK_RADIUS 3.5 /* of the cross or the ring in which a route may end */

/* One that arrives ends in an arrowhead. */
struct route {
    struct point points[4];
    int count;
    bool waits; /* at its second point, and until any third */
    struct arrowhead head;
};

struct route route_of(const struct grid *grid, const struct arrow *arrow);

#endif
