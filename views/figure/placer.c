#include "views/figure/placer.h"

#include <stdlib.h>

enum {
    SMALLEST_CELL = 40,
    MOST_CELLS = 60000,
    GAP = 1,         /* between a label and a solid */
    BESIDE = 4,      /* between a label and its line */
    BERTH = 13,      /* between the label of a line and other lines, if there is room */
    LEAST_BERTH = 8, /* the same, for a label that could be taken for theirs */
    LEAD = 14,       /* by which a label is nearer to its own node than to others */
    DOT_SPACING = 4,
    CROWD = 28,        /* a line with others so near to its middle wears its label */
    DIRECTIONS = 16,   /* round an anchor */
    RING = 6,          /* from one round of them to the next */
    LINES_COUNTED = 8, /* more are no worse */
};

/* The places along a curve, in the order in which they are tried. */
static const double shares[] = {0.5,  0.44, 0.56, 0.38, 0.62, 0.32, 0.68, 0.27,
                                0.73, 0.22, 0.78, 0.17, 0.83, 0.12, 0.88};

/* The cells that a box touches. What lies beyond the frame belongs to those at its edge. */
struct span {
    int left, top, right, bottom;
};

void placer_init(struct placer *placer, struct box frame)
{
    double width = frame.right - frame.left, height = frame.bottom - frame.top;
    double size = fmax(SMALLEST_CELL, sqrt(width * height / MOST_CELLS));

    *placer = (struct placer){frame, NO_BOX, size, 1 + (int)(width / size), 1 + (int)(height / size)};
    placer->cells = allocate((size_t)placer->columns * (size_t)placer->rows, sizeof *placer->cells);
}

void placer_free(struct placer *placer)
{
    for (int i = 0; i < placer->columns * placer->rows; i++) {
        free(placer->cells[i].solids.at);
        free(placer->cells[i].lines.at);
    }
    free(placer->cells);
    free(placer->obstacles.at);
    *placer = (struct placer){0};
}

static int index_of(const struct placer *placer, double offset, int count)
{
    double index = offset / placer->cell_size;

    return index >= count ? count - 1 : index > 0 ? (int)index : 0;
}

static struct span span_of(const struct placer *placer, struct box box)
{
    return (struct span){index_of(placer, box.left - placer->frame.left, placer->columns),
                         index_of(placer, box.top - placer->frame.top, placer->rows),
                         index_of(placer, box.right - placer->frame.left, placer->columns),
                         index_of(placer, box.bottom - placer->frame.top, placer->rows)};
}

/* The cells of a span in turn, from 0, and then NULL. */
static struct placer_cell *cell_of(const struct placer *placer, struct span span, int index)
{
    int columns = span.right - span.left + 1, row = span.top + index / columns;

    return row <= span.bottom ? &placer->cells[row * placer->columns + span.left + index % columns] : NULL;
}

static struct box box_between(struct point a, struct point b)
{
    return (struct box){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.x < b.x ? b.x : a.x,
                        a.y < b.y ? b.y : a.y};
}

static int32_t add_obstacle(struct placer *placer, struct obstacle obstacle)
{
    placer->used = box_union(placer->used, box_between(obstacle.a, obstacle.b));
    PUSH(placer->obstacles, obstacle);
    return (int32_t)placer->obstacles.count - 1;
}

void placer_add_solid(struct placer *placer, struct box box, int32_t owner)
{
    int32_t solid =
        add_obstacle(placer, (struct obstacle){{box.left, box.top}, {box.right, box.bottom}, owner});
    struct span span = span_of(placer, box);
    struct placer_cell *cell;

    for (int i = 0; (cell = cell_of(placer, span, i)); i++)
        PUSH(cell->solids, solid);
}

/* A line is taken a cell's length at a time, as the box round all of a slanted one holds far more cells. */
static int stretches_of(const struct placer *placer, struct obstacle line)
{
    return 1 + (int)(point_distance(line.a, line.b) / placer->cell_size);
}

