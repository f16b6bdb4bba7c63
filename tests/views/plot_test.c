/* What a plot says, read back from its SVG. figures_test.c has a browser look for labels that meet. */
#include <math.h>
#include <stdlib.h>

#include "tests/support.h"

static const char *plot(int status, const char *options)
{
    return expect(status, "asynet sweep %s --svg -", options).out;
}

static int count(const char *svg, const char *piece)
{
    int found = 0;

    for (; (svg = strstr(svg, piece)); svg++)
        found++;
    return found;
}

struct spot {
    double x, y;
};

static struct spot read_spot(const char *numbers, const char *between)
{
    char *end;
    double x = strtod(numbers, &end);

    return (struct spot){x, strtod(end + strlen(between), NULL)};
}

/* Where the first text with these words stands. */
static struct spot label(const char *svg, const char *words)
{
    const char *tag = strstr(svg, text(">%s</text>", words));

    cr_assert_not_null(tag, "no label %s in %s", words, svg);
    while (*tag != '<')
        tag--;
    return read_spot(tag + strlen("<text x=\""), "\" y=\"");
}

/* Where a shape of the first panel begins, counted from 0 among those of its class. */
static struct spot shape(const char *svg, const char *class, int index)
{
    const char *tag = strstr(svg, "class=\"panel\"");

    for (int i = 0; i <= index; i++)
        cr_assert_not_null(tag = strstr(tag + 1, text("class=\"%s\"", class)));
    return read_spot(strstr(tag, "d=\"M") + strlen("d=\"M"), " ");
}

/* What a height means on a linear scale from 0, of which one more label is given. */
static double value_at(const char *svg, double y, const char *tick)
{
    return strtod(tick, NULL) * (shape(svg, "grid", 0).y - y) / (label(svg, "0").y - label(svg, tick).y);
}

static void assert_across(const char *options, const char *first, const char *second, const char *third)
{
    const char *svg = plot(0, options);

    cr_assert(label(svg, first).x < label(svg, second).x && label(svg, second).x < label(svg, third).x, "%s",
              options);
}

Test(plot, values_are_ordered_by_their_units)
{
    assert_across("async-bfs --vary rate=1mbit,512kbit,10mbit", "512kbit", "1mbit", "10mbit");
    assert_across("async-bfs --vary rate=0,1mbit,64kbit", "64kbit", "1mbit", "0 (no limit)");
    assert_across("async-bfs --vary delay=2s,900us,30ms", "900us", "30ms", "2s");
    assert_across("async-bfs --vary 'delay=1ms..1s 1ms..50ms 1ms..9ms'", "1ms..9ms", "1ms..50ms", "1ms..1s");
    assert_across("gossip --vary 'at=2s crash 3;30ms crash 3;1s crash 3'", "30ms crash 3", "1s crash 3",
                  "2s crash 3");
    assert_across("async-bfs --vary 'topology=grid:7x7 grid:3x3 grid:11x11'", "9", "49", "121");
    assert_across("async-bfs --vary 'topology=star:9 line:3 ring:5'", "star:9", "line:3", "ring:5");
}

Test(plot, points_stand_to_scale)
{
    const char *sweep = "spanning-tree -t line:2 --vary delay=1ms,10ms,0.1s --plot elapsed_ms";
    const char *linear = plot(0, sweep), *logarithmic = plot(0, text("%s --log xy", sweep));
    struct spot at[3], log_at[3];

    for (int i = 0; i < 3; i++) {
        at[i] = shape(linear, "mark", i);
        log_at[i] = shape(logarithmic, "mark", i);
        cr_assert_float_eq(value_at(linear, at[i].y, "100"), pow(10, i), 0.1);
    }
    cr_assert_float_eq((at[2].x - at[1].x) / (at[1].x - at[0].x), 10, 0.1);
    cr_assert_float_eq(log_at[2].x - log_at[1].x, log_at[1].x - log_at[0].x, 0.2);
    cr_assert_float_eq(log_at[2].y - log_at[1].y, log_at[1].y - log_at[0].y, 0.2);
}

Test(plot, a_short_logarithmic_axis_can_be_read)
{
    const char *svg = plot(0, "spanning-tree -t line:2 --vary delay=60ms,90ms --plot elapsed_ms --log y");

    cr_assert_float_eq(shape(svg, "mark", 0).y - shape(svg, "mark", 1).y,
                       label(svg, "60").y - label(svg, "90").y, 0.2);
}

Test(plot, zero_stands_apart_on_a_logarithmic_axis)
{
    const char *svg = plot(0, "async-bfs -t grid:5x5 --vary loss=0%,10%,30% --plot retransmissions --log xy");

    cr_assert_eq(shape(svg, "mark", 0).y, shape(svg, "grid", 0).y);
    cr_assert_lt(shape(svg, "mark", 0).x, shape(svg, "mark", 1).x);
    cr_assert_eq(count(svg, "no logarithm"), 2);
    assert_contains(svg, " 0% has no logarithm, so it stands apart at the left.");
}

Test(plot, no_line_is_dropped)
{
    const char *svg =
        plot(0, "spanning-tree -t ring:20 --vary root=0..19:1 --vary delay=1ms,2ms --plot messages");

    for (int root = 0; root < 20; root++)
        label(svg, text("root = %d", root));
    cr_assert_eq(count(svg, "class=\"mark\""), 20 * (2 + 1), "two points, and a sample in the legend");
}

