#include "tests/support_explore.h"

#include "engine/node/effects.h"
#include "engine/node/layers/synchronizer.h"

static const char *const kinds[] = {"alpha", "beta"};

Test(synchronizer, every_algorithm_in_rounds_gives_the_same_result_under_each)
{
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++)
        for (int seed = 0; algorithm->model.timing >= ASYNET_ROUNDS && seed < 12; seed++) {
            const char *options =
                algorithm->model.graph == ASYNET_COMPLETE ? text("--seed %d", seed) : some_graph(seed, 14);
            json_t *plain = simulated(algorithm, "%s", options);

            for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
                json_t *result = simulated(algorithm, "%s --synchronizer %s %s", options, kinds[kind],
                                           seed % 3 ? "" : "--loss 10% --jitter 4ms");

                assert_ok(result);
                if (algorithm->settled)
                    continue; /* it is stopped from outside, perhaps within a round */
                cr_assert(json_equal(at(result, "nodes"), at(plain, "nodes")), "%s",
                          text_at(result, "repeat"));
                assert_integer(result, "messages", integer(plain, "messages"));
                assert_integer(result, "rounds", integer(plain, "rounds"));
            }
        }
}

Test(synchronizer, alpha_saves_time_and_beta_saves_messages)
{
    json_t *alpha = simulated(&sync_bfs, "-t complete:30 --delay 10ms --synchronizer alpha"),
           *beta = simulated(&sync_bfs, "-t complete:30 --delay 10ms --synchronizer beta");
    int64_t acks = integer(alpha, "messages"), rounds = integer(alpha, "rounds");

    cr_assert_geq(integer(alpha, "overhead_messages"), acks + rounds * 30 * 29);
    cr_assert_leq(integer(beta, "overhead_messages"), acks + (rounds + 2) * 2 * 29);
    alpha = simulated(&sync_bfs, "-t line:30 --delay 10ms --synchronizer alpha");
    beta = simulated(&sync_bfs, "-t line:30 --delay 10ms --synchronizer beta");
    rounds = integer(alpha, "rounds");
    cr_assert_leq(integer(alpha, "elapsed_ms"), rounds * 3 * 10);
    cr_assert_geq(integer(beta, "elapsed_ms"), (rounds - 1) * 2 * 29 * 10);
    cr_assert_leq(integer(beta, "elapsed_ms"), rounds * (2 * 29 + 2) * 10);
}

Test(synchronizer, holds_in_every_order_and_under_a_snapshot)
{
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        const char *options = text("-t ring:3 --synchronizer %s", kinds[kind]);

        cr_assert_eq(explore_walk(&sync_bfs, options, true, true).outcomes, 1);
        assert_ok(simulated(&sync_bfs, "-t grid:3x3 --snapshot 30ms --synchronizer %s", kinds[kind]));
        assert_ok(simulated(&sync_bfs, "-t grid:3x3 --delay 0ms --synchronizer %s", kinds[kind]));
    }
}

Test(synchronizer, runs_on_real_networks_and_replays)
{
    const char *const nets[] = {"netns", "udp", "sim"};

    for (size_t i = 0; i < COUNT_OF(nets) * COUNT_OF(kinds); i++) {
        json_t *result =
            expect(
                0,
                "asynet run sync-bfs -t ring:5 --delay 2ms --net %s --synchronizer %s --trace t --json &&\n"
                "asynet replay t >&2",
                nets[i / 2], kinds[i % 2])
                .json;

        assert_ok(result);
        assert_text(result, "synchronizer", kinds[i % 2]);
        cr_assert_str_eq(verdict(result, "overhead-count"), "holds");
    }
}

/* Each node says that it is safe before it sends. */
static void say_safe_at_once(struct asynet_node *node)
{
    synchronizer_of(node)->told_round = asynet_round(node);
    node_send(node, 0, SYNCHRONIZER_MESSAGES(node_setup(node)) + SYNC_SAFE, &(int){asynet_round(node)});
    sync_floodmax.round(node);
}

/* Each node acknowledges messages that never were, and expects the same. */
static void repeat_itself(struct asynet_node *node)
{
    sync_floodmax.round(node);
    for (int i = 0; asynet_round(node) == 1 && i < 20; i++)
        node_send(node, 0, SYNCHRONIZER_MESSAGES(node_setup(node)) + SYNC_ACK, &(int){0});
    if (asynet_round(node) == 1)
        synchronizer_of(node)->unacknowledged[0] += 20;
}

Test(synchronizer, each_property_fails_on_a_broken_variant)
{
    struct asynet_algorithm algorithm = sync_floodmax;

    algorithm.round = say_safe_at_once;
    cr_assert_str_eq(verdict(simulated(&algorithm, "-t line:2 --synchronizer alpha"), "in-its-round"),
                     "violated");
    algorithm.round = repeat_itself;
    cr_assert_str_eq(verdict(simulated(&algorithm, "-t line:2 --synchronizer alpha"), "overhead-count"),
                     "violated");
}

Test(synchronizer, is_refused_where_it_cannot_work)
{
    assert_refused("asynet run spanning-tree --synchronizer alpha", "has no rounds");
    assert_refused("asynet run sync-bfs --synchronizer gamma", "beta");
    assert_refused("asynet run floodmax -t ring:4 --directed --synchronizer beta", "both ways");
    assert_refused("asynet run sync-bfs --synchronizer beta --at '5ms crash 1'", "by the clock");
    assert_refused("asynet explore sync-bfs --synchronizer alpha --crashes 1", "cannot go with crashes");
}

Test(synchronizer, is_named_among_what_a_search_held_fixed)
{
    assert_contains(expect(0, "asynet explore sync-bfs -t line:2 --synchronizer beta").out,
                    "the synchronizer beta");
}
