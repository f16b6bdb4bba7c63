#include <stdlib.h>

#include "base/numbers.h"
#include "tests/support.h"

enum { MOST_NODES = 12, FAR = 1000, SEEDS = 200 };

/* The graph of a result, by Floyd and Warshall. */
struct shape {
    int nodes, edges, diameter;
    int hops[MOST_NODES][MOST_NODES], eccentricities[MOST_NODES];
    bool directed;
};

static int node_at(const json_t *object, const char *key)
{
    return (int)strtol(text_at(object, key), NULL, 10);
}

static struct shape shape_of(const json_t *result)
{
    struct shape shape = {.nodes = (int)integer(result, "topology.nodes"),
                          .directed = integer(result, "topology.directed")};
    json_t *link;
    size_t i;

    for (int a = 0; a < shape.nodes; a++)
        for (int b = 0; b < shape.nodes; b++)
            shape.hops[a][b] = a == b ? 0 : FAR;
    json_array_foreach (at(result, "links"), i, link) {
        shape.hops[node_at(link, "a")][node_at(link, "b")] = 1;
        if (!shape.directed)
            shape.hops[node_at(link, "b")][node_at(link, "a")] = 1;
        shape.edges += shape.directed ? 1 : 2;
    }
    for (int via = 0; via < shape.nodes; via++)
        for (int a = 0; a < shape.nodes; a++)
            for (int b = 0; b < shape.nodes; b++)
                shape.hops[a][b] = (int)least(shape.hops[a][b], shape.hops[a][via] + shape.hops[via][b]);
    for (int a = 0; a < shape.nodes; a++)
        for (int b = 0; b < shape.nodes; b++) {
            shape.eccentricities[a] = (int)most(shape.eccentricities[a], shape.hops[a][b]);
            shape.diameter = (int)most(shape.diameter, shape.hops[a][b]);
        }
    return shape;
}

/* Every fourth is a one-way ring with chords, some of which run against it. */
static const char *some_graph_or_digraph(int seed)
{
    if (seed < 5 || seed % 4)
        return some_graph(seed, MOST_NODES);

    int nodes = 3 + seed / 4 % 7;
    const char *links = text("%d-0", nodes - 1);

    for (int node = nodes - 2; node >= 0; node--)
        links = text("%d-%d,%s", node, node + 1, links);
    for (int node = 0; node < nodes; node++) {
        int step = (int)(mix((uint64_t)seed, (uint64_t)node) % (uint64_t)(2 * nodes));

        if (step > 1 && step < nodes)
            links = text("%s,%d-%d", links, node, (node + step) % nodes);
    }
    return text("-t %s --directed --seed %d", links, seed);
}

static void assert_largest_leads(const json_t *result)
{
    int64_t nodes = integer(result, "topology.nodes");

    assert_ok(result);
    for (int node = 0; node < nodes; node++) {
        bool largest = integer(result, "nodes.%d.uid", node) == nodes - 1;

        assert_integer(result, text("nodes.%d.max_uid", node), nodes - 1);
        assert_text(result, text("nodes.%d.status", node), largest ? "leader" : "nonleader");
        if (largest)
            assert_text(result, "facts.leader", text("%d", node));
    }
}

static void ignore(struct asynet_node *node, asynet_port from, const void *body)
{
}

Test(floodmax, sends_diameter_times_e)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        json_t *result = simulated(&sync_floodmax, "%s --uids shuffled", some_graph_or_digraph(seed));
        struct shape shape = shape_of(result);

        assert_largest_leads(result);
        assert_integer(result, "messages", shape.diameter * shape.edges);
        assert_integer(result, "rounds", shape.diameter);
    }
}

/* A node speaks in round r + 1 if the largest UID within r hops of it is new. */
static int count_news(const json_t *result, const struct shape *shape)
{
    int messages = 0;

    for (int node = 0; node < shape->nodes; node++) {
        int64_t known = -1;

        for (int round = 0; round < shape->diameter; round++) {
            int64_t before = known;

            for (int other = 0; other < shape->nodes; other++)
                if (shape->hops[other][node] == round)
                    known = most(known, integer(result, "nodes.%d.uid", other));
            for (int other = 0; other < shape->nodes; other++)
                messages += known > before && shape->hops[node][other] == 1;
        }
    }
    return messages;
}

