/* Wrong algorithms, as a student might hand in, that the standard problems must not pass. */
#include "tests/support.h"

enum { LATER };

/* It has the fields of every problem. */
struct state {
    int64_t decision;
    enum asynet_status status;
    enum asynet_section section;
    asynet_port parent;
    bool informed;
    char payload[8];
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_DECISION(struct state), ASYNET_STATUS(struct state), ASYNET_SECTION(struct state),
    ASYNET_FIELD(struct state, parent, ASYNET_PORT), ASYNET_FIELD(struct state, informed, ASYNET_BOOL),
    ASYNET_FIELD(struct state, payload, ASYNET_TEXT));

static struct state *state_of(struct asynet_node *node)
{
    return asynet_state(node);
}

static struct asynet_algorithm attempt(const struct asynet_checks *problem,
                                       void (*start)(struct asynet_node *node))
{
    return (struct asynet_algorithm){
        .name = "attempt",
        .model = {ASYNET_STRONGLY_CONNECTED, ASYNET_TIMEOUTS, ASYNET_CRASHES | ASYNET_RESTARTS},
        .state = &state_record,
        .inputs_below = 2,
        .start = start,
        .problem = problem};
}

static bool has_restarted(struct asynet_node *node)
{
    return asynet_clock(node) > 0;
}

static void assert_verdict(const json_t *result, const char *property, const char *expected,
                           const char *words)
{
    cr_assert_str_eq(verdict(result, property), expected, "%s", text_at(result, "report"));
    assert_contains(text_at(result, "report"), words);
}

static void decide_anew(struct asynet_node *node)
{
    state_of(node)->decision = has_restarted(node);
}

Test(consensus_problem, a_restart_frees_no_node_from_its_decision)
{
    struct asynet_algorithm wrong = attempt(&asynet_consensus_problem, decide_anew);
    json_t *result =
        simulated(&wrong, "-t complete:3 --inputs 0,1,1 --at '10ms crash 2' --at '20ms restart 2'");

    assert_violates(result, "integrity");
    assert_contains(text_at(result, "report"), "node 2 decided 0, restarted, and decided 1");
}

Test(consensus_problem, a_node_that_comes_back_must_agree)
{
    struct asynet_algorithm wrong = attempt(&asynet_consensus_problem, decide_anew);

    assert_violates(
        simulated(&wrong, "-t complete:3 --inputs 0,1,1 --at '0ms crash 2' --at '20ms restart 2'"),
        "agreement");
}

static void decide_once(struct asynet_node *node)
{
    if (!has_restarted(node))
        state_of(node)->decision = asynet_input(node);
}

Test(consensus_problem, a_forgotten_decision_is_no_fault_but_still_counts)
{
    struct asynet_algorithm forgetful = attempt(&asynet_consensus_problem, decide_once);
    json_t *result = simulated(&forgetful, "-t complete:3 --inputs 1,1,1 --at '20ms restart 2'");

    assert_ok(result);
    assert_contains(text_at(result, "report"), "all had the same input");
    assert_contains(text_at(result, "report"), "nothing is asked of 1 faulty node");
    assert_violates(simulated(&forgetful, "-t complete:3 --inputs 1,1,0 --at '20ms restart 2'"), "agreement");
}

static void decide_own_uid(struct asynet_node *node)
{
    state_of(node)->decision = asynet_uid(node);
}

Test(consensus_problem, a_crash_excuses_no_invented_decision)
{
    struct asynet_algorithm wrong = attempt(&asynet_consensus_problem, decide_own_uid);

    assert_violates(simulated(&wrong, "-t complete:2 --inputs 0,0 --at '10ms crash 1' --at '20ms restart 1' "
                                      "--at '20ms crash 1'"),
                    "validity");
}

Test(consensus_problem, termination_needs_a_correct_node)
{
    struct asynet_algorithm idle = attempt(&asynet_consensus_problem, NULL);
    json_t *result = simulated(&idle, "-t complete:2 --at '10ms restart 0' --at '10ms restart 1'");

    assert_verdict(result, "termination", "undecided", "no node is correct");
    assert_contains(text_at(result, "report"), "no live node decided");
}

