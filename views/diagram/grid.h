/* Where the nodes and the moments of a diagram go. Each node has a row, and time runs to the right. It is
 * stretched where events would crowd, and shrunk where it is idle for long. What is later is never further
 * left. */
#ifndef VIEWS_DIAGRAM_GRID_H
#define VIEWS_DIAGRAM_GRID_H

#include "views/diagram/timeline.h"
#include "views/figure/font.h"

#define NOTE_SIZE 12

/* What is written at the events. At the least detail they also stand closer. */
enum detail { DETAIL_DENSE, DETAIL_WITNESSES, DETAIL_NOTES, DETAIL_CHANGES };

struct column {
    double x;
    double instant; /* where its time begins; what follows within the same microsecond stands further right */
    int64_t busy_until_us; /* when the messages that were sent before it have all arrived */
};

struct grid {
    const struct timeline *timeline;
    enum detail detail;
    int32_t *rows;  /* per node; those on one side of a partition lie together */
    int32_t *nodes; /* per row */
    double row_height;
    struct column *columns; /* per moment */
    double scale;           /* the width of a microsecond, where none is stretched */
    double idle_weight;     /* up to 1: the share of that which it gets while no message is on its way */
    double left, right;     /* of the nodes' lines */
    bool is_stretched;
};

/* `room` is the share of their widths by which labels keep their events apart. */
void grid_make(struct grid *grid, const struct timeline *timeline, enum detail detail, double room,
               struct arena *arena);

double grid_x_of_time(const struct grid *grid, int64_t time_us);
/* The right end, for NOT_YET. */
double grid_x(const struct grid *grid, int32_t moment);

static inline double grid_y(const struct grid *grid, int32_t node)
{
    return grid->rows[node] * grid->row_height;
}

/* Of a step or a crash. */
static inline struct point grid_point(const struct grid *grid, int32_t moment)
{
    return (struct point){grid->columns[moment].x, grid_y(grid, grid->timeline->moments.at[moment].node)};
}

static inline double grid_event_radius(const struct grid *grid)
{
    return grid->detail == DETAIL_DENSE ? 1.5 : 3;
}

/* Lines, up to NULL. */
struct words {
    const char *lines[MOST_NOTES + 2];
};

struct words grid_words(const struct grid *grid, const struct moment *moment);

#endif
