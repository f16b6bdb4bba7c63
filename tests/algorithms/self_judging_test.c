/* Broken variants that would pass a check that trusts the algorithm's own helpers or bookkeeping. */
#include <math.h>

#include "algorithms/order/clock_sync/state.h"
#include "algorithms/order/shared/multicast.h"
#include "tests/support.h"

static void as_usual(const struct asynet_algorithm *algorithm, const char *message, struct asynet_node *node,
                     asynet_port from, const void *body)
{
    algorithm->messages[message_type(algorithm, message)].receive(node, from, body);
}

static void deliver_a_blank_too(struct asynet_node *node, asynet_port from, const void *body)
{
    as_usual(&reliable_multicast, "data", node, from, body);
    multicast_deliver(node, (struct multicast_id){0});
}

Test(self_judging, a_blank_delivery_is_an_invention)
{
    struct asynet_algorithm broken = with_handler(&reliable_multicast, "data", deliver_a_blank_too);

    assert_violates(simulated(&broken, "-t complete:2"), "integrity");
}

Test(self_judging, causal_order_is_not_vouched_for_after_a_sender_restarts)
{
    cr_assert_str_eq(verdict(simulated(&causal_multicast, "--at '2s restart 0'"), "causal-order"),
                     "undecided");
}

static void claim_a_long_round_trip(struct asynet_node *node, asynet_port from, const void *body)
{
    asynet_note(node, 0, &(struct estimate){500 * ASYNET_MS, 2000 * ASYNET_MS, *(const int64_t *)body});
}

Test(self_judging, a_clock_does_not_choose_its_own_bound)
{
    struct asynet_algorithm broken = with_handler(&clock_sync, "reply", claim_a_long_round_trip);

    assert_violates(simulated(&broken, "-t line:2"), "error-bound");
}

static void estimate_no_number(struct asynet_node *node)
{
    gossip_push_sum.start(node);
    *(double *)state_field(node, "estimate") = NAN;
}

Test(self_judging, an_estimate_that_is_no_number_has_not_converged)
{
    struct asynet_algorithm broken = gossip_push_sum;

    broken.start = estimate_no_number;
    assert_violates(simulated(&broken, "-t line:1"), "converges");
}

Test(self_judging, a_rumour_that_nobody_has_has_not_spread)
{
    struct asynet_algorithm broken = gossip_rumour;

    broken.start = NULL;
    assert_violates(simulated(&broken, "-t line:2"), "all-informed");
}

static void tell_at_once(struct asynet_node *node)
{
    gossip_rumour.start(node);
    if (asynet_self(node) == 1)
        asynet_send(node, asynet_port_to(node, 2), message_type(&gossip_rumour, "rumour"), NULL);
}

Test(self_judging, a_rumour_told_before_it_is_known_comes_from_nowhere)
{
    struct asynet_algorithm broken = gossip_rumour;

    broken.start = tell_at_once;
    assert_violates(simulated(&broken, "-t line:3 --delay 10ms --link 1-2:delay=50ms"), "not-from-nowhere");
}

static void forget_deliveries(struct asynet_node *node, asynet_port from, const void *body)
{
    multicast_list *delivered = &((struct member *)asynet_state(node))->delivered;

    as_usual(&causal_multicast, "data", node, from, body);
    for (int i = 0; i < delivered->count; i++)
        delivered->at[i] = (struct multicast_id){asynet_self(node), 1};
}

Test(self_judging, causes_are_what_was_delivered_whatever_the_sender_remembers)
{
    struct asynet_algorithm broken = with_handler(&causal_multicast, "data", forget_deliveries);

    assert_violates(
        simulated(&broken,
                  "-t complete:3 --delay 60ms --link 0-2:delay=400ms --set senders=0,1 --set hold-back=no"),
        "causal-order");
}

static void declare_in_place_of_the_root(struct asynet_node *node, asynet_port from, const void *body)
{
    if (asynet_is_root(node))
        return;
    as_usual(&bcast_ack, "ack", node, from, body);
    asynet_note(node, 0, NULL);
}

Test(self_judging, only_the_root_can_declare_the_end)
{
    struct asynet_algorithm broken = with_handler(&bcast_ack, "ack", declare_in_place_of_the_root);

    assert_violates(simulated(&broken, "-t line:3"), "all-informed");
}
