#include "drivers/hosted/services.h"
#include "tests/support.h"

static struct shell host(int status, const char *workload, const char *flaw, const char *options)
{
    return expect(
        status,
        "asynet run --exec \"/usr/bin/python3 '$DATA/node.py' %1$s %2$s\" --workload %1$s --duration 1s --ops-per-second 100 --json %3$s",
        workload, flaw, options);
}

Test(hosted, a_right_node_passes_each_workload)
{
    for (const char *const *workload =
             (const char *[]){"echo", "unique-ids", "broadcast", "g-set", "g-counter", "lin-kv", NULL};
         *workload; workload++) {
        json_t *result = host(0, *workload, "", "-t ring:3").json;

        assert_ok(result);
        cr_assert(integer(result, "facts.operations_ok") > 0 && at(result, "facts.latency_p99_ms") &&
                  at(result, "facts.messages_per_operation"));
    }
}

static void assert_witnesses_are_the_nodes_named(const json_t *result, const char *property)
{
    json_t *entry = NULL;
    size_t i, named = 0;

    json_array_foreach (at(result, "properties"), i, entry)
        if (text_is(entry, "name", property))
            break;
    for (int node = 0; node < 3; node++)
        named += strstr(text_at(entry, "detail"), text("n%d ", node)) != NULL;
    cr_assert_gt(named, 0);
    cr_assert_eq(json_array_size(at(entry, "witnesses")), named, "%s", text_at(entry, "detail"));
    for (i = 0; i < named; i++)
        assert_text(at(entry, "witnesses.%zu", i), "node", text_at(at(entry, "witnesses.%zu", i), "name"));
}

Test(hosted, a_wrong_node_fails_with_the_evidence)
{
    static const char *const cases[][3] = {
        {"echo", "echo", "which is not what it was sent"},
        {"unique-ids", "unique-ids", "had given out already"},
        {"g-counter", "g-counter", "more than was ever added"},
        {"lin-kv", "linearizable", " reads key "},
        {"broadcast", "broadcast", "in the end, such as "},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct shell run = host(1, cases[i][0], "flawed", "-t ring:3");

        assert_violates(run.json, cases[i][1]);
        assert_contains(run.out, cases[i][2]);
        assert_witnesses_are_the_nodes_named(run.json, cases[i][1]);
    }
}

Test(hosted, the_example_passes_under_a_partition_that_heals)
{
    json_t *result =
        expect(
            0,
            "asynet run --exec \"/usr/bin/python3 '$SOURCE/examples/broadcast.py'\" --workload broadcast -t grid:5x5 --delay 100ms --ops-per-second 100"
            " --duration 2s --at '500ms partition n0,n1,n2' --at '3s heal' --json --trace t.jsonl")
            .json;

    assert_ok(result);
    assert_integer(result, "facts.operations", 200);
    cr_assert_gt(integer(result, "facts.stable_max_ms"), 0);
    assert_integer(result, "facts.channel_hid_losses", true);
    assert_contains(expect(0, "tail -1 t.jsonl").out, "With --channel raw");
    assert_refused("asynet view t.jsonl && asynet replay t.jsonl", "not deterministic");
}

Test(hosted, a_standard_problem_is_marked_by_its_outputs)
{
    assert_text(
        host(0, "spanning-tree", "", "-t ring:4 --delay 10ms --link 0-3:delay=2s --duration 30s").json,
        "nodes.n3.parent", "n2");
    assert_violates(host(1, "spanning-tree", "flawed", "-t ring:4 --duration 30s").json, "spanning-tree");
}

Test(hosted, a_crashed_program_is_killed_and_a_restarted_one_set_up_again)
{
    json_t *result =
        host(
            0, "lin-kv", "",
            "-t ring:3 --at '200ms crash n1' --at '300ms restart 1' --at '400ms crash n2' --history h.jsonl --logs logs")
            .json;

    assert_integer(result, "nodes.n1.restarts", 1);
    assert_integer(result, "nodes.n2.crashed", true);
    cr_assert_str_eq(expect(0, "asynet check h.jsonl >&2; processes_here python; ls logs").out,
                     "n0.log\nn1.log\nn2.log\n");
}

