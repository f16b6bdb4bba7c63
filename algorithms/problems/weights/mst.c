/* Minimum spanning trees: in the end the branches join all nodes, and no tree that does so is lighter. */
#include <stdlib.h>

#include "algorithms/problems/weights/weights.h"

enum { LISTED_BRANCHES = 24, SCREEN_COLUMNS = 90 };

const bool *mst_branches(const struct asynet_run *run, asynet_id id)
{
    return *(bool *const *)((const char *)asynet_state_of(run, id) +
                            asynet_find_field(run, "branches")->offset);
}

static bool has_branches(const struct asynet_run *run)
{
    const struct asynet_field *field = asynet_find_field(run, "branches");

    return field && field->shape == ASYNET_EACH_PORT && field->type == ASYNET_BOOL;
}

/* Gives a verdict when it is false. */
static bool can_judge(struct asynet_run *run)
{
    if (!has_branches(run))
        asynet_violated(run, "the state has no field \"branches\" with a bool for each port");
    else if (asynet_is_directed(run))
        asynet_undecided(run, "a directed graph has no minimum spanning tree; try --undirected");
    return has_branches(run) && !asynet_is_directed(run);
}

static bool far_end_agrees(const struct asynet_run *run, asynet_id id, asynet_port port)
{
    asynet_id other = asynet_neighbour(asynet_node(run, id), port);

    return mst_branches(run, other)[asynet_port_to(asynet_node(run, other), id)];
}

struct branch {
    struct asynet_link_key key; /* first, for sorting */
    asynet_id id;
    asynet_port port;
};

struct tree {
    struct branch *at;
    int count;
    double weight;
};

static int compare_branches(const void *one, const void *other)
{
    return asynet_compare_links(*(const struct asynet_link_key *)one, *(const struct asynet_link_key *)other);
}

static bool is_claimed(struct asynet_run *run, asynet_id id, asynet_port port)
{
    return mst_branches(run, id)[port] || far_end_agrees(run, id, port);
}

static bool is_kruskals(struct asynet_run *run, asynet_id id, asynet_port port)
{
    return asynet_minimum(run, id, port) == ASYNET_IN_KRUSKALS_MST;
}

/* Each link once, and the lightest first. */
static struct tree gather(struct asynet_run *run,
                          bool (*belongs)(struct asynet_run *, asynet_id, asynet_port))
{
    struct tree tree = {asynet_check_scratch(run, (size_t)asynet_links(run) + 1, sizeof *tree.at)};

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct asynet_node *node = asynet_node(run, id);

        for (asynet_port port = 0; port < asynet_degree(node); port++)
            if (id < asynet_neighbour(node, port) && belongs(run, id, port))
                tree.at[tree.count++] = (struct branch){asynet_link_key(node, port), id, port};
    }
    qsort(tree.at, (size_t)tree.count, sizeof *tree.at, compare_branches);
    for (int i = 0; i < tree.count; i++)
        tree.weight += tree.at[i].key.weight;
    return tree;
}

/* The first node that no branches join to node 0, if there is one. */
static asynet_id first_left_out(struct asynet_run *run)
{
    bool *joined = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *joined);
    asynet_id *queue = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *queue);
    int count = 1;

    joined[0] = true;
    for (int i = 0; i < count; i++) {
        const struct asynet_node *node = asynet_node(run, queue[i]);

        for (asynet_port port = 0; port < asynet_degree(node); port++) {
            asynet_id other = asynet_neighbour(node, port);

            if (!joined[other] && is_claimed(run, queue[i], port)) {
                joined[other] = true;
                queue[count++] = other;
            }
        }
    }
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (!joined[id])
            return id;
    return ASYNET_NO_NODE;
}

struct history {
    bool any_branch; /* at any step */
};

static const struct asynet_record history_record =
    ASYNET_RECORD(struct history, ASYNET_FIELD(struct history, any_branch, ASYNET_BOOL, .hidden = true));

static void check_safe_branches(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;

    if (!can_judge(run))
        return;

    const bool *branches = mst_branches(run, id);
    struct history *history = asynet_memory(run, &history_record);

    for (asynet_port port = 0, degree = asynet_degree(asynet_node(run, id)); port < degree; port++) {
        history->any_branch |= branches[port];
        if (branches[port] && asynet_minimum(run, id, port) == ASYNET_IN_NO_MST)
            asynet_violated(run, "the link %s is a branch, though lighter links join its ends",
                            show_weighted_link(run, id, port));
    }
}

static void conclude_safe_branches(struct asynet_run *run)
{
    if (can_judge(run) && !((const struct history *)asynet_memory(run, &history_record))->any_branch)
        asynet_holds(run, "no node ever took a branch, so none could be wrong");
}