Test(floodmax, optimised_sends_only_news)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        json_t *result = simulated(&sync_opt_floodmax, "%s --uids shuffled", some_graph_or_digraph(seed));
        struct shape shape = shape_of(result);

        assert_largest_leads(result);
        assert_integer(result, "messages", count_news(result, &shape));
    }
}

Test(floodmax, a_lie_rises_above_the_largest_uid)
{
    assert_violates(simulated(&sync_floodmax, "-t line:4 --byzantine 1:always=99"), "never-above");
}

Test(floodmax, deaf_nodes_hold_the_largest_uid_up)
{
    struct asynet_algorithm broken = with_handler(&sync_floodmax, "uid", ignore);

    assert_violates(simulated(&broken, "-t line:4"), "hop-a-round");
}

static void hear_only_the_largest(struct asynet_node *node, asynet_port from, const void *body)
{
    if (*(const int64_t *)body == asynet_network_size(node) - 1)
        sync_opt_floodmax.messages[0].receive(node, from, body);
}

Test(floodmax, the_right_leader_by_other_states_is_no_simulation)
{
    struct asynet_algorithm broken = with_handler(&sync_opt_floodmax, "uid", hear_only_the_largest);
    json_t *result = simulated(&broken, "-t line:4");

    assert_violates(result, "simulates-floodmax");
    cr_assert_str_eq(verdict(result, "largest-uid-leads"), "holds");
}

Test(floodmax, never_deciding_is_no_simulation)
{
    struct asynet_algorithm broken = sync_opt_floodmax;

    broken.compute = NULL;
    broken.pending = NULL;
    assert_violates(simulated(&broken, "-t line:4"), "simulates-floodmax");
}

static void assert_breadth_first(const json_t *result, const struct shape *shape, bool children)
{
    size_t pointers = 0;

    assert_ok(result);
    for (int node = 0; node < shape->nodes; node++) {
        const json_t *state = at(result, "nodes.%d", node);
        json_t *child;
        size_t i;

        assert_integer(result, text("nodes.%d.depth", node), shape->hops[0][node]);
        if (node)
            assert_integer(result, text("nodes.%s.depth", text_at(state, "parent")),
                           shape->hops[0][node] - 1);
        json_array_foreach (at(state, "children"), i, child) {
            assert_text(result, text("nodes.%s.parent", text_of(child)), text("%d", node));
            pointers++;
        }
    }
    cr_assert_eq(pointers, children ? (size_t)shape->nodes - 1 : 0, "%s", text_at(result, "repeat"));
}

Test(sync_bfs, sends_e_searches_and_as_many_replies)
{
    for (int seed = 0; seed < SEEDS; seed++)
        for (int children = 0; children < 2; children++) {
            json_t *result = simulated(&sync_bfs, "%s --set children=%s", some_graph_or_digraph(seed),
                                       children ? "yes" : "no");
            struct shape shape = shape_of(result);

            assert_breadth_first(result, &shape, children);
            if (children && shape.directed)
                assert_integer(result, "messages_by_type.search", shape.edges);
            else
                assert_integer(result, "messages", (1 + children) * shape.edges);
        }
}

static void search_on_and_miscount(struct asynet_node *node, asynet_port from, const void *body)
{
    sync_bfs.messages[0].receive(node, from, body);
    ++*(int64_t *)state_field(node, "depth");
}

Test(sync_bfs, a_wrong_depth_breaks_the_layers)
{
    struct asynet_algorithm broken = with_handler(&sync_bfs, "search", search_on_and_miscount);

    assert_violates(simulated(&broken, "-t line:4"), "layer-a-round");
}

Test(sync_bfs, mistaking_a_reply_breaks_the_child_pointers)
{
    struct asynet_algorithm broken =
        with_handler(&sync_bfs, "nonparent", sync_bfs.messages[message_type(&sync_bfs, "parent")].receive);

    assert_violates(simulated(&broken, "-t ring:5 --set children=yes"), "children-mirror-parents");
}

static void reply_at_once(struct asynet_node *node, asynet_port from, const void *body)
{
    if (*(int64_t *)state_field(node, "depth") == ASYNET_NONE)
        asynet_send(node, from, message_type(&sync_bfs, "parent"), NULL);
    sync_bfs.messages[0].receive(node, from, body);
}