static struct span span_of_stretch(const struct placer *placer, struct obstacle line, int index, int count)
{
    return span_of(placer, box_between(point_between(line.a, line.b, (double)index / count),
                                       point_between(line.a, line.b, (index + 1.0) / count)));
}

static struct obstacle piece_of(struct curve curve, int index, int count, int32_t owner)
{
    return (struct obstacle){curve_at(curve, (double)index / count), curve_at(curve, (index + 1.0) / count),
                             owner};
}

static void add_line(struct placer *placer, struct obstacle obstacle)
{
    int32_t line = add_obstacle(placer, obstacle);

    for (int stretch = 0, count = stretches_of(placer, obstacle); stretch < count; stretch++) {
        struct span span = span_of_stretch(placer, obstacle, stretch, count);
        struct placer_cell *cell;

        for (int i = 0; (cell = cell_of(placer, span, i)); i++)
            if (!cell->lines.count || cell->lines.at[cell->lines.count - 1] != line)
                PUSH(cell->lines, line);
    }
}

void placer_add_curve(struct placer *placer, struct curve curve, int32_t owner)
{
    for (int i = 0, count = curve_pieces(curve); i < count; i++)
        add_line(placer, piece_of(curve, i, count, owner));
}

/* Any but the owner's. */
static bool meets_solid(const struct placer *placer, struct box box, int32_t owner)
{
    struct span span = span_of(placer, box);
    const struct placer_cell *cell;

    for (int i = 0; (cell = cell_of(placer, span, i)); i++)
        for (size_t j = 0; j < cell->solids.count; j++) {
            const struct obstacle *solid = &placer->obstacles.at[cell->solids.at[j]];

            if ((owner == NO_OWNER || solid->owner != owner) &&
                box_overlaps(box, (struct box){solid->a.x, solid->a.y, solid->b.x, solid->b.y}))
                return true;
        }
    return false;
}

bool placer_is_free(const struct placer *placer, struct box box)
{
    return !meets_solid(placer, box, NO_OWNER) && box_holds(placer->frame, box);
}

static bool meets_disc(struct obstacle line, const struct obstacle *solid)
{
    struct point centre = point_between(solid->a, solid->b, 0.5),
                 way = {line.b.x - line.a.x, line.b.y - line.a.y};
    double share = ((centre.x - line.a.x) * way.x + (centre.y - line.a.y) * way.y) /
                   (way.x * way.x + way.y * way.y + 1e-9);
    struct point nearest = share < 0 ? line.a : share > 1 ? line.b : point_between(line.a, line.b, share);

    return point_distance(nearest, centre) < centre.x - solid->a.x;
}

static bool lets_line_pass(const struct placer *placer, struct obstacle line, int32_t other_owner)
{
    for (int stretch = 0, count = stretches_of(placer, line); stretch < count; stretch++) {
        struct span span = span_of_stretch(placer, line, stretch, count);
        const struct placer_cell *cell;

        for (int i = 0; (cell = cell_of(placer, span, i)); i++)
            for (size_t j = 0; j < cell->solids.count; j++) {
                const struct obstacle *solid = &placer->obstacles.at[cell->solids.at[j]];

                if (solid->owner != line.owner && solid->owner != other_owner && meets_disc(line, solid))
                    return false;
            }
    }
    return box_holds(placer->frame, box_between(line.a, line.b));
}

bool placer_lets_pass(const struct placer *placer, struct curve curve, int32_t owner, int32_t other_owner)
{
    for (int i = 0, count = curve_pieces(curve); i < count; i++)
        if (!lets_line_pass(placer, piece_of(curve, i, count, owner), other_owner))
            return false;
    return true;
}

/* Their boxes overlap, and the box has corners on both sides of the line. */
static bool crosses(const struct obstacle *line, struct box box)
{
    struct point centre = box_centre(box), way = {line->b.x - line->a.x, line->b.y - line->a.y};

    return box_overlaps(box, box_between(line->a, line->b)) &&
           fabs((centre.x - line->a.x) * way.y - (centre.y - line->a.y) * way.x) <=
               (box.right - centre.x) * fabs(way.y) + (box.bottom - centre.y) * fabs(way.x);
}

