/* The studio outlives whatever a request does, and nothing outlives the studio. */
#include "tests/studio/client.h"

#include <signal.h>
#include <unistd.h>

#include "base/os/processes.h"

#define ENDLESS_REAL "spanning-tree -t ring:4 --delay 50s"

static json_t *assert_error(int status, const char *name, const json_t *json, const char *cause)
{
    json_t *answer = ask(status, name, json);

    assert_contains(text_at(answer, "error"), cause);
    return answer;
}

static int limit(const char *name)
{
    return (int)integer(ask(0, "catalogue", request("", "")), "limits.%s", name);
}

static void assert_serves(void)
{
    assert_integer(ask(0, "run", request("spanning-tree -t ring:6", "")), "outcome.messages", 7);
}

/* sin.c does this on its first message. */
static void write_sin(const char *code)
{
    expect(
        0,
        "cat >sin.c <<'END'\n#include <signal.h>\n#define PLACE HANDLER\n#define SIN %s\n#include \"" SOURCE_DIR
        "/tests/data/unruly.c\"\nEND",
        code);
}

/* Nothing in the run's own process can end it. */
static void start_with_a_hang(const char *options)
{
    write_sin("raise(SIGSTOP)");
    studio_start(text("./sin.c %s", options));
    ask(0, "explain", request("./sin.c", ""));
}

StudioTest(studio_limits, too_many_nodes_links_or_values_are_refused)
{
    studio_start("--timeout 100s");
    ask(0, "run", request(text("spanning-tree -t ring:%d", limit("nodes")), ""));
    ask(0, "network", request("-t complete:100", ""));
    ask(0, "real", request(text("spanning-tree -t star:%d --delay 1ms", limit("real_nodes")), ""));
    for (const char *const *kind = (const char *[]){"network", "run", "choose", "search", "page", NULL};
         *kind; kind++) {
        assert_error(2, *kind, request("spanning-tree -t ring:501", ""),
                     "501 nodes, and the studio takes 500");
        assert_error(2, *kind, request("spanning-tree -t complete:101", ""),
                     "5,050 links, and the studio takes 5,000");
    }
    assert_error(2, "run", request("spanning-tree -t ring:10000000", ""), "10,000,000 nodes");
    assert_error(2, "real", request("spanning-tree -t ring:129", ""), "takes 128 for a real run");
    assert_error(2, "run",
                 request("spanning-tree", text("'file': {'name': 'big.txt', 'text': '%s'}",
                                               expect(0, "printf 'hub n%%s\\\\n' {1..500}").out)),
                 "501 nodes");

    json_t *outcomes = request("spanning-tree", "'link': '0-1', 'setting': 'delay', 'values': []");

    for (int i = limit("values"); i > 0; i--)
        json_array_append_new(at(outcomes, "values"), json_sprintf("%dms", i));
    assert_integer(ask(0, "outcomes", outcomes), "outcomes.99.status", 0);
    json_array_append_new(at(outcomes, "values"), json_string("1s"));
    assert_error(2, "outcomes", outcomes, "101 values, and the studio takes 100");
}

StudioTest(studio_limits, a_run_of_too_many_events_is_shown_up_to_there)
{
    json_t *multiply =
        request("./faulty.c --set sin=multiply", "'link': '0-1', 'setting': 'delay', 'values': ['1ms']");

    expect(0, "cp \"$DATA/faulty.c\" .");
    studio_start("./faulty.c --timeout 100s");

    json_t *answer = assert_error(3, "run", multiply, "limit of 100,000 events");

    cr_assert_eq(json_array_size(at(answer, "data.events")), (size_t)limit("events"));
    assert_text(answer, "data.end.event", "failure");
    assert_text(assert_error(3, "real", multiply, "limit of 100,000 events"), "end.event", "failure");
    assert_integer(ask(0, "outcomes", multiply), "outcomes.0.status", 3);
}

StudioTest(studio_limits, a_run_of_too_heavy_a_trace_is_stopped)
{
    char name[250] = "";

    memset(name, '\\', sizeof name - 1); /* each takes two bytes in JSON */
    write_sin("asynet_send_all(node, 0, NULL)");
    studio_start("./sin.c --timeout 100s");
    assert_error(3, "run", request(text("./sin.c -t '%sa-%sb'", name, name), ""), "limit of 64 MiB of trace");
}

#ifndef __SANITIZE_ADDRESS__ /* under which the studio sets no limit on memory */
StudioTest(studio_limits, a_run_gets_no_more_than_its_memory)
{
    write_sin("asynet_scratch(node, 1100, 1 << 20)");
    studio_start("./sin.c --timeout 100s");
    assert_error(3, "run", request("./sin.c", ""), "limit of 1,024 MiB of memory");
    assert_serves();
}

StudioTest(studio_limits, a_search_that_fills_its_memory_still_answers)
{
    studio_start("");
    assert_contains(text_at(ask(0, "search", request("paxos -t complete:60 --timeout 8s", "")), "report"),
                    "That is no proof");
}
#endif

