#include "tests/support.h"

Test(sweep, shows_where_the_tree_stops_being_breadth_first)
{
    json_t *
        rows = json_lines(
           expect(
               0,
               "asynet sweep spanning-tree -t ring:6 --delay 10ms --vary 'link.0-5.delay=5ms..0.095s:10ms' --json")
               .out),
       *row;
    size_t i;

    cr_assert_eq(json_array_size(rows), 10);
    json_array_foreach (rows, i, row) {
        assert_integer(row, "links.5.delay_ms", 5 + 10 * i);
        assert_integer(row, "facts.breadth_first", 5 + 10 * i < 30);
    }
}

Test(sweep, lists_survive_commas_and_jobs_and_shards_change_no_row)
{
    expect(
        0,
        "s() { asynet sweep floodmax --vary 'topology=random:8,0.3 ring:4..8:4' --vary loss=0%%,5%% --vary diameter=9,12 --seeds 1..5 --csv \"$@\"; }\n"
        "s -j 1 >1.csv; s -j 3 >3.csv; cmp 1.csv 3.csv && (($(wc -l <1.csv) == 61)) && grep -q '^\"random:8,0.3\",\"5%%\",12,5,8,' 1.csv || exit 1\n"
        "for from in 0 1; do for i in 0 1 2; do s --shard $((i + from))/3 | tail -n +2; done | sort | cmp - <(tail -n +2 1.csv | sort) || exit 1; done");
}

Test(sweep, a_violation_prints_the_command_that_repeats_it)
{
    struct shell run = expect(1, "asynet sweep spanning-tree --channel raw --vary loss=0%%,30%% --seeds 10");
    const char *command = strstr(run.err, "asynet run");

    assert_contains(run.out, "0%        10      10");
    cr_assert_not_null(command);
    expect(1, "%.*s", (int)strcspn(command, "\n"), command);
}

Test(sweep, plots_the_bound_and_runs_on_real_networks)
{
    assert_contains(expect(0, "asynet sweep async-bfs --vary topology=ring:4..12:4 --svg -").out,
                    "dashed: the bound, B to (n - 1)B");
    assert_text(
        at(json_lines(expect(0, "asynet sweep spanning-tree --net netns --seeds 2 --summary").out), "1"),
        "net", "netns");
}

Test(sweep, bad_input_leaves_an_old_file_alone)
{
    assert_refused("echo old >s.csv; asynet sweep spanning-tree --vary colour=red,blue --csv s.csv",
                   "colour");
    assert_refused("asynet sweep spanning-tree --vary delay=9ms..1ms:1ms --csv s.csv", "goes upwards");
    assert_refused("asynet sweep spanning-tree --seeds 1..999999999 --csv s.csv", "more than 1,000,000");
    cr_assert_str_eq(expect(0, "cat s.csv").out, "old\n");
}

Test(sweep, the_examples_answer_their_questions)
{
    assert_contains(expect(0, "\"$SOURCE/examples/when-does-it-flip\"").out, "breadth_first");
    assert_contains(expect(0, "\"$SOURCE/examples/how-often-on-a-grid\" 20").out, "grid:6x6");
    assert_contains(expect(0, "\"$SOURCE/examples/what-does-bfs-cost\" 2").out, "layered-bfs");
}
