#include "tests/support.h"

Test(spanning_tree, sends_exactly_2m_less_the_tree)
{
    for (int seed = 0; seed < 300; seed++) {
        json_t *result = simulated(&spanning_tree, "%s", some_graph(seed, 30));

        assert_ok(result);
        assert_integer(result, "messages",
                       2 * integer(result, "topology.links") - (integer(result, "topology.nodes") - 1));
    }
}

/* Bellman and Ford, over the links of the result. */
Test(spanning_tree, follows_the_paths_of_least_delay)
{
    for (int seed = 5; seed < 100; seed++) {
        json_t *result = simulated(&spanning_tree, "%s", some_graph(seed, 30)), *link;
        int64_t nodes = integer(result, "topology.nodes"), distance[30] = {0}, tree_links = 0;
        size_t i;

        for (int node = 1; node < nodes; node++)
            distance[node] = INT32_MAX;
        for (int pass = 0; pass <= nodes; pass++)
            json_array_foreach (at(result, "links"), i, link)
                for (int side = 0; side < 2; side++) {
                    const char *from = text_at(link, side ? "a" : "b"), *to = text_at(link, side ? "b" : "a");
                    int64_t *known = &distance[strtol(to, NULL, 10)];
                    int64_t through = distance[strtol(from, NULL, 10)] + microseconds_at(link, "delay_ms");

                    if (pass == nodes && text_is(at(result, "nodes.%s", to), "parent", from))
                        tree_links += through == *known;
                    *known = through < *known ? through : *known;
                }
        cr_assert_eq(tree_links, nodes - 1, "%s", text_at(result, "repeat"));
    }
}

Test(spanning_tree, survives_every_damage_to_datagrams)
{
    for (int seed = 1; seed <= 20; seed++) {
        json_t *result = simulated(
            &spanning_tree,
            "-t grid:10x10 --loss 20%% --duplicate 10%% --reorder 25%% --corrupt 2%% --jitter 5ms --seed %d",
            seed);

        assert_ok(result);
        cr_assert_gt(integer(result, "wire.retransmissions"), 0);
    }
}

static void adopt_every_sender(struct asynet_node *node, asynet_port from, const void *body)
{
    spanning_tree.messages[0].receive(node, from, body);
    if (!asynet_is_root(node))
        *(asynet_port *)state_field(node, "parent") = from;
}

Test(spanning_tree, changing_parents_breaks_the_tree)
{
    struct asynet_algorithm broken = with_handler(&spanning_tree, "search", adopt_every_sender);
    json_t *result = simulated(&broken, "-t ring:5 --delay 10ms");

    assert_violates(result, "tree-so-far");
    assert_violates(result, "spanning-tree");
}

static void adopt_in_silence(struct asynet_node *node, asynet_port from, const void *body)
{
    *(asynet_port *)state_field(node, "parent") = from;
}

Test(spanning_tree, not_passing_the_search_on_breaks_the_frontier_and_the_count)
{
    struct asynet_algorithm broken = with_handler(&spanning_tree, "search", adopt_in_silence);
    json_t *result = simulated(&broken, "-t line:4");

    assert_violates(result, "frontier");
    assert_violates(result, "spanning-tree");
    assert_violates(result, "message-count");
}

static void search_at_once(struct asynet_node *node)
{
    asynet_send_all(node, 0, NULL);
}

Test(spanning_tree, searching_from_outside_the_tree_is_caught)
{
    struct asynet_algorithm broken = spanning_tree;

    broken.start = search_at_once;
    assert_violates(simulated(&broken, "-t line:4"), "tree-so-far");
}

static void search_late(struct asynet_node *node)
{
    asynet_set_timer(node, 0, 500 * ASYNET_MS);
}

Test(spanning_tree, a_late_start_breaks_the_time_bound)
{
    struct asynet_algorithm broken = spanning_tree;

    broken.timers = (const struct asynet_timer_type[]){{"late", spanning_tree.start}, {0}};
    broken.start = search_late;
    assert_violates(simulated(&broken, "-t line:4"), "time-bound");
}

#define SLOW_LINK "-t ring:6 --delay 10ms --link 0-5:delay=200ms"

Test(spanning_tree, a_detour_is_told_with_the_times_at_which_messages_came)
{
    static const char *const cases[][2] = {
        {"-t ring:4 --delay 10ms --link 0-1:delay=100ms --at '50ms link 0-1:delay=1ms'",
         "0-3-2-1 (30 ms) beat the link 0-1 (100 ms)."},
        {"-t ring:4 --delay 20ms --channel raw --at '0ms hold 0-1 80ms'",
         "0-3-2-1 (60 ms) beat the link 0-1 (100 ms)."},
        {"-t ring:5 --delay 10ms --link 1-2:delay=90ms", "0-4-3-2 (30 ms) beat the path 0-1-2 (100 ms)."},
        {SLOW_LINK " --loss 20%", "0-1-2-3-4-5 (75 ms) beat the link 0-5 (200 ms)."},
        {SLOW_LINK " --until 100ms", "0-1-2-3-4-5 (50 ms) was chosen over the link 0-5."},
        {SLOW_LINK " --channel raw --at '0ms drop 0-5'", "0-1-2-3-4-5 (50 ms) was chosen over the link 0-5."},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(text_at(simulated(&spanning_tree, "%s", cases[i][0]), "report"), cases[i][1]);
    assert_contains(
        text_at(simulated(&sync_bfs, "-t ring:4 --delay 10ms --link 0-1:delay=150ms --round-time 100ms"),
                "report"),
        "0-3-2-1 (300 ms) was chosen over the link 0-1 (150 ms), whose message came first.");
}

Test(spanning_tree, a_schedule_has_no_times_to_tell)
{
    const char *out =
        expect(1, "asynet explore spanning-tree -t ring:4 --problem bfs-tree --trace t >&2; asynet replay t")
            .out;

    assert_contains(out, "└─ 3\n   └─ 2\n      └─ 1   depth 3");
    assert_contains(out, "Not breadth-first: 0-3-2-1 beat the link 0-1.");
}

Test(spanning_tree, a_cut_breaks_the_model_only_if_no_heal_is_planned)
{
    const char *split = "-t ring:4 --delay 20ms --at '10ms partition 0/1,2,3'";

    cr_assert_eq(
        json_array_size(at(simulated(&spanning_tree, "%s --at '200ms heal'", split), "broken_assumptions")),
        0);
    assert_contains(text_at(simulated(&spanning_tree, "%s", split), "report"), "some stayed cut");
    assert_contains(text_at(simulated(&spanning_tree, "%s --at '200ms partition 0,1/2,3'", split), "report"),
                    "some stayed cut");
}
