#include "views/diagram/route.h"

#include "base/numbers.h"

enum {
    SHORTEST = 12, /* way to the right of a message that does not arrive */
    LANE = 7,      /* between a cut and what waits behind it */
};

/* How far up or down it is from one node to the first cut on the way to another. */
static double distance_to_cut(const struct grid *grid, const int32_t *sides, int32_t from, int32_t to)
{
    int direction = grid->rows[to] > grid->rows[from] ? 1 : -1, rows = 1;

    while (sides[grid->nodes[grid->rows[from] + direction * rows]] == sides[from])
        rows++;
    return (rows - 0.5) * grid->row_height;
}

static bool separates(const struct partition *partition, const struct arrow *arrow)
{
    return partition->sides[arrow->from] != partition->sides[arrow->to] && arrow->sent < partition->ends &&
           partition->begins < arrow->ended;
}

/* It was on the wire when the cut came. */
static bool slips_through(const struct partition *partition, const struct arrow *arrow)
{
    return arrow_arrives(arrow) && arrow->sent < partition->begins &&
           (arrow->ended < partition->ends || !arrow->was_retransmitted);
}

/* What the partitions do to a message. */
struct hindrance {
    double distance; /* that it can go up or down */
    double from, until;
    const struct partition *escaped; /* or NULL */
};

static struct hindrance hindrance_of(const struct grid *grid, const struct arrow *arrow)
{
    struct hindrance hindrance = {INFINITY, INFINITY};

    for (size_t i = 0; i < grid->timeline->partitions.count; i++) {
        const struct partition *partition = &grid->timeline->partitions.at[i];

        if (!separates(partition, arrow))
            continue;
        if (slips_through(partition, arrow)) {
            hindrance.escaped = hindrance.escaped ? hindrance.escaped : partition;
            continue;
        }
        hindrance.distance =
            fmin(hindrance.distance, distance_to_cut(grid, partition->sides, arrow->from, arrow->to) - LANE);
        hindrance.from = fmin(hindrance.from, grid_x(grid, partition->begins));
        hindrance.until = grid_x(grid, (int32_t)least(partition->ends, arrow->ended));
    }
    return hindrance;
}

/* Where the first partition after its loss begins, which it must not seem to cross. */
static double next_cut(const struct grid *grid, const struct arrow *arrow)
{
    for (size_t i = 0; i < grid->timeline->partitions.count; i++)
        if (grid->timeline->partitions.at[i].begins >= arrow->ended)
            return grid_x(grid, grid->timeline->partitions.at[i].begins);
    return INFINITY;
}

static void extend(struct route *route, double x, double y)
{
    route->points[route->count++] = (struct point){x, y};
}

/* Where it would arrive after its link's delay, or at the right end. */
static struct point aim_of(const struct grid *grid, const struct arrow *arrow)
{
    double x = grid_x_of_time(grid, grid->timeline->moments.at[arrow->sent].time_us + arrow->delay_us);

    return (struct point){fmax(x, grid->columns[arrow->sent].x + SHORTEST), grid_y(grid, arrow->to)};
}

struct route route_of(const struct grid *grid, const struct arrow *arrow)
{
    struct point start = grid_point(grid, arrow->sent), aim = aim_of(grid, arrow);
    struct point end = arrow_arrives(arrow) ? grid_point(grid, arrow->ended) : aim;
    struct hindrance hindrance = hindrance_of(grid, arrow);
    struct route route = {{start}, 1};
    double height = fabs(aim.y - start.y), direction = aim.y > start.y ? 1 : -1;

    if (isfinite(hindrance.distance)) {
        struct point stop = point_between(start, aim, hindrance.distance / height);

        route.waits = !arrow->is_lost;
        stop.x = fmin(fmax(stop.x, hindrance.from), fmax(hindrance.until, start.x));
        extend(&route, stop.x, stop.y);
        if (arrow_arrives(arrow))
            extend(&route, hindrance.until, stop.y);
    } else if (hindrance.escaped) {
        double x = grid_x(grid, hindrance.escaped->begins);
        double y =
            end.y -
            direction * (distance_to_cut(grid, hindrance.escaped->sides, arrow->to, arrow->from) - LANE);

        if (point_between(start, end, (y - start.y) / (end.y - start.y)).x > x)
            extend(&route, x, y);
    } else if (!arrow_arrives(arrow)) {
        struct point stop = point_between(start, aim, 1 - 0.3 * grid->row_height / height);

        extend(&route, arrow->is_lost ? fmin(stop.x, next_cut(grid, arrow)) : grid->right - 2 * MARK_RADIUS,
               stop.y);
    }
    if (arrow_arrives(arrow)) {
        struct point before = route.points[route.count - 1];
        double length = arrow->witness ? 12 : grid->timeline->shown_arrows > 100 ? 6 : 9;

        route.head = arrowhead_at(point_towards(end, before, grid_event_radius(grid)), before, length);
        route.points[route.count++] = point_between(route.head.left, route.head.right, 0.5);
    }
    return route;
}
