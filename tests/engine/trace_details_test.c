/* What a trace says beneath and beside the algorithm's own messages. */
#include "engine/values/looks.h"
#include "tests/support.h"
#include "views/story.h"

static json_t *traced(const char *options)
{
    return json_lines(shell("asynet run %s --trace t >/dev/null; cat t", options).out);
}

static bool is_on_same_arc(const json_t *datagram, const json_t *send)
{
    return json_equal(at(datagram, "from"), at(send, "node")) &&
           json_equal(at(datagram, "to"), at(send, "to"));
}

/* A message is delivered only after a datagram that names it has arrived. Returns how many name none. */
static int check_cargo(const char *options)
{
    json_t *lines = traced(options), *line, *id, *sends = json_array();
    json_t *datagrams = json_object(), *arrived = json_object();
    int acks = 0, deliveries = 0;
    size_t i, j;

    json_array_foreach (lines, i, line) {
        const char *key =
            text("%s %s %g", text_at(line, "from"), text_at(line, "to"), number_at(line, "number"));

        if (text_is(line, "event", "send")) {
            json_array_append(sends, line);
        } else if (text_is(line, "event", "datagram")) {
            json_object_set(datagrams, key, at(line, "messages"));
            acks += flag_at(line, "ack");
            cr_assert(!flag_at(line, "ack") || !at(line, "messages.0"), "%s", options);
            cr_assert(!flag_at(line, "retransmission") || at(line, "messages.0"), "%s", options);
            json_array_foreach (at(line, "messages"), j, id)
                cr_assert(is_on_same_arc(line, json_array_get(sends, (size_t)json_integer_value(id) - 1)));
        } else if (text_is(line, "event", "arrival")) {
            json_array_foreach (json_object_get(datagrams, key), j, id)
                json_object_set(arrived, text("%g", json_number_value(id)), id);
        } else if (text_is(line, "event", "deliver")) {
            cr_assert(json_object_get(arrived, text("%g", number_at(line, "id"))), "%s: line %zu", options,
                      i);
            deliveries++;
        }
    }
    cr_assert(deliveries, "%s", options);
    expect(0, "asynet replay t --trace again >/dev/null; cmp t again");
    json_decref(sends);
    json_decref(datagrams);
    json_decref(arrived);
    return acks;
}

Test(trace_details, a_datagram_names_its_messages_on_every_network)
{
    cr_assert(check_cargo("async-bfs -t grid:3x3 --net sim --loss 20%"));
    cr_assert(check_cargo("async-bfs -t ring:4 --net udp --loss 10%"));
    cr_assert(check_cargo("sync-bfs -t ring:4 --net netns"));
    cr_assert(check_cargo("paxos --net sim --loss 10% --at '15ms crash 1' --at '30ms restart 1'"));
    cr_assert(!check_cargo("async-bfs -t grid:3x3 --net sim --channel raw --at '0ms drop 0-1'"));
    cr_assert(!check_cargo("async-bfs -t ring:4 --net udp --channel raw"));
}

Test(trace_details, a_retransmission_names_the_message_that_was_lost_and_no_other)
{
    json_t *lines = traced("spanning-tree -t line:2 --net sim --delay 10ms --at '0ms partition 0/1' "
                           "--at '50ms heal'"),
           *line;
    int again = 0;
    size_t i;

    json_array_foreach (lines, i, line)
        if (flag_at(line, "retransmission")) {
            assert_integer(line, "messages.0", 1);
            cr_assert_null(at(line, "messages.1"));
            again++;
        }
    cr_assert(again);
}

Test(trace_details, a_change_of_a_link_says_which_way_it_goes)
{
    json_t *faults =
        json_lines(expect(0, "asynet run spanning-tree --net sim --at '1ms link 1-0:delay=7ms,oneway' "
                             "--at '2ms link 1-2:loss=1%%' --trace t >&2; grep '\"fault\"' t")
                       .out);

    assert_text(faults, "0.from", "1");
    assert_text(faults, "0.to", "0");
    assert_integer(faults, "0.oneway", true);
    assert_integer(faults, "0.delay_ms", 7);
    assert_integer(faults, "1.oneway", false);
    cr_assert_null(at(faults, "1.delay_ms"));
}

Test(trace_details, the_header_names_what_belongs_to_a_layer)
{
    assert_text(traced("sync-bfs --net sim"), "0.layers.messages.0", "end-of-round");
    assert_text(traced("sync-bfs --net sim --round-time 1s"), "0.layers.timers.0", "round");
    assert_text(traced("snapshot --net sim"), "0.layers.messages.0", "marker");
    cr_assert_null(at(traced("spanning-tree --net sim"), "0.layers.messages.0"));
}

Test(trace_details, a_story_divides_fixed_point_numbers)
{
    json_t *lines = traced("push-sum -t line:2 --inputs 3,8 --net sim");
    size_t first = 0;

    while (!text_is(json_array_get(lines, first), "event", "send"))
        cr_assert_lt(first++, json_array_size(lines));

    char *story = story_tell(json_array_get(lines, first), at(lines, "0.looks.scales"));

    cr_assert_str_eq(story, "sends share (mass = {\"sum\":1.5,\"weight\":0.5}) to 1");
    cr_assert_eq(2 * integer(lines, "%zu.body.mass.weight", first), integer(lines, "0.looks.scales.weight"));
    free(story);
}

Test(trace_details, every_algorithm_shows_something_on_the_graph)
{
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++) {
        json_t *looks = looks_to_json(algorithm->state);

        cr_assert(*text_at(looks, "parent") || at(looks, "colour.0") || at(looks, "caption.0") ||
                      at(looks, "progress.0"),
                  "%s", algorithm->name);
        json_decref(looks);
    }
}