/* Up to `enough`, and but for the owner's. A line counts once in each cell. */
static int count_lines(const struct placer *placer, struct box box, int32_t owner, int enough)
{
    struct span span = span_of(placer, box);
    const struct placer_cell *cell;
    int count = 0;

    for (int i = 0; (cell = cell_of(placer, span, i)); i++)
        for (size_t j = 0; j < cell->lines.count && count < enough; j++) {
            const struct obstacle *line = &placer->obstacles.at[cell->lines.at[j]];

            count += (owner == NO_OWNER || line->owner != owner) && crosses(line, box);
        }
    return count;
}

static bool has_room(const struct placer *placer, struct box box)
{
    return placer_is_free(placer, box_grown(box, GAP));
}

struct spot placer_put(struct placer *placer, struct box box)
{
    if (!has_room(placer, box))
        return (struct spot){0};
    placer_add_solid(placer, box, NO_OWNER);
    return (struct spot){true, count_lines(placer, box, NO_OWNER, 1), box};
}

/* The box that touches, in this direction, the square that reaches `distance` from the anchor. */
static struct box box_towards(struct point size, struct point anchor, double distance, double angle)
{
    double across = cos(angle), down = sin(angle), longer = fmax(fabs(across), fabs(down));

    return box_around((struct point){anchor.x + across / longer * (distance + size.x / 2),
                                     anchor.y + down / longer * (distance + size.y / 2)},
                      size);
}

struct curve leader_to(struct box label, struct point centre, double radius)
{
    struct point end = box_nearest(box_grown(label, -2), centre);

    return curve_straight(point_towards(centre, end, radius), end);
}

typedef bool spot_test(const struct placer *placer, struct box box, struct point anchor, int32_t owner);

static bool is_clearly_nearest(const struct placer *placer, struct box box, struct point anchor,
                               int32_t owner)
{
    double reach = point_distance(box_nearest(box, anchor), anchor) + LEAD;
    struct span span = span_of(placer, box_grown(box, reach));
    const struct placer_cell *cell;

    for (int i = 0; (cell = cell_of(placer, span, i)); i++)
        for (size_t j = 0; j < cell->solids.count; j++) {
            const struct obstacle *solid = &placer->obstacles.at[cell->solids.at[j]];
            struct point centre = point_between(solid->a, solid->b, 0.5);

            if (solid->owner != NO_OWNER && solid->owner != owner &&
                point_distance(box_nearest(box, centre), centre) < reach)
                return false;
        }
    return true;
}

/* A leader is taken for a row of dots. */
static int count_dots(struct curve leader)
{
    return 1 + (int)(point_distance(leader.from, leader.to) / DOT_SPACING);
}

static struct box dot_of(struct curve leader, int index)
{
    return box_of_circle(curve_at(leader, (double)index / count_dots(leader)), 1);
}

static bool has_way_for_leader(const struct placer *placer, struct box box, struct point anchor,
                               int32_t owner)
{
    struct curve leader = leader_to(box, anchor, 0);

    for (int i = count_dots(leader); i > 0; i--)
        if (meets_solid(placer, dot_of(leader, i), owner))
            return false;
    return true;
}

static struct spot put_in_orbit(struct placer *placer, struct point size, struct orbit orbit,
                                spot_test *suits, int32_t owner)
{
    int fewest = LINES_COUNTED + 1, spots = DIRECTIONS * (1 + (int)((orbit.far - orbit.near) / RING));
    struct box best = NO_BOX;

    for (int i = 0; i < spots && fewest > 0; i++) {
        int ring = i / DIRECTIONS, turns = (i % DIRECTIONS + 1) / 2 * (i % 2 ? 1 : -1);
        struct box box = box_towards(size, orbit.anchor, orbit.near + ring * RING,
                                     orbit.angle + turns * 2 * M_PI / DIRECTIONS);

        if (!has_room(placer, box) || (suits && !suits(placer, box, orbit.anchor, owner)))
            continue;

        int lines = count_lines(placer, box_grown(box, GAP), NO_OWNER, LINES_COUNTED);

        if (lines < fewest) {
            fewest = lines;
            best = box;
        }
    }
    return fewest <= LINES_COUNTED ? placer_put(placer, best) : (struct spot){0};
}

