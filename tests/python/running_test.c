#include "tests/support.h"

#define TREE "\"$DATA/python/tree.py\""
#define KINDS "\"$DATA/python/kinds.py\""
#define FEATURES "\"$DATA/python/features.py\""
#define EXACT "\"$DATA/python/exact.py\""
#define SHALLOW "\"$DATA/python/shallow.py\""

static void assert_json(const json_t *result, const char *path, const char *expected)
{
    char *found = json_dumps(at(result, "%s", path), JSON_COMPACT | JSON_ENCODE_ANY);

    cr_assert_str_eq(found ? found : "nothing", expected, "%s is %s", path, found);
    free(found);
}

Test(python, a_file_runs_on_every_network_and_a_real_run_replays)
{
    for (const char *const *net = (const char *[]){"sim", "udp", "netns", NULL}; *net; net++) {
        json_t *result =
            expect(0, "asynet run " TREE " --net %s --delay 1ms --json --trace t.jsonl", *net).json;

        assert_ok(result);
        assert_integer(result, "messages", 7);
        cr_assert_str_eq(verdict(result, "parents_are_neighbours"), "holds");
        if (strcmp(*net, "netns") == 0)
            cr_assert(
                json_equal(at(result, "nodes"), at(expect(0, "asynet replay t.jsonl --json").json, "nodes")));
    }

    const char *trace = expect(0, "asynet view t.jsonl && cat t.jsonl").out;

    assert_contains(trace, "\"type\":\"search\",\"body\":{\"depth\":1}");
    assert_contains(trace, "\"state\":{\"parent\":\"0\",\"depth\":1}");
    cr_assert_str_empty(expect(0, "processes_here python").out);
}

Test(python, the_tree_and_its_count_are_those_of_the_catalogue_for_100_seeds)
{
    const char *sweep = "asynet sweep %s -t grid:4x4 --seeds 100 --json";
    json_t *ours = json_lines(expect(0, sweep, TREE).out),
           *theirs = json_lines(expect(0, sweep, "spanning-tree").out);

    cr_assert_eq(json_array_size(ours), 100);
    for (size_t seed = 0; seed < 100; seed++) {
        const json_t *our = json_array_get(ours, seed), *their = json_array_get(theirs, seed);

        assert_integer(our, "messages", integer(their, "messages"));
        for (int node = 0; node < 16; node++)
            cr_assert(json_equal(at(our, "nodes.%d.parent", node), at(their, "nodes.%d.parent", node)));
    }
}

Test(python, a_search_counts_the_trees)
{
    json_t *result = expect(0, "asynet explore " TREE " -t complete:4 --jobs 1 --timeout 5min --json").json;

    assert_integer(result, "outcomes", 16);
    assert_json(result, "checked", "[\"spanning-tree\",\"parents_are_neighbours\"]");
    assert_integer(expect(0, "asynet explore " TREE " -t complete:5 --jobs 1 --timeout 5min --json").json,
                   "outcomes", 125);
}

Test(python, ranks_run_a_file_across_hosts)
{
    assert_ok(expect(0, "port=$(free_port)\n"
                        "rank() { asynet node " TREE
                        " --delay 1ms --coordinator 127.0.0.1:$port --rank $1/2 --json; }\n"
                        "rank 1 & rank 0 && wait $!")
                  .json);
}

Test(python, sets_dicts_and_dataclasses_are_the_same_in_every_process)
{
    json_t *simulated = expect(0, "PYTHONHASHSEED=1 asynet run " KINDS " --net sim --json").json;
    json_t *real = expect(0, "PYTHONHASHSEED=2 asynet run " KINDS
                             " --net udp --delay 1ms --json --trace t.jsonl && asynet replay t.jsonl >&2")
                       .json;

    assert_ok(real);
    cr_assert(json_equal(at(simulated, "nodes"), at(real, "nodes")));
    assert_json(real, "nodes.2.status", "\"leader\"");
    assert_json(real, "nodes.2.heard", "[\"node 0\",\"node 1\"]");
    assert_json(real, "nodes.2.ballots", "[{\"number\":0,\"owner\":\"0\"},{\"number\":1,\"owner\":\"1\"}]");
    /* Each of the six messages has come or not, and the order in which they came leaves no trace. */
    json_t *search = expect(0, "asynet explore " KINDS " --no-reduction --jobs 1 --timeout 5min --json").json;

    assert_integer(search, "outcomes", 1);
    assert_integer(search, "states", 3 + 64);
}

Test(python, a_search_tries_the_draws_of_remembered_steps)
{
    /* Three coins, and at each node two orders of arrival. */
    assert_integer(expect(0, "asynet explore " FEATURES " --jobs 1 --timeout 5min --json").json, "outcomes",
                   8 * 8);
}