Test(problems, vouch_for_no_outcome_when_every_node_is_down)
{
    const struct {
        const struct asynet_checks *problem;
        const char *property;
    } cases[] = {{&asynet_election_problem, "largest-uid-leads"},
                 {&asynet_spanning_tree_problem, "spanning-tree"},
                 {&asynet_bfs_tree_problem, "breadth-first"},
                 {&asynet_broadcast_problem, "all-informed"},
                 {&asynet_consensus_problem, "termination"},
                 {&asynet_mutual_exclusion_problem, "requests-served"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct asynet_algorithm idle = attempt(cases[i].problem, NULL);

        assert_verdict(
            simulated(&idle, "-t line:2 --at '0ms crash 1' --at '9ms restart 0' --at '9ms crash 0'"),
            cases[i].property, "undecided", "nothing to check");
    }
}

Test(problems, name_a_field_that_they_cannot_read)
{
    struct misfit {
        bool *section;
        asynet_id parent;
        double decision;
    };
    const struct asynet_record record = ASYNET_RECORD(
        struct misfit, ASYNET_PER_PORT(struct misfit, section, ASYNET_BOOL),
        ASYNET_FIELD(struct misfit, parent, ASYNET_NODE), ASYNET_FIELD(struct misfit, decision, ASYNET_REAL));
    const struct {
        const struct asynet_checks *problem;
        const char *property, *words;
    } cases[] = {
        {&asynet_mutual_exclusion_problem, "mutual-exclusion", "\"section\" is not a single whole number"},
        {&asynet_consensus_problem, "termination", "\"decision\" is not a single whole number"},
        {&asynet_spanning_tree_problem, "spanning-tree", "is a node, but must be a port"},
        {&asynet_election_problem, "one-leader", "no field \"status\""},
        {&asynet_broadcast_problem, "all-informed", "no field \"informed\""}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct asynet_algorithm wrong = {.name = "misfit", .state = &record, .problem = cases[i].problem};

        assert_verdict(simulated(&wrong, "-t line:2"), cases[i].property, "violated", cases[i].words);
    }
}

Test(mutex_problem, doing_nothing_earns_no_tick)
{
    struct asynet_algorithm idle = attempt(&asynet_mutual_exclusion_problem, NULL);
    json_t *result = simulated(&idle, "-t line:2");

    assert_verdict(result, "mutual-exclusion", "undecided", "no node entered");
    assert_verdict(result, "requests-served", "undecided", "no live node asked");
}

static void ask_for_a_while(struct asynet_node *node)
{
    state_of(node)->section = asynet_is_root(node) ? ASYNET_HELD : ASYNET_WANTED;
    asynet_set_timer(node, LATER, 10 * ASYNET_MS);
}

static void release(struct asynet_node *node)
{
    state_of(node)->section = ASYNET_RELEASED;
}

Test(mutex_problem, a_request_that_is_dropped_is_not_served)
{
    struct asynet_algorithm wrong = attempt(&asynet_mutual_exclusion_problem, ask_for_a_while);

    wrong.timers = (const struct asynet_timer_type[]){[LATER] = {"release", release}, {0}};

    json_t *result = simulated(&wrong, "-t line:2");

    assert_violates(result, "requests-served");
    assert_verdict(result, "mutual-exclusion", "holds", "only node 0 ever entered");
}

static void enter(struct asynet_node *node)
{
    state_of(node)->section = ASYNET_HELD;
}

static void enter_at_once_or_later(struct asynet_node *node)
{
    if (asynet_is_root(node))
        enter(node);
    else
        asynet_set_timer(node, LATER, 20 * ASYNET_MS);
}

Test(mutex_problem, a_holder_that_restarts_enters_anew)
{
    struct asynet_algorithm wrong = attempt(&asynet_mutual_exclusion_problem, enter_at_once_or_later);

    wrong.timers = (const struct asynet_timer_type[]){[LATER] = {"enter", enter}, {0}};
    assert_ok(simulated(&wrong, "-t line:2 --at '10ms crash 0'"));
    assert_violates(simulated(&wrong, "-t line:2 --at '10ms crash 0' --at '30ms restart 0'"),
                    "mutual-exclusion");
}

static void greet(struct asynet_node *node)
{
    state_of(node)->informed = asynet_is_root(node);
    if (asynet_self(node) + 1 < asynet_network_size(node))
        asynet_send(node, asynet_port_to(node, asynet_self(node) + 1), 0, NULL);
}

static void believe(struct asynet_node *node, asynet_port from, const void *body)
{
    state_of(node)->informed = true;
}

Test(broadcast_problem, a_message_sent_before_the_news_came_does_not_carry_it)
{
    struct asynet_algorithm wrong = attempt(&asynet_broadcast_problem, greet);

    wrong.messages = (const struct asynet_message_type[]){{"hello", believe}, {0}};
    assert_violates(simulated(&wrong, "-t line:3 --delay 10ms --link 1-2:delay=50ms"), "from-the-root");
    assert_verdict(simulated(&wrong, "-t line:2"), "same-payload", "undecided", "was not compared");
}

static void adopt_the_root(struct asynet_node *node)
{
    state_of(node)->parent = asynet_port_to(node, asynet_root(node));
}

static void adopt_by_a_one_way_link(struct asynet_node *node)
{
    static const asynet_id parents[] = {ASYNET_NO_NODE, 0, 0, 2};

    if (!asynet_is_root(node))
        state_of(node)->parent = asynet_port_to(node, parents[asynet_self(node)]);
}

Test(tree_problem, a_breadth_first_tree_follows_one_way_links)
{
    struct asynet_algorithm wrong = attempt(&asynet_bfs_tree_problem, adopt_by_a_one_way_link);
    json_t *result = simulated(&wrong, "-t 0-1,0-2,1-3,3-2,2-0 --directed");

    assert_violates(result, "breadth-first");
    assert_contains(text_at(result, "report"), "no link leads to node 3 from its parent, 2");
}

Test(tree_problem, tells_of_a_parent_that_is_down)
{
    struct asynet_algorithm star = attempt(&asynet_spanning_tree_problem, adopt_the_root);

    assert_verdict(simulated(&star, "-t complete:3 --at '0ms crash 0'"), "spanning-tree", "holds",
                   "only through node 0, which is down");
}
