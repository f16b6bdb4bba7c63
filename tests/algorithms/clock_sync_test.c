#include <stdlib.h>

#include "tests/support.h"

Test(clock_sync, errs_by_half_the_difference_of_the_delays)
{
    for (int seed = 0; seed < 200; seed++) {
        int nodes = 2 + seed % 6, forward = 1 + seed * 7 % 90, back = 1 + seed * 11 % 70,
            offset = seed * 13 - 900;
        json_t *result =
            simulated(&clock_sync,
                      "-t %s:%d --seed %d --set exchanges=%d --clock 1:offset=%dms "
                      "--link 1-0:delay=%dms,oneway --link 0-1:delay=%dms,oneway",
                      seed % 2 ? "star" : "complete", nodes, seed, 1 + seed % 4, offset, forward, back);

        assert_ok(result);
        assert_integer(result, "messages", 2 * (1 + seed % 4) * (nodes - 1));
        cr_assert_eq(microseconds_at(at(result, "nodes.1"), "offset_ms"),
                     500 * (forward - back) - 1000 * offset, "%s", text_at(result, "repeat"));
        cr_assert_eq(microseconds_at(at(result, "facts"), "largest_error_ms"), 500 * abs(forward - back),
                     "%s", text_at(result, "repeat"));
    }
}

/* A way that takes no time puts the error right at its bound. */
Test(clock_sync, keeps_its_bound_under_any_drift)
{
    for (int seed = 0; seed < 200; seed++)
        assert_ok(simulated(
            &clock_sync,
            "--seed %d --link %s:delay=0ms,oneway --clock 0:drift=%dppm --clock 1:offset=-7ms,drift=%dppm",
            seed, seed % 2 ? "0-1" : "1-0", seed * 77773 % 1000000 - 500000,
            seed * 31337 % 1000000 - 500000));
}

Test(clock_sync, keeps_its_bound_under_faults)
{
    for (int seed = 1; seed <= 100; seed++)
        assert_ok(simulated(&clock_sync,
                            "--seed %d --channel %s --jitter 4ms --loss 20%% --duplicate 20%% --reorder 20%% "
                            "--clock 1:offset=1s,drift=900ppm --at '%dms crash %d' --at '%dms restart %d'",
                            seed, seed % 3 ? "raw" : "reliable", 5 * seed, seed % 4, 7 * seed, seed % 4));
}

Test(clock_sync, tells_of_a_dead_server)
{
    json_t *result = simulated(&clock_sync, "--at '0ms crash 0'");

    assert_integer(result, "facts.unset_clocks", 3);
    assert_contains(text_at(result, "report"), "3 clients got no reply");
}

Test(clock_sync, needs_a_link_to_the_server)
{
    assert_contains(simulation_error(&clock_sync, 2, "-t line:3"),
                    "node 2 has no link to the time server, 0");
    assert_ok(simulated(&clock_sync, "-t line:3 --root 1"));
    assert_ok(simulated(&clock_sync, "-t line:1"));
}

static void misread_the_server(struct asynet_node *node, asynet_port from, const void *body)
{
    const int64_t *t = body;

    clock_sync.messages[message_type(&clock_sync, "reply")].receive(
        node, from, (int64_t[]){t[0], t[1] + 20 * ASYNET_MS, t[2] + 20 * ASYNET_MS});
}

Test(clock_sync, a_misread_stamp_is_caught)
{
    struct asynet_algorithm broken = with_handler(&clock_sync, "reply", misread_the_server);
    json_t *result = simulated(&broken, "--delay 20ms");

    assert_violates(result, "asymmetry");
    cr_assert_str_eq(verdict(result, "error-bound"), "holds");
    assert_violates(simulated(&broken, "--delay 19ms"), "error-bound");
}
