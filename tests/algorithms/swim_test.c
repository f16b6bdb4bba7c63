#include "algorithms/gossip/swim/state.h"
#include "tests/support.h"

static double mean_fact(const char *fact, int seeds, const char *options)
{
    double sum = 0;

    for (int seed = 1; seed <= seeds; seed++)
        sum += number_at(at(simulated(&swim, "%s --seed %d", options, seed), "facts"), fact);
    return sum / seeds;
}

Test(swim, the_members_are_the_live_nodes_on_either_channel)
{
    for (int seed = 1; seed <= 40; seed++) {
        int n = 3 + seed % 9;
        json_t *result = simulated(
            &swim,
            "-t complete:%d --seed %d --channel %s --set suspicion=%s --at '%dms crash 0' --at '1s crash 1 after 2 sends'",
            n, seed, seed % 2 ? "raw" : "reliable", seed % 3 ? "yes" : "no", 37 * seed);

        assert_ok(result);
        assert_integer(result, "facts.false_positives", 0);
        for (int node = 2; node < n; node++) {
            cr_assert_eq(json_array_size(at(result, "nodes.%d.members", node)), (size_t)n - 2);
            assert_text(result, text("nodes.%d.members.0", node), "2");
        }
    }
}

Test(swim, every_crash_becomes_known_whatever_else_goes_wrong)
{
    for (int seed = 1; seed <= 60; seed++)
        assert_integer(
            simulated(
                &swim,
                "--seed %d --nemesis crash,pause,partition,down --channel raw --loss 20%% --duplicate 30%% --reorder 10%% --set k=%d",
                seed, seed % 4),
            "ok", true);
}

Test(swim, load_and_detection_stay_level_while_spreading_grows_slowly)
{
    const char *few = "-t complete:8 --delay 10ms --at '500ms crash 3'",
               *many = "-t complete:64 --delay 10ms --at '500ms crash 3'";
    double growth = mean_fact("spread_ms", 8, many) / mean_fact("spread_ms", 8, few);

    cr_assert(mean_fact("load", 2, many) >= 1.9 && mean_fact("load", 2, many) <= mean_fact("load", 2, few));
    cr_assert_lt(mean_fact("detected_ms", 8, many), 1.5 * mean_fact("detected_ms", 8, few));
    cr_assert(growth > 1 && growth < 4, "%f", growth);
}

Test(swim, a_thousand_nodes_learn_of_a_crash_at_two_messages_a_period)
{
    json_t *result =
        expect(0, "asynet run swim -t complete:1000 --net sim --at '500ms crash 3' --summary").json;

    assert_ok(result);
    cr_assert_float_eq(number_at(at(result, "facts"), "load"), 2, 0.05);
}

Test(swim, helpers_and_suspicion_each_save_live_nodes)
{
    const char *lossy = "-t complete:16 --channel raw --loss 20%";
    double neither = mean_fact("false_positives", 10, text("%s --set k=0 --set suspicion=no", lossy));
    double helpers = mean_fact("false_positives", 10, text("%s --set suspicion=no", lossy));

    cr_assert(neither > 12 && helpers < neither &&
              mean_fact("false_positives", 10, text("%s --set periods=20", lossy)) < helpers / 4);
}

Test(swim, finds_a_killed_process_and_forgives_a_stopped_one)
{
    json_t *result =
        expect(
            0,
            "asynet run swim -t complete:4 --delay 1ms --set timeout=60ms --set repeats=12 --channel raw "
            "--at '100ms crash 3' --at '0ms pause 2' --at '800ms resume 2' --json --trace t.jsonl | tee real")
            .json;

    assert_ok(result);
    cr_assert_eq(json_array_size(at(result, "nodes.0.members")), 3);
    cr_assert_gt(integer(result, "facts.refutations"), 0);
    expect(0, "asynet replay t.jsonl --json | cmp - real");
}

static void ignore(struct asynet_node *node, asynet_port from, const void *body)
{
}

static void answer_twice(struct asynet_node *node, asynet_port from, const void *body)
{
    swim.messages[PING].receive(node, from, body);
    swim.messages[PING].receive(node, from, body);
}

static void forgive_silence(struct asynet_node *node)
{
    ((struct state *)asynet_state(node))->target = ASYNET_NO_NODE;
}

Test(swim, each_property_fails_on_a_broken_variant)
{
    struct asynet_algorithm deaf = with_handler(&swim, "ack", ignore),
                            mute = with_handler(&swim, "ping", ignore),
                            chatty = with_handler(&swim, "ping", answer_twice), trusting = swim;

    trusting.timers =
        (const struct asynet_timer_type[]){swim.timers[PERIOD], {"no-ack", forgive_silence, true}, {0}};
    assert_violates(simulated(&deaf, "-t complete:2 --set suspicion=no"), "accuracy");
    assert_violates(simulated(&mute, "-t complete:2 --set suspicion=no"), "accuracy");
    cr_assert_str_eq(
        verdict(simulated(&deaf, "-t complete:8 --set suspicion=no --at '1s partition 0,1,2,3'"), "accuracy"),
        "violated");
    assert_violates(simulated(&chatty, "-t complete:2 --set k=0"), "level-load");
    assert_violates(simulated(&trusting, "-t complete:2 --at '0ms crash 1'"), "completeness");
}
