#include "tests/algorithms/async_support.h"

static void assert_largest_leads(const json_t *result)
{
    int nodes = (int)integer(result, "topology.nodes"), leader = 0;

    assert_ok(result);
    for (int node = 0; node < nodes; node++)
        if (integer(result, "nodes.%d.uid", node) > integer(result, "nodes.%d.uid", leader))
            leader = node;
    assert_text(result, "facts.leader", text("%d", leader));
    for (int node = 0; node < nodes; node++) {
        assert_text(result, text("nodes.%d.status", node), node == leader ? "leader" : "nonleader");
        assert_integer(result, text("nodes.%d.max_uid", node), integer(result, "nodes.%d.uid", leader));
    }
}

Test(async_floodmax, sends_diameter_times_2m_with_tags_or_without)
{
    for (int seed = 0; seed < SWEEP_SEEDS; seed++)
        for (int tags = 0; tags < 2; tags++) {
            json_t *result =
                simulated(&async_floodmax, "%s --set tags=%s", sweep_network(seed), tags ? "yes" : "no");
            struct shape shape = shape_of(result);

            assert_largest_leads(result);
            assert_integer(result, "messages", shape.diameter * 2 * shape.m);
        }
}

Test(async_floodmax, any_upper_bound_works_at_the_pace_of_the_slowest_link)
{
    json_t *result =
        simulated(&async_floodmax, "-t ring:6 --delay 10ms --link 2-3:delay=200ms --set diameter=7");

    assert_largest_leads(result);
    assert_integer(result, "messages", 7 * 12);
    assert_integer(result, "elapsed_ms", 7 * 200);
    assert_largest_leads(simulated(&async_floodmax, "-t line:1 --set diameter=7"));
    assert_contains(simulation_error(&async_floodmax, 2, "--set diameter=-1"), "diameter");
}

/* Without tags, the round of a message comes from the count kept for its port. */
static void count_all_arrivals_together(struct asynet_node *node, asynet_port from, const void *body)
{
    int32_t *queued = *(int32_t **)state_field(node, "queued");

    queued[from] = *(int32_t *)state_field(node, "rounds");
    receive_as(&async_floodmax, "uid", node, from, body);
}

Test(async_floodmax, counting_arrivals_elects_two_leaders)
{
    struct asynet_algorithm broken = with_handler(&async_floodmax, "uid", count_all_arrivals_together);
    json_t *result =
        simulated(&broken, "-t line:4 --uids 2,0,1,3 --delay 10ms --link 2-3:delay=200ms --set tags=no");

    assert_violates(result, "hop-a-round");
    assert_violates(result, "one-leader");
    assert_violates(
        simulated(&broken, "-t star:5 --delay 10ms --link 0-4:delay=200ms --set tags=no --set diameter=4"),
        "in-step");
}

Test(async_floodmax, a_forged_uid_is_caught)
{
    assert_violates(simulated(&async_floodmax, "--byzantine 2:always=99"), "max-uid");
}

Test(async_opt_floodmax, elects_the_largest_and_pays_2m_markers_a_snapshot)
{
    for (int seed = 0; seed < SWEEP_SEEDS; seed++) {
        json_t *result = simulated(&async_opt_floodmax, "%s", sweep_network(seed));
        struct shape shape = shape_of(result);
        int64_t snapshots = integer(result, "facts.snapshots");
        int64_t uids = integer_at(at(result, "messages_by_type"), "uid");

        assert_largest_leads(result);
        assert_integer(result, "overhead_messages", snapshots * 2 * shape.m);
        assert_integer(result, "messages", uids + shape.flood + (snapshots + 1) * (shape.n - 1));
    }
}

Test(async_opt_floodmax, sends_fewer_messages_than_simulated_rounds)
{
    const char *network = async_opt_floodmax.experiments[0].options;

    cr_assert_str_eq(network, async_floodmax.experiments[0].options);
    cr_assert_lt(integer(simulated(&async_opt_floodmax, "%s", network), "messages"),
                 integer(simulated(&async_floodmax, "%s", network), "messages"));
}

static void overlook_the_channels(struct asynet_node *node, const struct asynet_cut *cut)
{
    struct asynet_cut empty = *cut;

    empty.message_count = 0;
    async_opt_floodmax.recorded(node, &empty);
}

