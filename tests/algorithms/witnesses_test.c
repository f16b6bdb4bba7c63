/* A violation points to things that are in the trace, by the names that its words give them. */
#include "tests/support.h"

static const json_t *find_event(const json_t *trace, const char *event, const char *member,
                                const json_t *value)
{
    size_t i;
    json_t *line;

    json_array_foreach (trace, i, line)
        if ((!event || text_is(line, "event", event)) && json_equal(json_object_get(line, member), value))
            return line;
    return NULL;
}

static void assert_in_trace(const json_t *witness, const json_t *trace, const char *command)
{
    const json_t *node = at(witness, "node"), *message = at(witness, "message"), *step = at(witness, "step");
    const char *name = text_at(witness, "name");

    cr_assert(node || message || step, "%s: \"%s\" points nowhere", command, name);
    if (node)
        cr_assert(find_event(trace, flag_at(witness, "crash") ? "crash" : NULL, "node", node), "%s: no %s",
                  command, name);
    if (message)
        cr_assert(find_event(trace, "send", "id", message), "%s: \"%s\" was never sent", command, name);
    if (step)
        cr_assert(find_event(trace, NULL, "step", step), "%s: \"%s\" is no step", command, name);
    if (step && node)
        cr_assert(json_equal(at(find_event(trace, NULL, "step", step), "node"), node),
                  "%s: \"%s\" is the step of another node", command, name);
}

/* Of a command that violates a property. Returns its trace, whose witnesses are sound. */
static json_t *traced(const char *command)
{
    expect(1, "asynet %s --trace run.trace", command);

    json_t *trace = json_lines(expect(0, "cat run.trace").out), *property, *witness;
    size_t i, j;

    json_array_foreach (at(trace, "%zu.result.properties", json_array_size(trace) - 1), i, property) {
        cr_assert_eq(json_array_size(at(property, "witnesses")) > 0, text_is(property, "verdict", "violated"),
                     "%s: %s", command, text_at(property, "name"));
        json_array_foreach (at(property, "witnesses"), j, witness) {
            cr_assert_str_not_empty(text_at(witness, "name"));
            assert_contains(text_at(property, "detail"), text_at(witness, "name"));
            assert_in_trace(witness, trace, command);
        }
    }
    return trace;
}

static json_t *properties_of(const json_t *trace)
{
    return at(trace, "%zu.result.properties", json_array_size(trace) - 1);
}

static json_t *violation(const json_t *trace, const char *name)
{
    size_t i;
    json_t *property;

    json_array_foreach (properties_of(trace), i, property)
        if (text_is(property, "name", name) && text_is(property, "verdict", "violated"))
            return property;
    cr_assert_fail("%s is not violated", name);
    return NULL;
}

static json_t *witness_named(const json_t *property, const char *name)
{
    size_t i;
    json_t *witness;

    json_array_foreach (at(property, "witnesses"), i, witness)
        if (text_is(witness, "name", name))
            return witness;
    cr_assert_fail("\"%s\" is no witness of: %s", name, text_at(property, "detail"));
    return NULL;
}

/* The send of the message that has this name. */
static const json_t *sending(const json_t *trace, const json_t *property, const char *name)
{
    return find_event(trace, "send", "id", at(witness_named(property, name), "message"));
}

/* The step within which this line stands, or after which. */
static int64_t step_of(const json_t *trace, const json_t *wanted)
{
    int64_t step = 0;

    cr_assert(wanted);
    for (size_t i = 0; json_array_get(trace, i) != wanted; i++)
        if (at(trace, "%zu.step", i))
            step = integer(trace, "%zu.step", i);
    return step;
}

Test(witnesses, every_experiment_that_violates_has_some_and_the_same_in_its_replay)
{
    const struct asynet_algorithm *algorithm;
    int count = 0;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++)
        for (const struct asynet_experiment *experiment = algorithm->experiments; experiment->story;
             experiment++) {
            if (!experiment->violates)
                continue;

            json_t *trace = traced(text("run %s %s --net sim", algorithm->name, experiment->options));

            violation(trace, experiment->violates);
            cr_assert(json_equal(at(expect(1, "asynet replay run.trace --json").json, "properties"),
                                 properties_of(trace)),
                      "%s %s", algorithm->name, experiment->options);
            count++;
        }
    cr_assert_gt(count, 20);
}

Test(witnesses, of_causal_order_are_the_overtaken_message_and_the_one_that_overtook_it)
{
    json_t *trace = traced(
        "run causal-multicast --net sim -t complete:3 --delay 60ms --link 0-2:delay=400ms --set senders=0,1 --set hold-back=no");
    json_t *property = violation(trace, "causal-order");
    const json_t *cause = sending(trace, property, "0#1"), *effect = sending(trace, property, "1#2");

    assert_text(cause, "node", "0");
    assert_text(cause, "to", "2");
    assert_text(effect, "node", "1");
    assert_text(effect, "to", "2");
    assert_integer(effect, "body.id.number", 2);
    assert_integer(property, "step", integer(find_event(trace, "deliver", "id", at(effect, "id")), "step"));
    cr_assert_eq(json_array_size(at(property, "witnesses")), 3);
}

