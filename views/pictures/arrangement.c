#include "views/pictures/arrangement.h"

enum {
    CLEARANCE = 4,     /* round a node */
    BEND_STEP = 10,    /* by which the middle of a link gives way, */
    BENDS = 24,        /* to either side in turn */
    LONGEST_TEXT = 28, /* in characters */
    MOST_DELAYS = 64,  /* more labels would bury the graph */
    CROSS = 12,
    SHORTEST_LEADER = 14,
    LONGEST_LEADER = 44,
    BORDER = 400, /* round the nodes, for labels and bends */
    SLIDE_WIDTH = 1500,
    SLIDE_HEIGHT = 900,
};

static struct point zoomed(struct point point, double zoom)
{
    return (struct point){zoom * point.x, zoom * point.y};
}

static struct curve route(const struct placer *placer, struct curve plain, struct link link)
{
    struct point normal = point_normal(plain.from, plain.to);

    for (int i = 0; i <= BENDS; i++) {
        struct curve bent = plain;
        int steps = (i + 1) / 2 * (i % 2 ? 1 : -1);

        bent.control = point_moved(plain.control, normal, 2 * BEND_STEP * steps);
        if (placer_lets_pass(placer, bent, link.a, link.b))
            return bent;
    }
    return plain;
}

/* The share of the curve at which it has come so far from its start, within its first half. */
static double share_at(struct curve curve, double distance)
{
    double low = 0, high = 0.5;

    for (int i = 0; i < 16; i++)
        *(point_distance(curve.from, curve_at(curve, (low + high) / 2)) < distance ? &low : &high) =
            (low + high) / 2;
    return high;
}

static struct curve reversed(struct curve curve)
{
    return (struct curve){curve.to, curve.control, curve.from};
}

/* The line gives way to it. */
static void add_head(struct arranged_link *link, double length)
{
    double base = 1 - share_at(reversed(link->curve), length - 1);

    link->heads[link->head_count++] = arrowhead_at(link->curve.to, curve_at(link->curve, base), length);
    link->curve = curve_part(link->curve, 0, base);
}

static double rim_of(const struct arrangement *arrangement, int32_t node)
{
    return arrangement->plan->radius + (arrangement->looks[node].is_witness ? WITNESS_RING : 0);
}

static struct arranged_link arrange_link(const struct arrangement *arrangement, const struct placer *placer,
                                         struct link link, double zoom)
{
    const struct topology *topology = arrangement->picture->topology;
    bool back = tree_opposes(topology, arrangement->looks, link);
    bool is_to_child = back || tree_follows(arrangement->looks, link);
    struct arranged_link arranged = {.in_tree =
                                         is_to_child || picture_has_branch(arrangement->picture, link)};
    struct curve curve = route(placer,
                               (struct curve){arrangement->nodes[link.a].centre,
                                              zoomed(layout_bend(arrangement->plan, topology, link), zoom),
                                              arrangement->nodes[link.b].centre},
                               link);
    double arrow = arranged.in_tree && arrangement->plan->names_inside ? 14 : 11;

    curve = back ? reversed(curve) : curve;
    arranged.curve =
        curve_part(curve, share_at(curve, rim_of(arrangement, back ? link.b : link.a)),
                   1 - share_at(reversed(curve), rim_of(arrangement, back ? link.a : link.b) + 1));
    if (is_to_child || topology->directed)
        add_head(&arranged, arrow);
    if (back && tree_follows(arrangement->looks, link)) {
        arranged.curve = reversed(arranged.curve);
        add_head(&arranged, arrow);
    }
    return arranged;
}

static void arrange_graph(struct arrangement *arrangement, struct placer *placer, double zoom)
{
    const struct topology *topology = arrangement->picture->topology;

    for (int32_t node = 0; node < topology->node_count; node++) {
        struct point centre = zoomed(arrangement->plan->points[node], zoom);

        arrangement->nodes[node] = (struct arranged_node){centre};
        placer_add_solid(placer, box_of_circle(centre, rim_of(arrangement, node) + CLEARANCE), node);
    }
    for (size_t i = 0; i < topology->links.count; i++)
        arrangement->links[i] = arrange_link(arrangement, placer, topology->links.at[i], zoom);
    for (size_t i = 0; i < topology->links.count; i++) {
        placer_add_curve(placer, arrangement->links[i].curve, (int32_t)i);
        for (int head = 0; head < arrangement->links[i].head_count; head++)
            placer_add_solid(placer, arrowhead_box(arrangement->links[i].heads[head]), NO_OWNER);
    }
}

/* Away from its neighbours, or below it if they are all around. */
static double open_side(const struct arrangement *arrangement, int32_t node)
{
    const struct topology *topology = arrangement->picture->topology;
    struct point away = {0, 0.01};

    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
        struct point normal =
            point_normal(arrangement->nodes[node].centre, arrangement->nodes[topology->head[arc]].centre);

        away = point_moved(away, (struct point){normal.y, -normal.x}, 1);
    }
    return round(atan2(away.y, away.x) / M_PI_4) * M_PI_4;
}

/* The ways to label a node, from the best. */
enum labelling { BESIDE_IN_FULL, LED_IN_FULL, BESIDE_BY_NAME, LED_BY_NAME, LABELLINGS };

