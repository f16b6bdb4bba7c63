/* Shortest paths by weight: in the end each `dist` is Dijkstra's, and the parents form a tree of such paths.
 */
#include <float.h>
#include <math.h>

#include "algorithms/common/problem.h"
#include "algorithms/problems/tree/tree.h"
#include "algorithms/problems/weights/weights.h"

enum { LISTED_NODES = 20, PATH_ENDS = 4, SEARCH_STEPS = 100000, LONGEST_SEARCHED_PATH = 1000 };

struct past {
    ASYNET_LIST(double) dists; /* that one node has held, oldest first */
};

static const struct asynet_record past_record =
    ASYNET_RECORD(struct past, ASYNET_LIST_OF(struct past, dists, ASYNET_WEIGHT));

struct history {
    struct past *pasts;
    bool changed; /* a dist, in the latest step */
};

static const struct asynet_record history_record = ASYNET_RECORD(
    struct history,
    ASYNET_PER_NODE(struct history, pasts, ASYNET_STRUCT, .record = &past_record, .hidden = true),
    ASYNET_FIELD(struct history, changed, ASYNET_BOOL, .hidden = true));

static struct history *history_of(struct asynet_run *run)
{
    return asynet_memory(run, &history_record);
}

static bool has_dist(const struct asynet_run *run)
{
    const struct asynet_field *field = asynet_find_field(run, "dist");

    return field && field->shape == ASYNET_ONE &&
           (field->type == ASYNET_WEIGHT || field->type == ASYNET_MAYBE);
}

static double dist_of(const struct asynet_run *run, asynet_id id)
{
    const struct asynet_field *field = asynet_find_field(run, "dist");
    const void *member = (const char *)asynet_state_of(run, id) + field->offset;

    if (field->type == ASYNET_WEIGHT)
        return *(const double *)member;
    return *(const int64_t *)member == ASYNET_NONE ? INFINITY : (double)*(const int64_t *)member;
}

static const char *show_dist(struct asynet_run *run, double dist)
{
    return dist == INFINITY ? "no dist" : asynet_text(run, "dist %s", show_weight(run, dist));
}

/* Whole numbers are exact. Fractions are kept to 15 digits, and each link of a path may round their sum. */
static bool is_equal(const struct asynet_run *run, double one, double other)
{
    double rounding = fmin(1e-14 + asynet_nodes(run) * DBL_EPSILON, 1e-12);

    if (one == floor(one) && other == floor(other))
        return one == other;
    return fabs(one - other) <= rounding * fmin(fabs(one), fabs(other));
}

/* Of the link that comes in at this port; INFINITY if it only goes out. */
static double weight_in(const struct asynet_run *run, asynet_id id, asynet_port port)
{
    const struct asynet_node *sender = asynet_node(run, asynet_neighbour(asynet_node(run, id), port));
    asynet_port back = asynet_port_to(sender, id);

    return asynet_can_send(sender, back) ? asynet_weight(sender, back) : INFINITY;
}

/* Gives a verdict when it is false. */
static bool can_judge(struct asynet_run *run)
{
    if (!has_dist(run))
        asynet_violated(run, "the state has no field \"dist\" that is an ASYNET_WEIGHT or an ASYNET_MAYBE");
    else if (!asynet_distances(run))
        asynet_undecided(run, "a link has a negative weight, so Dijkstra's algorithm has no answer");
    return has_dist(run) && asynet_distances(run);
}

static void observe(struct asynet_run *run)
{
    tree_observe(run);
    if (!has_dist(run))
        return;

    asynet_id id = asynet_step(run)->node;
    struct history *history = history_of(run);
    struct past *past = &history->pasts[id];
    double dist = dist_of(run, id);

    history->changed =
        dist != INFINITY && (!past->dists.count || dist != past->dists.at[past->dists.count - 1]);
    if (history->changed) {
        asynet_append(&past->dists, &dist);
        asynet_bookmark(run, "dist");
    }
}