/* The first branch that only one of its ends knows of, in words; or NULL. */
static const char *find_half_branch(struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
            if (mst_branches(run, id)[port] && !far_end_agrees(run, id, port))
                return asynet_text(run, "the link %s is a branch only at node %s",
                                   show_weighted_link(run, id, port), asynet_name(run, id));
    return NULL;
}

static bool require_agreement(struct asynet_run *run)
{
    const char *half = find_half_branch(run);

    if (half)
        asynet_violated(run, "%s", half);
    return !half;
}

/* The first place at which a spanning tree differs in weight from Kruskal's, or else its count. All minimum
 * trees have the same weights, so these are compared, and no sum that may be rounded. */
static int first_heavier(struct tree built, struct tree kruskals)
{
    int i = 0;

    while (i < built.count && built.at[i].key.weight == kruskals.at[i].key.weight)
        i++;
    return i;
}

static void check_minimum(struct asynet_run *run)
{
    if (!can_judge(run) || !require_agreement(run))
        return;

    struct tree built = gather(run, is_claimed), kruskals = gather(run, is_kruskals);
    asynet_id left_out = first_left_out(run);
    bool is_same = true;

    if (left_out != ASYNET_NO_NODE) {
        asynet_violated(run, "no branches join node %s to node %s", asynet_name(run, left_out),
                        asynet_name(run, 0));
        return;
    }
    if (built.count > kruskals.count) {
        asynet_violated(run, "the branches close a cycle: there are %d, where a tree has %d", built.count,
                        kruskals.count);
        return;
    }

    int heavier = first_heavier(built, kruskals);

    if (heavier < built.count) {
        asynet_violated(run, "the tree weighs %s, but Kruskal's has the link %s and weighs %s",
                        show_weight(run, built.weight),
                        show_weighted_link(run, kruskals.at[heavier].id, kruskals.at[heavier].port),
                        show_weight(run, kruskals.weight));
        return;
    }
    for (int i = 0; i < built.count; i++)
        is_same &= compare_branches(&built.at[i], &kruskals.at[i]) == 0;
    asynet_holds(run,
                 is_same
                     ? "the branches are Kruskal's tree, of weight %s"
                     : "the branches form a tree of weight %s, like Kruskal's, with ties broken otherwise",
                 show_weight(run, built.weight));
}

static void measure(struct asynet_run *run)
{
    if (has_branches(run))
        asynet_fact_weight(run, "weight", gather(run, is_claimed).weight);
}

static void list_branches(struct asynet_run *run, struct tree tree)
{
    const char *line = "";

    for (int i = 0; i < tree.count; i++) {
        const struct branch *branch = &tree.at[i];
        asynet_id other = asynet_neighbour(asynet_node(run, branch->id), branch->port);
        const char *item = asynet_text(run, "%s-%s (%s)", asynet_name(run, branch->id),
                                       asynet_name(run, other), show_weight(run, branch->key.weight));

        if (*line && asynet_columns(line) + asynet_columns(item) > SCREEN_COLUMNS) {
            asynet_say(run, "%s", line);
            line = "";
        }
        line = asynet_text(run, "%s  %s", line, item);
    }
    if (*line)
        asynet_say(run, "%s", line);
}

static void report(struct asynet_run *run)
{
    if (!has_branches(run) || asynet_is_directed(run))
        return;

    struct tree built = gather(run, is_claimed);
    bool is_tree = built.count == asynet_nodes(run) - 1 && first_left_out(run) == ASYNET_NO_NODE;
    bool is_minimum = is_tree && first_heavier(built, gather(run, is_kruskals)) == built.count;

    asynet_say(run, "%s %d of the %s, with weight %s.",
               !is_tree                ? "No spanning tree, but"
               : !is_minimum           ? "A spanning tree, but not a minimum one:"
               : find_half_branch(run) ? "A tree with branches that only one end knows of:"
                                       : "A minimum spanning tree:",
               built.count, asynet_count(run, asynet_links(run), "link"), show_weight(run, built.weight));
    if (built.count <= LISTED_BRANCHES)
        list_branches(run, built);
}

const struct asynet_checks asynet_mst_problem = {
    .properties =
        (const struct asynet_property[]){
            {"mst", "in the end the branches form a minimum spanning tree", NULL, check_minimum,
             ASYNET_LIVENESS | ASYNET_WEIGHTED | ASYNET_ANY_ORDER},
            {"safe-branches", "at every step each branch lies in a minimum spanning tree",
             check_safe_branches, conclude_safe_branches, ASYNET_WEIGHTED | ASYNET_ANY_ORDER},
            {0}},
    .measure = measure,
    .report = report,
};