Test(async_opt_floodmax, a_snapshot_without_its_channels_ends_too_soon)
{
    struct asynet_algorithm broken = async_opt_floodmax;
    const char *network =
        "-t line:3 --root 1 --delay 10ms --link 2-1:delay=100ms,oneway --link 1-0:delay=100ms,oneway";

    broken.recorded = overlook_the_channels;
    assert_ok(simulated(&async_opt_floodmax, "%s", network));
    assert_violates(simulated(&broken, "%s", network), "true-end");
}

static void record_in_silence(struct asynet_node *node, const struct asynet_cut *cut)
{
}

Test(async_opt_floodmax, an_end_that_is_never_declared_is_caught)
{
    struct asynet_algorithm broken = async_opt_floodmax;

    broken.recorded = record_in_silence;
    assert_violates(simulated(&broken, "-t line:4"), "true-end");
}

static void declare_at_once(struct asynet_node *node)
{
    asynet_note(node, 0, NULL);
}

Test(async_opt_floodmax, an_end_before_all_have_started_is_caught)
{
    struct asynet_algorithm broken = async_opt_floodmax;

    broken.start = declare_at_once;
    assert_contains(text_at(simulated(&broken, "-t line:4"), "report"), "before node 1 started");
}

static void decide_and_snapshot(struct asynet_node *node, asynet_port from, const void *body)
{
    receive_as(&async_opt_floodmax, "decide", node, from, body);
    asynet_snapshot(node);
}

Test(async_opt_floodmax, a_needless_snapshot_breaks_the_count_of_markers)
{
    struct asynet_algorithm broken = with_handler(&async_opt_floodmax, "decide", decide_and_snapshot);

    assert_violates(simulated(&broken, "-t line:4"), "marker-count");
}

Test(bcast_ack_election, sends_2nB)
{
    for (int seed = 0; seed < SWEEP_SEEDS; seed++) {
        json_t *result = simulated(&bcast_ack_election, "%s", sweep_network(seed));
        struct shape shape = shape_of(result);

        assert_largest_leads(result);
        assert_integer(result, "messages", 2 * shape.n * shape.flood);
    }
}

Test(bcast_ack_election, refuses_a_network_whose_waves_would_not_fit)
{
    assert_contains(simulation_error(&bcast_ack_election, 2, "-t ring:5001"), "at most 5000 nodes");
}

Test(async_elections, come_to_rest_outside_their_model)
{
    assert_survives_faults(&async_floodmax, "");
    assert_survives_faults(&async_floodmax, "--set tags=no");
    assert_survives_faults(&async_opt_floodmax, "");
    assert_survives_faults(&bcast_ack_election, "");
}

/* The election problem, with nodes that take their input for their status. */

struct voter {
    enum asynet_status status;
};

static const struct asynet_record voter_record = ASYNET_RECORD(struct voter, ASYNET_STATUS(struct voter));

static void obey_input(struct asynet_node *node)
{
    struct voter *voter = asynet_state(node);

    voter->status = (enum asynet_status)asynet_input(node);
}

static json_t *elect(enum asynet_status first, enum asynet_status second, enum asynet_status third)
{
    struct asynet_algorithm voters = {.name = "voters",
                                      .state = &voter_record,
                                      .inputs_below = 3,
                                      .start = obey_input,
                                      .problem = &asynet_election_problem};

    return simulated(&voters, "-t line:3 --inputs %d,%d,%d", first, second, third);
}

Test(election_problem, two_leaders_are_named)
{
    json_t *result = elect(ASYNET_LEADER, ASYNET_NONLEADER, ASYNET_LEADER);

    assert_violates(result, "one-leader");
    assert_contains(text_at(result, "report"), "nodes 0 and 2 both lead");
    cr_assert(json_is_null(at(result, "facts.leader")));
}

Test(election_problem, the_largest_must_lead_and_all_must_decide)
{
    assert_ok(elect(ASYNET_NONLEADER, ASYNET_NONLEADER, ASYNET_LEADER));
    assert_violates(elect(ASYNET_LEADER, ASYNET_NONLEADER, ASYNET_NONLEADER), "largest-uid-leads");
    assert_violates(elect(ASYNET_NONLEADER, ASYNET_NONLEADER, ASYNET_NONLEADER), "largest-uid-leads");
    assert_violates(elect(ASYNET_UNKNOWN, ASYNET_NONLEADER, ASYNET_LEADER), "largest-uid-leads");
}
