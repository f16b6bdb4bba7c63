#include "base/numbers.h"
#include "tests/algorithms/async_support.h"

#define SLOW_LINK "-t ring:6 --delay 10ms --link 0-5:delay=200ms"

static int parent_of(const json_t *result, int node)
{
    const json_t *parent = at(result, "nodes.%d.parent", node);

    return json_is_string(parent) ? (int)strtol(text_of(parent), NULL, 10) : -1;
}

/* Every node climbs to node 0 over real links. Returns the longest climb. */
static int checked_height(const json_t *result, const struct shape *shape)
{
    int height = 0;

    for (int node = 0; node < shape->n; node++)
        for (int above = node, depth = 1; above; above = parent_of(result, above), depth++) {
            if (depth == shape->n || parent_of(result, above) < 0 ||
                shape->hops[above][parent_of(result, above)] != 1)
                cr_assert_fail("node %d is adrift: %s", node, text_at(result, "repeat"));
            height = (int)most(height, depth);
        }
    return height;
}

static void assert_children_mirror_parents(const json_t *result, const struct shape *shape)
{
    int children = 0;

    for (int node = 0; node < shape->n; node++) {
        json_t *child;
        size_t i;

        json_array_foreach (at(result, "nodes.%d.children", node), i, child) {
            assert_text(result, text("nodes.%s.parent", text_of(child)), text("%d", node));
            children++;
        }
    }
    assert_integer(result, "topology.nodes", children + 1);
}

static void assert_breadth_first(const json_t *result, const struct shape *shape, const char *field)
{
    assert_ok(result);
    assert_integer(result, "facts.height", checked_height(result, shape));
    for (int node = 0; node < shape->n; node++) {
        assert_integer(result, text("nodes.%d.%s", node, field), shape->hops[0][node]);
        if (node)
            assert_integer(result, text("nodes.%d.%s", parent_of(result, node), field),
                           shape->hops[0][node] - 1);
    }
}

Test(tree_broadcast, sends_2B_and_one_for_each_child)
{
    for (int seed = 0; seed < SWEEP_SEEDS; seed++) {
        json_t *result = simulated(&tree_broadcast, "%s", sweep_network(seed));
        struct shape shape = shape_of(result);

        assert_ok(result);
        assert_integer(result, "messages", 2 * shape.flood + shape.n - 1);
        assert_integer(result, "facts.height", checked_height(result, &shape));
        assert_children_mirror_parents(result, &shape);
        for (int node = 0; node < shape.n; node++)
            assert_integer(result, text("nodes.%d.informed", node), true);
    }
}

Test(tree_broadcast, time_follows_the_height_when_the_fast_path_turns_slow)
{
    assert_integer(simulated(&tree_broadcast, "%s", tree_broadcast.experiments[0].options),
                   "facts.broadcast_ms", 4 * 10);
    assert_integer(simulated(&tree_broadcast, "%s", tree_broadcast.experiments[1].options),
                   "facts.broadcast_ms", 4 * 200);
}

static void take_any_reply_for_a_child(struct asynet_node *node, asynet_port from, const void *body)
{
    receive_as(&tree_broadcast, "parent", node, from, body);
}

Test(tree_broadcast, false_children_receive_twice)
{
    struct asynet_algorithm broken = with_handler(&tree_broadcast, "nonparent", take_any_reply_for_a_child);
    json_t *result = simulated(&broken, "-t ring:5");

    assert_violates(result, "children");
    assert_violates(result, "received-once");
    assert_violates(result, "message-count");
}

Test(tree_broadcast, a_broadcast_that_is_not_passed_on_is_missed)
{
    struct asynet_algorithm broken = with_handler(&tree_broadcast, "broadcast", ignore_message);

    assert_violates(simulated(&broken, "-t line:3"), "received-once");
}

Test(bcast_ack, sends_2B_and_ends_with_the_last_delivery)
{
    for (int seed = 0; seed < SWEEP_SEEDS; seed++) {
        json_t *result = simulated(&bcast_ack, "%s", sweep_network(seed));
        struct shape shape = shape_of(result);

        assert_ok(result);
        assert_integer(result, "messages", 2 * shape.flood);
        assert_integer(result, "facts.height", checked_height(result, &shape));
        assert_integer(result, "facts.ended_ms", integer(result, "elapsed_ms"));
    }
}

static void ack_before_the_others_have(struct asynet_node *node, asynet_port from, const void *body)
{
    asynet_send(node, from, message_type(&bcast_ack, "ack"), NULL);
    receive_as(&bcast_ack, "bcast", node, from, body);
}

