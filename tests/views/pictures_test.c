#include <math.h>
#include <unistd.h>

#include "tests/support.h"
#include "views/pictures/layout.h"

#define OPENING "asynet run spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms --net sim"
#define NASTY "</script><b>\"=1+1"
#define NASTY_GRAPH "-t 'a-\"</script><b>\"\"=1+1\"-\"=2+2\"'"

/* The value of an expression in the page, opened where there is no network, and with no error. */
static json_t *browse(const char *page, const char *expression)
{
    json_t *outcome =
        expect(0, "timeout 120 unshare -rn node \"$DATA/browse.mjs\" %s '%s'", page, expression).json;

    cr_assert_eq(json_array_size(at(outcome, "errors")), 0, "%s", text_of(at(outcome, "errors.0")));
    return at(outcome, "value");
}

Test(pictures, the_page_plays_to_the_end_and_shows_the_parents)
{
    expect(0, OPENING " --html run.html");

    json_t *seen = browse(
        "run.html",
        "element(\"speed\").value = 4; element(\"play\").click();"
        "while (element(\"play\").textContent === \"Pause\") await new Promise(requestAnimationFrame);"
        "[element(\"clock\").textContent, element(\"graph-caption\").textContent, element(\"properties\").innerText,"
        " ...[1, 2, 3, 4, 5].map(() => (press(\"ArrowDown\"), element(\"state\").innerText))]");

    assert_text(seen, "0", "250 ms");
    assert_text(seen, "1", "This run: 2 nodes sit too deep");
    assert_contains(text_of(at(seen, "2")), "✓ spanning-tree");
    for (int node = 1; node < 6; node++)
        assert_contains(text_of(at(seen, "%d", node + 2)), text("parent\t%d", node - 1));
}

Test(pictures, the_page_goes_by_the_looks_of_the_trace)
{
    expect(
        0, OPENING
        " --trace t && sed 's/\"parent\"/\"up\"/g; 1s/\"up\":/\"parent\":/' t | asynet view - --html run.html");

    json_t *seen =
        browse("run.html", "const run = new Run(pageData());"
                           "[run.parentIn(run.changes[5].at(-1).state), run.looks.parent, run.isTree]");

    assert_integer(seen, "0", 4);
    assert_text(seen, "1", "up");
    assert_integer(seen, "2", true);
}

Test(pictures, the_watch_refuses_a_trace_with_a_step_missing)
{
    assert_refused(OPENING " --trace t >&2; grep -v '\"step\":3}' t >holed; asynet view holed --watch >&2",
                   "step 3 should be here");
}

Test(pictures, a_violation_jumps_to_its_step_and_the_causal_past_is_exact)
{
    expect(
        1,
        "asynet run spanning-tree -t line:4 --delay 10ms --channel raw --at '0ms drop 2-3' --net sim --html run.html");

    json_t *seen = browse(
        "run.html",
        "element(\"properties\").querySelector(\"button\").click(); const told = element(\"story\").textContent;"
        "press(\"ArrowLeft\"); [told, element(\"story\").textContent, new Run(pageData()).causalPast(4).join()]");

    assert_contains(text_of(at(seen, "0")), "Step 6: node 2 receives search from 1");
    assert_contains(text_of(at(seen, "1")), "Step 5: node 1 receives search from 0");
    assert_text(seen, "2", "0,4,-1,-1");
}

Test(pictures, past_its_limit_the_page_summarises_and_says_so)
{
    assert_contains(expect(0, "asynet run spanning-tree -t grid:51x51 --net sim --html run.html").err,
                    "sums up");
    assert_contains(text_of(browse("run.html", "document.body.innerText")), "only summarises");
}

Test(pictures, a_name_stays_text_in_every_output)
{
    expect(0,
           "asynet run spanning-tree " NASTY_GRAPH " --net sim --html run.html --svg run.svg --dot run.dot");

    json_t *seen = browse(
        "run.html",
        "press(\"End\"); press(\"ArrowDown\"); [element(\"state-title\").textContent, document.querySelectorAll(\"b\").length]");

    assert_text(seen, "0", "Node " NASTY);
    assert_integer(seen, "1", 0);
    for (const char *const *svg = (const char *[]){"cat run.svg", "dot -Tsvg run.dot", NULL}; *svg; svg++)
        assert_contains(
            expect(
                0,
                "%s | python3 -c 'import sys, xml.etree.ElementTree as x; print(*x.parse(sys.stdin).getroot().itertext())'",
                *svg)
                .out,
            " " NASTY " ");
    assert_contains(expect(0, "asynet topology " NASTY_GRAPH " --format csv").out,
                    "\n\"</script><b>\"\"=1+1\",'=2+2,");
    assert_contains(expect(0, "asynet sweep spanning-tree " NASTY_GRAPH " --vary 'root=a;=2+2' --csv").out,
                    "\n'=2+2,1,");
}

Test(pictures, rings_are_round_grids_square_and_the_tree_stands_out)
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

Test(pictures, the_live_view_prints_plain_lines_into_a_pipe)
{
    const char *out = expect(0, OPENING " --watch | cat").out;

    assert_contains(out, "50 ms  5 receives search from 4\n");
    cr_assert_null(strchr(out, '\033'));
    assert_ok(expect(0, OPENING " --watch --json").json);
}

Test(pictures, the_live_view_draws_in_place_and_leaves_the_terminal_alone)
{
    const char *screen =
        expect(
            0,
            "tmux() { command tmux -u -S socket \"$@\"; }; shows() { tmux capture-pane -p -e >screen; grep -q \"$1\" screen; }\n"
            "tmux new-session -d -x 80 -y 60 \"trap : INT; stty -g >before; NO_COLOR=1 " OPENING
            " --watch --speed 0.01; stty -g >after; echo over; sleep 60\"\n"
            "await shows '1 has parent = 0' && tmux send-keys C-c && await shows over; tmux display -p '#{cursor_flag}#{alternate_on}'; tmux kill-server\n"
            "cmp before after && grep -c 'spanning-tree on' screen && cat screen")
            .out;

    cr_assert_eq(strncmp(screen, "10\n1\n", 5), 0, "%s", screen);
    assert_contains(screen, "in flight");
    assert_contains(screen, "●");
    assert_contains(screen, "interrupted by Ctrl-C");
    cr_assert_null(strchr(screen, '\033'));
}

Test(pictures, an_ordinary_user_watches_namespaces_on_a_terminal)
{
    const char *screen =
        expect(
            0,
            "as_ordinary_user; export -f asynet; TERM=xterm SHELL=$BASH script -qec 'asynet run spanning-tree "
            "-t random:8,0.4 --net netns --watch --svg tree.svg' /dev/null")
            .out;

    assert_contains(screen, "in flight");
    assert_contains(screen, "8 namespaces");
}

/* Whether they start threads depends on their versions, so none may be loaded at all. */
Test(pictures, graphviz_lays_out_without_its_plug_ins_entering_this_process)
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

Test(pictures, without_neato_the_error_names_its_packages)
{
    assert_contains(
        expect(3, "GVBINDIR=$PWD asynet run spanning-tree -t random:8,0.4 --net sim --svg tree.svg").err,
        "libgvplugin-neato-layout8");
    expect(1, "test -e tree.svg");
}

Test(pictures, a_violated_history_is_drawn_on_a_timeline)
{
    expect(1, "asynet check \"$DATA/samples/stale.edn\" --html h.html");
    assert_contains(
        text_of(browse("h.html",
                       "[...document.querySelectorAll(\".witness\")].map((bar) => bar.textContent).join()")),
        "process 1 reads 1");
}
