#include "tests/support.h"

static int64_t uid(const json_t *result, int node)
{
    return integer(result, "nodes.%d.uid", node);
}

/* Among the nodes whose bit is clear in `down`. */
static void assert_highest_leads(const json_t *result, int n, unsigned down)
{
    int best = -1;

    for (int node = 0; node < n; node++)
        if (!(down >> node & 1) && (best < 0 || uid(result, node) > uid(result, best)))
            best = node;
    assert_ok(result);
    assert_text(result, "facts.leader", text("%d", best));
}

Test(ring_election, each_uid_travels_to_the_next_larger_one)
{
    for (int seed = 0; seed < 200; seed++) {
        int n = 1 + seed % 12, messages = n;
        json_t *result = simulated(&ring_election, "-t ring:%d --uids shuffled --seed %d", n, seed);

        for (int node = 0; node < n; node++)
            for (int hops = 1; messages++, uid(result, (node + hops) % n) < uid(result, node);)
                hops++;
        assert_highest_leads(result, n, 0);
        assert_integer(result, "messages", n > 1 ? messages : 0);
    }
}

Test(ring_election, one_initiator_costs_two_laps_and_the_way_to_the_winner)
{
    for (int seed = 0; seed < 100; seed++) {
        int n = 3 + seed % 9, first = seed / 3 % n, way = 0;
        json_t *result =
            simulated(&ring_election, "-t ring:%d --directed --uids shuffled --set initiators=%d --seed %d",
                      n, first, seed);

        while (uid(result, (first + way) % n) != n - 1)
            way++;
        assert_highest_leads(result, n, 0);
        assert_integer(result, "messages", 2 * n + way);
    }
}

Test(ring_election, duplicates_do_not_multiply)
{
    assert_integer(simulated(&ring_election, "-t ring:40 --channel raw --duplicate 100%%"), "messages", 119);
}

static void announce_twice(struct asynet_node *node, asynet_port from, const void *body)
{
    int type = message_type(&ring_election, "elected");

    if (*(enum asynet_status *)state_field(node, "status") == ASYNET_UNKNOWN)
        asynet_send(node, asynet_successor(node), type, body);
    ring_election.messages[type].receive(node, from, body);
}

Test(ring_election, a_second_announcement_is_caught)
{
    struct asynet_algorithm broken = with_handler(&ring_election, "elected", announce_twice);

    assert_violates(simulated(&broken, "-t ring:4"), "one-announcement");
}

Test(ring_election, a_forged_winner_is_caught)
{
    assert_violates(simulated(&ring_election, "-t ring:4 --byzantine 1:always=2"), "leader-known");
}

Test(bully, the_first_election_costs_n_squared_less_one)
{
    for (int seed = 0; seed < 100; seed++) {
        int n = 1 + seed % 9;
        json_t *result = simulated(&bully, "-t complete:%d --uids shuffled --seed %d", n, seed);

        assert_highest_leads(result, n, 0);
        assert_integer(result, "facts.election_messages", n * n - 1);
    }
}

Test(bully, the_highest_live_node_leads_after_any_crashes_and_restarts)
{
    for (unsigned seed = 0; seed < 300; seed++) {
        int n = 2 + (int)seed % 5, time_ms = 0, faults = 1 + (int)seed % 7;
        unsigned down = 0, state = seed;
        const char *plan = "";

        for (int i = 0; i < faults; i++) {
            int node = n - 1 - rand_r(&state) % (n - 1);

            time_ms += rand_r(&state) % (i % 2 ? 1000 : 100);
            plan = text("%s --at '%dms %s %d'", plan, time_ms, down >> node & 1 ? "restart" : "crash", node);
            down ^= 1U << node;
        }

        json_t *result = simulated(&bully, "-t complete:%d --seed %u %s", n, seed, plan);

        assert_highest_leads(result, n, down);
        cr_assert_null(strstr(text_at(result, "report"), "Assumption broken"), "%s",
                       text_at(result, "repeat"));
        cr_assert_leq(integer(result, "facts.election_messages"), (faults + 1) * 2 * n * n, "%s",
                      text_at(result, "repeat"));
    }
}

Test(bully, a_healed_partition_is_left_with_one_leader)
{
    json_t *result = simulated(&bully, "--at '200ms partition 0,1/2,3,4' --at '2s heal'");

    assert_violates(result, "one-leader");
    assert_text(result, "facts.leader", "4");
    assert_contains(text_at(result, "report"), "took 4 for dead");
}

Test(bully, ends_even_if_the_nodes_can_never_agree)
{
    assert_violates(simulated(&bully, "--link 3-4:loss=100%%"), "largest-uid-leads");
    assert_violates(simulated(&bully, "--link 0-4:loss=100%%"), "leader-known");
    assert_violates(simulated(&bully, "--byzantine 4:silent"), "one-leader");
}

static void never_yield(struct asynet_node *node, asynet_port from, const void *body)
{
    if (*(enum asynet_status *)state_field(node, "status") != ASYNET_LEADER)
        bully.messages[message_type(&bully, "coordinator")].receive(node, from, body);
}

Test(bully, a_hand_over_must_end_with_the_announcement)
{
    struct asynet_algorithm broken = with_handler(&bully, "coordinator", never_yield);

    assert_violates(simulated(&broken, "--at '0ms crash 4' --at '2s restart 4'"), "one-leader");
}