Test(bcast_ack, an_early_ack_ends_it_too_soon)
{
    struct asynet_algorithm broken = with_handler(&bcast_ack, "bcast", ack_before_the_others_have);

    assert_violates(simulated(&broken, "-t line:5 --delay 10ms"), "all-informed");
}

Test(async_bfs, corrects_itself_and_acks_double_the_messages)
{
    int64_t corrections = 0;

    for (int seed = 0; seed < SWEEP_SEEDS; seed++) {
        json_t *plain = simulated(&async_bfs, "%s", sweep_network(seed));
        json_t *acked = simulated(&async_bfs, "%s --set acks=yes", sweep_network(seed));
        struct shape shape = shape_of(plain);

        assert_breadth_first(plain, &shape, "dist");
        assert_breadth_first(acked, &shape, "dist");
        assert_integer(acked, "messages", 2 * integer_at(at(acked, "messages_by_type"), "dist"));
        assert_integer(acked, "facts.ended_ms", integer(acked, "elapsed_ms"));
        if (!integer(plain, "facts.corrections"))
            assert_integer(plain, "messages", shape.flood);
        corrections += integer(plain, "facts.corrections");
    }
    cr_assert_gt(corrections, SWEEP_SEEDS);
}

Test(async_bfs, squared_delays_cost_a_cubic_number_of_messages)
{
    for (int n = 2; n <= 10; n++) {
        const char *links = "";

        for (int i = 0; i < n; i++)
            for (int j = 0; j < i; j++)
                links = text("%s --link %d-%d:delay=%dms", links, i, j, (i - j) * (i - j));

        json_t *result = simulated(&async_bfs, "-t complete:%d%s", n, links);

        assert_ok(result);
        assert_integer(result, "messages", n - 1 + n * (n - 1) * (n - 2) / 2);
        assert_integer(result, "facts.corrections", (n - 1) * (n - 2) / 2);
    }
}

static void keep_the_first_dist(struct asynet_node *node, asynet_port from, const void *body)
{
    if (*(int64_t *)state_field(node, "dist") == ASYNET_NONE)
        receive_as(&async_bfs, "dist", node, from, body);
}

Test(async_bfs, without_corrections_the_tree_is_not_breadth_first)
{
    struct asynet_algorithm broken = with_handler(&async_bfs, "dist", keep_the_first_dist);
    json_t *result = simulated(&broken, SLOW_LINK);

    assert_violates(result, "neighbours");
    assert_violates(result, "breadth-first");
    cr_assert_str_eq(verdict(result, "spanning-tree"), "holds");
}

static void forget_the_last_hop(struct asynet_node *node, asynet_port from, const void *body)
{
    receive_as(&async_bfs, "dist", node, from, &(int64_t){*(const int64_t *)body - 1});
}

Test(async_bfs, a_dist_or_a_message_of_no_real_path_is_caught)
{
    struct asynet_algorithm broken = with_handler(&async_bfs, "dist", forget_the_last_hop);

    assert_violates(simulated(&broken, "-t line:3"), "real-paths");
    assert_violates(simulated(&async_bfs, "-t line:4 --byzantine 2:always=0"), "real-paths");
}

static void withhold_no_ack(struct asynet_node *node, asynet_port from, const void *body)
{
    *(asynet_port *)state_field(node, "owed") = from;
    receive_as(&async_bfs, "dist", node, from, body);
}

Test(async_bfs, acks_that_come_early_or_never_are_caught)
{
    struct asynet_algorithm early = with_handler(&async_bfs, "dist", withhold_no_ack);
    struct asynet_algorithm never = with_handler(&async_bfs, "ack", ignore_message);

    assert_violates(simulated(&early, "-t line:5 --delay 10ms --set acks=yes"), "root-ends-last");
    assert_violates(simulated(&never, "-t line:5 --set acks=yes"), "root-ends-last");
    cr_assert_str_eq(verdict(simulated(&async_bfs, "-t line:5"), "root-ends-last"), "absent");
}

Test(layered_bfs, sends_2B_and_two_on_each_tree_link_in_each_later_phase)
{
    for (int seed = 0; seed < SWEEP_SEEDS; seed++) {
        json_t *result = simulated(&layered_bfs, "%s", sweep_network(seed));
        struct shape shape = shape_of(result);
        int phases = checked_height(result, &shape) + 1, messages = 2 * shape.flood;

        for (int node = 1; node < shape.n; node++)
            messages += 2 * (phases - shape.hops[0][node]);
        assert_breadth_first(result, &shape, "depth");
        assert_children_mirror_parents(result, &shape);
        assert_integer(result, "messages", messages);
        assert_integer(result, "facts.phases", phases);
    }
}

