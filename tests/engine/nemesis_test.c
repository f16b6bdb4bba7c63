#include "tests/support.h"

/* Follows a result's faults. Returns the most nodes that were down at once. */
static int most_down(const json_t *result, int *restarts)
{
    int down = 0, most = 0;
    size_t i;
    json_t *fault;

    json_array_foreach (at(result, "faults"), i, fault) {
        bool revives = strstr(text_at(fault, "at"), " restart ");

        down += !!strstr(text_at(fault, "at"), " crash ") - revives;
        *restarts += revives;
        most = down > most ? down : most;
    }
    return most;
}

Test(nemesis, the_options_that_it_prints_give_the_same_run)
{
    for (int seed = 1; seed <= 5; seed++) {
        const char *options = text("-t 'a-\"b c\",a-d,\"b c\"-d' --seed %d", seed);
        json_t *drawn = simulated(&bully, "%s --nemesis partition,crash,pause,down", options);
        const char *plan = strstr(text_at(drawn, "report"), "Nemesis:") + strlen("Nemesis:");
        json_t *typed = simulated(&bully, "%s %.*s", options, (int)strcspn(plan, "\n"), plan);

        cr_assert_geq(json_array_size(at(drawn, "faults")), 12);
        cr_assert(json_equal(at(drawn, "faults"), at(typed, "faults")) &&
                  json_equal(at(drawn, "nodes"), at(typed, "nodes")) &&
                  json_equal(at(drawn, "wire"), at(typed, "wire")));
    }
}

Test(nemesis, crashes_stay_inside_the_model)
{
    int restarts = 0, final_restarts = 0, minority = 0;

    for (int seed = 1; seed <= 20; seed++) {
        int down = most_down(simulated(&bully, "-t complete:5 --nemesis crash --seed %d", seed), &restarts);
        json_t *result = simulated(
            &sync_consensus, "-t complete:7 --set f=4 --nemesis crash --at '0ms crash 1' --seed %d", seed);

        minority = down > minority ? down : minority;
        cr_assert_eq(most_down(result, &final_restarts), 4);
        assert_ok(result);
    }
    cr_assert(minority == 2 && restarts > 0 && final_restarts == 0);
}

Test(nemesis, leaves_a_ring_in_one_piece)
{
    for (int seed = 1; seed <= 20; seed++) {
        json_t *result =
            simulated(&ring_election, "-t ring:7 --set repair=yes --nemesis crash --seed %d", seed);

        cr_assert_eq(json_array_size(at(result, "faults")), 1);
        assert_ok(result);
    }
}

Test(nemesis, mends_all_that_it_breaks)
{
    for (int seed = 0; seed < 40; seed++)
        assert_ok(simulated(&async_bfs, "%s --nemesis partition,pause,down --nemesis-interval 20ms",
                            some_graph(seed, 12)));
}

Test(nemesis, fills_three_quarters_of_a_run_that_has_a_stop)
{
    json_t *result = simulated(&bully, "--nemesis partition --nemesis-interval 1s --until 40s");
    size_t count = json_array_size(at(result, "faults"));

    cr_assert_gt(count, 50);
    cr_assert_leq(number_at(at(result, "faults.%zu", count - 1), "time_ms"), 30000);
}

Test(nemesis, a_sweep_draws_a_plan_for_each_seed)
{
    assert_contains(expect(1, "asynet sweep bully --nemesis pause --seeds 20").err, "--nemesis pause");
}

Test(nemesis, refuses_what_it_cannot_do)
{
    assert_refused("asynet run bully --nemesis flood", "partition");
    assert_refused("asynet run bully --nemesis ''", "partition");
    assert_refused("asynet run bully --nemesis-interval 1s", "needs --nemesis");
    assert_refused("asynet run bully --nemesis crash --nemesis-interval 1ms --until 60s",
                   "at most 1000 episodes");
    assert_refused("asynet run sync-consensus --set f=0 --nemesis crash", "no further faulty node");
    assert_refused("asynet run bully -t complete:1 --nemesis partition", "no link");
    assert_refused("asynet explore bully --nemesis crash", "--crashes");
}
