#include "tests/support.h"

#define WILLING "-t star:3 --delay 10ms --inputs 1,1,1"

Test(commit, commits_just_when_no_input_is_zero)
{
    for (int votes = 0; votes < 16; votes++) {
        json_t *result = simulated(&two_phase_commit, "-t star:4 --seed %d --inputs %d,%d,%d,%d", votes,
                                   votes & 1, votes & 2, votes & 4, votes & 8);

        assert_ok(result);
        assert_integer(result, "messages", votes & 1 ? 12 : 6);
        for (int node = 0; node < 4; node++)
            assert_integer(result, text("nodes.%d.decision", node), votes == 15);
    }
}

Test(commit, survives_the_nemesis_on_either_channel)
{
    int commits = 0;

    for (int seed = 1; seed <= 300; seed++) {
        json_t *result = simulated(
            &two_phase_commit,
            "--seed %d --nemesis crash,pause,partition --nemesis-interval 80ms --loss 5%% --duplicate 10%% --channel %s",
            seed, seed % 2 ? "raw" : "reliable");

        cr_assert(flag_at(result, "ok"), "%s", text_at(result, "repeat"));
        assert_integer(result, "facts.undecided_nodes", 0);
        commits += (int)integer(result, "facts.committed");
    }
    cr_assert(commits > 30 && commits < 270, "%d", commits);
}

Test(commit, a_search_finds_blocking_and_amnesia_and_nothing_else)
{
    json_t *search =
        expect(0, "asynet explore two-phase-commit " WILLING " --restarts 1 --timeout 100s --json").json;

    cr_assert_gt(integer(search, "search.outcomes"), 0, "the walk did not end");
    assert_contains(text_at(search, "shortfall"), "timeouts can fire");
    assert_contains(expect(1, "asynet explore two-phase-commit " WILLING " --crashes 1").out, "blocked");
    expect(1,
           "asynet explore two-phase-commit " WILLING " --restarts 1 --set stable=no --property agreement");
}

Test(commit, a_killed_coordinator_finds_its_decision_on_disk)
{
    json_t *result =
        expect(0, "asynet run two-phase-commit " WILLING
                  " --set timeout=2s --at '0ms crash 0 after 3 sends' --at '700ms restart 0' --json")
            .json;

    assert_ok(result);
    assert_integer(result, "nodes.2.decision", 1);
    cr_assert_geq(number_at(result, "elapsed_ms"), 700);
}

static void ignore(struct asynet_node *node, asynet_port from, const void *body)
{
}

static void count_as_yes(struct asynet_node *node, asynet_port from, const void *body)
{
    two_phase_commit.messages[message_type(&two_phase_commit, "vote")].receive(node, from, &(int32_t){1});
}

static void always_abort(struct asynet_node *node, asynet_port from, const void *body)
{
    two_phase_commit.messages[message_type(&two_phase_commit, "decision")].receive(node, from, &(int32_t){0});
}

static void forget_at_once(struct asynet_node *node, asynet_port from, const void *body)
{
    always_abort(node, from, body);
    *(int64_t *)state_field(node, "decision") = ASYNET_NONE;
}

Test(commit, each_property_fails_on_a_broken_variant)
{
    struct asynet_algorithm eager = with_handler(&two_phase_commit, "vote", count_as_yes),
                            deaf = with_handler(&two_phase_commit, "vote", ignore),
                            contrary = with_handler(&two_phase_commit, "decision", always_abort),
                            forgetful = with_handler(&two_phase_commit, "decision", forget_at_once);

    assert_violates(simulated(&eager, "-t star:3 --inputs 1,0,1"), "validity");
    assert_violates(simulated(&contrary, WILLING), "agreement");
    assert_violates(simulated(&deaf, WILLING), "non-triviality");
    assert_violates(simulated(&forgetful, WILLING), "termination");
    assert_violates(simulated(&forgetful, WILLING), "not-blocked");
}

Test(commit, the_problem_judges_a_users_algorithm)
{
    expect(0, "asynet run \"$DATA/one_phase.py\" --net sim --inputs 1,1,1");
    assert_contains(expect(1, "asynet run \"$DATA/one_phase.py\" --net sim --inputs 1,0,1").out,
                    "committed, though 1 votes no");
    assert_contains(
        expect(1, "asynet run paxos -t complete:3 --net sim --problem atomic-commit --inputs 5,5,5").out,
        "neither 1 for commit nor 0");
    assert_refused("asynet run bully --problem atomic-commit", "decision");
    assert_refused("asynet run two-phase-commit -t ring:5", "a link to every node");
}
