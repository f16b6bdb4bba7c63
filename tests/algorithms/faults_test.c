/* Under any fault, a run of the catalogue ends, and a violation comes with the assumption that was broken. */
#include <stdlib.h>

#include "tests/support.h"

static const char *some_fault(unsigned *state)
{
    static const int times_ms[] = {0, 0, 1, 10, 11, 30, 100, 230, 450};
    int at_ms = times_ms[rand_r(state) % COUNT_OF(times_ms)], node = rand_r(state) % 3;
    int later_ms = at_ms + 1 + times_ms[rand_r(state) % COUNT_OF(times_ms)];

    switch (rand_r(state) % 9) {
    case 0:
        return text("--at '%dms crash %d'", at_ms, node);
    case 1:
        return text("--at '%dms crash %d after %d sends'", at_ms, node, 1 + rand_r(state) % 4);
    case 2:
        return text("--at '%dms crash %d' --at '%dms restart %d'", at_ms, node, later_ms, node);
    case 3:
        return text("--at '%dms partition 0/1,2'", at_ms);
    case 4:
        return text("--at '%dms partition 0,1/2' --at '%dms heal'", at_ms, later_ms);
    case 5:
        return text("--at '%dms pause %d'", at_ms, node);
    case 6:
        return text("--at '%dms pause %d' --at '%dms resume %d'", at_ms, node, later_ms, node);
    case 7:
        return text("--at '%dms down 0-2' --at '%dms up 0-2'", at_ms, later_ms);
    default:
        return "";
    }
}

static void assert_explained(const json_t *result)
{
    if (!flag_at(result, "ok") && !json_array_size(at(result, "broken_assumptions")))
        cr_assert_fail("no assumption is named: %s\n%s", text_at(result, "repeat"),
                       text_at(result, "report"));
}

Test(faults, every_run_ends_and_every_violation_is_explained)
{
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++)
        for (unsigned seed = 0; seed < 24; seed++) {
            unsigned state = seed;
            bool may_snapshot = algorithm != &async_opt_floodmax && strcmp(algorithm->name, "snapshot") != 0;
            const char *first = some_fault(&state), *second = some_fault(&state);

            assert_explained(simulated(algorithm, "-t complete:3 --seed %u %s %s %s %s", seed,
                                       seed % 3 ? "" : "--delay 0ms",
                                       may_snapshot && seed % 2 ? "--snapshot 10ms" : "", first, second));
        }
}

Test(faults, a_setting_that_takes_a_safeguard_away_is_named)
{
    const struct {
        const struct asynet_algorithm *algorithm;
        const char *options, *property, *cause;
    } cases[] = {
        {&kv_store,
         "-t complete:3 --set consistency=causal --set gossip=0ms --at '0ms crash 0 after 1 sends'",
         "convergence", "gossip is off"},
        {&kv_store, "--set consistency=eventual --set gossip=0ms --link 0-2:loss=100%", "convergence",
         "gossip is off"},
        {&reliable_multicast, "--set senders=0 --set relay=no --at '0ms crash 0 after 1 sends'", "agreement",
         "relay is off"},
        {&causal_multicast, "-t complete:3 --seed 423 --set hold-back=no", "causal-order",
         "hold-back is off"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *result = simulated(cases[i].algorithm, "%s", cases[i].options);

        assert_violates(result, cases[i].property);
        assert_contains(text_of(at(result, "broken_assumptions.0")), cases[i].cause);
    }
}

Test(faults, a_quorum_is_made_of_direct_links)
{
    json_t *result = simulated(&kv_store, "-t complete:4 --link 0-1:loss=100%% --link 0-2:loss=100%%");

    assert_integer(result, "ok", true);
    assert_contains(text_at(result, "report"), "1 client with no majority in reach");
}

Test(faults, a_restart_leaves_a_snapshot_undecided)
{
    json_t *result = simulated(
        &bully, "-t complete:4 --delay 10ms --snapshot 0ms --at '10ms crash 2' --at '11ms restart 2'");

    assert_integer(result, "ok", true);
    cr_assert_str_eq(verdict(result, "consistent-cut"), "undecided");
    assert_contains(text_of(at(result, "broken_assumptions.0")),
                    "no node restarts once a snapshot has begun");
    assert_ok(simulated(&bully, "-t complete:4 --delay 10ms --snapshot 50ms --at '11ms restart 2'"));
}

Test(faults, a_snapshot_that_misses_a_lost_message_earns_no_tick)
{
    json_t *result = simulated(
        &paxos, "-t complete:3 --delay 10ms --snapshot 5ms --channel raw --at '0ms drop 1-2 prepare'");

    cr_assert_str_eq(verdict(result, "consistent-cut"), "undecided");
    assert_contains(text_of(at(result, "broken_assumptions.0")), "a snapshot has reliable FIFO channels");
}

Test(faults, idle_rounds_without_delay_let_the_clock_reach_a_snapshot)
{
    static const char *const networks[] = {"-t line:3", "-t ring:4 --directed", "-t line:3 --duplicate 50%",
                                           "-t line:3 --at '5ms link 0-1:delay=50ms'"};

    for (size_t i = 0; i < COUNT_OF(networks); i++) {
        json_t *result = simulated(&sync_bfs, "%s --delay 0ms --snapshot 10ms", networks[i]);

        assert_ok(result);
        cr_assert_str_eq(verdict(result, "consistent-cut"), "holds");
    }
}

Test(faults, paxos_ends_when_it_cannot_decide_and_says_why)
{
    static const char *const cases[][2] = {
        {"-t complete:3 --at '0ms crash 1' --at '0ms crash 2'", "a majority stays up"},
        {"--set backoff=no --at '0ms crash 2' --at '0ms crash 3' --at '0ms crash 4'", "a majority stays up"},
        {"-t complete:4 --at '0ms partition 0,1/2,3'", "a majority stays up"},
        {"--at '0ms partition 0,1/2,3,4'", "some stayed cut"},
        {"-t complete:3 --byzantine 1:silent --byzantine 2:silent", "is Byzantine"},
        {"-t complete:3 --delay 60ms --set backoff=no --set timeout=10ms", "with luck a ballot gets through"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *result = simulated(&paxos, "%s", cases[i][0]);

        assert_violates(result, "termination");
        assert_contains(text_at(result, "report"), cases[i][1]);
    }
}

Test(faults, ben_or_ends_when_a_traitor_keeps_it_from_deciding)
{
    json_t *result =
        simulated(&ben_or, "--seed 826 --delay 10ms --at '700ms crash 4' --byzantine 1:two-faced");

    assert_violates(result, "termination");
    assert_contains(text_of(at(result, "broken_assumptions.0")), "node 1 is Byzantine");
}

Test(faults, paxos_sees_a_long_duel_through)
{
    assert_ok(simulated(&paxos, "-t complete:3 --delay 1s --set backoff=no"));
}

Test(faults, paxos_waits_for_a_majority_that_is_to_come_back)
{
    assert_ok(simulated(&paxos, "-t complete:4 --at '0ms partition 0,1/2,3' --at '20s heal'"));
    cr_assert_str_eq(
        verdict(simulated(&paxos, "-t complete:2 --at '0ms crash 1' --until 60s"), "termination"),
        "undecided");
}
