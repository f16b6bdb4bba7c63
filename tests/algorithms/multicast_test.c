#include "algorithms/order/shared/multicast.h"
#include "tests/support.h"

enum { MOST_NODES = 6 };

static const char *const sender_lists[MOST_NODES] = {"0",       "0,1",       "0,1,2",
                                                     "0,1,2,3", "0,1,2,3,4", "0,1,2,3,4,5"};

struct group {
    int nodes, senders, each;
    const char *options;
};

static struct group some_group(int seed)
{
    struct group group = {.nodes = 1 + seed % MOST_NODES, .each = 1 + seed / 7 % 3};

    group.senders = 1 + seed / MOST_NODES % group.nodes;
    group.options = text("-t complete:%d --seed %d --delay 1ms..90ms --set senders=%s --set multicasts=%d %s",
                         group.nodes, seed, sender_lists[group.senders - 1], group.each,
                         seed % 11 ? "" : "--loss 20% --reorder 20%");
    return group;
}

static json_t *deliveries(const json_t *result, int node)
{
    return at(result, "nodes.%d.delivered", node);
}

/* Where a node delivered this message, or -1. */
static int place_of(const json_t *result, int node, const json_t *id)
{
    json_t *delivered;
    size_t i;

    json_array_foreach (deliveries(result, node), i, delivered)
        if (json_equal(delivered, id))
            return (int)i;
    return -1;
}

static void assert_same_messages(const json_t *result, int node, int other)
{
    json_t *id;
    size_t i;

    cr_assert_eq(json_array_size(deliveries(result, node)), json_array_size(deliveries(result, other)), "%s",
                 text_at(result, "repeat"));
    json_array_foreach (deliveries(result, node), i, id)
        cr_assert_geq(place_of(result, other, id), 0, "%s", text_at(result, "repeat"));
}

static void assert_all_deliver(const json_t *result, int multicasts, int cost)
{
    assert_ok(result);
    assert_integer(result, "messages", cost);
    assert_integer(result, "facts.multicasts", multicasts);
    assert_integer(result, "facts.multicasts", (int64_t)json_array_size(deliveries(result, 0)));
    for (int node = 1; node < integer(result, "topology.nodes"); node++)
        assert_same_messages(result, 0, node);
}

Test(multicast, reliable_costs_n_times_as_much_with_relays)
{
    for (int seed = 0; seed < 200; seed++) {
        struct group group = some_group(seed);
        int multicasts = group.senders * group.each, relay = seed % 5 != 0;

        assert_all_deliver(
            simulated(&reliable_multicast, "%s --set relay=%s", group.options, relay ? "yes" : "no"),
            multicasts, multicasts * (relay ? group.nodes : 1) * (group.nodes - 1));
    }
}

Test(multicast, reliable_survives_crashes_in_the_middle_of_sending_and_relaying)
{
    for (int seed = 0; seed < 200; seed++) {
        json_t *result = simulated(
            &reliable_multicast,
            "-t complete:5 --seed %d --set multicasts=2 --at '%dms crash 0 after %d sends' "
            "--at '0ms crash 1 after %d sends' --at '%dms crash 2' %s",
            seed, seed % 3 * 10, 1 + seed % 4, 1 + seed % 13, seed % 70, seed % 5 ? "" : "--loss 30%");

        assert_ok(result);
        assert_same_messages(result, 3, 4);
    }
}

/* A node delivers its own message at once, so all before it in that node's order are its causes. */
static bool is_causal(const json_t *result, int nodes)
{
    json_t *effect;
    size_t i;

    for (int sender = 0; sender < nodes; sender++)
        json_array_foreach (deliveries(result, sender), i, effect)
            for (int node = 0; node < nodes && text_is(effect, "sender", (char[]){(char)('0' + sender), 0});
                 node++)
                for (size_t cause = 0, place = (size_t)place_of(result, node, effect); cause < i; cause++)
                    if ((size_t)place_of(result, node, json_array_get(deliveries(result, sender), cause)) >
                        place)
                        return false;
    return true;
}

Test(multicast, causal_delivers_causes_first)
{
    int64_t held_back = 0;

    for (int seed = 0; seed < 200; seed++) {
        struct group group = some_group(seed);
        int questions = (group.senders - 1) * group.each;
        int multicasts = group.senders * (group.each + (questions < 2 ? questions : 2));
        json_t *result = simulated(&causal_multicast, "%s --set answers=2", group.options);

        assert_all_deliver(result, multicasts, multicasts * (group.nodes - 1));
        cr_assert(is_causal(result, group.nodes), "%s", text_at(result, "repeat"));
        held_back += integer(result, "facts.held_back");
    }
    cr_assert_gt(held_back, 100);
}

