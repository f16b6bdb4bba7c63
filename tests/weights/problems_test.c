/* Each property of ghs, bellman-ford and their problems fails on an algorithm that is broken for it. */
#include "tests/support_explore.h"

#include "algorithms/weighted/ghs/state.h"

#define TRIANGLE "-t complete:3 --link 0-1:weight=1 --link 1-2:weight=2 --link 0-2:weight=7"
#define MISLEADING TRIANGLE " --delay 10ms --link 0-1:delay=100ms"

Test(mst, ghs_and_bellman_ford_hold_on_many_graphs_and_in_every_order)
{
    for (int seed = 0; seed < 40; seed++) {
        assert_ok(simulated(&ghs, "%s --uids random --weight 1..%d", some_graph(seed, 40), 1 + seed));
        assert_ok(simulated(&bellman_ford, "%s --weight 0..%d", some_graph(seed, 40), seed));
    }
    cr_assert_eq(explore_walk(&ghs, "-t ring:4 --weight 1..2", true, true).outcomes, 1);
    cr_assert_eq(explore_walk(&bellman_ford, TRIANGLE, true, true).outcomes, 1);
}

/* Bit i of the root's UID says whether the ring's link from i is a branch. With bit 8, node 0 does not know.
 */
static void claim(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    int64_t wanted = asynet_is_root(node) ? asynet_uid(node) : asynet_neighbour_uid(node, 0);

    for (asynet_port port = 0; port < 2; port++) {
        asynet_id self = asynet_self(node), other = asynet_neighbour(node, port);

        state->branches[port] =
            wanted >> (other == (self + 1) % 3 ? self : other) & 1 && !(self == 0 && wanted & 256);
    }
}

static json_t *claimed(int links, int first, int second, int third)
{
    struct asynet_algorithm algorithm = {"claim", .state = ghs.state, .start = claim,
                                         .problem = &asynet_mst_problem};

    return simulated(
        &algorithm,
        "-t ring:3 --uids %d,1000,1001 --link 0-1:weight=%d --link 1-2:weight=%d --link 2-0:weight=%d", links,
        first, second, third);
}

static void assert_wrong_tree(const json_t *result, const char *words)
{
    cr_assert_str_eq(verdict(result, "mst"), "violated");
    assert_contains(text_at(result, "report"), words);
}

Test(mst, takes_any_lightest_tree_and_nothing_else)
{
    assert_ok(claimed(1 | 2, 1, 2, 3));
    assert_ok(claimed(1 | 4, 1, 2, 2));
    assert_contains(text_at(claimed(1 | 2, 1, 2, 2), "report"), "with ties broken otherwise");
    assert_wrong_tree(claimed(2 | 4, 1, 2, 2), "the tree weighs 4, but Kruskal's has the link 0-1");
    assert_wrong_tree(claimed(1, 1, 2, 3), "no branches join node 2");
    assert_wrong_tree(claimed(1 | 2 | 4, 1, 1, 1), "close a cycle");
    assert_wrong_tree(claimed(1 | 2 | 256, 1, 2, 3), "a branch only at node 1");
    cr_assert_str_eq(verdict(claimed(1 | 4, 1, 2, 3), "safe-branches"), "violated");
}

Test(mst, the_report_claims_only_what_was_built)
{
    assert_wrong_tree(claimed(2 | 4, 1, 2, 2), "A spanning tree, but not a minimum one: 2 of the 3 links");
    assert_wrong_tree(claimed(1 | 2 | 256, 1, 2, 3), "A tree with branches that only one end knows of");
    assert_wrong_tree(claimed(0, 1, 2, 3), "no node ever took a branch");
    cr_assert_null(strstr(text_at(claimed(1, 1, 2, 3), "report"), "no node ever"));
}

static void take_last_port(struct asynet_node *node)
{
    ((struct state *)asynet_state(node))->branches[asynet_degree(node) - 1] = true;
}

static void skip_a_level(struct asynet_node *node, asynet_port from, const void *body)
{
    struct initiate initiate = *(const struct initiate *)body;

    initiate.level++;
    ghs.messages[INITIATE].receive(node, from, &initiate);
}

static void halt_at_once(struct asynet_node *node, asynet_port from, const void *body)
{
    ghs.messages[REPORT].receive(node, from, body);
    ((struct state *)asynet_state(node))->halted = true;
}

static void ignore(struct asynet_node *node, asynet_port from, const void *body)
{
}

static void chatter(struct asynet_node *node)
{
    ghs.start(node);
    for (int i = 0; i < 6; i++)
        asynet_send(node, 0, CHANGE_ROOT, NULL);
}

Test(mst, each_property_of_ghs_fails_on_a_broken_variant)
{
    const char *pairs = "-t line:4 --weight 1 --link 1-2:weight=2";
    struct asynet_algorithm algorithm = ghs;

    algorithm.start = take_last_port;
    assert_violates(simulated(&algorithm, TRIANGLE), "safe-branches");
    assert_violates(simulated(&algorithm, "-t complete:3 --weight 1"), "kruskal");
    algorithm = with_handler(&ghs, "initiate", skip_a_level);
    assert_violates(simulated(&algorithm, "-t line:2"), "levels");
    algorithm = with_handler(&ghs, "report", halt_at_once);
    assert_violates(simulated(&algorithm, "%s", pairs), "core-halts");
    algorithm = with_handler(&ghs, "accept", ignore);
    assert_violates(simulated(&algorithm, "%s", pairs), "mst");
    assert_violates(simulated(&algorithm, "%s", pairs), "core-halts");
    algorithm = with_handler(&ghs, "change-root", ignore);
    algorithm.start = chatter;
    assert_violates(simulated(&algorithm, "-t line:2"), "message-count");
}

