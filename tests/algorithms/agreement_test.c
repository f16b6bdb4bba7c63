#include "tests/support.h"

static int64_t input(const json_t *result, int node)
{
    return integer(result, "nodes.%d.input", node);
}

/* `count` different nodes crash, some in the middle of a multicast. A `span` counts rounds, or milliseconds.
 */
static const char *crashes(unsigned seed, int n, int count, int span, bool in_rounds)
{
    const char *plan = "";

    for (int i = 0, first = rand_r(&seed) % n; i < count; i++) {
        int when = rand_r(&seed) % span;

        plan = text("%s --at '%s crash %d after %d sends'", plan,
                    in_rounds ? text("round %d", when + 1) : text("%dms", when), (first + i) % n,
                    rand_r(&seed) % n);
    }
    return plan;
}

/* The nodes that have decided all chose one input. */
static void assert_one_input_wins(const json_t *result, int n)
{
    int64_t decision = integer(result, "facts.decision");
    bool proposed = false;

    assert_ok(result);
    for (int node = 0; node < n; node++) {
        proposed |= input(result, node) == decision;
        if (!json_is_null(at(result, "nodes.%d.decision", node)))
            assert_integer(result, text("nodes.%d.decision", node), decision);
    }
    cr_assert(proposed, "%s", text_at(result, "repeat"));
}

Test(sync_consensus, decides_the_least_input)
{
    for (int seed = 0; seed < 100; seed++) {
        int n = 1 + seed % 7, f = seed % 4;
        json_t *result = simulated(&sync_consensus, "-t complete:%d --set f=%d --seed %d", n, f, seed);
        int64_t least = INT64_MAX;

        for (int node = 0; node < n; node++)
            least = input(result, node) < least ? input(result, node) : least;
        assert_one_input_wins(result, n);
        assert_integer(result, "facts.decision", least);
        assert_integer(result, "messages", (f + 1) * n * (n - 1));
    }
}

Test(sync_consensus, survives_f_crashes)
{
    for (unsigned seed = 0; seed < 200; seed++) {
        int n = 2 + (int)seed % 5, f = 1 + (int)seed / 5 % (n - 1);

        assert_one_input_wins(simulated(&sync_consensus, "-t complete:%d --set f=%d --seed %u %s", n, f, seed,
                                        crashes(seed, n, f, f + 1, true)),
                              n);
    }
}

Test(sync_consensus, one_crash_too_many_hides_a_value_to_the_end)
{
    const char *chain = "-t complete:4 --inputs 0,1,1,1 --at 'round 1 crash 0 after 1 sends' "
                        "--at 'round 2 crash 1 after 2 sends'";
    json_t *result = simulated(&sync_consensus, "%s", chain);

    assert_violates(result, "agreement");
    assert_contains(text_at(result, "report"), "at most f = 1 of the 4 nodes may fail, but 2 did");
    assert_ok(simulated(&sync_consensus, "%s --set f=2", chain));
}

Test(sync_consensus, a_traitor_breaks_validity)
{
    assert_violates(simulated(&sync_consensus, "--inputs 5,5,5,5 --byzantine 1:always=2"), "validity");
}

static void decide_the_round(struct asynet_node *node)
{
    *(int64_t *)state_field(node, "decision") = asynet_round(node);
}

static bool in_first_rounds(struct asynet_node *node)
{
    return asynet_round(node) <= 2;
}

Test(consensus, invented_and_changed_decisions_are_caught)
{
    struct asynet_algorithm broken = sync_consensus;

    broken.compute = decide_the_round;
    broken.pending = in_first_rounds;
    broken.checks = (struct asynet_checks){0};

    json_t *result = simulated(&broken, "--inputs 7,8,9,9");

    assert_violates(result, "validity");
    assert_violates(result, "integrity");
}

Test(consensus, a_large_network_is_reported_in_groups)
{
    json_t *result = simulated(&sync_consensus, "-t complete:20 --at 'round 1 crash 1'");

    assert_contains(text_at(result, "report"), "0, 2, 3 and 16 others");
    assert_integer(result, "facts.decided", 19);
}

Test(paxos, decides_one_input_while_a_majority_lives)
{
    static const char *const troubles[] = {"", "--set timeout=20ms",
                                           "--channel raw --loss 20% --duplicate 20% --reorder 20%"};

    for (unsigned seed = 0; seed < 300; seed++) {
        int n = 1 + (int)seed % 7;

        assert_one_input_wins(simulated(&paxos, "-t complete:%d --seed %u %s %s", n, seed, troubles[seed % 3],
                                        crashes(seed, n, seed % 4 ? (n - 1) / 2 : 0, 200, false)),
                              n);
    }
}

