/* The still picture of a network, and of what a run left in it. */
#ifndef VIEWS_PICTURES_PICTURE_H
#define VIEWS_PICTURES_PICTURE_H

#include <jansson.h>

#include "topology/link.h"

struct picture {
    const struct topology *topology;
    const struct link_table *links;
    const char *title;
    const json_t *states; /* an object for each node, as in a result; or NULL */
    int32_t root;
    const json_t *looks; /* of those states, as engine/values/looks.h gives them */
};

/* How a node's state shows, whatever the algorithm. */
struct look {
    int32_t parent; /* or -1 */
    enum tone { TONE_PLAIN, TONE_ACTIVE, TONE_CHOSEN, TONE_WRONG, TONE_DOWN } tone;
    char caption[64];
};

/* For the caller to free. A node that sits deeper in a tree than it need is wrong. */
struct look *picture_looks(const struct picture *picture);

bool picture_write_svg(const struct picture *picture, FILE *file, struct failure *failure);
bool picture_write_dot(const struct picture *picture, FILE *file, struct failure *failure);

#endif
