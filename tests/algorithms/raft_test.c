#include "algorithms/storage/raft/state.h"
#include "tests/support.h"

#define THREE "-t complete:3 --delay 10ms "

static void assert_all_have_committed(const json_t *result, int nodes)
{
    for (int node = 0; node < nodes; node++) {
        cr_assert_eq(integer(result, "nodes.%d.committed", node), integer(result, "facts.committed"));
        cr_assert(json_equal(at(result, "nodes.%d.replica", node), at(result, "nodes.0.replica")));
    }
}

Test(raft, answers_every_client_on_any_number_of_nodes)
{
    for (int seed = 0; seed < 28; seed++) {
        int nodes = 1 + seed % 7;
        json_t *result = simulated(&raft, "-t complete:%d --seed %d", nodes, seed);

        assert_ok(result);
        cr_assert_eq(integer(result, "facts.reads") + integer(result, "facts.writes"), 4 * nodes);
        assert_text(result, "nodes.0.role", "leader");
        assert_all_have_committed(result, nodes);
    }
}

/* Some crashes fall in the middle of a step, and the raw channel brings old messages again. */
Test(raft, stays_safe_and_goes_on_under_all_faults_at_once)
{
    for (unsigned seed = 0; seed < 150; seed++) {
        unsigned state = seed;
        int nodes = 3 + (int)seed % 3;
        const char *plan = "";

        for (int ms = 50; ms < 2500; ms += 200 + rand_r(&state) % 300) {
            int node = rand_r(&state) % nodes;

            plan =
                text("%s --at '%dms crash %d after %d sends' --at '%dms restart %d' --at '%dms partition %d'",
                     plan, ms, node, rand_r(&state) % 4, ms + 150, node, ms + 100, rand_r(&state) % nodes);
        }

        json_t *result =
            simulated(&raft,
                      "-t complete:%d --seed %u --delay 1ms..20ms --set operations=8 --set pause=400ms "
                      "--loss 10%% %s %s --at '3s heal'",
                      nodes, seed, seed % 2 ? "--channel raw --duplicate 20% --reorder 20%" : "", plan);

        assert_ok(result);
        cr_assert_eq(json_array_size(at(result, "broken_assumptions")), 0, "%s", text_at(result, "repeat"));
        cr_assert_geq(integer(result, "facts.committed"), nodes);
    }
}

Test(raft, stays_safe_under_the_nemesis)
{
    const char *faults = "--nemesis partition,crash,pause --loss 10%";

    for (int seed = 0; seed < 100; seed++) {
        json_t *result = simulated(&raft, "-t complete:%d --seed %d %s", 3 + seed % 2 * 2, seed, faults);

        assert_ok(result);
        cr_assert_gt(integer(result, "facts.committed"), 0);
    }
    assert_ok(expect(0, "asynet run raft --net netns --delay 5ms %s --json", faults).json);
}

Test(raft, a_write_outlives_the_restart_of_every_node)
{
    const char *options = THREE "--set 'script=0 write x 1; 1 at 1500ms read x' "
                                "--at '1s restart 0' --at '1s restart 1' --at '1s restart 2'";

    for (const char *const *net = (const char *[]){"sim", "udp", "netns", NULL}; *net; net++)
        assert_contains(expect(0, "asynet run raft %s --net %s", options, *net).out, "reads x = 1");
    assert_violates(simulated(&raft, "%s --set stable=no", options), "linearizable");
}

/* Its write is in the log, unanswered, when it restarts. Under the same serial, its read would get that
 * answer. */
Test(raft, a_restarted_client_goes_on_with_a_new_serial)
{
    json_t *result =
        simulated(&raft, THREE "--set 'script=1 at 500ms write x 1; 1 read x' --at '525ms restart 1'");

    assert_ok(result);
    assert_integer(result, "facts.writes", 0);
    assert_contains(text_at(result, "report"), "reads x = 1");
}

Test(raft, ends_without_a_majority_and_without_a_lasting_leader)
{
    assert_contains(text_at(simulated(&raft, THREE "--at '0ms crash 1' --at '0ms crash 2'"), "report"),
                    "No node leads");
    assert_contains(text_of(at(simulated(&raft, "-t complete:3 --delay 100ms --set timeout=3ms"),
                               "broken_assumptions.0")),
                    "in 60 timeouts");
    assert_contains(simulation_error(&raft, 2, "--set operations=2001"), "at most 10000 operations");
}

