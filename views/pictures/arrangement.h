/* Where each part of a still picture goes. Links bend round the nodes in their way, and no label covers a
 * node, an arrowhead or another label. The graph is enlarged until the labels fit, as far as a slide allows.
 */
#ifndef VIEWS_PICTURES_ARRANGEMENT_H
#define VIEWS_PICTURES_ARRANGEMENT_H

#include "views/figure/sheet.h"
#include "views/pictures/delays.h"
#include "views/pictures/layout.h"

#define NODE_FONT ((struct font){13, INK})
#define DELAY_FONT ((struct font){12, FAINT})

enum { WITNESS_RING = 4 }; /* how far beyond its node */
enum { HALO = 9 };         /* how far a side of a partition reaches beyond its nodes */

struct arranged_node {
    struct point centre;
    const char *lines[3]; /* its name, unless that is inside it, and its caption */
    struct spot spot;
    bool has_leader; /* as its label could be taken for another node's */
    struct curve leader;
};

struct arranged_link {
    struct curve curve; /* from rim to rim, in the direction of any arrow */
    bool in_tree;
    int head_count; /* 2 if each end is the other's parent */
    struct arrowhead heads[2];
    struct delay_label label;
    struct spot spot; /* of the label, or if the link is cut, of a cross */
};

struct arrangement {
    /* Fill in these. */
    const struct picture *picture;
    const struct layout_plan *plan;
    const struct look *looks;
    const struct delays *delays;

    struct arranged_node *nodes;
    struct arranged_link *links;
    struct box extent;
    int nodes_left_out, delays_left_out; /* labels that found no room, or not for all their lines */
    struct arena arena;
};

void arrangement_make(struct arrangement *arrangement);
void arrangement_free(struct arrangement *arrangement);

#endif