static void label_node(struct arrangement *arrangement, struct placer *placer, int32_t node,
                       enum labelling labelling)
{
    struct arranged_node *arranged = &arrangement->nodes[node];
    const char *caption = arrangement->looks[node].caption;
    double rim = rim_of(arrangement, node), near = rim + CLEARANCE + 1.5;
    int count = 0;

    if (!arrangement->plan->names_inside)
        arranged->lines[count++] =
            font_shorten(&arrangement->arena, NAME_OF(arrangement->picture->topology, node), LONGEST_TEXT);
    arranged->lines[count] = *caption && labelling <= LED_IN_FULL
                                 ? font_shorten(&arrangement->arena, caption, LONGEST_TEXT)
                                 : NULL;
    if (!arranged->lines[0])
        return;

    struct point size = label_extent(NODE_FONT, arranged->lines);
    struct orbit orbit = {arranged->centre, near, near + 7, open_side(arrangement, node)};

    arranged->has_leader = labelling == LED_IN_FULL || labelling == LED_BY_NAME;
    if (arranged->has_leader) {
        orbit.near = rim + SHORTEST_LEADER;
        orbit.far = rim + LONGEST_LEADER;
        arranged->spot = placer_put_with_leader(placer, size, orbit, node);
        arranged->leader = leader_to(arranged->spot.box, arranged->centre, rim);
    } else {
        arranged->spot = placer_put_beside(placer, size, orbit, node);
    }
}

/* Those that stand out choose first. */
static void label_nodes(struct arrangement *arrangement, struct placer *placer)
{
    int32_t nodes = arrangement->picture->topology->node_count;

    for (enum labelling labelling = 0; labelling < LABELLINGS; labelling++) {
        for (int ordinary = 0; ordinary < 2; ordinary++)
            for (int32_t node = 0; node < nodes; node++)
                if (!arrangement->nodes[node].spot.found &&
                    ordinary == (arrangement->looks[node].tone < TONE_CHOSEN))
                    label_node(arrangement, placer, node, labelling);
        for (int32_t node = 0; labelling == LED_IN_FULL && node < nodes; node++)
            arrangement->nodes_left_out +=
                arrangement->nodes[node].lines[0] && !arrangement->nodes[node].spot.found;
    }
}

/* Those of the tree choose first. */
static void label_links(struct arrangement *arrangement, struct placer *placer, bool in_tree)
{
    const struct topology *topology = arrangement->picture->topology;
    bool are_too_many = topology->links.count - arrangement->delays->usual_links > MOST_DELAYS;

    for (size_t i = 0; i < topology->links.count; i++) {
        struct link link = topology->links.at[i];
        struct arranged_link *arranged = &arrangement->links[i];

        if (arranged->in_tree != in_tree)
            continue;
        arranged->label = delays_label(arrangement->delays, link, &arrangement->arena);
        if (picture_cuts(arrangement->picture, link)) {
            arranged->spot = placer_put_on(placer, (struct point){CROSS, CROSS}, arranged->curve, (int32_t)i);
        } else if (!are_too_many && !delays_is_usual(arrangement->delays, link)) {
            arranged->spot = placer_put_along(placer, label_extent(DELAY_FONT, arranged->label.lines),
                                              arranged->curve, (int32_t)i);
            arrangement->delays_left_out += !arranged->spot.found;
        }
    }
}

/* Returns how many labels found no room, or none beside their node. */
static int arrange(struct arrangement *arrangement, double zoom)
{
    const struct layout_plan *plan = arrangement->plan;
    struct placer placer;

    arrangement->nodes_left_out = arrangement->delays_left_out = 0;
    placer_init(&placer, box_grown((struct box){0, 0, zoom * plan->width, zoom * plan->height}, BORDER));
    arrange_graph(arrangement, &placer, zoom);
    label_nodes(arrangement, &placer);
    label_links(arrangement, &placer, true);
    label_links(arrangement, &placer, false);
    arrangement->extent = box_grown(placer.used, arrangement->picture->sides ? HALO : 0);
    placer_free(&placer);

    int led = 0;

    for (int32_t node = 0; node < arrangement->picture->topology->node_count; node++)
        led += arrangement->nodes[node].has_leader && arrangement->nodes[node].spot.found;
    return led + arrangement->nodes_left_out + arrangement->delays_left_out;
}

void arrangement_make(struct arrangement *arrangement)
{
    const struct topology *topology = arrangement->picture->topology;
    const struct layout_plan *plan = arrangement->plan;
    double largest = fmax(1.5, fmin(SLIDE_WIDTH / plan->width, SLIDE_HEIGHT / plan->height));

    arrangement->nodes =
        arena_allocate(&arrangement->arena, (size_t)topology->node_count, sizeof *arrangement->nodes);
    arrangement->links =
        arena_allocate(&arrangement->arena, topology->links.count + 1, sizeof *arrangement->links);
    for (int step = 0; arrange(arrangement, pow(1.2, step)) && pow(1.2, step + 1) <= largest;)
        step++;
}

void arrangement_free(struct arrangement *arrangement)
{
    arena_free(&arrangement->arena);
}