Test(paxos, is_safe_in_a_duel_across_a_partition)
{
    for (int seed = 0; seed < 40; seed++) {
        json_t *result = simulated(
            &paxos, "--set backoff=no --at '%dms partition 0,1/2,3,4' --at '500ms heal' --until 1s --seed %d",
            seed * 5, seed);

        assert_integer(result, "ok", true);
    }
}

/* Node 2 decides with node 1's vote. Node 1 forgets that, and then makes a majority with node 0. */
Test(paxos, an_acceptor_must_not_forget)
{
    json_t *result = simulated(&paxos, "-t complete:3 --inputs 0,1,2 --delay 10ms --link 0-2:delay=5s "
                                       "--at '45ms crash 2' --at '45ms restart 1' --set timeout=100ms");

    assert_violates(result, "uniform-agreement");
    assert_contains(text_at(result, "report"), "a crashed node stays down");
}

Test(ben_or, decides_one_input_despite_a_crashed_minority)
{
    for (unsigned seed = 0; seed < 300; seed++) {
        int n = 1 + (int)seed % 7;

        assert_one_input_wins(simulated(&ben_or, "-t complete:%d --seed %u %s", n, seed,
                                        crashes(seed, n, seed % 3 ? (n - 1) / 2 : 0, 150, false)),
                              n);
    }
}

Test(ben_or, refuses_what_it_cannot_solve)
{
    assert_contains(simulation_error(&ben_or, 2, "--inputs 0,1,2,0,1"), "inputs are 0 or 1");
    assert_contains(simulation_error(&ben_or, 2, "-t complete:4 --set f=2"), "f must be below n/2");
}

Test(byzantine_agreement, sends_what_the_formulas_say)
{
    for (int n = 1; n <= 7; n++)
        for (int f = 0; f <= 3; f++) {
            json_t *oral = simulated(&byzantine_agreement, "-t complete:%d --set f=%d", n, f);
            json_t *king =
                simulated(&byzantine_agreement, "-t complete:%d --set f=%d --set by=phase-king", n, f);
            int messages = 0;

            for (int k = f + 1; k >= 1; k--)
                messages = (n - k) * (1 + messages);
            assert_one_input_wins(oral, n);
            assert_integer(oral, "facts.decision", input(oral, 0));
            assert_integer(oral, "messages", messages);
            assert_one_input_wins(king, n);
            assert_integer(king, "messages", (f + 1) * (n * n - 1));
        }
}

Test(byzantine_agreement, loyal_nodes_agree_whatever_f_traitors_do)
{
    static const char *const lies[] = {"silent", "random", "two-faced", "always=0", "always=1", "always=9"};

    for (unsigned seed = 0; seed < 300; seed++) {
        bool oral = seed % 2;
        unsigned state = seed;
        int f = seed % 3 ? 1 : 2, n = (oral ? 3 : 4) * f + 1, first = rand_r(&state) % n,
            root = rand_r(&state) % n;
        const char *traitors = "";

        for (int i = 0; i < f; i++)
            traitors = text("%s --byzantine %d:%s", traitors, (first + i) % n, lies[rand_r(&state) % 6]);

        json_t *result =
            simulated(&byzantine_agreement, "-t complete:%d --set f=%d --set by=%s --root %d --seed %u %s", n,
                      f, oral ? "oral-messages" : "phase-king", root, seed, traitors);
        int64_t decision = integer(result, "nodes.%d.decision", (first + f) % n);

        assert_ok(result);
        for (int i = f; i < n; i++)
            assert_integer(result, text("nodes.%d.decision", (first + i) % n), decision);
        if (oral && (root - first + n) % n >= f)
            assert_integer(result, "facts.decision", input(result, root));
    }
}

Test(byzantine_agreement, two_traitors_split_four_generals)
{
    assert_violates(simulated(&byzantine_agreement,
                              "-t complete:4 --byzantine 0:two-faced --byzantine 3:two-faced "
                              "--root 3"),
                    "agreement");
}

Test(byzantine_agreement, refuses_more_oral_messages_than_fit)
{
    assert_contains(simulation_error(&byzantine_agreement, 2, "-t complete:31 --set f=10"), "by=phase-king");
}

Test(paxos, a_proposer_has_promised_its_ballot_before_anyone_hears_of_it)
{
    json_t *result = simulated(&paxos, "-t complete:3 --at '0ms crash 1 after 1 sends'");

    assert_integer(result, "nodes.1.proposal.ballot", 4);
    assert_integer(result, "nodes.1.promised", 4);
}