static double *dist_at(struct asynet_node *node)
{
    return state_field(node, "dist");
}

static void keep_the_first(struct asynet_node *node, asynet_port from, const void *body)
{
    if (*dist_at(node) > 1e100)
        bellman_ford.messages[0].receive(node, from, body);
}

static void add_a_half(struct asynet_node *node, asynet_port from, const void *body)
{
    bellman_ford.messages[0].receive(node, from, &(double){*(const double *)body + 0.5});
}

static void keep_the_parent(struct asynet_node *node, asynet_port from, const void *body)
{
    asynet_port *parent = state_field(node, "parent"), before = *parent;

    bellman_ford.messages[0].receive(node, from, body);
    *parent = before == ASYNET_NO_PORT ? *parent : before;
}

static void offer_often(struct asynet_node *node)
{
    for (int i = 0; i < 3; i++)
        bellman_ford.start(node);
}

static void wait_first(struct asynet_node *node)
{
    asynet_set_timer(node, 0, 1000 * ASYNET_MS);
}

/* Node 1 knows of the path 0-2-1 before any neighbour has a dist. */
static void know_a_detour(struct asynet_node *node)
{
    bellman_ford.start(node);
    if (asynet_self(node) == 1)
        *dist_at(node) = (double)asynet_uid(node);
}

Test(shortest_paths, each_property_of_bellman_ford_fails_on_a_broken_variant)
{
    struct asynet_algorithm algorithm = with_handler(&bellman_ford, "dist", keep_the_first);

    assert_violates(simulated(&algorithm, MISLEADING), "shortest-paths");
    algorithm = with_handler(&bellman_ford, "dist", add_a_half);
    assert_violates(simulated(&algorithm, TRIANGLE), "real-paths");
    algorithm = with_handler(&bellman_ford, "dist", keep_the_parent);
    assert_violates(simulated(&algorithm, MISLEADING), "path-tree");
    algorithm = bellman_ford;
    algorithm.start = offer_often;
    assert_violates(simulated(&algorithm, "-t line:2"), "message-count");
    algorithm.start = wait_first;
    algorithm.timers = (const struct asynet_timer_type[]){{"begin", bellman_ford.start}, {0}};
    cr_assert_str_eq(verdict(simulated(&algorithm, "-t line:2"), "time-bound"), "violated");
}

Test(shortest_paths, the_report_claims_only_what_was_found)
{
    struct asynet_algorithm algorithm = with_handler(&bellman_ford, "dist", keep_the_first);
    const char *report = text_at(simulated(&algorithm, MISLEADING), "report");

    assert_contains(report, "The distance from 0 is wrong or missing at 2 of the 3 nodes.");
    cr_assert_null(strstr(report, "no node ever"));
    assert_contains(text_at(simulated(&bellman_ford, TRIANGLE " --at '0ms crash 0'"), "report"),
                    "no node ever had a dist");
}

Test(shortest_paths, allows_for_rounding_and_for_no_more)
{
    struct asynet_algorithm algorithm = with_handler(&bellman_ford, "dist", keep_the_first);
    const char *detour_first = "-t a-b,b-c,a-c --delay 1ms --link a-c:delay=100ms";

    assert_ok(
        simulated(&algorithm, "%s --weight 0.3 --link a-b:weight=0.1 --link b-c:weight=0.2", detour_first));
    assert_violates(simulated(&algorithm, "%s --weight 1e12 --link b-c:weight=0.5", detour_first),
                    "shortest-paths");
}

Test(shortest_paths, a_real_path_need_not_come_from_a_neighbour)
{
    struct asynet_algorithm algorithm = bellman_ford;

    algorithm.start = know_a_detour;
    cr_assert_str_eq(verdict(simulated(&algorithm, TRIANGLE " --uids 0,9,2"), "real-paths"), "holds");
    assert_violates(simulated(&algorithm, TRIANGLE " --uids 0,8,2"), "real-paths");
}

Test(shortest_paths, takes_whole_dists_and_is_undecided_with_a_negative_weight)
{
    assert_ok(simulated(&async_bfs, "--problem shortest-paths --weight 1"));
    assert_violates(simulated(&async_bfs, "--problem shortest-paths " TRIANGLE), "shortest-paths");
    cr_assert_str_eq(verdict(simulated(&async_bfs, "--problem shortest-paths --weight -1"), "shortest-paths"),
                     "undecided");
}

/* The last node of a chain of k triangles hears of every one of the 2^k paths. */
Test(shortest_paths, each_triangle_doubles_the_cost_of_bellman_ford)
{
    const char *links = "", *options = "";
    int64_t before = 0;

    for (int k = 1; k <= 10; k++) {
        links = text("%s%s%d-%d,%d-x%d,x%d-%d", links, k > 1 ? "," : "", k, k - 1, k, k, k, k - 1);
        options = text("%s --link %d-%d:delay=%dms --link %d-x%d:weight=%d", options, k, k - 1, 20 << k, k, k,
                       1 << k);

        json_t *result =
            simulated(&bellman_ford, "-t %s --root %d --weight 1 --delay 1ms%s", links, k, options);

        assert_ok(result);
        cr_assert_geq(integer(result, "messages"), 2 * before);
        before = integer(result, "messages");
    }
}
