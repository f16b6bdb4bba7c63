/* A browser measures the figures, so a wrong guess at a text's width shows too. */
#include <stdlib.h>

#include "tests/support.h"

/* Towns, of which three are in one place and three more in a row. */
#define MAP                                                                                              \
    "{ echo 'graph ['; i=0; for town in Seattle,47.6,-122.3 Denver,39.7,-105 Kansas,39.7,-95 "           \
    "Indianapolis,39.7,-86 Manhattan,40.7,-74 Brooklyn,40.7,-74 Queens,40.7,-74 Houston,29.8,-95.4; do " \
    "IFS=, read -r name north east <<<$town; "                                                           \
    "echo \"node [ id $((i++)) label \\\"$name\\\" Latitude $north Longitude $east ]\"; done; "          \
    "printf 'edge [ source %s target %s ]\\n' 0 1 1 2 2 3 1 3 3 4 4 5 5 6 4 6 6 7 7 0; echo ']'; } >map.gml"

/* Thirty towns in three clusters, each linked to the next and to one further on. */
#define TOWNS                                                                                                                      \
    "{ echo 'graph ['; for i in {0..29}; do "                                                                                      \
    "echo \"node [ id $i label \\\"Town-$i.\\\" Latitude $((40 + i * 7 % 11)) Longitude $((i / 10 * 90 - 100 + i * 5 % 13)) ]\"; " \
    "echo \"edge [ source $i target $(((i + 1) % 30)) ] edge [ source $i target $(((i + 4) % 30)) ]\"; done; echo ']'; } >towns.gml"

static const char *const hard_runs[] = {
    "spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms",
    "async-bfs -t grid:5x5 --delay 1ms..50ms",
    "async-bfs -t complete:6",
    "spanning-tree -t tree:15",
    "spanning-tree -t random:30,0.15",
    "spanning-tree -t map.gml --delay distance",
    "async-bfs -t random:40,0.08 --delay 1ms..50ms",
    "async-bfs -t towns.gml --delay distance",
    "floodmax -t torus:4x4 --until 120ms",
    "ring-election -t ring:5 --directed",
    "spanning-tree -t 'WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW-Zürich-Москва-東京-Zürich'",
    "spanning-tree -t line:1",
    "sync-bfs -t grid:4x4",
    "logical-clocks -t complete:3 --delay 200ms",
    "causal-multicast -t complete:3 --delay 60ms --link 0-2:delay=400ms --set senders=0,1 --set hold-back=no",
    "reliable-multicast --at '0ms crash 0 after 1 sends' --set relay=no",
    "push-sum -t complete:8 --delay 10ms --loss 20% --channel raw",
    "bully -t complete:5 --at '200ms partition 0,1,2/3,4' --at '200ms link 0-1:delay=80ms,oneway' --at '200ms crash 2'",
};

/* What the browser says of the SVG files in the test's folder. */
static const char *measure(void)
{
    return expect(
               0,
               "{ echo '<meta charset=utf-8>'; for f in *.svg; do echo \"<figure title='$f'>\"; cat \"$f\"; echo '</figure>'; done\n"
               "cat \"$DATA/measure_figures.html\"; } >all.html\n"
               "timeout 120 unshare -rn \"$(type -P chromium || type -P chromium-browser)\" --headless --no-sandbox --disable-gpu "
               "--user-data-dir=profile --dump-dom \"file://$PWD/all.html\" | grep -E '^(flaw|measured) '")
        .out;
}

static void assert_readable(const char *option)
{
    expect(0, "%s; %s", MAP, TOWNS);
    for (size_t i = 0; i < COUNT_OF(hard_runs); i++)
        expect(0, "asynet run %1$s --net sim %2$s %3$zu.svg; test -s %3$zu.svg", hard_runs[i], option, i);
    for (size_t i = 0; catalogue_at(i, NULL); i++)
        expect(0, "asynet run %1$s --net sim %2$s %1$s.svg", catalogue_at(i, NULL)->name, option);

    const char *seen = measure();

    cr_assert_null(strstr(seen, "flaw"), "%s", seen);
    cr_assert_gt(strtol(seen + strlen("measured "), NULL, 10), 500);
}

Test(figures, nothing_in_a_picture_is_covered_or_clipped)
{
    assert_readable("--svg");
}

static const char *const hard_sweeps[] = {
    "async-bfs --seeds 3",
    "async-bfs --vary rate=64kbit,65kbit,66kbit,512kbit,1mbit,10mbit",
    "async-bfs --vary 'delay=1ms..10ms 1ms..1000ms 100ms..1000ms 1ms..50ms' --vary loss=0%,1%,2% --seeds 2",
    "async-bfs --vary loss=0%..7%:1% --vary delay=1ms..40ms:1ms --log xy --plot time_ms,retransmissions",
    "spanning-tree --channel raw --vary loss=0%..40%:5% --vary root=0,1,2 --seeds 3",
    "spanning-tree -t grid:30x30 --vary option.timeout=1us,60s --plot rounds,messages,ok,links,height",
    "spanning-tree --vary 'topology=ring:4;WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW-Zürich-Москва-東京;a-b-c-d-e-f-g-h-i'",
    "spanning-tree --vary \"topology=a-b;$(printf W%.0s {1..60})-$(printf M%.0s {1..60})\" --vary delay=1ms,2ms",
    "spanning-tree --vary \"topology=$(echo node-{a..z})\" --plot messages",
    "--vary algorithm=spanning-tree,async-bfs,layered-bfs,sync-bfs,floodmax,opt-floodmax,bcast-ack,gossip",
};

Test(figures, nothing_in_a_plot_is_covered_or_clipped)
{
    for (size_t i = 0; i < COUNT_OF(hard_sweeps); i++)
        expect(0, "asynet sweep %1$s --svg %2$zu.svg; test -s %2$zu.svg", hard_sweeps[i], i);

    const char *seen = measure();

    cr_assert_null(strstr(seen, "flaw"), "%s", seen);
    cr_assert_gt(strtol(seen + strlen("measured "), NULL, 10), 300);
}

Test(figures, the_measure_finds_slanted_texts_that_meet)
{
    expect(
        0,
        "asynet sweep async-bfs --vary rate=64kbit,65kbit,10mbit --svg - | sed '/rotate/s/<text/& font-size=\"30\"/' >spoilt.svg");
    assert_contains(measure(), "\"65kbit\" covers  \"64kbit\"");
}

Test(figures, nothing_in_a_diagram_is_covered_or_clipped)
{
    assert_readable("--diagram");
}

Test(figures, the_measure_finds_what_is_covered_or_clipped)
{
    expect(
        0,
        "asynet topology ring:4 --svg - | sed -E '/class=\"delay\"/s/x=\"[^\"]*\" y=\"[^\"]*\"/x=\"70\" y=\"230\"/;"
        "/class=\"title\"/s/ x=\"[^\"]*\"/ x=\"-500\"/; /class=\"link\"/s/ d=\"[^\"]*\"/ d=\"M0 230H99\"/' >spoilt.svg");

    const char *seen = measure();

    assert_contains(seen, "covers delay");
    assert_contains(seen, "strays");
    assert_contains(seen, "covers node \"3\"");
    assert_contains(seen, "title \"ring:4\" is clipped");
    assert_contains(seen, "runs through node \"3\"");
}