Test(raft, a_caption_gives_the_term_and_the_log)
{
    json_t *result = simulated(&raft, THREE "--set 'script=0 write x 1; 0 write x 2; 0 at 1100ms write x 3' "
                                            "--at '1s partition 0/1,2'");

    assert_text(result, "nodes.0.at", "term 1: 1×2 (1)");
}

Test(raft, a_search_finds_what_each_setting_allows)
{
    for (const char *const *options =
             (const char *[]){"stable=no --restarts 1", "reads=local", "commit=any-term", NULL};
         *options; options++) {
        json_t *found =
            expect(1, "asynet explore raft -t complete:3 --set %s --timeout 100s --json --trace t", *options)
                .json;

        assert_violates(expect(1, "asynet replay t --json").json, text_at(found, "violated"));
    }
    expect(0, "asynet explore raft -t complete:3 --restarts 2 --crashes 1 --timeout 1s --jobs 1");
}

/* Broken variants. */

static void vote_twice(struct asynet_node *node, asynet_port from, const void *body)
{
    ((struct state *)asynet_state(node))->vote = ASYNET_NO_NODE;
    raft_on_request_vote(node, from, body);
}

static void change_an_entry(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    raft_on_request(node, from, body);
    if (state->role == LEADER && state->log.count > 1)
        state->log.at[state->log.count - 2].command.serial = 0;
}

static void skip_the_consistency_check(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct state *state = asynet_state(node);
    struct append append = *(const struct append *)body;

    if (append.previous_index <= state->log.count)
        append.previous_term = term_at(&state->log, append.previous_index);
    raft_on_append(node, from, &append);
}

static void vote_for_any_log(struct asynet_node *node, asynet_port from, const void *body)
{
    raft_on_request_vote(node, from,
                         &(struct request_vote){((const struct request_vote *)body)->term, 0, INT32_MAX});
}

static void apply_at_once(struct asynet_node *node, asynet_port from, const void *body)
{
    struct append append = *(const struct append *)body;

    append.committed = INT32_MAX;
    raft_on_append(node, from, &append);
}

static void drop_the_value(struct asynet_node *node, asynet_port from, const void *body)
{
    raft_on_answer(node, from, &(struct answer){((const struct answer *)body)->serial});
}

Test(raft, each_property_fails_on_a_broken_variant)
{
    const struct {
        const char *property, *message;
        void (*receive)(struct asynet_node *node, asynet_port from, const void *body);
        const char *options;
    } cases[] = {
        {"election-safety", "request-vote", vote_twice,
         "-t complete:3 --delay 10ms --link 0-1:delay=400ms --link 0-2:delay=100ms --set timeout=250ms"},
        {"leader-append-only", "request", change_an_entry, THREE},
        {"log-matching", "append", skip_the_consistency_check,
         THREE
         "--set 'script=0 at 200ms write x 1; 1 at 1s write x 2; 1 at 4s write x 3' --at '100ms partition 0/1,2' --at '2s restart 1' --at '2s restart 2' --at '3s heal'"},
        {"leader-completeness", "request-vote", vote_for_any_log,
         THREE "--at '0ms partition 0,1/2' --at '1s partition 0/1,2'"},
        {"state-machine-safety", "append", apply_at_once,
         "-t complete:5 --delay 10ms --at '100ms partition 0,1/2,3,4'"},
        {"linearizable", "answer", drop_the_value, THREE},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct asynet_algorithm broken = with_handler(&raft, cases[i].message, cases[i].receive);
        json_t *result = NULL;

        for (int seed = 1;
             seed <= 50 && (!result || strcmp(verdict(result, cases[i].property), "violated") != 0); seed++)
            result = simulated(&broken, "%s --seed %d", cases[i].options, seed);
        assert_violates(result, cases[i].property);
    }
}

Test(raft, says_when_its_properties_had_nothing_to_go_on)
{
    const char *split = text_at(simulated(&raft, "-t complete:3 --at '0ms partition 0/1/2'"), "report"),
               *whole = text_at(simulated(&raft, "-t complete:3"), "report");

    assert_contains(split, "no node ever led");
    assert_contains(split, "no entry was ever committed");
    cr_assert(!strstr(whole, "ever led") && !strstr(whole, "ever committed"));
}
