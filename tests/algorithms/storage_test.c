#include <string.h>

#include "algorithms/storage/kv_store/state.h"
#include "base/numbers.h"
#include "tests/support.h"

static const char *const consistencies[] = {"linearizable", "causal", "eventual"};

static int nodes_for(int seed)
{
    return 1 + seed % 6;
}

static const char *some_workload(int seed)
{
    return text("-t complete:%d --seed %d --set operations=8 --set keys=%d --set pause=%dms", nodes_for(seed),
                seed, 1 + seed % 3, seed % 5 * 15);
}

static int64_t operations(const json_t *result)
{
    return integer(result, "facts.reads") + integer(result, "facts.writes");
}

static void assert_replicas_equal(const json_t *result, int first, int end)
{
    for (int node = first + 1; node < end; node++)
        cr_assert(json_equal(at(result, "nodes.%d.replica", first), at(result, "nodes.%d.replica", node)),
                  "%s", text_at(result, "repeat"));
}

Test(shared_memory, is_linearizable)
{
    for (int seed = 0; seed < 200; seed++) {
        int64_t n = nodes_for(seed);
        json_t *result = simulated(&shared_memory, "%s --root %d", some_workload(seed), (int)(seed / 6 % n));

        assert_ok(result);
        cr_assert_str_eq(verdict(result, "linearizable"), "holds");
        assert_integer(result, "messages", 8 * (n * n - 1));
        assert_integer(result, "nodes.0.delivered", 8 * n);
        assert_replicas_equal(result, 0, (int)n);
    }
}

Test(shared_memory, with_local_reads_is_sequential_and_often_no_more)
{
    int stale = 0;

    for (int seed = 0; seed < 200; seed++) {
        json_t *result = simulated(&shared_memory, "%s --set reads=local", some_workload(seed));

        assert_ok(result);
        cr_assert_str_eq(verdict(result, "sequential"), "holds");
        assert_integer(result, "nodes.0.delivered", integer(result, "facts.writes"));
        stale += !integer(result, "facts.linearizable");
    }
    cr_assert(stale > 50 && stale < 200, "%d runs had a stale read", stale);
}

Test(shared_memory, the_default_workload_can_read_stale_whatever_the_seed)
{
    for (int seed = 1; seed <= 20; seed++)
        assert_integer(simulated(&shared_memory, "--set reads=local --set pause=0 --seed %d", seed),
                       "facts.linearizable", 0);
}

Test(shared_memory, stays_sequential_in_a_long_run_with_many_clients)
{
    json_t *result =
        simulated(&shared_memory, "-t complete:20 --set reads=local --set operations=100 --set keys=4");

    cr_assert_str_eq(verdict(result, "sequential"), "holds");
}

Test(shared_memory, needs_every_broadcast_and_its_sequencer)
{
    json_t *result = simulated(
        &shared_memory, "--set reads=local --delay 10ms --channel raw --at '0ms drop 0-2' --set 'script="
                        "1 at 50ms write x 1; 1 write y 1; 2 await y; 2 read x'");

    assert_violates(result, "sequential");
    assert_violates(result, "convergence");
    assert_violates(simulated(&shared_memory, "--at '30ms crash 0'"), "availability");
    cr_assert_str_eq(verdict(simulated(&shared_memory, "--until 30ms"), "availability"), "undecided");
}

Test(kv_store, keeps_each_model_at_its_price)
{
    int fell_short[3] = {0};

    for (int seed = 0; seed < 360; seed++) {
        int mode = seed / 6 % 3, n = nodes_for(seed);
        json_t *result = simulated(&kv_store, "%s --delay 1ms..100ms --set gossip=0 --set consistency=%s",
                                   some_workload(seed), consistencies[mode]);

        assert_ok(result);
        cr_assert_str_eq(verdict(result, consistencies[mode]), "holds");
        cr_assert_eq(operations(result), 8 * n);
        assert_integer(result, "messages",
                       (n - 1) * (mode == LINEARIZABLE ? 4 * 8 * n : integer(result, "facts.writes")));
        assert_replicas_equal(result, 0, n);
        fell_short[mode] += !integer(result, "facts.sequential");
    }
    cr_assert(fell_short[CAUSAL] && fell_short[EVENTUAL]);
}