StudioTest(studio_limits, time_runs_out_with_the_way_to_more)
{
    studio_start("--timeout 1s");

    json_t *answer =
        assert_error(3, "real", request(ENDLESS_REAL " --timeout 1000s", ""), "timed out after 1000 ms");

    assert_contains(text_at(answer, "error"), "`asynet studio --timeout`");
    assert_text(answer, "end.event", "failure");
    assert_error(2, "search", request("paxos --timeout 2s", ""), "takes at most 1000 ms");
    assert_integer(ask(0, "search", request("paxos", "")), "result.exhaustive", false);
    await_processes(1);
}

StudioTest(studio_limits, a_handler_that_misbehaves_costs_one_request)
{
    static const char *const cases[][2] = {{"crash", "its handler crashed"},
                                           {"loop", "its handler loops for ever"},
                                           {"global", "wrote to a global"}};

    expect(0, "cp \"$DATA/faulty.c\" .");
    studio_start("./faulty.c --timeout 100s");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *answer =
            assert_error(3, "run", request(text("./faulty.c --set sin=%s", cases[i][0]), ""), cases[i][1]);

        assert_text(answer, "data.end.text", text_at(answer, "error"));
        assert_contains(expect(3, "%s", text_at(answer, "command")).err, text_at(answer, "error"));
    }
    for (const char *const *kind = (const char *[]){"real", "choose", "search", "page", NULL}; *kind; kind++)
        assert_error(3, *kind, request("./faulty.c", "'choices': ['deliver 0-1']"), "its handler crashed");
    assert_serves();
    await_processes(1);
}

StudioTest(studio_limits, a_process_that_dies_hangs_or_chatters_costs_one_request)
{
    start_with_a_hang("--timeout 3s");

    int hung = post("run", request("./sin.c", ""));

    assert_serves();
    assert_contains(text_at(receive(hung).answer, "error"), "had no answer after 3000 ms");
    write_sin("raise(SIGKILL)");
    assert_error(3, "run", request("./sin.c", ""), "was killed by SIGKILL");
    write_sin("for (int i = 0; i < 2000; i++) printf(\"{\\\"status\\\":1}%100d\\n\", i)");

    const char *remarks = text_at(ask(0, "run", request("./sin.c", "")), "remarks");

    assert_contains(remarks, "{\"status\":1}");
    cr_assert_leq(strlen(remarks), 65536);
    await_processes(1);
}

StudioTest(studio_limits, a_newer_request_ends_the_older_of_its_client_and_lane)
{
    start_with_a_hang("--timeout 200s");

    int older = post("run", request("./sin.c", "'client': 'a', 'lane': 'gesture'")),
        other_lane = post("run", request("./sin.c", "'client': 'a', 'lane': 'marks'")),
        other_client = post("run", request("./sin.c", "'client': 'b', 'lane': 'gesture'"));

    await_processes(4);
    ask(0, "run", request("paxos", "'client': 'a', 'lane': 'gesture'"));

    json_t *answer = receive(older).answer;

    assert_integer(answer, "status", 3);
    assert_integer(answer, "cancelled", true);
    await_processes(3);
    cr_assert(!http_has_ended(other_lane) && !http_has_ended(other_client));
}

StudioTest(studio_limits, a_request_that_was_overtaken_ends_itself)
{
    start_with_a_hang("--timeout 200s");

    int newer = post("run", request("./sin.c", "'client': 'a', 'lane': 'gesture', 'serial': 8"));

    await_processes(2);
    assert_integer(ask(3, "run", request("paxos", "'client': 'a', 'lane': 'gesture', 'serial': 7")),
                   "cancelled", true);
    cr_assert(!http_has_ended(newer));
    ask(0, "run", request("paxos", "'client': 'a', 'lane': 'gesture', 'serial': 9"));
    assert_integer(receive(newer).answer, "cancelled", true);
}

StudioTest(studio_limits, a_closed_connection_ends_its_run)
{
    start_with_a_hang("--timeout 1000s");

    int connections[] = {post("run", request("./sin.c", "")), post("real", request(ENDLESS_REAL, "")),
                         post("search", request("paxos --timeout 1000s", ""))};

    http_await(connections[1], "\"event\":\"send\"");
    http_await(connections[2], "progress");
    for (size_t i = 0; i < COUNT_OF(connections); i++)
        close(connections[i]);
    await_processes(1);
    assert_serves();
}

StudioTest(studio_limits, long_runs_hold_up_no_gesture)
{
    studio_start("--timeout 200s");

    int first = post("real", request(ENDLESS_REAL, ""));

    http_await(first, "\"events\"");
    for (int i = limit("long_runs_at_once"); i > 1; i--)
        http_await(post("real", request(ENDLESS_REAL, "")), "\"events\"");

    int waiting = post("search", request("spanning-tree -t line:2", ""));

    assert_serves();
    assert_serves();
    cr_assert(!http_has_ended(waiting));
    close(first);
    assert_integer(receive(waiting).answer, "result.exhaustive", true);
}

/* Its headers come once it has a place. */
static int post_and_see(const char *name, const json_t *json)
{
    int connection = post(name, json);

    http_await(connection, "200 OK");
    return connection;
}

