/* The still picture of a network, and of what a run left in it. */
#ifndef VIEWS_PICTURES_PICTURE_H
#define VIEWS_PICTURES_PICTURE_H

#include <jansson.h>

#include "topology/link.h"

struct picture {
    const struct topology *topology;
    const struct link_table *links; /* as the faults have left them */
    const char *title;
    const json_t *states; /* an object for each node, as in a result; or NULL */
    int32_t root;
    const json_t *looks;   /* of those states, as in a trace's header */
    const int32_t *sides;  /* per node, of the partition in force; or NULL */
    const json_t *end;     /* as the last line of a trace; or NULL */
    const bool *down_arcs; /* or NULL */
};

#define PAUSE_COLOUR "#8b5cf6"

enum { CAPTION_SIZE = 64 };

/* How a node's state shows, whatever the algorithm. */
struct look {
    int32_t parent; /* or -1 */
    enum tone { TONE_PLAIN, TONE_ACTIVE, TONE_CHOSEN, TONE_WRONG, TONE_DOWN, TONE_PAUSED } tone;
    char caption[CAPTION_SIZE];
    char status[CAPTION_SIZE]; /* what its colour stands for, such as "informed" */
    bool is_chosen;            /* by that status, as a leader is, and not merely as the root */
    double progress;           /* or NaN */
    bool is_witness;           /* of the violation in the headline */
};

struct tone_colours {
    const char *fill, *stroke;
};

extern const struct tone_colours tone_colours[];

/* Of one node, from its own state alone. */
struct look picture_look(const struct picture *picture, int32_t node);
/* For the caller to free. A node on a cycle is wrong, and without weights so is one deeper than it need be.
 */
struct look *picture_looks(const struct picture *picture);
/* A value of `progress` in words, as in a caption. */
void picture_describe_progress(const struct picture *picture, double progress, char text[CAPTION_SIZE]);

/* Its links are told by their weights, and not their delays. */
bool picture_is_weighted(const struct picture *picture);
/* Either end has the link among its branches. A picture with branches shows no parents. */
bool picture_has_branch(const struct picture *picture, struct link link);

bool picture_write_svg(const struct picture *picture, FILE *file, struct failure *failure);
bool picture_write_dot(const struct picture *picture, FILE *file, struct failure *failure);

static inline bool picture_parts(const struct picture *picture, struct link link)
{
    return picture->sides && picture->sides[link.a] != picture->sides[link.b];
}

/* By the partition, or as it is down. */
static inline bool picture_cuts(const struct picture *picture, struct link link)
{
    return picture_parts(picture, link) ||
           (picture->down_arcs && picture->down_arcs[topology_find_arc(picture->topology, link.a, link.b)]);
}

/* The tree's arrow goes from a parent to its child: along the link, or against it. */
static inline bool tree_follows(const struct look *looks, struct link link)
{
    return looks[link.b].parent == link.a;
}

static inline bool tree_opposes(const struct topology *topology, const struct look *looks, struct link link)
{
    return looks[link.a].parent == link.b && !topology->directed;
}

#endif
