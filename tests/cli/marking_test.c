/* --problem, --max-messages, --max-rounds and --uids random. */
#include "base/formula.h"
#include "tests/support.h"

#define SUBMISSION "\"$DATA/submission.c\""

static struct shell mark(int status, const char *macros, const char *command, const char *options)
{
    return expect(status, "CFLAGS='%s' asynet %s " SUBMISSION " --net sim %s", macros, command, options);
}

Test(marking, random_uids_catch_a_guesser)
{
    mark(0, "-DHONEST", "sweep", "--uids shuffled --seeds 20");
    assert_contains(mark(1, "-DHONEST", "sweep", "--uids random --seeds 20").err, "20 violated");
    assert_contains(mark(1, "", "sweep", "--uids random --seeds 20 --problem election").err,
                    "chose its own topology");
    assert_contains(mark(1, "", "explore", "-t ring:3 --uids random --problem election").out,
                    "largest-uid-leads");
}

Test(marking, random_uids_are_distinct_sparse_and_from_the_seed)
{
    json_t *result = simulated(&ring_election, "-t ring:200 --uids random"), *seen = json_object();

    assert_ok(result);
    for (int node = 0; node < 200; node++) {
        int64_t uid = integer(result, "nodes.%d.uid", node);

        cr_assert(uid > 1000 && uid <= INT32_MAX);
        json_object_set_new(seen, text("%lld", (long long)uid), json_true());
    }
    cr_assert_eq(json_object_size(seen), 200);
    json_decref(seen);
    cr_assert(
        json_equal(at(result, "nodes"), at(simulated(&ring_election, "-t ring:200 --uids random"), "nodes")));
    cr_assert_neq(integer(result, "nodes.0.uid"),
                  integer(simulated(&ring_election, "-t ring:200 --uids random --seed 2"), "nodes.0.uid"));
}

Test(marking, a_submission_cannot_talk_its_way_out_of_the_problem)
{
    static const char *const dodges[] = {"-DHONEST", "-DOTHER_PROBLEM", "-DEXCUSES", "-DNAMESAKE"};
    json_t *result = NULL;

    for (size_t i = 0; i < COUNT_OF(dodges); i++) {
        result = mark(1, dodges[i], "run", "--uids random --problem election --json").json;
        assert_violates(result, "largest-uid-leads");
        assert_text(result, "problem", "election");
        cr_assert_str_eq(verdict(result, "own-one-leader"), "absent");
    }
    cr_assert_str_eq(verdict(result, "own-largest-uid-leads"), "holds");
}

Test(marking, a_submissions_checks_cannot_blind_the_chosen_ones_or_end_the_run)
{
    assert_violates(mark(1, "-DBLINDS", "run", "--problem mutual-exclusion --json").json, "mutual-exclusion");
    assert_violates(mark(1, "-DCHATTER -DQUITS", "run", "--max-messages n --json").json, "max-messages");
}

Test(marking, doing_nothing_solves_no_problem)
{
    assert_violates(mark(1, "", "run", "--problem mutual-exclusion --json").json, "some-entry");
    assert_contains(mark(2, "", "run", "--problem consensus").err, "the same input");
    assert_contains(mark(2, "", "run", "--problem bfs-tree").err, "no field \"parent\"");
    assert_refused("asynet run floodmax --problem leader", "none of spanning-tree, bfs-tree, election");
}

Test(marking, nor_does_keeping_the_critical_section)
{
    json_t *result = mark(1, "-DHOGS", "run", "--problem mutual-exclusion --json").json;

    assert_violates(result, "some-entry");
    assert_violates(result, "section-left");
}

Test(marking, what_could_not_be_judged_does_not_pass)
{
    const char *endless = "-DCHATTER -DECHOES -DFOREGROUND";

    assert_contains(mark(3, endless, "explore", "-t ring:3 --problem election -j 1 --timeout 300ms").err,
                    "could be judged in no run");
    mark(0, endless, "explore", "-t ring:3 -j 1 --timeout 300ms");
    assert_contains(mark(3, endless, "run", "--problem election --until 1s").err,
                    "largest-uid-leads, which could not be judged");
    mark(3, endless, "sweep", "--problem election --until 1s --seeds 2");
    mark(0, endless, "run", "--until 1s");
    assert_contains(expect(3, "asynet run spanning-tree --net sim --until 1ms --max-messages 2m").err,
                    "max-messages, which could not be judged");
}

Test(marking, background_work_runs_up_to_the_stop)
{
    assert_violates(mark(1, "-DUSURPS", "run", "--problem election --until 6s --json").json, "one-leader");
    mark(0, "-DUSURPS", "run", "--problem election --until 4s");
    /* It excuses nothing that the run should have done by its end. */
    assert_violates(mark(1, "-DUSURPS", "run", "--problem election --uids random --until 4s --json").json,
                    "largest-uid-leads");
}

