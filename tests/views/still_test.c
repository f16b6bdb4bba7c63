#include <math.h>
#include <unistd.h>

#include "tests/support.h"
#include "views/pictures/layout.h"

#define OPENING "asynet run spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms --net sim"
#define SPLIT "asynet run bully -t complete:5 --at '200ms partition 0,1,2/3,4' --net sim"

Test(still, rings_are_round_grids_square_and_the_tree_stands_out)
{
    const char *centres =
        "| sed -n 's/.*<circle class=\"node\" cx=\"\\([0-9.]*\\)\" cy=\"\\([0-9.]*\\)\".*/\\1 \\2/p'";

    cr_assert_str_eq(expect(0, "asynet topology a-b-c-d-a --svg - %s", centres).out,
                     "230.0 70.0\n390.0 230.0\n230.0 390.0\n70.0 230.0\n");
    cr_assert_str_eq(expect(0, "asynet topology grid:2x2 --svg - %s", centres).out,
                     "70.0 70.0\n170.0 70.0\n70.0 170.0\n170.0 170.0\n");
    cr_assert_str_eq(expect(0, "asynet topology random:20,0.2 --svg - %s | sort -u | wc -l", centres).out,
                     "20\n");
    cr_assert_str_eq(
        expect(
            0, OPENING
            " --trace t.jsonl --svg 1.svg >/dev/null; asynet view t.jsonl --svg 2.svg; cmp 1.svg 2.svg && grep -c 'class=\"tree\"' 1.svg")
            .out,
        "5\n");
}

/* The texts of one class in a picture, sorted, each followed by a bar. */
static const char *texts(const char *command, const char *kind)
{
    return expect(
               0,
               "%s --svg seen.svg >&2; sed -n 's/^<text class=\"%s\"[^>]*>\\(.*\\)<.*/\\1/p' seen.svg | LC_ALL=C sort | tr '\\n' '|'",
               command, kind)
        .out;
}

Test(still, the_headline_stands_above_and_a_violation_with_it)
{
    cr_assert_str_eq(texts(OPENING, "headline"),
                     "Not breadth-first: 0-1-2-3-4-5 (50 ms) beat the link 0-5 (200 ms).|");
    assert_contains(texts(SPLIT, "headline"), "one-leader is violated");
}

Test(still, the_headline_of_a_problem_with_weights_is_its_answer)
{
    cr_assert_str_eq(texts("asynet run ghs -t ring:4 --weight 2 --net sim", "headline"),
                     "A minimum spanning tree: 3 of the 4 links, with weight 6.|");
    cr_assert_str_eq(texts("asynet run bellman-ford -t ring:4 --weight 2 --net sim", "headline"),
                     "Every node has its shortest distance from 0, and the largest is 4.|");
}

Test(still, a_sentence_that_the_report_wraps_is_whole_in_the_headline)
{
    const char *seen =
        texts("asynet run kv-store --set consistency=causal -t complete:3 --delay 100ms --net sim "
              "--set 'script=0 write x 1; 1 at 50ms read x'",
              "headline");

    assert_contains(seen, "not linearizable");
    assert_contains(seen, "account");
}

Test(still, delays_that_differ_by_half_show_in_their_lines)
{
    const char *pens = "--svg - | sed -n 's/^<path class=\"link\".*stroke-width=\\([^>]*\\)>.*/\\1/p'";
    const char *line =
        "asynet topology line:5 --delay 10ms --link 1-2:delay=29ms --link 2-3:delay=31ms --link 3-4:delay=70ms";

    cr_assert_str_eq(expect(0, "%s %s", line, pens).out,
                     "\"4\"\n\"4\"\n\"1.5\"\n\"1.5\" stroke-dasharray=\"7 5\"\n");
    cr_assert_str_eq(texts(line, "key"), "10 ms to 29 ms|31 ms|70 ms|");
    cr_assert_str_eq(texts("asynet topology line:3 --delay 10ms --link 1-2:delay=15ms", "key"),
                     "10 ms|15 ms|");
    cr_assert_str_eq(expect(0, "asynet topology line:3 --delay 10ms --link 1-2:delay=14ms %s", pens).out,
                     "\"1.5\"\n\"1.5\"\n");
}

