#include "tests/support.h"

#define OPENING "asynet run spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=1s"
#define ENDLESS "asynet run spanning-tree -t line:3 --delay 100s --trace t.jsonl"

static void assert_chain(const json_t *result, const char *net)
{
    assert_ok(result);
    assert_text(result, "net", net);
    assert_integer(result, "messages", 7);
    assert_integer(result, "facts.breadth_first", false);
    for (int node = 1; node < 6; node++)
        assert_text(result, text("nodes.%d.parent", node), text("%d", node - 1));
}

Test(real, the_long_way_wins_in_namespaces_on_loopback_and_without_root)
{
    assert_chain(expect(0, OPENING " --json").json, "netns");
    assert_chain(expect(0, OPENING " --json --net udp").json, "udp");
    assert_chain(expect(0, "as_ordinary_user; " OPENING " --json --net netns").json, "netns");
    assert_text(expect(0, "asynet run spanning-tree -t ring:6 --delay 150ms --json").json, "nodes.5.parent",
                "0");
}

Test(real, gives_the_simulators_tree_where_paths_differ_enough)
{
    const char *options = "-t a-b,a-c,b-d,c-d,a-d --delay 20ms --link a-b:delay=400ms --link a-d:delay=700ms";

    cr_assert(json_equal(at(expect(0, "asynet run spanning-tree %s --json", options).json, "nodes"),
                         at(simulated(&spanning_tree, "%s", options), "nodes")));
}

static void run_catalogue_on(const char *net)
{
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++) {
        const char *margin = algorithm->model.timing == ASYNET_TIMED_ROUNDS ? "--round-time 400ms"
                             : algorithm == &swim ? "--set timeout=150ms --set periods=2"
                             : algorithm->model.timing == ASYNET_TIMEOUTS ? "--set timeout=1s"
                                                                          : "";
        json_t *result =
            expect(0, "asynet run %s --net %s --delay 1ms..5ms %s --json --trace t.jsonl | tee real",
                   algorithm->name, net, margin)
                .json;

        assert_ok(result);
        cr_assert_gt(integer(result, "wire.datagrams"), 0);
        expect(0, "asynet replay t.jsonl --json | cmp - real");
    }
}

Test(real, the_whole_catalogue_passes_and_replays_from_namespaces)
{
    run_catalogue_on("netns");
}

Test(real, the_whole_catalogue_passes_and_replays_from_loopback)
{
    run_catalogue_on("udp");
}

Test(real, the_channel_hides_damage_and_a_raw_one_does_not)
{
    json_t *result =
        expect(
            0,
            "asynet run spanning-tree -t grid:10x10 --loss 20%% --duplicate 10%% --reorder 25%% --corrupt 2%% --jitter 5ms --json")
            .json;

    assert_ok(result);
    cr_assert_gt(integer(result, "wire.retransmissions"), 0);
    assert_contains(expect(1, "asynet run spanning-tree -t grid:4x4 --loss 50%% --channel raw").out,
                    "\"every message sent is received\", is broken");
}

Test(real, one_node_and_two_work_side_by_side)
{
    json_t *results = json_lines(
        expect(0, "for n in 1 2; do asynet run spanning-tree -t line:$n --json >$n & done; wait; cat 1 2")
            .out);

    assert_ok(at(results, "0"));
    assert_integer(at(results, "1"), "messages", 1);
}

Test(real, each_node_is_a_named_process_in_its_own_namespace)
{
    const char *out =
        expect(
            0, ENDLESS
            " & await has_processes '^asynet node' 3\n"
            "for p in $(processes_here '^asynet node'); do cat /proc/$p/comm; done | sort\n"
            "for p in $$ $(processes_here '^asynet node'); do readlink /proc/$p/ns/net; done | sort -u | wc -l; kill $!; wait $!; true")
            .out;

    cr_assert_str_eq(out, "asynet node 0\nasynet node 1\nasynet node 2\n4\n");
}

