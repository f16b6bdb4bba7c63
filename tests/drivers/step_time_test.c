#include "tests/support.h"

/* The least time between two steps of one node, but for its starts. */
static double closest_steps_ms(const char *node)
{
    double closest = 1e9, last = -1e9;
    size_t i;
    json_t *trace = json_lines(expect(0, "cat t.jsonl").out), *line;

    json_array_foreach (trace, i, line)
        if (text_is(line, "node", node) &&
            (text_is(line, "event", "deliver") || text_is(line, "event", "timer"))) {
            closest = number_at(line, "t") - last < closest ? number_at(line, "t") - last : closest;
            last = number_at(line, "t");
        }
    return closest;
}

Test(step_time, a_flood_takes_a_step_and_a_delay_for_each_hop)
{
    for (int n = 2; n <= 9; n++)
        cr_assert_eq(
            number_at(simulated(&spanning_tree, "-t line:%d --delay 10ms --step-time 5ms", n), "elapsed_ms"),
            (n - 1) * 15);
}

Test(step_time, a_node_takes_one_step_at_a_time_on_every_network)
{
    static const char *const nets[] = {"sim", "udp", "udp --channel raw"};

    for (size_t i = 0; i < COUNT_OF(nets); i++) {
        assert_ok(
            expect(
                0,
                "asynet run logical-clocks -t star:4 --delay 1ms --step-time 20ms --at '30ms pause 0' --at '200ms resume 0' --net %s --json --trace t.jsonl | tee real",
                nets[i])
                .json);
        cr_assert_geq(closest_steps_ms("0"), 19.999, "%s", nets[i]);
        expect(0, "asynet replay t.jsonl --json | cmp - real");
    }
}

Test(step_time, what_a_crashed_node_sent_still_gets_its_step)
{
    static const char *const nets[] = {"sim", "udp"};

    for (size_t i = 0; i < COUNT_OF(nets); i++)
        assert_text(
            expect(
                1,
                "asynet run spanning-tree -t line:3 --delay 1ms --step-time 400ms --at '0ms crash 0 after 1 sends' --json --net %s; exit 1",
                nets[i])
                .json,
            "nodes.2.parent", "1");
}

Test(step_time, the_catalogue_holds_under_it_and_ends_under_faults)
{
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++) {
        assert_integer(simulated(algorithm, "--step-time 1ms"), "ok", true);
        for (int seed = 1; seed <= 3; seed++)
            cr_assert_str_neq(
                verdict(
                    simulated(algorithm,
                              "--step-time 3ms --nemesis crash,pause,down --nemesis-interval 30ms --seed %d",
                              seed),
                    "fifo-channels"),
                "violated", "%s %d", algorithm->name, seed);
    }
}

Test(step_time, is_refused_where_it_has_no_meaning)
{
    assert_refused("asynet explore spanning-tree --step-time 1ms", "no length");
    assert_refused("asynet run --exec cat --workload echo --step-time 1ms", "its own time");
    assert_refused("asynet run spanning-tree --step-time 9999s", "at most an hour");
}
