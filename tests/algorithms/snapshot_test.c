#include "tests/support.h"

static int64_t recorded_money(const json_t *result)
{
    const char *name;
    json_t *node, *message;
    int64_t money = 0;
    size_t i;

    json_object_foreach (at(result, "nodes"), name, node) {
        money += integer(node, "snapshot.state.balance");
        json_array_foreach (at(node, "snapshot.in_flight"), i, message)
            money += integer(message, "body.amount");
    }
    return money;
}

Test(snapshot, records_all_the_money_with_a_marker_on_each_edge)
{
    for (int seed = 0; seed < 200; seed++) {
        json_t *result = simulated(
            &snapshot, "%s --set balance=30 --set transfers=%d --set record-at=%dms %s", some_graph(seed, 14),
            seed % 7, seed % 90, seed % 10 == 9 ? "--loss 20% --reorder 20%" : "");
        int64_t nodes = integer(result, "topology.nodes");

        assert_ok(result);
        assert_integer(result, "messages", nodes > 1 ? nodes * (seed % 7) : 0);
        assert_integer(result, "overhead_messages", 2 * integer(result, "topology.links"));
        assert_integer(result, "facts.total", 30 * nodes);
        assert_integer(result, "facts.recorded_total", 30 * nodes);
        assert_integer(result, "facts.recorded_total", recorded_money(result));
    }
}

Test(snapshot, works_on_one_way_links)
{
    json_t *result = simulated(&snapshot, "-t a-b,b-c,c-a,a-c --directed");

    assert_ok(result);
    assert_integer(result, "overhead_messages", 4);
}

Test(snapshot, one_payment_each_is_enough_to_need_fifo)
{
    json_t *result =
        simulated(&snapshot, "-t line:2 --set transfers=1 --channel raw --at '0ms hold 0-1 1s transfer'");

    assert_violates(result, "consistent-cut");
    assert_violates(result, "recorded-total");
    cr_assert_lt(integer(result, "facts.recorded_total"), 200);
}

Test(snapshot, a_crash_leaves_it_incomplete)
{
    json_t *result = simulated(&snapshot, "--at '10ms crash 2'");

    assert_violates(result, "termination");
    cr_assert_str_eq(verdict(result, "recorded-total"), "undecided");
    cr_assert(json_is_null(at(result, "facts.recorded_total")));
    cr_assert_str_eq(verdict(simulated(&snapshot, "--until 55ms"), "termination"), "undecided");
}

static void credit_twice(struct asynet_node *node, asynet_port from, const void *body)
{
    snapshot.messages[0].receive(node, from, body);
    snapshot.messages[0].receive(node, from, body);
}

Test(snapshot, catches_a_bank_that_makes_money)
{
    struct asynet_algorithm broken = with_handler(&snapshot, "transfer", credit_twice);

    assert_violates(simulated(&broken, "--delay 10ms"), "recorded-total");
}

Test(snapshot, doing_nothing_breaks_both_counts)
{
    struct asynet_algorithm broken = snapshot;

    broken.start = NULL;

    json_t *result = simulated(&broken, "-t line:3");

    assert_violates(result, "marker-count");
    assert_violates(result, "message-count");
}