Test(still, a_delay_that_many_links_share_is_said_once)
{
    cr_assert_str_eq(texts("asynet topology ring:12 --delay 10ms", "key"), "");
    cr_assert_str_eq(texts("asynet topology ring:13 --delay 10ms", "key"), "Every link takes 10 ms.|");
    cr_assert_str_eq(texts("asynet topology ring:13 --delay 10ms", "delay"), "");
    cr_assert_str_eq(texts("asynet topology ring:13 --delay 10ms --link 0-1:delay=11ms", "delay"), "11 ms|");
}

Test(still, a_run_and_its_trace_give_the_network_as_the_faults_left_it)
{
    const char *same = "--trace t --svg 1.svg >/dev/null; asynet view t --svg 2.svg && cmp 1.svg 2.svg";

    expect(0, OPENING " --at '5ms link 2-1:delay=80ms,oneway' %s", same);
    assert_contains(texts("asynet view t", "delay"), "|1→2: 10 ms|200 ms|2→1: 80 ms|");
    cr_assert_str_eq(expect(0, SPLIT " %s && grep -c 'class=\"cut\"' 1.svg", same).out, "6\n");
    expect(0, SPLIT " --at '300ms heal' %s && ! grep 'class=\"cut\"' 1.svg", same);
    expect(0, "asynet run push-sum --net sim %s", same);
}

Test(still, nodes_are_shaded_by_their_progress)
{
    const char *fills =
        "--net sim --svg - | sed -n 's/^<circle class=\"node\".* fill=\"#\\(..\\).*/\\1/p' | xargs";

    /* The red in each fill. The eccentricities are 4, 3, 2, 3 and 4. */
    cr_assert_str_eq(expect(0, "asynet run diameter -t line:5 %s", fills).out, "60 aa f5 aa 60\n");
}

Test(still, the_length_of_a_list_does_not_read_as_a_value)
{
    assert_contains(texts("asynet run sync-consensus -t complete:3 --net sim --until 1ms", "caption"),
                    "|known| = 1|");
}

Test(still, nodes_that_are_each_others_parent_have_an_arrow_each)
{
    const char *view = "asynet view cycle";

    expect(
        0,
        "asynet run spanning-tree -t line:3 --net sim --trace t; sed 's/\"parent\":\"0\"/\"parent\":\"2\"/' t >cycle");
    cr_assert_str_eq(texts(view, "caption"), "on a cycle|on a cycle|");
    cr_assert_str_eq(expect(0, "sed '/class=\"node\"/,$d' seen.svg | grep -c arrowhead").out, "2\n");
    assert_contains(expect(0, "%s --dot -", view).out, "dir=both");
}

Test(still, the_witnesses_of_a_violation_are_ringed)
{
    const char *rings =
        "--svg - | sed -n 's/^<circle class=\"witness\".*#dc2626.*<title>\\(.*\\)<.title.*/\\1/p' | xargs";

    cr_assert_str_eq(shell(OPENING " --problem bfs-tree %s", rings).out, "4\n");
    cr_assert_str_eq(expect(0, OPENING " %s", rings).out, "\n");
}

Test(still, a_title_names_a_file_without_its_folder)
{
    cr_assert_str_eq(
        texts("mkdir d; printf 'source,target\\na,b\\n' >d/x.csv; asynet topology d/x.csv", "title"),
        "x.csv|");
}

/* Whether they start threads depends on their versions, so none may be loaded at all. */
Test(still, graphviz_lays_out_without_its_plug_ins_entering_this_process)
{
    struct topology star = {0};
    struct layout_plan plan;
    struct failure failure;

    for (int32_t node = 0; node < 4; node++)
        topology_add_node(&star, text("%d", node), &failure);
    for (int32_t leaf = 1; leaf < 4; leaf++)
        PUSH(star.links, (struct link){0, leaf});
    topology_finish(&star);
    cr_assert(layout_plan(&plan, &star, &failure), "%s", failure.text);
    cr_assert_gt(fmin(plan.width, plan.height), 300);
    expect(1, "grep -E 'gvplugin|pango' /proc/%d/maps", getpid());
    free(plan.points);
    topology_free(&star);
}

Test(still, without_neato_the_error_names_its_packages)
{
    assert_contains(
        expect(3, "GVBINDIR=$PWD asynet run spanning-tree -t random:8,0.4 --net sim --svg tree.svg").err,
        "libgvplugin-neato-layout8");
    expect(1, "test -e tree.svg");
}

Test(still, the_figures_of_the_manual_are_what_the_program_draws)
{
    expect(
        0,
        "\"$SOURCE/scripts/figures\" asynet . && for f in *.svg; do cmp $f \"$SOURCE/docs/$f\" || exit; done");
}
