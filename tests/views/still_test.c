#include <math.h>
#include <unistd.h>

#include "tests/support.h"
#include "views/pictures/layout.h"

#define OPENING "asynet run spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms --net sim"

Test(still, rings_are_round_grids_square_and_the_tree_stands_out)
{
    const char *centres = "| sed -n 's/.*<circle cx=\"\\([0-9.]*\\)\" cy=\"\\([0-9.]*\\)\".*/\\1 \\2/p'";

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