Test(hosted, a_program_that_breaks_the_protocol_is_shown_with_its_log)
{
    static const char *const cases[][2] = {
        {"echo hello there; cat >/dev/null", "not JSON; logs belong on standard error:\n  hello there"},
        {"exit 4", "exited with status 4"},
        {"sleep 100", "did not answer init within 10 s"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *err =
            expect(3, "asynet run --exec 'echo my last words >&2; %s' --workload echo -t line:2", cases[i][0])
                .err;

        assert_contains(err, cases[i][1]);
        assert_contains(err, "| my last words");
        cr_assert_str_empty(expect(0, "processes_here 'sleep|cat|asynet'").out);
    }
    assert_refused("asynet run --exec cat --workload echo --net sim", "real time only");
}

Test(hosted, a_program_that_opens_its_standard_error_anew_keeps_its_log)
{
    const char *err =
        expect(3, "asynet run --exec 'echo first >&2; echo second >/dev/stderr; exit 4' --workload echo"
                  " -t complete:1 --logs logs")
            .err;

    assert_contains(err, "| first");
    cr_assert_str_eq(expect(0, "cat logs/n0.log").out, "first\nsecond\n");
}

Test(hosted, sigkill_of_the_launcher_ends_every_program)
{
    expect(
        0,
        "asynet run --exec 'tail -f /dev/null; true' --workload echo -t line:2 & await has_processes tail 2 && kill -9 $! && await has_processes 'tail|asynet' 0");
}

Test(hosted, a_child_in_a_session_of_its_own_ends_with_the_run)
{
    const char *daemon = "(setsid tail -f /dev/null >/dev/null &)";

    expect(
        0,
        "asynet run --exec \"%s; /usr/bin/python3 '$DATA/node.py' echo\" --workload echo -t line:2 --duration 300ms &&\n"
        "has_processes 'tail|keeper' 0",
        daemon);
    expect(
        0,
        "asynet run --exec '%s; sleep 100' --workload echo -t line:2 & await has_processes tail 2 && kill -9 $! &&\n"
        "await has_processes 'tail|sleep|keeper' 0",
        daemon);
    assert_contains(expect(3, "asynet run --exec 'kill -SEGV $$' --workload echo -t line:2").err,
                    "killed by SIGSEGV");
}

Test(hosted, takes_a_bound_on_messages_and_its_problem_from_the_workload)
{
    assert_violates(host(1, "spanning-tree", "", "-t ring:4 --duration 30s --max-messages 1").json,
                    "max-messages");
    assert_refused("asynet run --exec cat --workload echo --problem election", "held to its --workload");
    assert_refused("asynet run --exec cat --workload election --max-rounds n", "has no rounds");
}

Test(hosted, a_sweep_varies_the_options_of_programs)
{
    json_t *results = json_lines(
        expect(
            0,
            "asynet sweep --exec \"/usr/bin/python3 '$DATA/node.py' echo\" --workload echo -t line:2 --duration 200ms"
            " --vary ops-per-second=10,50 --summary")
            .out);

    assert_integer(results, "0.facts.operations", 2);
    assert_integer(results, "1.facts.operations", 10);
}

static int64_t ask(struct services *services, const char *service, int node, int64_t now_us,
                   const char *request)
{
    json_t *body = json_loads(request, 0, NULL),
           *reply = services_answer(services, service, node, body, now_us);
    int64_t answer = integer_at(reply, "value") - integer_at(reply, "code");

    json_decref(body);
    json_decref(reply);
    return answer;
}

Test(hosted, seq_kv_may_be_stale_but_never_goes_back)
{
    const char *read = "{\"type\":\"read\",\"key\":1}";
    struct services services;
    int64_t seen = -20, stale = 0;

    services_init(&services, 2, 1);
    cr_assert_eq(ask(&services, "seq-kv", 0, 0, "{\"type\":\"cas\",\"key\":1,\"from\":0,\"to\":1}"), -20);
    for (int value = 1; value <= 50; value++) {
        for (int weak = 0; weak < 2; weak++)
            cr_assert_eq(
                ask(&services, weak ? "seq-kv" : "lin-kv", 0, 0,
                    text("{\"type\":\"cas\",\"key\":1,\"from\":%d,\"to\":%d,\"create_if_not_exists\":true}",
                         value - 1, value)),
                0);

        int64_t answer = ask(&services, "seq-kv", 1, 0, read);

        cr_assert(answer >= seen && ask(&services, "seq-kv", 0, 0, read) == value &&
                  ask(&services, "lin-kv", 1, 0, read) == value);
        stale += (seen = answer) < value;
    }
    cr_assert_gt(stale, 0);
    cr_assert_eq(ask(&services, "seq-kv", 1, SECOND, read), 50);
    cr_assert_eq(ask(&services, "lin-kv", 0, 0, "{\"type\":\"cas\",\"key\":1,\"from\":0,\"to\":1}"), -22);
    services_free(&services);
}

Test(hosted, lww_kv_loses_updates_and_then_agrees)
{
    const char *read = "{\"type\":\"read\",\"key\":1}";
    struct services services;
    int granted = 0;

    services_init(&services, 1, 1);
    ask(&services, "lww-kv", 0, 0, "{\"type\":\"write\",\"key\":1,\"value\":0}");
    for (int value = 1; value <= 20; value++)
        granted += !ask(&services, "lww-kv", 0, SECOND,
                        text("{\"type\":\"cas\",\"key\":1,\"from\":0,\"to\":%d}", value));
    cr_assert_gt(granted, 1);

    int64_t winner = ask(&services, "lww-kv", 0, 2 * SECOND, read);

    cr_assert_gt(winner, 0);
    for (int i = 0; i < 20; i++)
        cr_assert_eq(ask(&services, "lww-kv", 0, 2 * SECOND, read), winner);
    services_free(&services);
}