static void assert_is_busy(const char *cause)
{
    struct response response = http_receive(post("run", request("paxos", "")));

    cr_assert_eq(response.code, 503);
    assert_integer(response.answer, "status", 3);
    assert_contains(text_at(response.answer, "error"), cause);
}

static void await_room(void)
{
    for (int tries = 0; tries < 200 && http_receive(post("changes", request("", ""))).code == 503; tries++)
        usleep(50000);
    assert_serves();
}

StudioTest(studio_limits, a_full_queue_refuses_and_then_drains)
{
    start_with_a_hang("--timeout 200s");

    int at_once = limit("runs_at_once"), queue = limit("queue"), hung[at_once], waiting[queue];

    for (int i = 0; i < at_once; i++)
        hung[i] = post_and_see("run", request("./sin.c", ""));
    for (int i = 0; i < queue; i++)
        waiting[i] = post_and_see("run", request(text("spanning-tree -t line:%d", 2 + i % 10), ""));
    await_processes(1 + at_once);
    assert_is_busy("too many requests");
    ask(0, "changes", request("", ""));
    close(hung[0]);
    for (int i = 0; i < queue; i++)
        assert_integer(receive(waiting[i]).answer, "outcome.messages", 1 + i % 10);
}

StudioTest(studio_limits, too_many_bytes_in_waiting_are_refused)
{
    studio_start("--timeout 200s");

    int last = -1;

    for (int mebibytes = 0; mebibytes < 128; mebibytes += 2)
        http_await(
            last = http_send("POST", path_of("real"), NULL,
                             text("%*s", 2 << 20,
                                  "{\"algorithm\": \"spanning-tree\", \"options\": [[\"delay\", \"90s\"]]}")),
            "200 OK");
    assert_is_busy("too many requests");
    close(last);
    await_room();
}

StudioTest(studio_limits, too_many_connections_are_refused)
{
    studio_start("");

    int count = limit("connections"), connections[count];

    cr_assert(reserve_descriptors((size_t)count, &(struct failure){0}));
    for (int i = 0; i < count; i++)
        connections[i] = http_connect();
    assert_is_busy("too many connections");
    for (int i = 0; i < count; i++)
        close(connections[i]);
    await_room();
}

StudioTest(studio_limits, a_signal_leaves_no_process_and_no_file)
{
    static const int signals[][2] = {{SIGINT, 0}, {SIGTERM, 0}, {SIGHUP, 0}, {SIGKILL, 128 + SIGKILL}};

    write_sin("raise(SIGSTOP)");
    /* The second file's compiler never ends. */
    expect(
        0,
        "mkdir tmp; touch slow.c; printf '#!/bin/sh\\ncase $* in *slow.c*) exec sleep 200; esac; exec cc \"$@\"' >compiler; chmod +x compiler");
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        studio_start_with(
            "TMPDIR=$PWD/tmp CC=./compiler exec asynet studio --no-browser ./sin.c ./slow.c --timeout 200s");
        ask(0, "explain", request("./sin.c", ""));
        post_and_see("run", request("./sin.c", ""));
        post_and_see("run", request("./slow.c", ""));
        http_await(post("real", request(ENDLESS_REAL, "")), "\"event\":\"send\"");
        http_await(post("search", request("paxos --timeout 200s", "")), "progress");
        post_and_see("changes", request("", "'version': 2"));
        http_connect();
        expect(0, "await has_processes sleep 1; ls tmp | grep asynet");
        cr_assert_eq(studio_signal(signals[i][0]), signals[i][1], "%s", shell("cat studio.err").out);
        await_processes(0);
        expect(0, "await has_processes sleep 0 && await rmdir tmp && mkdir tmp");
    }
}

StudioTest(studio_limits, no_python_outlives_its_request_or_the_studio)
{
    expect(0, "asynet new mine --python");
    studio_start("./mine.py --timeout 200s");
    for (const char *const *kind = (const char *[]){"run", "real", "choose", "search", "page", NULL}; *kind;
         kind++)
        ask(0, *kind, request("./mine.py -t ring:3", ""));
    expect(0, "await has_processes python 0");

    int left = post("search", request("./mine.py -t complete:9 --timeout 200s", ""));

    http_await(left, "progress");
    close(left);
    expect(0, "await has_processes python 0");
    for (int i = 0; i < 2; i++) {
        http_await(post("real", request("./mine.py -t ring:3 --delay 50s", "")), "\"event\":\"send\"");
        expect(0, "processes_here python | grep .");
        studio_signal(i ? SIGKILL : SIGINT);
        expect(0, "await has_processes python 0");
        studio_start("./mine.py --timeout 200s");
    }
}

StudioTest(studio_limits, no_other_command_loads_the_http_library)
{
    const char *loaded = expect(0, "LD_DEBUG=files asynet run spanning-tree --net sim").err;

    assert_contains(loaded, "libjansson");
    cr_assert_null(strstr(loaded, "microhttpd"));
    cr_assert_null(strstr(loaded, "gnutls"));
    studio_start("");
    expect(0, "grep libmicrohttpd /proc/%d/maps", studio.id);
}