Test(plot, equal_lines_all_show)
{
    const char *svg = plot(0, "spanning-tree --vary root=0,1,2 --vary delay=1ms,2ms --plot links");

    assert_contains(svg, "stroke-dasharray=\"16 8\"");
    assert_contains(svg, "stroke-dasharray=\"8 16\"");
    for (int i = 0; i < 4; i++)
        cr_assert_geq(shape(svg, "mark", i + 2).x - shape(svg, "mark", i).x, 8);
}

Test(plot, no_mark_covers_another)
{
    const char *svg =
        plot(0, "spanning-tree -t line:16 --vary root=0..7:1 --vary delay=1ms,3ms,6ms --plot time_ms");

    for (int i = 0; i < 8 * 3; i++)
        for (int j = 0; j < i; j++) {
            struct spot a = shape(svg, "mark", i), b = shape(svg, "mark", j);

            cr_assert_geq(hypot(a.x - b.x, a.y - b.y), 4.4, "marks %d and %d", j, i);
        }
}

Test(plot, violations_and_failures_show_where_they_happened)
{
    const char *svg = plot(1, "spanning-tree --channel raw --vary loss=0%,50% --seeds 5");

    cr_assert_eq(shape(svg, "violated", 0).x, label(svg, "50%").x);
    cr_assert_eq(count(svg, "class=\"violated\""), 3 + 1, "in three panels, and the legend");
    assert_contains(svg, "fifo-channels");
    label(svg, "runs that violated a property");
    cr_assert_null(strstr(plot(0, "spanning-tree --vary loss=0%,50% --seeds 5"), "violated"));

    svg = plot(3, "spanning-tree -t grid:60x60 --vary option.timeout=1us,60s");
    cr_assert_eq(shape(svg, "failed", 0).x, label(svg, "1us").x);
}

Test(plot, a_high_bound_does_not_flatten_the_curves)
{
    const char *svg = expect(0, "\"$SOURCE/examples/what-does-bfs-cost\" 1 --svg -").out;
    double highest = INFINITY;

    for (int i = 0; i < 4 * 4; i++)
        highest = fmin(highest, shape(svg, "mark", i).y);
    cr_assert_lt(highest, (shape(svg, "grid", 0).y + shape(svg, "above", 0).y) / 2);
    assert_contains(svg, "The bound reaches 119,599");
}

Test(plot, the_shade_spans_the_seeds)
{
    const char *sweep = "spanning-tree --delay 1ms..30ms --seeds 9",
               *svg = plot(0, text("%s --plot elapsed_ms", sweep));
    json_t *results = json_lines(expect(0, "asynet sweep %s --summary", sweep).out), *result;
    double least = INFINITY, most = 0, sum = 0;
    size_t i;

    json_array_foreach (results, i, result) {
        double elapsed = json_number_value(at(result, "elapsed_ms"));

        least = fmin(least, elapsed);
        most = fmax(most, elapsed);
        sum += elapsed;
    }
    cr_assert_float_eq(value_at(svg, shape(svg, "mark", 0).y, "40"), sum / 9, 0.2);
    cr_assert_float_eq(value_at(svg, shape(svg, "spread", 0).y, "40"), least, 0.2);
    cr_assert_float_eq(
        value_at(svg, read_spot(strchr(strstr(svg, "class=\"spread\""), 'L') + 1, " ").y, "40"), most, 0.2);
}

Test(plot, the_measures_are_those_that_were_asked_for)
{
    const char *svg = plot(0, "spanning-tree --vary delay=1ms,2ms --plot height,links");

    cr_assert_eq(count(svg, "class=\"panel\""), 2);
    cr_assert_lt(label(svg, "height").x, label(svg, "links").x);
}

Test(plot, a_name_stays_text)
{
    expect(0, "asynet sweep spanning-tree --vary 'topology=a-b;a-\"</text>&\"' --svg p.svg");
    assert_contains(
        expect(
            0,
            "python3 -c 'from xml.etree.ElementTree import parse; print(*parse(\"p.svg\").getroot().itertext())'")
            .out,
        "a-\"</text>&\"");
}

Test(plot, a_plot_that_cannot_be_drawn_is_refused_and_no_file_changes)
{
    const char *sweep = "asynet sweep spanning-tree --svg p.svg --csv p.csv";

    expect(0, "echo old | tee p.svg p.csv");
    assert_refused(text("%s --plot colour", sweep),
                   "\"colour\" is no measure of spanning-tree; there are nodes");
    assert_refused(text("%s --plot ,", sweep), "name a measure");
    assert_refused(text("%s --plot ok,ok,ok,ok,ok,ok,ok", sweep), "at most 6");
    assert_refused(text("%s --log z", sweep), "write x, y or xy");
    assert_refused(text("%s --log x --vary channel=raw,reliable", sweep), "no numbers or sizes go across");
    assert_refused(text("%s --vary delay=1ms..257ms:1ms --vary loss=0%%,1%%", sweep), "257 lines");
    assert_refused("asynet sweep spanning-tree --plot messages", "add --svg");
    cr_assert_str_eq(expect(0, "cat p.svg p.csv").out, "old\nold\n");
}
