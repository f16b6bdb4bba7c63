#include <stdlib.h>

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
                    "bound: B to (n - 1)B");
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

Test(sweep, a_setting_wins_over_an_option_of_its_name)
{
    const char *sweep = "asynet sweep bully -t complete:3 --delay 200ms --vary";

    assert_contains(expect(1, "%s timeout=100ms,600ms", sweep).err, "--set timeout=100ms");
    assert_contains(expect(1, "%s set.timeout=100ms", sweep).err, "one-leader is violated");
    assert_contains(expect(1, "%s timeout=100ms --vary option.timeout=50s", sweep).err, "--timeout 50s");
    expect(1, "asynet sweep -t complete:3 --delay 200ms --vary timeout=100ms --vary algorithm=bully");
    expect(0, "asynet sweep spanning-tree --vary timeout=50s,60s");
    assert_refused(text("%s timeout=1s --vary set.timeout=2s", sweep), "varied twice");
    assert_refused(text("%s option.colour=red", sweep), "no option --colour");
}

Test(sweep, a_failed_run_has_its_row_its_line_and_its_count)
{
    const char *sweep = "asynet sweep spanning-tree -t grid:60x60 --seeds 2 --vary option.timeout=1us,60s";
    const char *table = expect(3, "%s --csv s.csv --svg s.svg", sweep).out;
    json_t *lines = json_lines(expect(3, "%s --summary", sweep).out);

    assert_contains(table, "2       0");
    assert_contains(table, "(2 failed)");
    cr_assert_str_eq(
        expect(0, "python3 -c 'import csv\nfor r in csv.DictReader(open(\"s.csv\")): "
                  "print(r[\"seed\"], r[\"ok\"], r[\"height\"] != \"\", r[\"failure\"][:9], None in r)'")
            .out,
        "1 false False timed out False\n2 false False timed out False\n1 true True  False\n2 true True  False\n");
    expect(1, "grep -i nan s.svg");
    cr_assert_eq(json_array_size(lines), 4);
    assert_integer(at(lines, "1"), "ok", false);
    assert_integer(at(lines, "1"), "seed", 2);
    cr_assert_str_eq(
        expect(
            3,
            "asynet sweep spanning-tree -t grid:60x60 --timeout 1us --csv >s.csv; s=$?; wc -l <s.csv; exit $s")
            .out,
        "2\n");
}

Test(sweep, goes_on_after_a_worker_is_killed)
{
    const char *rows =
        expect(3, "asynet sweep spanning-tree -t line:2 --net udp --vary delay=50s,1ms --csv & sweep=$!\n"
                  "await pgrep -P $sweep >/dev/null && kill -9 $(pgrep -P $sweep); wait $sweep")
            .out;

    assert_contains(rows, "killed by SIGKILL");
    assert_contains(rows, "\n1ms,1,2,");
}

Test(sweep, only_a_run_that_was_decided_counts_as_ok)
{
    struct shell run = expect(0, "asynet sweep spanning-tree --until 1ms --seeds 3 --csv s.csv");

    assert_contains(run.out, "3       0");
    assert_contains(run.out, "(3 undecided)");
    assert_contains(expect(0, "cat s.csv").out, ",spanning-tree ");
    run = expect(0, "asynet sweep \"$DATA/submission.c\" --seeds 3");
    assert_contains(run.out, "(3 unchecked)");
    assert_contains(run.err, "nothing was checked");
    assert_contains(expect(0, "asynet sweep spanning-tree --seeds 3 --shard 5/8 --csv s.csv").err,
                    "nothing was checked");
    cr_assert_str_eq(expect(0, "wc -l <s.csv").out, "1\n");
}

Test(sweep, a_full_disk_leaves_whole_rows)
{
    for (const char *const *output =
             (const char *[]){"--csv disk/s", "--csv >disk/s", "--summary >disk/s", NULL};
         *output; output++)
        assert_contains(
            expect(
                3,
                "mkdir -p disk; unshare -rm bash -c 'mount -t tmpfs -o size=4k none disk; asynet sweep spanning-tree --seeds 5000 %s\n"
                "status=$?; test -s disk/s && test -z \"$(tail -c 1 disk/s)\" && exit $status'",
                *output)
                .err,
            "No space left");
}