Test(marking, a_proof_says_that_it_rests_on_the_files_timing)
{
    const char *options = "-t ring:3 --problem election";

    assert_contains(mark(0, "-DCLAIMS_TIMING", "explore", options).out,
                    "states, but only on the file's own claim");
    assert_contains(mark(0, "", "explore", options).out, "states.\n");
}

Test(marking, the_catalogue_meets_its_problems_and_no_stronger_one)
{
    assert_ok(simulated(&async_bfs, "--problem spanning-tree"));
    assert_ok(simulated(&sync_bfs, "--problem bfs-tree"));
    assert_ok(simulated(&sync_floodmax, "--problem election --uids random"));
    assert_ok(simulated(&ricart_agrawala, "--problem mutual-exclusion --uids random"));
    assert_ok(simulated(&paxos, "--problem consensus"));
    assert_violates(
        simulated(&spanning_tree, "-t ring:6 --delay 10ms --link 0-5:delay=200ms --problem bfs-tree"),
        "breadth-first");
}

Test(marking, a_bound_is_exact)
{
    const char *worst = "-t ring:32 --uids descending";

    assert_violates(simulated(&ring_election, "%s --max-messages '2*n*ceil(log2(n))'", worst),
                    "max-messages");
    assert_contains(text_at(simulated(&ring_election, "%s --max-messages 10n", worst), "report"),
                    "560 messages > 320 = 10n");
    assert_contains(text_at(simulated(&ring_election, "%s --max-messages 100", worst), "report"),
                    "560 messages > 100 (from");
    assert_ok(simulated(&ring_election, "%s --max-messages n^2", worst));
    assert_ok(simulated(&spanning_tree, "-t grid:3x4 --max-messages '2m - (n - 1)'"));
    assert_violates(simulated(&spanning_tree, "-t grid:3x4 --max-messages '2m - n'"), "max-messages");
    assert_ok(simulated(&sync_floodmax, "-t line:5 --max-rounds D"));
    assert_violates(simulated(&sync_floodmax, "-t line:5 --root 2 --max-rounds 'e + 1'"), "max-rounds");
    assert_ok(simulated(&sync_consensus, "--max-rounds f+1"));
    assert_violates(simulated(&sync_consensus, "--set f=2 --max-rounds f"), "max-rounds");
    assert_violates(simulated(&spanning_tree, "--max-messages n/f"), "max-messages");
    assert_integer(simulated(&spanning_tree, "--at '0ms crash 3' --max-messages 50f"), "bounds.messages.most",
                   50);
}

Test(marking, a_bound_outlasts_faults_stops_and_the_submissions_own)
{
    static const char *const circumstances[] = {"", "--at '0ms crash 1'", "--channel raw", "--until 1ms"};

    for (size_t i = 0; i < COUNT_OF(circumstances); i++)
        assert_violates(
            mark(1, "-DCHATTER", "run", text("--max-messages n --json %s", circumstances[i])).json,
            "max-messages");
    mark(1, "-DCHATTER", "explore", "-t ring:3 --max-messages n");
    assert_violates(mark(1, "-DWAITS", "run", "--max-rounds n --json").json, "max-rounds");
    assert_contains(mark(2, "", "run", "--max-rounds n").err, "has no rounds");
    assert_contains(mark(2, "-DCHATTER -DOWN_F", "run", "--max-messages f").err, "--set f=N");
    mark(1, "-DCHATTER -DOWN_F", "run", "--max-messages f --set f=1");
}

Test(marking, a_replay_gives_the_same_verdicts)
{
    json_t *run =
        mark(1, "-DCHATTER", "run", "--uids random --problem election --max-messages n --trace t --json")
            .json;

    cr_assert(json_equal(at(run, "properties"),
                         at(expect(1, "CFLAGS=-DCHATTER asynet replay t --json").json, "properties")));
}

static double seven(void *context, char letter)
{
    return 7;
}

Test(marking, formulas_read_as_in_a_textbook)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"1 + 2 * 3", 7},          {"2^3^2", 512},    {"-2^2 + 5", 1},
                 {"10 - 3 - 2", 5},         {"12 / 3 / 2", 2}, {"2e+1", 15},
                 {"n(n - 1)/2", 21},        {"2n^2", 98},      {"n ceil(log2(n))", 21},
                 {"floor(49 * (1/49))", 1}, {"1.5n", 10.5}};
    static const char *const wrong[] = {"",       "n +",    "(n", "n)",     "1e6",
                                        "log(n)", "log2 n", "N",  "n ** 2", "1.2.3"};
    struct formula_variables variables = {"ne", seven};
    struct failure failure;
    double value;

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert(formula_evaluate(cases[i].text, variables, &value, &failure) && value == cases[i].value,
                  "%s", cases[i].text);
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        cr_assert_not(formula_evaluate(wrong[i], variables, &value, &failure), "%s", wrong[i]);
    assert_refused("asynet run floodmax --max-messages 'n*log(n)'", "at \"log(n)\"");
}
