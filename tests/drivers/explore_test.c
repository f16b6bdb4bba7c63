#include "cli/run/configure.h"
#include "tests/support_explore.h"

Test(explore, counts_the_trees_that_cayley_does)
{
    static const struct {
        const char *spec;
        int trees;
    } graphs[] = {{"complete:4", 16}, {"ring:6", 6}, {"grid:2x3", 15}, {"complete:5", 125}};

    for (size_t i = 0; i < COUNT_OF(graphs); i++) {
        json_t *result =
            expect(0, "asynet explore spanning-tree -t %s --jobs 1 --timeout 400s --json", graphs[i].spec)
                .json;

        assert_integer(result, "exhaustive", true);
        assert_integer(result, "outcomes", graphs[i].trees);
    }
}

/* A case small enough for every state. */
static const char *small_case(const char *name)
{
    static const char *const cases[][2] = {
        {"gossip", "-t line:3 --set rounds=2"},
        {"push-sum", "-t line:2 --inputs 0,9"},
        {"logical-clocks", "-t line:2 --set events=2"},
        {"snapshot", "-t line:3 --set transfers=1 --set balance=2"},
        {"paxos", "-t complete:2 --inputs 1,2"},
        {"ben-or", "-t complete:3 --inputs 1,1,1"},
        {"kv-store", "-t complete:2 --set gossip=0ms --set 'script=0 write x 1; 1 write x 2; 1 read x'"},
        {"raft", "-t complete:2 --set 'script=1 write x 1'"},
        {"shared-memory", "-t complete:2 --set operations=2"},
        {"clock-sync", "-t star:3 --set exchanges=1"},
        {"bully", "-t complete:3 --delay 10ms"},
        {"async-opt-floodmax", "-t line:4"},
        {"sync-consensus", "-t complete:3 --crashes 1"},
        {"byzantine-agreement", "-t complete:4 --byzantine 1:two-faced"},
        {"reliable-multicast", "-t complete:3 --set senders=0 --crashes 1"},
        {"causal-multicast", "-t complete:3 --set senders=0,1"},
        {"swim", "-t complete:3 --delay 10ms --set periods=1"},
        {"two-phase-commit", "-t star:3 --delay 10ms --inputs 1,1,1"},
        {"bcast-ack-election", "-t line:3"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (strcmp(name, cases[i][0]) == 0)
            return cases[i][1];
    return "-t complete:3";
}

static void never_retry(struct asynet_node *node)
{
}

static void take_two_turns(struct asynet_node *node)
{
    if (*(int *)state_field(node, "turn") < 2)
        find_algorithm("push-sum", &(struct failure){0})->timers[0].fire(node);
}

static void stand_once(struct asynet_node *node)
{
    if (*(int *)state_field(node, "term") == 0)
        raft.timers[1].fire(node);
}

/* Some timers of these three can fire for ever, and so can make endless states. */
static struct asynet_algorithm with_an_end(const struct asynet_algorithm *algorithm,
                                           struct asynet_timer_type timers[5])
{
    struct asynet_algorithm copy = *algorithm;

    if (algorithm == &raft) {
        memcpy(timers, raft.timers, 4 * sizeof *timers);
        timers[1].fire = stand_once;
        timers[2].fire = timers[3].fire = never_retry;
        copy.timers = timers;
    }
    if (strcmp(algorithm->name, "paxos") != 0 && strcmp(algorithm->name, "push-sum") != 0)
        return copy;
    cr_assert_null(algorithm->timers[1].name);
    timers[0] = algorithm->timers[0];
    timers[0].fire = strcmp(algorithm->name, "paxos") == 0 ? never_retry : take_two_turns;
    copy.timers = timers;
    return copy;
}

Test(explore, the_reduction_changes_no_outcome_across_the_catalogue)
{
    const struct asynet_algorithm *original;

    for (size_t i = 0; (original = catalogue_at(i, NULL)); i++) {
        struct asynet_timer_type timers[5] = {0};
        struct asynet_algorithm algorithm = with_an_end(original, timers);
        const char *options = small_case(algorithm.name);
        /* Cut short, it may not finish its job. */
        bool judges = algorithm.timers != timers;
        struct walk_counts reduced = explore_walk(&algorithm, options, judges, true),
                           full = explore_walk(&algorithm, options, judges, false);

        cr_assert(reduced.outcomes > 0 && reduced.outcomes == full.outcomes, "%s: %ld and %ld",
                  algorithm.name, reduced.outcomes, full.outcomes);
        cr_assert_leq(reduced.states, full.states, "%s", algorithm.name);
    }
}

Test(explore, never_calls_a_sample_a_proof)
{
    assert_contains(expect(0, "asynet explore spanning-tree -t ring:6").out, "holds in all");
    assert_integer(expect(0, "asynet explore clock-sync -t line:2 --timeout 500ms --json").json, "exhaustive",
                   false);

    const char *out = expect(0, "asynet explore spanning-tree -t grid:6x6 --timeout 1s").out;

    assert_contains(out, "no violation in");
    cr_assert_null(strstr(out, "holds in all"));
    assert_contains(expect(0, "asynet explore spanning-tree -t grid:6x6 --timeout 3s --memory 1 --json").out,
                    "\"exhaustive\":false");
}

static const char *command_of(const json_t *result)
{
    const char *command = "";
    size_t i;
    json_t *word;

    json_array_foreach (at(result, "command"), i, word)
        command = text("%s '%s'", command, text_of(word));
    cr_assert_str_not_empty(command, "%s", text_at(result, "repeat"));
    return command;
}

Test(explore, its_command_makes_the_finding_happen_in_namespaces)
{
    const char *command = command_of(
        expect(0, "asynet explore spanning-tree -t grid:3x3 --find breadth_first=false --json").json);

    assert_integer(expect(0, "%s --net sim --json", command).json, "facts.breadth_first", false);
    assert_text(expect(0, "%s --net netns --json", command).json, "net", "netns");
}

Test(explore, finds_what_a_broken_assumption_allows_and_keeps_it)
{
    static const char *const cases[][2] = {
        {"sync-consensus --set rounds=1 --crashes 1", "agreement"},
        {"snapshot --channel raw --reorder 10% --property consistent-cut", "consistent-cut"},
        {"reliable-multicast --set relay=no --crashes 1", "agreement"},
        {"ricart-agrawala --channel raw --loss 1%", "requests-served"},
        {"bully --set timeout=10ms", "one-leader"},
    };

    expect(1, "asynet explore bully -t complete:3 --loss 60%%");

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *result =
                   expect(1, "asynet explore %s --timeout 100s --json --trace t.jsonl", cases[i][0]).json,
               *again = expect(1, "asynet replay t.jsonl --json").json;

        assert_text(result, "violated", cases[i][1]);
        cr_assert(at(result, "story.0"));
        assert_violates(again, cases[i][1]);
        cr_assert(json_equal(at(result, "nodes"), at(again, "nodes")));
        assert_violates(expect(1, "%s --net sim --json", command_of(result)).json, cases[i][1]);
    }
    assert_integer(
        expect(0, "asynet explore shared-memory --set reads=local --find linearizable=no --json").json,
        "facts.sequential", true);
}

Test(explore, shrinks_to_the_fewest_faults)
{
    const char *command =
        command_of(expect(1, "asynet explore spanning-tree -t ring:5 --channel raw --loss 50%% --json").json);
    int drops = 0;

    while ((command = strstr(command + 1, " drop ")))
        drops++;
    cr_assert_eq(drops, 2);
}

Test(explore, finds_the_worst_case_of_the_catalogue)
{
    assert_integer(
        expect(0, "asynet explore async-bfs -t complete:4 --maximize messages --timeout 100s --json").json,
        "maximum", 15);
    assert_integer(expect(0, "asynet explore spanning-tree -t grid:2x3 --maximize height --json").json,
                   "maximum", 5);
}

Test(explore, refuses_what_it_cannot_look_for)
{
    assert_refused("asynet explore spanning-tree --find colour=red",
                   "has no fact \"colour\" here; it has breadth_first, height");
    assert_refused("asynet explore shared-memory --set reads=local --property linearizable",
                   "That is a fact");
    assert_refused("asynet explore spanning-tree --find height=tall", "is a number");
    assert_refused("asynet explore spanning-tree --property nice", "has no property \"nice\"");
    assert_refused("asynet explore spanning-tree --at '5ms link 0-1:delay=1s'", "chooses delays itself");
}