Test(real, nothing_is_left_however_it_ends)
{
    static const struct {
        const char *ending, *message;
        int status;
    } cases[] = {
        {"kill -INT -- -$!", "interrupted by Ctrl-C", 3},
        {"kill -TERM $!", "interrupted by SIGTERM", 3},
        {"kill -KILL $(processes_here '^asynet node 1')", "node 1 died: its process was killed by SIGKILL",
         3},
        {"kill -KILL $!", "", 137},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct shell run =
            expect(cases[i].status, "set -m; " ENDLESS " & await has_processes '^asynet node' 3; %s; wait $!",
                   cases[i].ending);

        assert_contains(run.err, cases[i].message);
        cr_assert_str_empty(expect(0, "await has_processes asynet 0; ls").out);
    }
    assert_contains(expect(3, ENDLESS " --timeout 500ms").err, "timed out after 500 ms");
    cr_assert_str_empty(expect(0, "processes_here asynet; ls").out);
}

Test(real, without_namespaces_auto_falls_back_and_a_choice_fails)
{
    struct shell run = expect(0, "without_namespaces " OPENING " --json");

    assert_chain(run.json, "udp");
    assert_contains(run.err, "using --net udp, as this system denies namespaces");
    assert_contains(expect(3, "without_namespaces " OPENING " --net netns").err, "sysctl");
    assert_contains(expect(3, "without_namespaces " OPENING " --shaper netem").err, "--shaper netem");
    assert_text(expect(0, "without_namespaces asynet doctor --json").json, "net", "udp");
}

Test(real, doctor_foretells_the_shaper)
{
    json_t *doctor = expect(0, "asynet doctor --json").json;

    assert_text(expect(0, "asynet run spanning-tree -t line:2 --json").json, "shaper",
                text_at(doctor, "shaper"));
    assert_contains(
        expect(flag_at(doctor, "netem") ? 0 : 3, "asynet run spanning-tree -t line:2 --shaper netem").err,
        flag_at(doctor, "netem") ? "" : "modprobe sch_netem");
}

Test(real, too_few_open_files_are_told_before_the_run)
{
    assert_contains(expect(3, "ulimit -n 100; asynet run spanning-tree -t grid:10x10").err, "open files");
}

Test(real, a_crash_is_a_sigkill_and_what_was_sent_still_arrives)
{
    json_t *result =
        expect(
            0,
            "asynet run reliable-multicast -t complete:3 --set senders=0 --delay 1500ms --at '0ms crash 0 after 1 sends' --json &\n"
            "await has_processes '^asynet node 2' 1 && await has_processes '^asynet node 0' 0 && has_processes '^asynet node' 2 && wait $!")
            .json;

    assert_ok(result);
    assert_integer(result, "nodes.0.crashed", true);
    assert_integer(result, "messages", 5);
}

Test(real, faults_do_what_they_do_in_the_simulator)
{
    static const char *const cases[] = {
        "--at '0ms partition 2,3'",
        "--at '0ms partition 2,3' --at '700ms heal'",
        "--at '0ms crash 1' --at '300ms restart 1'",
        "--at '900ms restart 3'",
        "--at '0ms link 0-1:delay=900ms'",
        "--channel raw --at '0ms drop 0-1'",
        "--channel raw --at '0ms hold 0-1 900ms search'",
        "--link 0-1:delay=5s --link 0-3:delay=5s --until 400ms",
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *options = text("-t ring:4 --delay 10ms --link 0-3:delay=400ms %s", cases[i]);
        json_t *expected = simulated(&spanning_tree, "%s", options);
        json_t *result = expect(!flag_at(expected, "ok"),
                                "asynet run spanning-tree %s --json --trace t.jsonl | tee real", options)
                             .json;

        cr_assert(json_equal(at(result, "nodes"), at(expected, "nodes")), "%s", options);
        assert_integer(result, "stopped", integer(expected, "stopped"));
        expect(0, "cmp <(asynet replay t.jsonl --json) real");
    }
}
