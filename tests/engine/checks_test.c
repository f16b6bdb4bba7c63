/* What the runtime checks on every run. */
#include "cli/run/configure.h"
#include "engine/checks/axioms.h"
#include "engine/world/flight.h"
#include "tests/support.h"

Test(checks, each_damage_breaks_its_own_axiom_on_a_raw_channel)
{
    static const char *const cases[][2] = {
        {"--loss 30%", "axiom 2"},
        {"--corrupt 30%", "axiom 2"},
        {"--duplicate 50%", "axiom 3"},
        {"--reorder 50%", "axiom 4"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *result = simulated(&async_bfs, "-t complete:8 --channel raw %s", cases[i][0]);

        assert_violates(result, "fifo-channels");
        assert_contains(text_at(result, "report"), cases[i][1]);
        assert_ok(simulated(&async_bfs, "-t complete:8 %s", cases[i][0]));
    }
}

static void ignore(void *context, const struct event *event)
{
}

Test(checks, a_message_that_no_one_sent_breaks_the_first_axiom)
{
    struct setup setup = {0};
    struct asynet_run run;
    struct failure failure;

    cr_assert(configure_run(&setup, &spanning_tree, &(struct arguments){0}, &failure) &&
              run_init(&run, &setup, &failure));
    world_attach_driver(&run.world, (struct owner){ignore});
    run_step(&run, 0, &(struct event){.kind = EVENT_START});
    cr_assert_not_null(world_find(&run.world, 0, 0, message_hash(&setup, run.world.oldest[0])));
    cr_assert_null(world_find(&run.world, 0, 0, 12345));
    judge_channels(&run);
    assert_contains(run.verdicts.at[run.current].detail, "axiom 1");
    run_free(&run);
    setup_free(&setup);
}

static void check_root(struct asynet_run *run)
{
    if (asynet_read(run, asynet_root_of(run), "parent") != ASYNET_NO_PORT)
        asynet_violated(run, "the root has a parent");
}

Test(checks, a_costly_invariant_is_left_undecided_on_a_large_graph)
{
    struct asynet_algorithm algorithm = spanning_tree;

    algorithm.checks.properties =
        (const struct asynet_property[]){{"costly", "", check_root, NULL, ASYNET_COSTLY}, {0}};
    cr_assert_str_eq(verdict(simulated(&algorithm, "-t grid:5x5"), "costly"), "holds");
    cr_assert_str_eq(verdict(simulated(&algorithm, "-t grid:60x60"), "costly"), "undecided");
}

Test(checks, a_snapshot_wraps_any_algorithm_and_is_counted_apart)
{
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++)
        if (!algorithm->recorded && strcmp(algorithm->name, "snapshot") != 0) {
            json_t *result = simulated(algorithm, "--snapshot 30ms");

            cr_assert(flag_at(result, "ok"), "%s", text_at(result, "report"));
            cr_assert_str_eq(verdict(result, "consistent-cut"), "holds", "%s", text_at(result, "report"));
            cr_assert_geq(integer(result, "overhead_messages"), integer(result, "topology.links"));
        }
}

Test(checks, a_run_that_is_stopped_leaves_liveness_undecided)
{
    cr_assert_str_eq(verdict(simulated(&spanning_tree, "--until 1ms"), "spanning-tree"), "undecided");
    assert_violates(simulated(&spanning_tree, "--at '0ms partition 3'"), "spanning-tree");
}

Test(checks, what_holds_at_a_stop_is_not_called_final)
{
    json_t *result = simulated(&spanning_tree, "-t ring:4 --delay 10ms --until 25ms");

    cr_assert_str_eq(verdict(result, "spanning-tree"), "undecided");
    assert_contains(text_at(result, "report"), "true when the run was stopped");
    assert_contains(text_at(simulated(&ring_election, "--until 1ms"), "report"),
                    "two leaders (up to the stop)");
}

static void expect_a_round_less(struct asynet_run *run)
{
    asynet_expect_rounds(run, 0, asynet_diameter(run) - 1, "D - 1");
}

static void expect_a_round_more(struct asynet_run *run)
{
    asynet_expect_rounds(run, asynet_diameter(run) + 1, asynet_diameter(run) + 1, "D + 1");
}

Test(checks, round_count_fails_on_either_side_and_needs_rounds)
{
    struct asynet_algorithm algorithm = sync_floodmax;

    cr_assert_str_eq(verdict(simulated(&algorithm, "-t line:4"), "round-count"), "holds");
    algorithm.checks.measure = expect_a_round_less;
    assert_violates(simulated(&algorithm, "-t line:4"), "round-count");
    algorithm.checks.measure = expect_a_round_more;
    assert_violates(simulated(&algorithm, "-t line:4"), "round-count");
    algorithm = spanning_tree;
    algorithm.checks.measure = expect_a_round_less;
    cr_assert_str_eq(verdict(simulated(&algorithm, "-t line:4"), "round-count"), "undecided");
}

Test(checks, what_was_not_checked_gets_no_tick)
{
    struct asynet_algorithm algorithm = spanning_tree;

    algorithm.checks =
        (struct asynet_checks){.properties = (const struct asynet_property[]){{"wish", "all is well"}, {0}}};
    cr_assert_str_eq(verdict(simulated(&algorithm, "-t ring:4"), "wish"), "undecided");
    assert_integer(simulated(&algorithm, "-t ring:4"), "nothing_checked", false);
    cr_assert_str_eq(verdict(simulated(&ring_election,
                                       "-t ring:3 --at '0ms crash 0' --at '0ms crash 1' --at '0ms crash 2'"),
                             "one-leader"),
                     "undecided");
    algorithm.problem = NULL;
    algorithm.checks.properties =
        (const struct asynet_property[]){{"excused", "", asynet_does_not_apply}, {0}};

    json_t *result = simulated(&algorithm, "-t ring:4");

    assert_integer(result, "nothing_checked", true);
    assert_contains(text_at(result, "report"), "Nothing was checked");
}

static void object(struct asynet_run *run)
{
    asynet_violated(run, "something is wrong");
}

Test(checks, a_violation_outside_any_property_is_kept)
{
    struct asynet_algorithm algorithm = spanning_tree;

    algorithm.checks = (struct asynet_checks){.observe = object};
    assert_violates(simulated(&algorithm, "-t ring:3"), "unnamed-check");
    algorithm.checks = (struct asynet_checks){.measure = object};
    assert_violates(simulated(&algorithm, "-t ring:3"), "unnamed-check");
}
