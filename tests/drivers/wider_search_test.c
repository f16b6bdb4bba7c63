/* Searches beyond the order of steps: over inputs and UIDs, with copies of messages, and for runs that never
 * end. */
#include "tests/support.h"

static const char *command_of(const json_t *result)
{
    const char *command = "";

    for (size_t i = 0; i < json_array_size(at(result, "command")); i++)
        command = text("%s '%s'", command, text_of(at(result, "command.%zu", i)));
    return command;
}

Test(wider_search, all_uids_finds_what_one_order_hides)
{
    const char *search =
        "asynet explore floodmax -t line:6 --set diameter=3 --property one-leader --timeout 100s";
    json_t *found = expect(1, "%s --all-uids --json", search).json;

    assert_integer(expect(0, "%s --uids 0,1,5,4,3,2 --json", search).json, "exhaustive", true);
    assert_integer(found, "varied.cases", 720);
    cr_assert_eq(json_array_size(at(found, "fixed.uids")), 6);
    assert_violates(expect(1, "%s --net sim --json", command_of(found)).json, "one-leader");
}

Test(wider_search, all_inputs_fails_the_three_generals_whatever_the_seed)
{
    for (int seed = 1; seed <= 4; seed++)
        assert_contains(
            expect(1,
                   "asynet explore byzantine-agreement -t complete:3 --byzantine 2:always=0 --seed %d "
                   "--all-inputs --timeout 100s",
                   seed)
                .out,
            "That is with --inputs 1,");
}

Test(wider_search, a_proof_covers_each_case_once)
{
    json_t *
        proof =
           expect(0,
                  "asynet explore sync-consensus -t complete:3 --all-inputs --all-uids --timeout 100s --json")
               .json,
       *worst =
           expect(
               0,
               "asynet explore ring-election -t ring:4 --all-uids --maximize messages --timeout 100s --json")
               .json;

    assert_integer(proof, "exhaustive", true);
    assert_integer(proof, "varied.walked", 27 * 6);
    cr_assert(json_is_null(at(proof, "fixed.inputs")) && json_is_null(at(proof, "fixed.uids")));
    assert_integer(worst, "exhaustive", true);
    assert_integer(worst, "maximum", 4 * 5 / 2 + 4);
    assert_integer(expect(0, "asynet explore floodmax --all-uids --timeout 100ms --json").json, "exhaustive",
                   false);
}

Test(wider_search, refuses_cases_that_it_cannot_take)
{
    assert_refused("asynet explore floodmax --all-inputs", "takes no inputs");
    assert_refused("asynet explore floodmax -t ring:30 --all-uids", "more than 1,000,000 cases");
    assert_refused("asynet explore floodmax --all-uids --uids random", "leave out --uids");
    assert_refused("asynet explore floodmax --all-uids --schedule ''", "leave out --all-uids");
    assert_refused("asynet explore paxos --livelock --crashes 1", "plan any with --at");
    assert_refused("asynet explore logical-clocks --livelock", "must happen in the end");
}

Test(wider_search, a_message_can_come_twice)
{
    const char *options = "-t line:3 --channel raw --duplicate 1%";
    json_t *found = expect(1, "asynet explore bcast-ack %s --json --trace t.jsonl", options).json;

    assert_contains(text_at(found, "schedule"), "duplicate ");
    assert_violates(expect(1, "asynet replay t.jsonl --json").json, "all-informed");
    assert_violates(expect(1, "%s --net sim --json", command_of(found)).json, "all-informed");
    assert_contains(
        expect(1, "asynet explore bcast-ack %s --schedule '%s'", options, text_at(found, "schedule")).out,
        "a second time");
    assert_integer(expect(0, "asynet explore spanning-tree %s --json", options).json, "exhaustive", true);
    assert_refused("asynet explore spanning-tree -t line:2 --channel raw --duplicate 1% "
                   "--schedule 'duplicate 0-1, duplicate 0-1'",
                   "cannot happen now");
}

Test(wider_search, a_cycle_counts_only_if_it_is_fair)
{
    const char *search = "asynet explore \"$DATA/livelock.c\" --livelock";
    json_t *found = expect(1, "%s --timeout 100s --json", search).json;

    assert_text(found, "livelock.kind", "cycle");
    assert_text(found, "violated", "termination");
    cr_assert_eq(json_array_size(at(found, "story")), 4);
    assert_contains(expect(0, "CFLAGS=-DPATIENT=true %s --timeout 200ms", search).out, "no proof");
}

Test(wider_search, consensus_can_go_on_and_on)
{
    json_t *duel = expect(1, "asynet explore paxos --set backoff=no --livelock --timeout 100s --json").json;

    assert_text(duel, "livelock.kind", "long-run");
    cr_assert(json_is_null(at(duel, "violated")) && json_is_null(at(duel, "nodes.0.decision")));
    assert_contains(expect(1, "asynet explore ben-or --inputs 0,0,1,1,1 --livelock --timeout 100s").out,
                    "a long run without progress");
    expect(0, "asynet explore paxos -t complete:3 --livelock --timeout 200ms");
    expect(0, "asynet explore ben-or --inputs 1,1,1,1,1 --livelock --timeout 200ms");
}

Test(wider_search, the_whole_story_has_every_step)
{
    const char *search = "asynet explore floodmax -t line:6 --set diameter=3 --uids 0,5,1,2,3,4";
    const char *full = expect(1, "%s --full", search).out;
    json_t *story = at(expect(1, "%s --json", search).json, "story");

    assert_contains(expect(1, "%s", search).out, "more steps");
    cr_assert_null(strstr(full, "…"));
    assert_contains(full, text("in %zu steps", json_array_size(story)));
    for (size_t i = 0; i < json_array_size(story); i++)
        assert_contains(full, text_of(json_array_get(story, i)));
}