/* Whether it is a link more than a dist that the neighbour has held, which was found real in its turn. */
static bool extends(struct asynet_run *run, asynet_id id, asynet_port port, double dist)
{
    asynet_id neighbour = asynet_neighbour(asynet_node(run, id), port);

    if (neighbour == ASYNET_NO_NODE)
        return false;

    const struct past *past = &history_of(run)->pasts[neighbour];
    double weight = weight_in(run, id, port);

    for (int i = past->dists.count - 1; i >= 0; i--)
        if (is_equal(run, past->dists.at[i] + weight, dist))
            return true;
    return false;
}

struct search {
    struct asynet_run *run;
    double wanted;
    bool *on_path;
    int steps;
    bool gave_up;
};

/* Tries every path backwards from here, until it reaches the root with the wanted weight. */
static bool finds_path(struct search *search, asynet_id id, double so_far, int length)
{
    const struct asynet_node *node = asynet_node(search->run, id);
    double lightest = so_far + asynet_distances(search->run)[id];
    bool found = is_equal(search->run, lightest, search->wanted);

    if (found || !(lightest < search->wanted) || search->on_path[id] || asynet_is_root(node))
        return found;
    search->gave_up |= ++search->steps > SEARCH_STEPS || length > LONGEST_SEARCHED_PATH;
    search->on_path[id] = true;
    for (asynet_port port = 0; !found && !search->gave_up && port < asynet_degree(node); port++)
        found = finds_path(search, asynet_neighbour(node, port), so_far + weight_in(search->run, id, port),
                           length + 1);
    search->on_path[id] = false;
    return found;
}

/* A dist mostly comes from the parent's. Any other, as from a map of the network, is searched for. */
static void check_real_paths(struct asynet_run *run)
{
    if (!can_judge(run) || !history_of(run)->changed)
        return;

    asynet_id id = asynet_step(run)->node;
    double dist = dist_of(run, id);

    if (is_equal(run, dist, asynet_distances(run)[id]) || extends(run, id, tree_parent_port(run, id), dist))
        return;
    for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
        if (extends(run, id, port, dist))
            return;

    struct search search = {run, dist, asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof(bool))};

    if (finds_path(&search, id, 0, 0))
        return;
    if (search.gave_up)
        asynet_undecided(
            run, "node %s took %s, which no neighbour's explains, and there are too many paths to try",
            asynet_name(run, id), show_dist(run, dist));
    else
        asynet_violated(run, "node %s took %s, but no path from the root has that weight",
                        asynet_name(run, id), show_dist(run, dist));
}

static void conclude_real_paths(struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (history_of(run)->pasts[id].dists.count)
            return;
    if (can_judge(run))
        asynet_holds(run, "no node ever had a dist, so none could be wrong");
}

static void check_distances(struct asynet_run *run)
{
    if (!can_judge(run) || !problem_require_correct_node(run))
        return;
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && !is_equal(run, dist_of(run, id), asynet_distances(run)[id])) {
            asynet_violated(run, "%s has %s, but its shortest path weighs %s",
                            problem_witness(run, id, "dist"), show_dist(run, dist_of(run, id)),
                            show_weight(run, asynet_distances(run)[id]));
            return;
        }
}

static void check_parents(struct asynet_run *run)
{
    if (!can_judge(run) || !problem_require_correct_node(run))
        return;

    const double *distances = asynet_distances(run);

    tree_check_spans(run);
    for (asynet_id id = 0; problem_can_read(run, "parent") && id < asynet_nodes(run); id++) {
        asynet_id parent = tree_parent(run, id);

        if (asynet_is_up(run, id) && parent != ASYNET_NO_NODE &&
            !is_equal(run, distances[parent] + weight_in(run, id, tree_parent_port(run, id)),
                      distances[id])) {
            asynet_violated(run, "no shortest path to %s ends with a link from its parent, %s",
                            problem_witness(run, id, "parent"), asynet_name(run, parent));
            return;
        }
    }
    asynet_holds(run, "the parents form a tree of shortest paths from the root");
}

