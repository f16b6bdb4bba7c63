#include "tests/support.h"

#define PYTHON "--bin /usr/bin/python3 -- -BS "

/* They run side by side, as most of their time is waiting. Each is a node, options, and what the answer must
 * hold. A flaw needs enough requests to show, even on a busy machine. */
static void try_nodes(int status, const char *const cases[][3], size_t count)
{
    const char *script = "";

    for (size_t i = 0; i < count; i++)
        script = text("%s(asynet test --node-count 2 --time-limit %d --rate 100 %s " PYTHON
                      "\"$DATA/nodes.py\" %s; echo \"status $?\") >%zu.out 2>&1 &\n",
                      script, status ? 4 : 1, cases[i][1], cases[i][0], i);
    expect(0, "%swait", script);
    for (size_t i = 0; i < count; i++) {
        const char *out = expect(0, "cat %zu.out", i).out;

        assert_contains(out, cases[i][2]);
        assert_contains(out, text("status %d", status));
    }
}

Test(test_command, wrong_nodes_fail_with_their_flaw_named)
{
    static const char *const cases[][3] = {
        {"Inexact", "-w broadcast", ".5, which was never added"},
        {"Refuses", "-w broadcast", "no broadcast succeeded"},
        {"InventsElements", "-w g-set", "-1, which was never added"},
        {"Negative", "-w g-counter", "-7, less than any of the adds can make"},
        {"Busy", "-w echo", "requests succeeded, though"},
        {"SometimesBusy", "-w echo --availability total", "--availability asks for 100%"},
        {"SeparateLogs", "-w kafka", "holds two messages"},
        {"Skips", "-w kafka", "messages that skip offset"},
        {"AddsALog", "-w kafka", "from a log that was not asked for"},
        {"AbortsWrites", "-w txn-list-append", "no txn that writes succeeded"},
        {"CommitsAhead", "-w kafka", "was never committed"},
        {"SeparateLists", "-w txn-list-append", "incompatible-order"},
        {"NoRollback", "-w txn-rw-register --consistency-models read-committed", "not read-committed: G1a"},
        {"Transactions", "-w txn-rw-register", "not strict-serializable"},
    };

    try_nodes(1, cases, COUNT_OF(cases));
}

Test(test_command, so_do_those_whose_flaw_takes_time_to_show)
{
    static const char *const cases[][3] = {
        {"NoRetry", "-w broadcast --at '0ms partition 0' --at '1s heal'", "in the end, such as"},
        {"Flaky", "-w broadcast", "2 of its last 20 reads were wrong"},
        {"NeverSubtracts", "-w pn-counter", "in the end, but the acknowledged adds make"},
        {"Deaf", "-w echo --concurrency 10n", "got an answer within 5 s"},
        {"Deaf", "-w echo", "only 2 of 4 requests got an answer"},
        {"Deaf", "-w echo --loss 1%", "only 2 of 4 requests got an answer"},
        {"OneDeaf", "-w echo", "n1 answered 0 of 1 request"},
        {"FallsSilent", "-w echo --time-limit 14", "answered none of its last 3 requests"},
        {"LossyProxy", "-w lin-kv --time-limit 8", "✗ linearizable"},
        {"NeverSwaps", "-w lin-kv --time-limit 8", "no cas succeeded"},
        {"NeverDelivers", "-w kafka", "no poll returns message"},
        {"WithholdsLast", "-w kafka", "no poll returns message"},
    };

    try_nodes(1, cases, COUNT_OF(cases));
}

Test(test_command, right_nodes_pass)
{
    static const char *const cases[][3] = {
        {"Stamps", "-w unique-ids", "2.0 to and from services"},
        {"Proxy", "-w lin-kv --concurrency 2n", "✓ linearizable"},
        {"Counter", "-w pn-counter", "✓ pn-counter"},
        {"SometimesBusy", "-w echo --availability 0.5", "✓ availability"},
        {"Gossip", "-w broadcast --loss 30% --latency 10 --latency-dist exponential --topology line",
         "✓ broadcast"},
        {"Lists",
         "-w txn-list-append --latency 5 --latency-dist uniform --concurrency 3n --key-count 2 --max-txn-length 6",
         "no anomaly that strict-serializable forbids"},
    };

    try_nodes(0, cases, COUNT_OF(cases));
}

/* An exit ends the test at once, and unlike an answer it may take longer than a client waits. */
Test(test_command, a_raw_channel_carries_16_megabytes)
{
    try_nodes(3,
              (const char *const[][3]){
                  {"Bulky", "-w echo --time-limit 40 --concurrency 1", "exited with status 16"}},
              1);
}