Test(sync_bfs, the_root_must_end_and_not_too_soon)
{
    struct asynet_algorithm hasty = with_handler(&sync_bfs, "search", reply_at_once);
    struct asynet_algorithm deaf = with_handler(&sync_bfs, "nonparent", ignore);

    assert_violates(simulated(&hasty, "-t line:6 --delay 10ms --set children=yes"), "root-ends-last");
    assert_violates(simulated(&deaf, "-t line:6 --set children=yes"), "root-ends-last");
}

Test(aggregate, equals_the_central_answer)
{
    static const char *const ops[] = {"sum", "avg", "min", "max", "vote"};

    for (int seed = 0; seed < 5 * 60; seed++) {
        json_t *result =
            simulated(&sync_aggregate, "%s --set op=%s", some_graph(seed / 5, MOST_NODES), ops[seed % 5]);
        struct shape shape = shape_of(result);
        int64_t sum = 0, low = 9, high = 0, winner = 0, votes[10] = {0};

        for (int node = 0; node < shape.nodes; node++) {
            int64_t input = integer(result, "nodes.%d.input", node);

            sum += input;
            low = least(low, input);
            high = most(high, input);
            votes[input]++;
        }
        for (int input = 0; input < 10; input++)
            winner = votes[input] > votes[winner] ? input : winner;

        double answers[] = {(double)sum, (double)sum / shape.nodes, (double)low, (double)high,
                            (double)winner};

        assert_ok(result);
        assert_integer(result, "messages", 2 * shape.edges);
        cr_assert_float_eq(json_number_value(at(result, "facts.result")), answers[seed % 5], 1e-9, "%s",
                           text_at(result, "repeat"));
    }
}

Test(aggregate, takes_negative_inputs)
{
    assert_integer(simulated(&sync_aggregate, "-t line:3 --inputs=-5,-2,-9 --set op=max"), "facts.result",
                   -2);
}

static void count_twice(struct asynet_node *node, asynet_port from, const void *body)
{
    ++*(int *)state_field(node, "unanswered");
    for (int time = 0; time < 2; time++)
        sync_aggregate.messages[message_type(&sync_aggregate, "parent")].receive(node, from, body);
}

Test(aggregate, counting_twice_is_caught_even_where_the_answer_survives)
{
    struct asynet_algorithm broken = with_handler(&sync_aggregate, "parent", count_twice);
    json_t *result = simulated(&broken, "-t line:3 --inputs 1,2,3 --set op=max");

    assert_violates(result, "counted-once");
    cr_assert_str_eq(verdict(result, "right-answer"), "holds");
    assert_violates(simulated(&broken, "-t line:3 --inputs 1,2,3"), "right-answer");
}

Test(bfs_election, elects_the_largest_with_2ne_messages)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        json_t *result = simulated(&sync_bfs_election, "%s --uids shuffled", some_graph(seed, 10));
        struct shape shape = shape_of(result);

        assert_largest_leads(result);
        assert_integer(result, "messages", 2 * shape.nodes * shape.edges);
    }
}

Test(bfs_election, a_traitor_that_hides_its_subtree_makes_two_leaders)
{
    assert_violates(simulated(&sync_bfs_election, "-t line:3 --uids 1,0,2 --byzantine 1:always=0"),
                    "one-leader");
}

Test(diameter, every_node_finds_d)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        json_t *result = simulated(&sync_diameter, "%s --uids shuffled", some_graph(seed, 10));
        struct shape shape = shape_of(result);

        assert_ok(result);
        assert_integer(result, "facts.diameter", shape.diameter);
        assert_integer(result, "messages", shape.nodes * (2 * shape.edges + shape.nodes - 1));
        for (int node = 0; node < shape.nodes; node++) {
            assert_integer(result, text("nodes.%d.diameter", node), shape.diameter);
            assert_integer(result, text("nodes.%d.eccentricity", node), shape.eccentricities[node]);
        }
        cr_assert_leq(integer(result, "facts.bundled_messages"), (3 * shape.diameter + 2) * shape.edges);
    }
}

Test(diameter, a_lie_or_a_crash_is_caught)
{
    assert_violates(simulated(&sync_diameter, "-t line:4 --byzantine 1:always=9"), "equals-diameter");
    assert_violates(simulated(&sync_diameter, "-t line:4 --at 'round 2 crash 3'"), "all-answer");
}