Test(multicast, without_hold_back_exactly_the_acausal_runs_are_caught)
{
    int caught = 0;

    for (int seed = 0; seed < 100; seed++) {
        struct group group = some_group(seed);
        json_t *result = simulated(&causal_multicast, "%s --set hold-back=no", group.options);
        bool causal = is_causal(result, group.nodes);

        cr_assert_str_eq(verdict(result, "causal-order"), causal ? "holds" : "violated", "%s",
                         text_at(result, "repeat"));
        caught += !causal;
    }
    cr_assert(caught > 10 && caught < 90);
}

Test(multicast, hold_back_also_keeps_one_senders_order)
{
    const char *options = "--set senders=0 --set multicasts=2 --channel raw --at '0ms hold 0-1 200ms'";

    cr_assert_str_eq(verdict(simulated(&causal_multicast, "%s", options), "causal-order"), "holds");
    cr_assert_str_eq(
        verdict(simulated(&total_order_multicast, "%s --set by=sequencer", options), "total-order"), "holds");
    assert_violates(simulated(&causal_multicast, "%s --set hold-back=no", options), "causal-order");
}

Test(multicast, total_order_is_the_same_everywhere)
{
    for (int seed = 0; seed < 300; seed++) {
        struct group group = some_group(seed / 2);
        int n = group.nodes, root = seed / 4 % n, multicasts = group.senders * group.each;
        json_t *result = simulated(&total_order_multicast, "%s --root %d --set by=%s", group.options, root,
                                   seed % 2 ? "sequencer" : "agreement");

        assert_all_deliver(result, multicasts,
                           seed % 2 ? multicasts * n - (root < group.senders ? group.each : 0)
                                    : multicasts * 3 * (n - 1));
        for (int node = 1; node < n; node++)
            cr_assert(json_equal(deliveries(result, 0), deliveries(result, node)), "%s",
                      text_at(result, "repeat"));
    }
}

static void deliver_at_once(struct asynet_node *node, asynet_port from, const void *body)
{
    multicast_deliver(node, *(const struct multicast_id *)body);
}

static void deliver_the_next(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct multicast_id *id = body;

    multicast_deliver(node, (struct multicast_id){id->sender, id->number + 1});
}

static void ignore(struct asynet_node *node, asynet_port from, const void *body)
{
}

Test(multicast, delivering_without_waiting_breaks_total_order)
{
    struct asynet_algorithm broken = with_handler(&total_order_multicast, "agreed", deliver_at_once);
    json_t *result = simulated(&broken, "-t complete:4");

    assert_violates(result, "total-order");
    assert_integer(result, "facts.one_order", false);
}

Test(multicast, repeating_or_inventing_a_message_breaks_integrity)
{
    struct asynet_algorithm broken = with_handler(&reliable_multicast, "data", deliver_at_once);

    assert_violates(simulated(&broken, "--channel raw --duplicate 100%%"), "integrity");
    broken = with_handler(&causal_multicast, "data", deliver_the_next);
    assert_violates(simulated(&broken, "--set senders=0"), "integrity");
}

Test(multicast, ignoring_messages_breaks_liveness_and_the_count)
{
    struct asynet_algorithm broken = with_handler(&reliable_multicast, "data", ignore);
    json_t *result = simulated(&broken, "--set senders=0");

    assert_violates(result, "validity");
    assert_violates(result, "agreement");
    assert_violates(result, "message-count");
    broken = with_handler(&total_order_multicast, "proposal", ignore);
    result = simulated(&broken, "--set senders=0");
    assert_violates(result, "all-delivered");
    assert_violates(result, "message-count");
}

Test(multicast, a_planned_stop_decides_no_liveness)
{
    cr_assert_str_eq(verdict(simulated(&reliable_multicast, "--until 1ms"), "agreement"), "undecided");
    cr_assert_str_eq(verdict(simulated(&causal_multicast, "--until 1ms"), "all-delivered"), "undecided");
}

Test(multicast, faults_outside_the_model_end_with_a_verdict)
{
    const struct asynet_algorithm *algorithms[] = {&reliable_multicast, &causal_multicast,
                                                   &total_order_multicast, &total_order_multicast};

    for (int seed = 0; seed < 120; seed++) {
        json_t *result = simulated(
            algorithms[seed % 4],
            "--seed %d %s --set multicasts=3 --channel raw --loss 5%% --duplicate 30%% --reorder 30%% "
            "--at '%dms restart %d' --byzantine 3:%s",
            seed, seed % 4 == 3 ? "--set by=sequencer" : "", 1 + seed, seed % 3,
            seed % 5 ? "random" : "silent");

        cr_assert_gt(json_array_size(at(result, "broken_assumptions")), 0, "%s", text_at(result, "repeat"));
    }
}

/* Queues grow long enough for their index, and one step releases messages from all over them. */
Test(multicast, a_burst_is_delivered_whole_and_in_one_order)
{
    expect(0, "asynet run total-order-multicast --net sim --summary --set pause=0ms --set multicasts=100");
    expect(0, "asynet run total-order-multicast --net sim --summary --set pause=0ms --set multicasts=100 "
              "--set by=sequencer");
}
