#include "cli/run/configure.h"
#include "tests/support.h"
#include "tests/support_explore.h"

#define DIARY "cp \"$DATA/diary.c\" \"$DATA/python/diary.py\" .; asynet explore "

static const char *kinds_of(const json_t *next)
{
    const char *kinds = "";

    for (size_t i = 0; i < json_array_size(next); i++)
        if (!text_is(json_array_get(next, i), "kind", "deliver"))
            kinds = text("%s%s;", kinds, text_at(json_array_get(next, i), "choice"));
    return kinds;
}

static const char *faults_after(const char *options, const char *schedule)
{
    return kinds_of(
        at(shell("asynet explore spanning-tree -t line:2 %s --schedule '%s' --json", options, schedule).json,
           "next"));
}

Test(restarts, are_offered_within_their_budget)
{
    cr_assert_str_eq(faults_after("--restarts 1", ""), "crash 0;crash 1;restart 0;restart 1;");
    cr_assert_str_eq(faults_after("--restarts 1", "crash 1"), "restart 1;");
    cr_assert_str_eq(faults_after("--restarts 1", "restart 1"), "");
    cr_assert_str_eq(faults_after("--restarts 1 --crashes 1", "restart 1"), "crash 0;crash 1;");
    cr_assert_str_eq(faults_after("--restarts 1 --crashes 1", "crash 0, crash 1"), "restart 0;restart 1;");
    cr_assert_str_eq(faults_after("--restarts 1 --at '0ms crash 1'", ""), "crash 0;restart 0;");
    assert_refused("asynet explore spanning-tree --crashes 1 --schedule 'restart 1'", "cannot happen now");
    assert_refused("asynet explore spanning-tree --restarts -1", "--restarts");
}

Test(restarts, a_run_is_not_at_rest_while_one_is_owed)
{
    const char *run = "asynet explore spanning-tree -t line:1 --schedule 'crash 0' --json";

    assert_integer(shell("%s --restarts 1", run).json, "at_rest", false);
    assert_integer(shell("%s --restarts 1 --crashes 1", run).json, "at_rest", true);
}

Test(restarts, a_search_keeps_what_a_run_would_and_its_trace_replays)
{
    for (const char *const *file = (const char *[]){"./diary.c", "./diary.py", NULL}; *file; file++) {
        expect(0, DIARY "%s --restarts 2 --schedule 'start 0 crash-after 2, restart 0, restart 0' --trace t",
               *file);

        json_t *result = expect(0, "asynet replay t --json").json;

        assert_integer(result, "nodes.0.lives", 3);
        assert_integer(result, "nodes.0.before", 2);
        assert_integer(result, "nodes.0.after", 1);
    }
}

/* Only a death between the send and the assignment loses the count. */
Test(restarts, a_search_finds_what_is_stored_too_late)
{
    expect(0,
           "cp \"$DATA/python/diary.py\" .; printf '%%s\\n' 'from asynet import at_end' '@at_end' "
           "'def counted(nodes):' '    assert all(n.before == n.after for n in nodes.values())' >>diary.py");
    assert_integer(expect(0, "asynet explore ./diary.py -t complete:3 --json").json, "exhaustive", true);
    assert_text(expect(1, "asynet explore ./diary.py -t complete:3 --restarts 1 --json").json, "violated",
                "counted");
}

Test(restarts, the_reduction_skips_no_state)
{
    static const char *const cases[][2] = {{"spanning-tree", "-t complete:3 --restarts 1"},
                                           {"async-bfs", "-t line:3 --restarts 2"},
                                           {"bcast-ack", "-t complete:3 --restarts 1 --crashes 1"},
                                           {"sync-consensus", "-t complete:2 --restarts 1"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct asynet_algorithm *algorithm = find_algorithm(cases[i][0], &(struct failure){0});
        struct walk_counts reduced = explore_walk(algorithm, cases[i][1], false, true),
                           whole = explore_walk(algorithm, cases[i][1], false, false);

        cr_assert_eq(reduced.outcomes, whole.outcomes, "%s", cases[i][0]);
        cr_assert(reduced.states == whole.states || algorithm->model.timing >= ASYNET_ROUNDS, "%s",
                  cases[i][0]);
    }
}

Test(restarts, a_finding_comes_with_a_command_that_plans_the_restart)
{
    json_t *found =
        expect(1, "asynet explore token-mutex -t ring:3 --restarts 1 --property one-token --json").json;
    const char *command = "";

    for (size_t i = 0; i < json_array_size(at(found, "command")); i++)
        command = text("%s '%s'", command, text_of(at(found, "command.%zu", i)));
    assert_contains(command, "restart 0");
    assert_violates(expect(1, "%s --net sim --json", command).json, "one-token");
}

Test(restarts, paxos_needs_stable_storage)
{
    json_t *found = expect(1, "asynet explore paxos --restarts 1 --timeout 100s --json --trace t").json;

    assert_integer(found, "fixed.restarts", 1);
    assert_violates(expect(1, "asynet replay t --json").json, text_at(found, "violated"));
    expect(1, "asynet explore paxos --restarts 1 --schedule '%s'", text_at(found, "schedule"));
    expect(0, "asynet explore paxos -t complete:3 --restarts 2 --set stable=yes --timeout 1s --jobs 1");
}