Test(python, faults_reach_a_node_in_python)
{
    json_t *result =
        expect(0, "asynet run " FEATURES
                  " -t complete:4 --net sim --delay 10ms --json --trace t.jsonl --byzantine 2:always=9 "
                  "--at '0ms crash 0 after 2 sends' --at '50ms crash 3' --at '60ms restart 3' "
                  "--clock 1:offset=40ms --set reads-clock=yes")
            .json;

    assert_integer(result, "nodes.0.sent", 2);
    assert_json(result, "nodes.1.coins.2", "[9,7]");
    assert_json(result, "nodes.1.born_ms", "40.0");
    assert_json(result, "nodes.3.coins", "{}");

    const char *trace = expect(0, "asynet replay t.jsonl >&2 && cat t.jsonl").out;

    assert_contains(trace, "\"last\":null");
    assert_contains(trace, "\"side\":\"heads\"");
    assert_contains(trace, "\"caption\":[{\"field\":\"coin\"}]");
}

Test(python, snapshots_and_background_work_survive_a_bad_link)
{
    json_t *result = expect(0, "asynet run " FEATURES " --net sim --delay 10ms --loss 20%% --json "
                               "--set side=tails --set beats-wanted=50")
                         .json;

    assert_ok(result);
    assert_json(result, "nodes.0.caught", "[[\"1\",\"toss\",7],[\"2\",\"toss\",7]]");
    cr_assert_geq(integer(result, "nodes.2.beats"), 50);
    cr_assert_leq(integer(result, "nodes.2.beats"), 51);
}

Test(python, any_file_can_be_snapshotted)
{
    json_t *result = expect(0, "asynet run " TREE " --net sim --delay 10ms --snapshot 5ms --json").json;

    assert_ok(result);
    assert_json(result, "nodes.1.snapshot.state", "{\"parent\":\"0\",\"depth\":1}");
}

Test(python, the_examples_elect_in_rounds_and_with_timers)
{
    const char *floodmax = "\"$SOURCE/examples/floodmax.py\"", *bully = "\"$SOURCE/examples/bully.py\"";
    json_t *result = expect(0, "asynet run %s --net udp --delay 1ms --uids shuffled --json", floodmax).json;

    assert_ok(result);
    assert_integer(result, "messages", 5 * 12);
    assert_text(expect(0, "asynet run %s --net sim --at '0ms crash 4' --json", bully).json, "facts.leader",
                "3");
    cr_assert_str_eq(
        verdict(expect(1, "asynet run %s --net sim --delay 200ms --json", bully).json, "one-leader"),
        "violated");
}

Test(python, an_instructors_checks_judge_both_languages)
{
    for (const char *const *algorithm = (const char *[]){"spanning-tree", TREE, NULL}; *algorithm;
         algorithm++) {
        json_t *result =
            expect(1, "asynet explore %s -t complete:3 --checks " SHALLOW " --json --trace t.jsonl",
                   *algorithm)
                .json;

        assert_text(result, "violated", "shallow");
        cr_assert_str_eq(verdict(result, "root_has_no_parent"), "holds");
    }
    assert_contains(expect(1, "asynet replay t.jsonl").out,
                    "shallow.py:13: `node.is_root or node.parent == node.root` is false");
    expect(0, "asynet sweep \"$SOURCE/examples/my_tree.c\" -t star:4 --seeds 5 --checks " SHALLOW);
    assert_refused("echo 'x = 1' >none.py; asynet run spanning-tree --checks none.py",
                   "no function under @invariant");
}

Test(python, an_instructors_checks_see_values_as_they_are)
{
    json_t *result = expect(0, "asynet run " EXACT
                               " --checks \"$DATA/python/exact_checks.py\" --set retries=4 --net sim --json")
                         .json;

    cr_assert_str_eq(verdict(result, "as_they_are"), "holds");
}

Test(python, a_float_is_written_so_that_it_reads_back_the_same)
{
    const char *exact = "\"sum\":[0.30000000000000004,0.1,1e22,0.3333333333333333,\"0.10000000000000001\"]";

    assert_contains(expect(0, "asynet run " EXACT " --net sim --json --trace t.jsonl --html p.html").out,
                    exact);
    assert_contains(expect(0, "asynet replay t.jsonl >&2 && cat t.jsonl").out, exact);
    assert_contains(expect(0, "cat p.html").out, exact);
    assert_contains(expect(0, "asynet sweep " EXACT " --seeds 1 --json").out, exact);
}

Test(python, an_invariant_that_was_not_checked_throughout_gets_no_tick)
{
    cr_assert_str_eq(verdict(expect(0, "asynet run " TREE " -t ring:501 --net sim --summary").json,
                             "parents_are_neighbours"),
                     "undecided");
}
