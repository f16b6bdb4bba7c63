/* Finds room for labels. It knows *solids*, which nothing may cover, such as nodes, arrowheads and the labels
 * so far, and *lines*, each with an owner. Both are kept in a grid, so a question costs what lies near. */
#ifndef VIEWS_FIGURE_PLACER_H
#define VIEWS_FIGURE_PLACER_H

#include <stdint.h>

#include "base/memory.h"
#include "views/figure/geometry.h"

enum { NO_OWNER = -1 };

struct obstacle {
    struct point a, b; /* the ends of a line, or two corners of a solid */
    int32_t owner;
};

struct placer_cell {
    VECTOR(int32_t) solids, lines;
};

struct placer {
    struct box frame; /* no label leaves it */
    struct box used;  /* round all the obstacles */
    double cell_size;
    int columns, rows;
    struct placer_cell *cells;
    VECTOR(struct obstacle) obstacles;
};

/* Where a label went. */
struct spot {
    bool found;
    bool on_a_line; /* so it needs a backing */
    struct box box;
};

/* Between `near` and `far` from the anchor, as close to the `angle` as may be: 0 is right, and π/2 below. */
struct orbit {
    struct point anchor;
    double near, far, angle;
};

/* The line to a label from the rim of a disc. */
struct curve leader_to(struct box label, struct point centre, double radius);

void placer_init(struct placer *placer, struct box frame);
void placer_free(struct placer *placer);

void placer_add_solid(struct placer *placer, struct box box, int32_t owner);
void placer_add_curve(struct placer *placer, struct curve curve, int32_t owner);

/* It lies within the frame, and on no solid. */
bool placer_is_free(const struct placer *placer, struct box box);
/* It stays within the frame, and meets no solids but those of these two owners, each taken for a disc. */
bool placer_lets_pass(const struct placer *placer, struct curve curve, int32_t owner, int32_t other_owner);

/* Each of these makes a solid of the spot that it finds. */

struct spot placer_put(struct placer *placer, struct box box);
/* It lies on lines only if every spot does, and then on the fewest. */
struct spot placer_put_around(struct placer *placer, struct point size, struct orbit orbit);
/* The same round the owner's solid, and clearly nearer to that than to any other owner's. */
struct spot placer_put_beside(struct placer *placer, struct point size, struct orbit orbit, int32_t owner);
/* The same, wherever a leader from the owner's solid meets no other. No later label covers that leader. */
struct spot placer_put_with_leader(struct placer *placer, struct point size, struct orbit orbit,
                                   int32_t owner);
/* Beside the owner's curve, or on it where other lines are near, so that it cannot be taken for theirs. */
struct spot placer_put_along(struct placer *placer, struct point size, struct curve curve, int32_t owner);
/* On it, where no other line is. */
struct spot placer_put_on(struct placer *placer, struct point size, struct curve curve, int32_t owner);

#endif