struct corrections paths_corrections(struct asynet_run *run)
{
    struct corrections corrections = {0};

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        int count = history_of(run)->pasts[id].dists.count - 1;

        corrections.all += count > 0 ? count : 0;
        if (count > corrections.most)
            corrections = (struct corrections){corrections.all, count, id};
    }
    return corrections;
}

static void measure(struct asynet_run *run)
{
    asynet_fact(run, "height", tree_height(run));
    asynet_fact(run, "corrections", paths_corrections(run).all);
}

/* Of a long path only the ends are named. */
static const char *show_path(struct asynet_run *run, asynet_id id, int length)
{
    const char *text = asynet_name(run, id);

    for (int step = 1; step <= length; step++) {
        id = tree_parent(run, id);
        if (step < PATH_ENDS || step > length - PATH_ENDS || length <= 2 * PATH_ENDS)
            text = asynet_text(run, "%s-%s", asynet_name(run, id), text);
        else if (step == PATH_ENDS)
            text = asynet_text(run, "…-%s", text);
    }
    return length == TREE_OUTSIDE ? "no path" : text;
}

static void list_paths(struct asynet_run *run, const int32_t *depths)
{
    int columns = asynet_columns("node");

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_columns(asynet_name(run, id)) > columns)
            columns = asynet_columns(asynet_name(run, id));
    asynet_say(run, "%s  %8s  path", asynet_padded(run, "node", columns), "dist");
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        asynet_say(run, "%s  %8s  %s%s", asynet_padded(run, asynet_name(run, id), columns),
                   dist_of(run, id) == INFINITY ? "none" : show_weight(run, dist_of(run, id)),
                   show_path(run, id, depths[id]), asynet_is_up(run, id) ? "" : "   crashed");
}

static void tell_outcome(struct asynet_run *run)
{
    const double *distances = asynet_distances(run);
    const char *root = asynet_name(run, asynet_root_of(run));
    double largest = 0;
    int right = 0;

    if (!distances) {
        asynet_say(run, "A link has a negative weight, so the distances from %s were not checked.", root);
        return;
    }
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        right += is_equal(run, dist_of(run, id), distances[id]);
        largest = fmax(largest, distances[id]);
    }
    if (right == asynet_nodes(run))
        asynet_say(run, "Every node has its shortest distance from %s, and the largest is %s.", root,
                   show_weight(run, largest));
    else
        asynet_say(run, "The distance from %s is wrong or missing at %d of the %s.", root,
                   asynet_nodes(run) - right, asynet_count(run, asynet_nodes(run), "node"));
}

static void report(struct asynet_run *run)
{
    const int32_t *depths = tree_depths(run);
    asynet_id farthest = asynet_root_of(run);

    if (!has_dist(run))
        return;
    tell_outcome(run);
    if (asynet_nodes(run) <= LISTED_NODES) {
        asynet_blank_line(run);
        list_paths(run, depths);
        return;
    }
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (dist_of(run, id) > dist_of(run, farthest))
            farthest = id;
    asynet_say(run, "The farthest node is %s, with %s: %s.", asynet_name(run, farthest),
               show_dist(run, dist_of(run, farthest)), show_path(run, farthest, depths[farthest]));
}

const struct asynet_checks asynet_shortest_paths_problem = {
    .observe = observe,
    .properties =
        (const struct asynet_property[]){
            {"shortest-paths", "in the end each dist equals Dijkstra's", NULL, check_distances,
             ASYNET_LIVENESS | ASYNET_WEIGHTED},
            {"path-tree", "in the end the parents form a tree of shortest paths from the root", NULL,
             check_parents, ASYNET_LIVENESS | ASYNET_WEIGHTED},
            {"real-paths", "at every step each dist is the weight of a real path", check_real_paths,
             conclude_real_paths, ASYNET_WEIGHTED},
            {0}},
    .measure = measure,
    .report = report,
};