Test(test_command, silence_is_given_its_true_cause)
{
    const char *script = "asynet test --node-count 1 --bin sh -- -c 'printf {}; sleep 100' 2>newline &\n"
                         "asynet test --node-count 1 -w broadcast " PYTHON
                         "\"$DATA/nodes.py\" IgnoresTopology 2>topology; wait; cat newline topology";
    const char *out = expect(0, "%s", script).out;

    assert_contains(out, "but no newline, which must end each message:\n  {}");
    assert_contains(out, "this workload needs a topology_ok");
    cr_assert_null(strstr(out, "flush"));
}

Test(test_command, the_solutions_pass_short_forms_of_the_challenges)
{
    const char *out =
        expect(
            0,
            "PYTHONDONTWRITEBYTECODE=1 PATH=\"$BUILD:/usr/bin:/bin\" \"$SOURCE/examples/glomers/challenges\" --time-limit 0.4 --rate 100 --summary | grep '^{'")
            .out;
    json_t *results = json_lines(out);

    cr_assert_eq(json_array_size(results), 12);
    assert_integer(results, "5.topology.nodes", 25);
    cr_assert_gt(integer(results, "4.facts.lost_messages"), 0);
}

Test(test_command, the_nemesis_leaves_calm_spells)
{
    json_t *result =
        expect(0, "asynet test -w echo --node-count 2 --time-limit 0.8 --rate 100 --nemesis partition "
                  "--nemesis-interval 20ms --summary " PYTHON "\"$DATA/nodes.py\" Echo")
            .json;
    double healed_ms = 0;

    cr_assert_geq(json_array_size(at(result, "faults")), 20);
    for (size_t i = 0; i < json_array_size(at(result, "faults")); i += 2) {
        cr_assert_geq(number_at(at(result, "faults.%zu", i), "time_ms") - healed_ms, 10);
        healed_ms = number_at(at(result, "faults.%zu", i + 1), "time_ms");
    }
}

Test(test_command, keeps_its_files_in_a_folder_for_each_test)
{
    struct shell run = expect(
        0,
        "asynet test -w txn-list-append --node-count 2 --time-limit 0.3 --rate 100 --at '100ms heal' --test-count 2 --summary --trace t.jsonl " PYTHON
        "\"$DATA/nodes.py\" Lists");

    assert_integer(json_lines(run.out), "1.seed", 2);
    assert_contains(run.err, "the files of this test are in store/2");
    cr_assert_str_eq(
        expect(0, "ls store | wc -l; cd store; cd $(ls | head -1); ls . node-logs").out,
        "2\n.:\nhistory.jsonl\nlatency.svg\nnode-logs\npage.html\nresult.json\n\nnode-logs:\nn0.log\nn1.log\n");
    expect(
        0,
        "for plot in store/*/latency.svg; do grep -q 'class=.ok' $plot && grep -q '100ms heal' $plot || exit 1; done");
    expect(0, "asynet check store/*/history.jsonl --model strict-serializable");
    expect(
        0,
        "grep -E '\"send\".*\"type\": ?\"txn\".*\"append\"' t.jsonl && grep -E '\"note\".*\"reply\".*\"latency_ms\"' t.jsonl");
}

Test(test_command, shows_logs_and_traffic_when_asked)
{
    const char *err =
        expect(
            0,
            "asynet test -w broadcast --node-count 5 --time-limit 0.1 --rate 200 --log-stderr --log-net-send --log-net-recv "
            "--bin sh -- -c 'echo hello >&2; exec /usr/bin/python3 -S \"$0\" Gossip' \"$DATA/nodes.py\"")
            .err;

    assert_contains(err, "n4: hello\n");
    assert_contains(err, "send {\"src\": \"n0\", \"dest\": \"c0\"");
    assert_contains(err, "recv {\"src\":\"c0\",\"dest\":\"n0\"");
    assert_contains(
        err,
        "{\"n0\":[\"n1\",\"n3\"],\"n1\":[\"n0\",\"n2\",\"n4\"],\"n2\":[\"n1\"],\"n3\":[\"n0\",\"n4\"],\"n4\":[\"n1\",\"n3\"]}");
}

Test(test_command, bad_input_is_refused_and_leaves_nothing)
{
    static const char *const cases[][2] = {
        {"", "name the node's program"},
        {"--bin ./absent", "No such file"},
        {"--bin /etc/passwd", "not an executable file"},
        {"--bin cat --rate 10mbit", "--rate 10mbit"},
        {"--bin cat --time-limit 0", "longer than 0"},
        {"--bin cat --concurrency n", "as 2n"},
        {"--bin cat --availability 2", "a share from 0 to 1"},
        {"--bin cat --consistency-models causal", "snapshot-isolation"},
        {"--bin cat -w kafak", "kafka"},
        {"--bin cat --node-count 201", "200"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(text("asynet test %s", cases[i][0]), cases[i][1]);
    expect(1, "test -e store");
}