struct spot placer_put_around(struct placer *placer, struct point size, struct orbit orbit)
{
    return put_in_orbit(placer, size, orbit, NULL, NO_OWNER);
}

struct spot placer_put_beside(struct placer *placer, struct point size, struct orbit orbit, int32_t owner)
{
    return put_in_orbit(placer, size, orbit, is_clearly_nearest, owner);
}

struct spot placer_put_with_leader(struct placer *placer, struct point size, struct orbit orbit,
                                   int32_t owner)
{
    struct spot spot = put_in_orbit(placer, size, orbit, has_way_for_leader, owner);
    struct curve leader = leader_to(spot.box, orbit.anchor, 0);

    for (int i = spot.found ? count_dots(leader) : 0; i > 0; i--)
        placer_add_solid(placer, dot_of(leader, i), NO_OWNER);
    return spot;
}

/* `side` is 1 for the left of the curve, -1 for its right, and 0 for on it. */
static struct spot put_by_curve(struct placer *placer, struct point size, struct curve curve, int32_t owner,
                                double share, int side, double berth)
{
    struct point normal = point_normal(curve_at(curve, share - 0.01), curve_at(curve, share + 0.01));
    double distance = (fabs(normal.x) * size.x + fabs(normal.y) * size.y) / 2 + BESIDE;
    struct box box = box_around(point_moved(curve_at(curve, share), normal, side * distance), size);

    /* A label on a line leaves some of it to be seen at either end. */
    if (!placer_is_free(placer, box_grown(box, side ? GAP : BESIDE)) ||
        count_lines(placer, box_grown(box, berth), owner, 1))
        return (struct spot){0};
    return placer_put(placer, box);
}

/* As far from other lines as may be, and no nearer than `least_berth`. */
static struct spot put_on_curve(struct placer *placer, struct point size, struct curve curve, int32_t owner,
                                int least_berth)
{
    static const int berths[] = {BERTH, LEAST_BERTH, 3, 1};
    struct spot spot = {0};

    for (size_t berth = 0; berth < COUNT_OF(berths) && berths[berth] >= least_berth; berth++)
        for (size_t i = 0; !spot.found && i < COUNT_OF(shares); i++)
            spot = put_by_curve(placer, size, curve, owner, shares[i], 0, berths[berth]);
    return spot;
}

struct spot placer_put_along(struct placer *placer, struct point size, struct curve curve, int32_t owner)
{
    /* The outside of a bend comes first, and else the side that faces away from the middle of the figure. */
    struct point middle = curve_at(curve, 0.5), normal = point_normal(curve.from, curve.to);
    struct point inside =
        curve_pieces(curve) > 1 ? point_between(curve.from, curve.to, 0.5) : box_centre(placer->frame);
    int outside = (middle.x - inside.x) * normal.x + (middle.y - inside.y) * normal.y >= -1 ? 1 : -1;
    bool is_crowded = count_lines(placer, box_of_circle(middle, CROWD), owner, 1);
    struct spot spot = is_crowded ? put_on_curve(placer, size, curve, owner, LEAST_BERTH) : (struct spot){0};

    for (size_t i = 0; !spot.found && i < 2 * COUNT_OF(shares); i++)
        spot = put_by_curve(placer, size, curve, owner, shares[i / 2], i % 2 ? -outside : outside, BERTH);
    return spot.found || is_crowded ? spot : put_on_curve(placer, size, curve, owner, LEAST_BERTH);
}

struct spot placer_put_on(struct placer *placer, struct point size, struct curve curve, int32_t owner)
{
    return put_on_curve(placer, size, curve, owner, 1);
}
