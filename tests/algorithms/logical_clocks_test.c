#include "algorithms/order/logical_clocks/state.h"
#include "tests/support.h"

static int64_t vector_at(const json_t *result, int node, int place)
{
    return json_integer_value(json_array_get(at(result, "nodes.%d.vector", node), (size_t)place));
}

Test(logical_clocks, count_every_event_once)
{
    for (int seed = 0; seed < 200; seed++) {
        json_t *result = simulated(&logical_clocks, "%s --set events=%d", some_graph(seed, 12), 1 + seed % 5);
        int64_t nodes = integer(result, "topology.nodes"), events = 0;

        assert_ok(result);
        for (int node = 0; node < nodes; node++) {
            int64_t past = 0, lamport = integer(result, "nodes.%d.lamport", node);

            events += vector_at(result, node, node);
            for (int other = 0; other < nodes; other++) {
                cr_assert_leq(vector_at(result, node, other), lamport, "%s", text_at(result, "repeat"));
                past += vector_at(result, node, other);
            }
            cr_assert_leq(lamport, past, "%s", text_at(result, "repeat"));
        }
        assert_integer(result, "facts.events", events);
        assert_integer(result, "messages", events - nodes * (1 + seed % 5));
    }
}

Test(logical_clocks, need_neither_a_reliable_channel_nor_live_peers)
{
    for (int seed = 1; seed <= 100; seed++)
        assert_ok(
            simulated(&logical_clocks,
                      "-t ring:5 %s --seed %d --channel raw --loss 20%% --duplicate 20%% --reorder 20%% "
                      "--at '%dms crash %d after 1 sends' --at '%dms partition 0,1/2,3,4'",
                      seed % 2 ? "--directed" : "", seed, seed, seed % 5, 2 * seed));
}

Test(logical_clocks, nodes_that_hear_nothing_are_wholly_concurrent)
{
    json_t *result = simulated(&logical_clocks, "-t line:2 --set events=3 --channel raw --loss 100%%");

    assert_integer(result, "facts.concurrent_pairs", 9);
    assert_contains(text_at(result, "report"), "are concurrent, yet Lamport stamps order them: 1 < 3");
    assert_integer(simulated(&logical_clocks, "-t line:1"), "facts.concurrent_pairs", 0);
}

static void ignore_lamport(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct stamps *sent = body;

    logical_clocks.messages[0].receive(node, from, &(struct stamps){0, sent->vector});
}

static void ignore_vector(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct stamps *sent = body;

    logical_clocks.messages[0].receive(
        node, from, &(struct stamps){sent->lamport, *(int32_t **)state_field(node, "vector")});
}

Test(logical_clocks, ignoring_a_stamp_breaks_that_clock_alone)
{
    struct asynet_algorithm broken = with_handler(&logical_clocks, "stamped", ignore_lamport);
    json_t *result = simulated(&broken, "--set events=30");

    assert_violates(result, "lamport-order");
    cr_assert_str_eq(verdict(result, "vector-order"), "holds");

    broken = with_handler(&logical_clocks, "stamped", ignore_vector);
    result = simulated(&broken, "--set events=30");
    assert_violates(result, "vector-order");
    cr_assert_str_eq(verdict(result, "lamport-order"), "holds");
}

#define FIGURE \
    "-t a-b,b-c --set 'script=a local; a send b; b await a; b local; b send c; c await b; c wait 5ms; c send b'"

Test(logical_clocks, a_script_gives_the_same_stamps_whatever_the_delays)
{
    json_t *results[] = {simulated(&logical_clocks, FIGURE " --delay 0ms"),
                         simulated(&logical_clocks, FIGURE " --delay 1ms..900ms"),
                         expect(0, "asynet run logical-clocks " FIGURE " --json").json};

    for (size_t i = 0; i < COUNT_OF(results); i++) {
        assert_ok(results[i]);
        assert_integer(results[i], "nodes.b.lamport", 8);
        assert_integer(results[i], "nodes.b.vector.0", 2);
        assert_integer(results[i], "nodes.b.vector.1", 4);
        assert_integer(results[i], "nodes.b.vector.2", 2);
    }
    expect(0, "asynet run logical-clocks " FIGURE
              " --net sim --trace t.jsonl && asynet replay t.jsonl && asynet explore logical-clocks " FIGURE);
}

Test(logical_clocks, a_script_places_events_by_the_clock)
{
    const char *options = "-t a-b --delay 20ms --set 'script=a at 10ms send b; b at";

    assert_integer(simulated(&logical_clocks, "%s %dms local'", options, 29), "facts.concurrent_pairs", 1);
    assert_integer(simulated(&logical_clocks, "%s %dms local'", options, 31), "facts.concurrent_pairs", 0);
}

Test(logical_clocks, a_bad_script_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"a local\na jump", "line 2: \"jump\" is none of"},
        {"a send c", "no link leads from a to c"},
        {"a send", "followed by one"},
        {"a local now", "left over"},
        {"a wait 1s", "no event"},
        {"a await b; a send b; b await a; b send a", "b never gets to send what a awaits"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(simulation_error(&logical_clocks, 2, "-t a-b,b-c --set 'script=%s'", cases[i][0]),
                        cases[i][1]);
}
