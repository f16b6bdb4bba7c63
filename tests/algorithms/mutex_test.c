#include "tests/support.h"

Test(mutex, ricart_agrawala_sends_two_messages_for_each_other_node_and_entry)
{
    for (int seed = 0; seed < 200; seed++) {
        int n = 1 + seed % 7, entries = 1 + seed % 3;
        json_t *result = simulated(
            &ricart_agrawala, "-t complete:%d --set entries=%d --set hold=%dms --uids shuffled --seed %d %s",
            n, entries, seed % 4 * 20, seed, seed % 10 ? "" : "--loss 20% --jitter 4ms");

        assert_ok(result);
        assert_integer(result, "messages", 2 * (n - 1) * n * entries);
        assert_integer(result, "facts.entries", n * entries);
    }
}

Test(mutex, ricart_agrawala_stays_safe_whatever_is_lost)
{
    int stuck = 0;

    for (int seed = 0; seed < 100; seed++) {
        json_t *result =
            simulated(&ricart_agrawala, "--channel raw --loss 5%% --set entries=2 --seed %d", seed);

        cr_assert_str_eq(verdict(result, "mutual-exclusion"), "holds", "%s", text_at(result, "repeat"));
        stuck += integer(result, "facts.waiting") > 0;
    }
    cr_assert_gt(stuck, 50);
}

Test(mutex, the_token_is_passed_once_an_entry)
{
    for (int seed = 0; seed < 200; seed++) {
        int n = 1 + seed % 11, entries = 1 + seed % 3;
        json_t *result = simulated(&token_mutex, "-t ring:%d --set entries=%d --root %d --seed %d %s", n,
                                   entries, seed % n, seed, n > 2 && seed % 2 ? "--directed" : "");

        assert_ok(result);
        assert_integer(result, "messages", n > 1 ? n * entries : 0);
        assert_integer(result, "facts.entries", n * entries);
        assert_integer(result, text("nodes.%d.has_token", seed % n), true);
    }
}

Test(mutex, a_second_token_is_caught)
{
    assert_violates(simulated(&token_mutex, "--at '200ms restart 0'"), "one-token");
}

Test(mutex, a_token_that_a_restart_dropped_is_not_counted)
{
    const char *plans[] = {"--at '20ms restart 0'", "--at '60ms restart 0'",
                           "--at '90ms restart 1' --at '95ms restart 0'",
                           "--at '60ms crash 1' --at '65ms restart 0'"};

    for (size_t i = 0; i < COUNT_OF(plans); i++)
        cr_assert_str_eq(verdict(simulated(&token_mutex, "-t ring:3 --delay 20ms %s", plans[i]), "one-token"),
                         "holds", "%s", plans[i]);
    assert_violates(
        simulated(&token_mutex, "-t ring:3 --delay 20ms --at '60ms restart 0' --at '150ms restart 0'"),
        "one-token");
}

Test(mutex, a_stop_leaves_waiting_requests_undecided)
{
    json_t *result = simulated(&token_mutex, "--until 100ms");

    cr_assert_str_eq(verdict(result, "requests-served"), "undecided");
    assert_contains(text_at(result, "report"), "Safe so far");
}

static void reply_at_once(struct asynet_node *node, asynet_port from, const void *body)
{
    asynet_send(node, from, message_type(&ricart_agrawala, "reply"), NULL);
}

Test(mutex, never_deferring_lets_two_in)
{
    struct asynet_algorithm broken = with_handler(&ricart_agrawala, "request", reply_at_once);
    json_t *result = simulated(&broken, "--delay 10ms --set think=0ms");

    assert_violates(result, "mutual-exclusion");
    assert_contains(text_at(result, "report"), "Two holders: at 20 ms");
}

Test(mutex, turns_that_only_happen_not_to_overlap_are_caught_by_causality)
{
    struct asynet_algorithm broken = with_handler(&ricart_agrawala, "request", reply_at_once);
    json_t *result = simulated(&broken, "-t complete:2 --delay 100ms --set think=50ms --set hold=0ms");

    assert_violates(result, "mutual-exclusion");
    assert_contains(text_at(result, "report"), "one at a time");
}

static void forget_the_clock(struct asynet_node *node, asynet_port from, const void *body)
{
    ricart_agrawala.messages[message_type(&ricart_agrawala, "request")].receive(node, from, body);
    *(int64_t *)state_field(node, "clock") = 0;
}

Test(mutex, stamps_that_ignore_the_clock_are_served_out_of_order)
{
    struct asynet_algorithm broken = with_handler(&ricart_agrawala, "request", forget_the_clock);

    assert_violates(simulated(&broken, "-t complete:6 --delay 1ms --set think=10s"), "stamp-order");
}