Test(kv_store, keeps_each_model_under_crashes_and_partitions)
{
    for (int seed = 0; seed < 240; seed++) {
        struct random random = {(uint64_t)seed};
        int when = (int)random_below(&random, 200), sends = 1 + (int)random_below(&random, 12);
        const char *const faults[] = {
            text("--at '%dms crash 0 after %d sends' --at '%dms crash 1'", when, sends, 200 - when),
            text("--at '%dms partition 0,1/2,3,4'", when),
            text("--at '%dms partition 0,2/1,3,4' --at '%dms heal' --at '100ms crash 0'", when, when + 300),
            "--loss 10% --duplicate 10% --reorder 10% --jitter 3ms"};
        json_t *result =
            simulated(&kv_store,
                      "-t complete:5 --seed %d --set operations=6 --set gossip=100ms --set consistency=%s %s",
                      seed, consistencies[seed % 3], faults[seed % 4]);

        assert_ok(result);
        cr_assert_geq(operations(result), 3 * 6);
        assert_replicas_equal(result, 2, 5);
    }
}

Test(kv_store, ends_under_faults_outside_its_model)
{
    static const char *const faults[] = {"--at '60ms crash 1' --at '120ms restart 1'",
                                         "--channel raw --loss 30% --duplicate 30% --reorder 30%",
                                         "--byzantine 0:silent", "--byzantine 2:silent --link 0-1:loss=100%",
                                         "--at '0ms crash 0' --at '0ms crash 1' --at '0ms crash 2'"};

    for (size_t i = 0; i < 3 * COUNT_OF(faults); i++)
        cr_assert_str_eq(
            verdict(simulated(&kv_store, "--set consistency=%s %s", consistencies[i % 3], faults[i / 3]),
                    "convergence"),
            i / 3 == 4                            ? "undecided"
            : i / 3 == 3 && i % 3 != LINEARIZABLE ? "violated"
                                                  : "holds",
            "%s", faults[i / 3]);
}

Test(kv_store, tells_who_was_served_in_a_partition)
{
    const char *options = "-t complete:5 --delay 10ms --at '0ms partition 0,1,2/3,4'";
    json_t *quorums = simulated(&kv_store, "%s", options);
    json_t *eventual = simulated(&kv_store, "%s --set consistency=eventual", options);

    for (int node = 0; node < 5; node++) {
        cr_assert_eq(integer(quorums, "facts.served_in_partition.%d", node), node < 3 ? 4 : 0);
        cr_assert_eq(integer(eventual, "facts.served_in_partition.%d", node), 4);
    }
    assert_ok(quorums);
    cr_assert_eq(json_number_value(at(quorums, "facts.write_median_ms")), 40);
    assert_contains(text_at(quorums, "report"), "3,4 (2 of 5 nodes) stopped: 2 operations waited to the end");
    assert_contains(expect(0, "asynet run kv-store --net sim --at '0ms crash 0' --at '0ms crash 1'").out,
                    "leaves no majority");
}

static const char story[] =
    "-t alice-bob,bob-calvin,alice-calvin --delay 10ms --link alice-calvin:delay=300ms --set 'script="
    "alice write post hit; bob await post; bob write reply oh; calvin await reply; calvin read post'";

Test(kv_store, only_the_eventual_store_shows_a_reply_before_its_post)
{
    for (int mode = 0; mode < 3; mode++) {
        json_t *result = simulated(&kv_store, "%s --set consistency=%s", story, consistencies[mode]);

        assert_integer(result, "facts.causal", mode != EVENTUAL);
        assert_contains(text_at(result, "report"),
                        mode == EVENTUAL ? "calvin reads post = nil" : "calvin reads post = \"hit\"");
    }
}

/* A causal update begins with its version. */
static void apply_at_once(struct asynet_node *node, asynet_port from, const void *body)
{
    kv_store.messages[UPDATE].receive(node, from, body);
}

Test(kv_store, without_hold_back_is_not_causal)
{
    struct asynet_algorithm broken = with_handler(&kv_store, "causal-update", apply_at_once);

    assert_violates(simulated(&broken, "%s --set consistency=causal", story), "causal");
}

static void acknowledge_only(struct asynet_node *node, asynet_port from, const void *body)
{
    asynet_send(node, from, STORED, body);
}

static void ignore(struct asynet_node *node, asynet_port from, const void *body)
{
}

Test(kv_store, replicas_must_store_and_answer)
{
    struct asynet_algorithm forgetful = with_handler(&kv_store, "store", acknowledge_only);
    struct asynet_algorithm mute = with_handler(&kv_store, "query", ignore);
    json_t *result = simulated(
        &forgetful,
        "--delay 10ms --link 0-2:delay=100ms --set gossip=0 --set 'script=0 write x 1; 2 at 200ms read x'");

    assert_violates(result, "linearizable");
    assert_violates(result, "convergence");
    result = simulated(&mute, "%s", "");
    assert_violates(result, "availability");
    assert_violates(result, "message-count");
}

static void garble(struct asynet_node *node, asynet_port from, const void *body)
{
    struct version version = *(const struct version *)body;

    version.value[0] = '?';
    kv_store.messages[UPDATE].receive(node, from, &version);
}