Test(broadcast, sends_e_copies_or_one_for_each_node)
{
    for (int seed = 0; seed < SEEDS; seed++)
        for (int tree = 0; tree < 2; tree++) {
            json_t *result = simulated(&sync_broadcast, "%s --set via=%s --set size=%d",
                                       some_graph_or_digraph(seed), tree ? "tree" : "flood", seed);
            struct shape shape = shape_of(result);

            assert_breadth_first(result, &shape, tree);
            assert_integer(result, "facts.informed", shape.nodes);
            assert_integer(result, "facts.payload_copies", tree ? shape.nodes - 1 : shape.edges);
        }
}

Test(broadcast, a_large_payload_survives_damaged_datagrams)
{
    assert_ok(
        simulated(&sync_broadcast, "-t ring:4 --set size=100000 --loss 5%% --reorder 20%% --corrupt 2%%"));
}

Test(broadcast, a_forged_payload_is_caught)
{
    assert_violates(simulated(&sync_broadcast, "-t line:4 --byzantine 1:always=7"), "same-payload");
}

Test(broadcast, dropping_the_payload_is_caught)
{
    struct asynet_algorithm broken = with_handler(&sync_broadcast, "payload", ignore);
    json_t *result = simulated(&broken, "-t line:4");

    assert_violates(result, "all-informed");
    assert_violates(result, "payload-copies");
}

/* All that the problem asks of a student's algorithm. */
struct flood {
    bool informed;
};

static void pass_on(struct asynet_node *node, asynet_port from, const void *body)
{
    struct flood *state = asynet_state(node);

    if (!state->informed)
        asynet_send_all_but(node, from, 0, NULL);
    state->informed = true;
}

static void start_everywhere(struct asynet_node *node)
{
    pass_on(node, ASYNET_NO_PORT, NULL);
}

static void start_at_the_root(struct asynet_node *node)
{
    if (asynet_is_root(node))
        start_everywhere(node);
}

Test(broadcast, the_problem_needs_only_informed)
{
    const struct asynet_record record =
        ASYNET_RECORD(struct flood, ASYNET_FIELD(struct flood, informed, ASYNET_BOOL));
    struct asynet_algorithm flood = {.name = "flood",
                                     .state = &record,
                                     .messages = (const struct asynet_message_type[]){{"news", pass_on}, {0}},
                                     .start = start_at_the_root,
                                     .problem = &asynet_broadcast_problem};
    json_t *result = simulated(&flood, "-t ring:6 --delay 10ms --root 2");

    assert_ok(result);
    cr_assert_str_eq(verdict(result, "same-payload"), "absent");
    assert_contains(text_at(result, "report"), "from node 2 reached all 6 nodes, the last at 30 ms");
    flood.start = start_everywhere;
    assert_violates(simulated(&flood, "-t ring:6"), "from-the-root");
}

Test(rounds, faults_outside_the_model_end_the_run_and_are_named)
{
    static const struct {
        const struct asynet_algorithm *algorithm;
        const char *options;
    } subjects[] = {{&sync_floodmax, "-t grid:2x3"},
                    {&sync_opt_floodmax, "-t grid:2x3"},
                    {&sync_bfs, "-t ring:6 --directed --set children=yes"},
                    {&sync_aggregate, "-t grid:2x3 --set op=vote"},
                    {&sync_bfs_election, "-t grid:2x3"},
                    {&sync_broadcast, "-t grid:2x3 --set via=tree"},
                    {&sync_diameter, "-t grid:2x3"}};
    static const char *const faults[] = {"--at 'round 1 crash 0 after 1 sends'",
                                         "--at 'round 2 crash 1' --at 'round 3 restart 1'",
                                         "--at 'round 3 restart 0'",
                                         "--at 'round 1 partition 0,1/2,3,4,5'",
                                         "--channel raw --loss 30% --duplicate 60% --reorder 30%",
                                         "--byzantine 1:random",
                                         "--round-time 4ms"};

    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        for (size_t j = 0; j < COUNT_OF(faults); j++)
            assert_contains(
                text_at(simulated(subjects[i].algorithm, "%s %s", subjects[i].options, faults[j]), "report"),
                "Assumption broken");
}
