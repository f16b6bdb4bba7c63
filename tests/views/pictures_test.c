#include "tests/support.h"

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

Test(pictures, a_violated_history_is_drawn_on_a_timeline)
{
    expect(1, "asynet check \"$DATA/samples/stale.edn\" --html h.html");
    assert_contains(
        text_of(browse("h.html",
                       "[...document.querySelectorAll(\".witness\")].map((bar) => bar.textContent).join()")),
        "process 1 reads 1");
}