Test(layered_bfs, is_slower_than_async_bfs)
{
    cr_assert_gt(integer(simulated(&layered_bfs, SLOW_LINK), "elapsed_ms"),
                 integer(simulated(&async_bfs, SLOW_LINK " --set acks=yes"), "elapsed_ms"));
}

static void await_one_answer(struct asynet_node *node, asynet_port from, const void *body)
{
    *(int32_t *)state_field(node, "awaited") = 1;
    receive_as(&layered_bfs, "yes", node, from, body);
}

static void await_one_subtree(struct asynet_node *node, asynet_port from, const void *body)
{
    *(int32_t *)state_field(node, "awaited") = 1;
    receive_as(&layered_bfs, "done", node, from, body);
}

Test(layered_bfs, phases_that_do_not_wait_let_a_long_path_win)
{
    struct asynet_algorithm hasty = with_handler(&layered_bfs, "yes", await_one_answer);
    struct asynet_algorithm broken = with_handler(&hasty, "done", await_one_subtree);

    assert_violates(simulated(&broken, "-t ring:4 --delay 10ms --link 0-3:delay=900ms"), "always-shortest");
    assert_violates(simulated(&broken, "-t star:3 --delay 10ms --link 0-2:delay=900ms"), "root-ends-last");
}

Test(async_trees, take_any_root)
{
    const struct asynet_algorithm *algorithms[] = {&tree_broadcast, &bcast_ack, &async_bfs, &layered_bfs};

    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        json_t *result = simulated(algorithms[i], "-t line:5 --root 3");

        assert_ok(result);
        assert_text(result, "nodes.0.parent", "1");
        assert_text(result, "nodes.4.parent", "3");
    }
}

Test(async_trees, come_to_rest_outside_their_model)
{
    assert_survives_faults(&tree_broadcast, "");
    assert_survives_faults(&bcast_ack, "");
    assert_survives_faults(&async_bfs, "");
    assert_survives_faults(&async_bfs, "--set acks=yes");
    assert_survives_faults(&layered_bfs, "");
}

/* The tree problems, with nodes that take their input for their parent. */

struct climber {
    asynet_port parent;
};

static const struct asynet_record climber_record =
    ASYNET_RECORD(struct climber, ASYNET_FIELD(struct climber, parent, ASYNET_PORT));

static void point_at_input(struct asynet_node *node)
{
    struct climber *climber = asynet_state(node);

    climber->parent = asynet_port_to(node, (asynet_id)asynet_input(node));
}

static json_t *with_parents(const char *parents)
{
    struct asynet_algorithm climbers = {.name = "climbers",
                                        .state = &climber_record,
                                        .inputs_below = 4,
                                        .start = point_at_input,
                                        .problem = &asynet_bfs_tree_problem};

    return simulated(&climbers, "-t ring:4 --inputs %s", parents);
}

Test(tree_problem, tells_what_is_wrong_with_the_parents)
{
    static const struct {
        const char *parents, *property, *words;
    } flaws[] = {
        {"1,0,1,0", "spanning-tree", "the root, 0, has a parent"},
        {"0,0,2,0", "spanning-tree", "node 2 has no parent"},
        {"0,0,3,2", "spanning-tree",
         "the parents of node 2 do not lead to the root, but in a cycle through node 3"},
        {"0,2,2,0", "spanning-tree", "the parents of node 1 do not lead to the root, but end at node 2"},
        {"0,0,1,2", "breadth-first", "node 3 is at depth 3, but 1 hop from the root"},
    };

    assert_ok(with_parents("0,0,1,0"));
    for (size_t i = 0; i < COUNT_OF(flaws); i++) {
        json_t *result = with_parents(flaws[i].parents);

        assert_violates(result, flaws[i].property);
        assert_contains(text_at(result, "report"), flaws[i].words);
    }
}

Test(tree_problem, the_witnesses_of_a_cycle_are_on_it)
{
    json_t *witnesses = at(with_parents("0,2,3,2"), "properties.0.witnesses");

    cr_assert_eq(json_array_size(witnesses), 2);
    assert_text(witnesses, "0.node", "2");
    assert_text(witnesses, "1.node", "3");
}
