#include "engine/trace/edits.h"

#include "tests/support.h"

#define MULTICASTS "asynet run reliable-multicast --net sim --set multicasts"

static json_t *state_events(const char *file)
{
    return json_lines(expect(0, "grep '\"event\":\"state\",\"node\":\"0\"' %s", file).out);
}

/* Node 0's states, as a program that ignores `edits` sees them, end as the result does. */
static void assert_plain_readers_end_right(const char *file)
{
    json_t *state = json_object(), *events = state_events(file), *event, *value;
    json_t *result = expect(0, "asynet replay %s --json", file).json;
    const char *key;
    size_t i;

    json_array_foreach (events, i, event)
        json_object_update(state, at(event, "state"));
    cr_assert_gt(json_object_size(state), 0);
    json_object_foreach (state, key, value)
        cr_assert(json_equal(value, at(result, "nodes.0.%s", key)), "%s differs", key);
    json_decref(state);
}

Test(edits, a_trace_grows_as_its_run_does)
{
    json_t *sizes = expect(0, MULTICASTS "=20 --trace a >&2; " MULTICASTS
                                         "=200 --trace b >&2; echo \"[$(wc -c <a),$(wc -c <b)]\"")
                        .json;

    cr_assert_lt(integer(sizes, "1"), 12 * integer(sizes, "0"));
    assert_plain_readers_end_right("b");
}

/* The released trace has every list whole, and a queue that is long enough for an index. */
Test(edits, give_the_lists_that_a_released_trace_has_whole)
{
    expect(
        0,
        "gzip -dc \"$DATA/release-0.1/long-lists.trace.gz\" >whole && asynet replay whole --trace again\n"
        "asynet run total-order-multicast -t complete:3 --net sim --set pause=0ms --set multicasts=40 --trace edited");

    json_t *wholes = state_events("whole"), *events = state_events("edited"), *event;
    json_t *expected = json_object(), *state = json_object();
    size_t i, edits = 0;

    cr_assert(json_equal(wholes, state_events("again")));
    json_array_foreach (wholes, i, event) {
        json_object_update(expected, at(event, "state"));
        json_object_update(state, at(events, "%zu.state", i));
        edits_apply(at(events, "%zu.edits", i), state);
        edits += json_object_size(at(events, "%zu.edits", i));
        cr_assert(json_equal(state, expected), "they differ at state %zu", i);
    }
    cr_assert_gt(edits, 20);
    json_decref(expected);
    json_decref(state);
}

Test(edits, tell_the_lists_sets_and_dictionaries_of_python)
{
    expect(0, "asynet run \"$DATA/python/hoard.py\" --net sim --trace t; test $(wc -c <t) -lt 120000");
    assert_plain_readers_end_right("t");

    json_t *events = state_events("t"), *state = json_object();
    json_t *then =
        at(expect(0, "asynet run \"$DATA/python/hoard.py\" --net sim --until 180ms --json").json, "nodes.0");

    for (size_t i = 0; integer(events, "%zu.t", i) <= 180; i++) {
        json_object_update(state, at(events, "%zu.state", i));
        edits_apply(at(events, "%zu.edits", i), state);
    }
    cr_assert_geq(json_object_size(at(events, "180.edits")), 3);
    for (const char *const *name = (const char *[]){"log", "queue", "seen", "table", NULL}; *name; name++)
        cr_assert(json_equal(at(state, "%s", *name), at(then, "%s", *name)), "%s differs", *name);
    json_decref(state);
}

Test(edits, that_are_damaged_or_newer_do_no_harm)
{
    json_t *state = json_pack("{s[ii] si}", "list", 1, 2, "number", 3);

    edits_apply(
        at(json_lines(
               "{\"list\":[{\"keep\":[-1,9]},{\"keep\":[0,9]},{\"keep\":[0,2]},7],\"number\":[],\"none\":{}}\n"),
           "0"),
        state);
    cr_assert(json_equal(state, at(json_lines("{\"list\":[1,2],\"number\":3}\n"), "0")));
    json_decref(state);
    assert_refused(MULTICASTS "=1 --trace t >&2; sed '1s/\"edits\":1/\"edits\":2/' t | asynet replay -",
                   "newer version");
}
