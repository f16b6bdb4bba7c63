#include "tests/support.h"

static const char *const modes[] = {"push-pull", "push", "pull"};

Test(gossip, informs_all_and_no_faster_than_it_can)
{
    for (int seed = 0; seed < 300; seed++) {
        int fanout = 1 + seed / 3 % 3;
        json_t *result = simulated(&gossip_rumour, "%s --set mode=%s --set fanout=%d", some_graph(seed, 16),
                                   modes[seed % 3], fanout);
        int64_t nodes = integer(result, "topology.nodes"), rounds = integer(result, "facts.rounds_to_all");

        assert_ok(result);
        for (int node = 0; node < nodes; node++)
            assert_integer(result, text("nodes.%d.informed", node), true);
        assert_integer(result, "facts.informed_by_round.0", 1);
        assert_integer(result, text("facts.informed_by_round.%d", (int)rounds), nodes);
        for (int round = 1; seed % 3 == 1 && round <= rounds; round++)
            cr_assert_leq(integer(result, "facts.informed_by_round.%d", round),
                          (1 + fanout) * integer(result, "facts.informed_by_round.%d", round - 1));
    }
}

Test(gossip, a_fanout_of_every_neighbour_is_a_flood)
{
    json_t *result = simulated(&gossip_rumour, "-t grid:4x5 --set mode=push --set fanout=9");

    assert_integer(result, "facts.rounds_to_all", 7);
}

Test(gossip, fixed_rounds_are_all_run_and_promise_nothing)
{
    json_t *brief = simulated(&gossip_rumour, "-t line:9 --set rounds=2");
    json_t *ample = simulated(&gossip_rumour, "-t line:2 --set rounds=9 --set mode=push");

    assert_ok(brief);
    cr_assert(json_is_null(at(brief, "facts.rounds_to_all")));
    assert_integer(brief, "rounds", 2);
    assert_integer(ample, "messages", 1 + 2 * 8);
}

Test(gossip, survives_crashes_restarts_partitions_and_loss)
{
    for (int seed = 0; seed < 200; seed++) {
        const char *faults[] = {
            text("--at '%dms crash %d'", seed * 7, seed % 8),
            text("--at '0ms crash %d after %d sends'", seed % 3, 1 + seed % 5),
            text("--at '%dms crash %d' --at '%dms restart %d'", seed, seed % 7, seed * 9, seed % 7),
            text("--at '%dms partition 0,1,2/3,4,5,6,7'", seed * 3),
            "--channel raw --loss 40% --duplicate 20% --reorder 20% --corrupt 5%"};

        assert_ok(simulated(&gossip_rumour, "-t random:8,0.3 --seed %d --set mode=%s %s", seed,
                            modes[seed % 3], faults[seed % 5]));
    }
}

Test(gossip, a_rumour_outlives_its_teller)
{
    json_t *result = simulated(&gossip_rumour, "-t line:4 --at '1ms crash 0'");

    assert_integer(result, "nodes.3.informed", true);
}

Test(gossip, taking_a_question_for_the_rumour_is_caught)
{
    struct asynet_algorithm broken = with_handler(&gossip_rumour, "ask", gossip_rumour.messages[0].receive);

    assert_violates(simulated(&broken, "-t line:5"), "not-from-nowhere");
}

Test(gossip, a_run_that_cannot_succeed_is_given_up)
{
    json_t *result = simulated(&gossip_rumour, "-t line:4 --byzantine 1:silent");

    assert_violates(result, "all-informed");
    assert_contains(text_at(result, "report"), "given up");
}

static void assert_averages(const json_t *result, double epsilon)
{
    int64_t nodes = integer(result, "topology.nodes"), sum = 0;
    double error = 0;

    assert_ok(result);
    for (int node = 0; node < nodes; node++)
        sum += integer(result, "nodes.%d.input", node);
    for (int node = 0; node < nodes; node++)
        error = fmax(error,
                     fabs(number_at(at(result, "nodes.%d", node), "estimate") - (double)sum / (double)nodes));
    cr_assert_leq(error, epsilon, "%s", text_at(result, "repeat"));
}

Test(push_sum, every_estimate_comes_within_epsilon)
{
    for (int seed = 0; seed < 200; seed++) {
        double epsilon = pow(10, -(seed % 5));

        assert_averages(simulated(&gossip_push_sum, "%s --set epsilon=%g", some_graph(seed, 10), epsilon),
                        epsilon);
    }
}

Test(push_sum, takes_large_and_negative_inputs)
{
    assert_averages(simulated(&gossip_push_sum, "-t star:4 --inputs=-1000000000,999999999,7,-3"), 0.01);
}

Test(push_sum, the_reliable_channel_keeps_the_mass)
{
    for (int seed = 1; seed <= 10; seed++)
        assert_averages(simulated(&gossip_push_sum, "-t ring:4 --seed %d --loss 25%% --duplicate 20%%", seed),
                        0.01);
    assert_averages(simulated(&gossip_push_sum, "-t ring:4 --at '50ms partition 0,1/2,3' --at '2s heal'"),
                    0.01);
}

Test(push_sum, refuses_senseless_settings)
{
    assert_contains(simulation_error(&gossip_push_sum, 2, "--delay 50ms --set period=9ms"), "largest delay");
    assert_contains(simulation_error(&gossip_push_sum, 2, "--set epsilon=0"), "above 0");
    assert_contains(simulation_error(&gossip_push_sum, 2, "--set epsilon=1e-15"), "resolves no epsilon");
}

static void add_twice(struct asynet_node *node, asynet_port from, const void *body)
{
    for (int time = 0; time < 2; time++)
        gossip_push_sum.messages[0].receive(node, from, body);
}

Test(push_sum, making_mass_is_caught_and_never_overflows)
{
    struct asynet_algorithm broken = with_handler(&gossip_push_sum, "share", add_twice);
    json_t *result = simulated(&broken, "-t line:5");

    assert_violates(result, "mass-conserved");
    assert_violates(result, "converges");
}

Test(push_sum, the_share_that_spoils_the_mass_is_named_and_marked)
{
    static const char *const cases[][2] = {{"--loss", "a share from 1 to 5 was lost"},
                                           {"--duplicate", "a share from 1 to 5 came twice"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *result =
            simulated(&gossip_push_sum, "-t complete:8 --delay 10ms --channel raw %s 20%%", cases[i][0]);

        assert_text(result, "properties.0.name", "mass-conserved");
        assert_contains(text_at(at(result, "properties.0"), "detail"), cases[i][1]);
        assert_integer(result, "properties.0.witnesses.1.message",
                       integer(result, "properties.2.witnesses.0.message"));
    }
    assert_contains(text_at(simulated(&gossip_push_sum, "--at '100ms crash 3'"), "report"),
                    "), after node 3 crashed");
}

Test(push_sum, every_fault_ends_the_run_and_spoils_the_average)
{
    static const char *const faults[] = {"--at '120ms crash 1'",
                                         "--at '120ms restart 1'",
                                         "--byzantine 1:silent",
                                         "--channel raw --loss 90%",
                                         "--channel raw --corrupt 10%",
                                         "--channel raw --duplicate 50%",
                                         "--at '120ms partition 0,1/2,3,4'"};

    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        json_t *result = simulated(&gossip_push_sum, "-t ring:5 --inputs 0,90,10,20,70 %s", faults[i]);

        cr_assert_str_neq(verdict(result, "converges"), "holds", "%s", text_at(result, "repeat"));
        assert_contains(text_at(result, "report"), "Assumption broken");
    }
}