Test(kv_store, an_invented_value_is_not_even_eventual)
{
    struct asynet_algorithm broken = with_handler(&kv_store, "update", garble);

    assert_violates(
        simulated(&broken, "--set consistency=eventual --set gossip=0 --set 'script=0 write x 1; 1 await x'"),
        "eventual");
}

Test(storage_script, is_read_as_people_type_it)
{
    const char *out =
        expect(
            0,
            "printf '\\xef\\xbb\\xbf# A story\\r\\n\\r\\nALICE: At 0.1 S Write Post = \"a; \"\"b\"\" #c\" # why\\r\\n"
            "bob wait 50ms;bob AWAIT post\\r\\n  bob write tag C# is fine  \\r\\nalice await TAG c# is FINE' > s.txt && "
            "asynet run shared-memory --net sim -t alice-bob --delay 10ms --set script=@s.txt")
            .out;

    assert_contains(out, "100 ms    100 ms    alice writes Post = \"a; \"b\" #c\"");
    assert_contains(out, "50 ms     70 ms     bob reads Post = nil");
    assert_contains(out, "alice reads tag = \"C# is fine\"");
}

Test(storage_script, errors_name_the_line)
{
    static const char *const cases[][2] = {
        {"7 read x", "there is no node \"7\""},
        {"0 reed x", "\"reed\" is none of"},
        {"0 read", "read needs a key"},
        {"0 read x y", "\"y\" is left over"},
        {"0 write x", "write needs a value"},
        {"0 write x \"open", "a double quote is not closed"},
        {"0 at 10 read x", "\"10\" is no time"},
        {"0 wait -1s", "\"-1s\" is no time"},
        {"0 await x 2", "no line writes x = 2"},
        {"0 read abcdefghijklmnopqrstuvwxyz", "the key is longer than 23 bytes"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            simulation_error(&kv_store, 2, "--set 'script=0 write x 1; 1 read x\n\n%s'", cases[i][0]),
            text("script, line 3: %s", cases[i][1]));
    assert_contains(simulation_error(&kv_store, 2, "--set 'script=# nothing'"), "has no operation");
}

Test(storage_script, an_await_gives_up)
{
    json_t *result = simulated(
        &kv_store, "--set consistency=causal --set polls=5 --set 'script=0 at 1s write x 1; 1 await x'");

    assert_ok(result);
    assert_contains(text_at(result, "report"), "gave up awaiting x (script, line 1) after 5 reads");
}

static void note_history(struct asynet_run *run)
{
    struct history history = {0};

    asynet_fact_bool(run, "kept", storage_history(run, &history));
    asynet_fact(run, "events", (int64_t)history.events.count);
    history_free(&history);
}

Test(storage_history, is_kept_only_by_the_stores)
{
    struct asynet_algorithm store = kv_store, tree = spanning_tree;

    store.checks.measure = tree.checks.measure = note_history;
    assert_integer(simulated(&store, "%s", ""), "facts.events", 2L * 3 * 4);
    assert_integer(simulated(&tree, "%s", ""), "facts.kept", 0);
}

static void keep_nothing(struct asynet_node *node, asynet_port from, const void *body)
{
    shared_memory.messages[message_type(&shared_memory, "deliver")].receive(node, from, body);
    asynet_clear(&((struct store_state *)asynet_state(node))->replica);
}

static void invoke_and_keep_nothing(struct asynet_node *node)
{
    shared_memory.timers[CLIENT_TIMER].fire(node);
    asynet_clear(&((struct store_state *)asynet_state(node))->replica);
}

Test(shared_memory, replicas_that_keep_nothing_have_not_converged)
{
    struct asynet_algorithm broken = with_handler(&shared_memory, "deliver", keep_nothing);

    broken.timers =
        (const struct asynet_timer_type[]){[CLIENT_TIMER] = {"client", invoke_and_keep_nothing}, {0}};

    json_t *result = simulated(&broken, "-t complete:2 --set 'script=0 write x 1'");

    assert_violates(result, "convergence");
    assert_contains(text_at(result, "report"), "no read returned");
}

static void garble_the_value(struct asynet_node *node, asynet_port from, const void *body)
{
    struct version version = *(const struct version *)body;

    version.value[0]++;
    kv_store.messages[UPDATE].receive(node, from, &version);
}

Test(kv_store, replicas_with_equal_stamps_and_other_values_differ)
{
    struct asynet_algorithm broken = with_handler(&kv_store, "update", garble_the_value);

    assert_violates(
        simulated(&broken, "--set consistency=eventual --set gossip=0 --set 'script=0 write x 1'"),
        "convergence");
}
