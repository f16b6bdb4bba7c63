/* Points, boxes and curves, in units of about a pixel, with y growing downwards. */
#ifndef VIEWS_FIGURE_GEOMETRY_H
#define VIEWS_FIGURE_GEOMETRY_H

#include <math.h>
#include <stdbool.h>

struct point {
    double x, y;
};

struct box {
    double left, top, right, bottom;
};

/* A quadratic one. It is straight if `control` lies halfway. */
struct curve {
    struct point from, control, to;
};

#define NO_BOX ((struct box){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline double point_distance(struct point a, struct point b)
{
    return hypot(b.x - a.x, b.y - a.y);
}

static inline struct point point_between(struct point a, struct point b, double share)
{
    return (struct point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

/* So far from `from`, but not past `to`. */
static inline struct point point_towards(struct point from, struct point to, double distance)
{
    return point_between(from, to, distance / fmax(point_distance(from, to), fmax(distance, 1e-9)));
}

/* The unit vector to the left of the way from a to b. */
static inline struct point point_normal(struct point a, struct point b)
{
    double length = fmax(point_distance(a, b), 1e-9);

    return (struct point){(b.y - a.y) / length, (a.x - b.x) / length};
}

static inline struct point point_moved(struct point point, struct point direction, double distance)
{
    return (struct point){point.x + distance * direction.x, point.y + distance * direction.y};
}

static inline struct box box_around(struct point centre, struct point size)
{
    return (struct box){centre.x - size.x / 2, centre.y - size.y / 2, centre.x + size.x / 2,
                        centre.y + size.y / 2};
}

static inline struct box box_of_circle(struct point centre, double radius)
{
    return box_around(centre, (struct point){2 * radius, 2 * radius});
}

static inline struct point box_centre(struct box box)
{
    return (struct point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

static inline struct box box_grown(struct box box, double margin)
{
    return (struct box){box.left - margin, box.top - margin, box.right + margin, box.bottom + margin};
}

static inline struct box box_union(struct box a, struct box b)
{
    return (struct box){fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right),
                        fmax(a.bottom, b.bottom)};
}

static inline bool box_overlaps(struct box a, struct box b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static inline bool box_holds(struct box outer, struct box inner)
{
    return outer.left <= inner.left && inner.right <= outer.right && outer.top <= inner.top &&
           inner.bottom <= outer.bottom;
}

/* The point of the box that is nearest. */
static inline struct point box_nearest(struct box box, struct point point)
{
    return (struct point){fmax(box.left, fmin(point.x, box.right)), fmax(box.top, fmin(point.y, box.bottom))};
}

static inline struct curve curve_straight(struct point from, struct point to)
{
    return (struct curve){from, point_between(from, to, 0.5), to};
}

static inline struct point curve_at(struct curve curve, double share)
{
    return point_between(point_between(curve.from, curve.control, share),
                         point_between(curve.control, curve.to, share), share);
}

/* How many straight pieces follow it to within a pixel. */
static inline int curve_pieces(struct curve curve)
{
    return 1 + (int)sqrt(point_distance(curve.control, point_between(curve.from, curve.to, 0.5)));
}

static inline struct curve curve_part(struct curve curve, double first, double last)
{
    return (struct curve){curve_at(curve, first),
                          point_between(point_between(curve.from, curve.control, first),
                                        point_between(curve.control, curve.to, first), last),
                          curve_at(curve, last)};
}

#endif