Test(witnesses, a_message_that_is_never_delivered_points_to_the_crash)
{
    json_t *trace = traced(
        "run causal-multicast --net sim -t complete:3 --delay 60ms --link 1-2:delay=200ms --at '0ms crash 0 after 1 sends'");
    json_t *property = violation(trace, "all-delivered"), *crash = witness_named(property, "node 0 crashed");

    assert_text(witness_named(property, "node 2"), "node", "2");
    assert_text(crash, "node", "0");
    assert_integer(crash, "step", step_of(trace, find_event(trace, "crash", "node", at(crash, "node"))));
    assert_integer(property, "step", integer(crash, "step"));
}

Test(witnesses, a_request_that_is_never_served_has_the_step_that_made_it)
{
    json_t *
        trace = traced(
           "run ricart-agrawala --net sim -t complete:4 --delay 60ms --set think=0ms --channel raw --at '0ms drop 2-1 reply'"),
       *line;
    json_t *property = violation(trace, "requests-served"), *waiter = witness_named(property, "node 1");
    int64_t asked = 0;
    size_t i;

    json_array_foreach (trace, i, line)
        if (text_is(line, "node", "1") && text_is(at(line, "state"), "section", "wanted"))
            asked = step_of(trace, line);
    assert_integer(waiter, "step", asked);
    assert_integer(property, "step", asked);
}

Test(witnesses, a_wrong_total_points_to_the_payment_on_the_wrong_side_of_the_cut)
{
    /* The payments back are out of order too, and sooner, but that does no harm. */
    json_t *trace = traced(
        "run snapshot --net sim -t line:2 --delay 10ms --set transfers=2 --set record-at=100ms --channel raw "
        "--at '0ms hold 1-0 40ms transfer' --at '10ms hold 0-1 300ms transfer'");
    json_t *property = violation(trace, "recorded-total");
    const json_t *id = at(witness_named(property, "transfer from 0 to 1"), "message");

    assert_contains(text_at(violation(trace, "fifo-channels"), "detail"),
                    "transfer from 1 to 0 was overtaken");
    assert_integer(property, "step", step_of(trace, find_event(trace, "cut-broken", "id", id)));

    trace =
        traced("run snapshot --net sim -t line:2 --delay 10ms --channel raw --at '10ms drop 1-0 transfer'");
    property = violation(trace, "recorded-total");
    id = at(witness_named(property, "transfer from 1 to 0"), "message");
    cr_assert(find_event(trace, "lose", "id", id));
    assert_integer(property, "step", step_of(trace, find_event(trace, "send", "id", id)));
}

/* A real network finds out about a loss only when it is drained. */
Test(witnesses, a_loss_has_the_step_that_sent_the_first_lost_message)
{
    for (const char *const *net = (const char *[]){"sim", "udp", NULL}; *net; net++) {
        json_t *trace = traced(
                   text("run push-sum --net %s -t complete:8 --delay 10ms --loss 20%% --channel raw", *net)),
               *line;
        json_t *property = violation(trace, "fifo-channels");
        const json_t *first = NULL;
        size_t i;

        json_array_foreach (trace, i, line)
            if (!first && text_is(line, "event", "send") && find_event(trace, "lose", "id", at(line, "id")) &&
                !find_event(trace, "deliver", "id", at(line, "id")))
                first = line;
        cr_assert(first);
        cr_assert_eq(sending(trace, property,
                             text("share from %s to %s", text_at(first, "node"), text_at(first, "to"))),
                     first);
        assert_integer(property, "step", step_of(trace, first));
    }
}

Test(witnesses, of_a_stale_read_are_its_operations)
{
    json_t *trace = traced(
        "run shared-memory --net sim --delay 10ms --channel raw --at '0ms drop 0-2' --set 'script=1 at 50ms write x 1; 2 at 200ms read x'");
    json_t *property = violation(trace, "linearizable"),
           *read = witness_named(property, "process 2 reads x = nil");

    assert_text(read, "node", "2");
    assert_text(witness_named(property, "process 1 writes x = 1"), "node", "1");
    assert_integer(property, "step", integer(read, "step"));
}

Test(witnesses, are_given_for_what_a_search_finds_and_for_the_bounds_of_a_command)
{
    json_t *trace = traced("explore sync-consensus -t complete:3 --inputs 0,1,1 --set rounds=1 --crashes 1");

    cr_assert_eq(json_array_size(at(violation(trace, "agreement"), "witnesses")), 2);
    violation(traced("explore ricart-agrawala -t complete:2 --crashes 1"), "requests-served");
    violation(traced("explore spanning-tree -t line:3 --channel raw --loss 10%"), "spanning-tree");
    violation(traced("run spanning-tree --net sim -t ring:6 --max-messages 3"), "max-messages");
}
