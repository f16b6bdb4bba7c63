/* Each request of docs/studio-protocol.md, beside what its `command` does in a shell. */
#include "tests/studio/client.h"

#define OPENING "spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms"

static json_t *in_shell(const json_t *answer, const char *more)
{
    return expect((int)integer(answer, "status"), "%s %s", text_at(answer, "command"), more).json;
}

/* Of an `outcome`, and the result of --json. */
static void assert_same_outcome(const json_t *outcome, const json_t *result)
{
    const char *command = text_at(result, "repeat"), *name, *field;
    json_t *value, *state;

    assert_same(at(outcome, "messages"), at(result, "messages"), command);
    assert_same(at(outcome, "facts"), at(result, "facts"), command);
    cr_assert_eq(json_object_size(at(outcome, "verdicts")), json_array_size(at(result, "properties")));
    cr_assert_eq(json_object_size(at(outcome, "nodes")), json_object_size(at(result, "nodes")));
    json_object_foreach (at(outcome, "verdicts"), name, value)
        cr_assert_str_eq(text_of(value), verdict(result, name), "%s: %s", command, name);
    json_object_foreach (at(outcome, "nodes"), name, state)
        json_object_foreach (state, field, value)
            assert_same(value, json_object_get(json_object_get(at(result, "nodes"), name), field), command);
}

static void assert_shell_agrees(const json_t *answer)
{
    struct shell plain = expect((int)integer(answer, "status"), "%s", text_at(answer, "command"));

    assert_text(answer, "report", plain.out);
    assert_text(answer, "remarks", plain.err);
    assert_same_outcome(at(answer, "outcome"), in_shell(answer, "--json"));
}

static const json_t *named(const json_t *list, const char *name)
{
    size_t i;
    json_t *entry;

    json_array_foreach (list, i, entry)
        if (text_is(entry, "name", name))
            return entry;
    cr_assert_fail("%s is not listed", name);
    return NULL;
}

StudioTest(studio_requests, the_address_gives_the_page)
{
    studio_start("");

    struct response page = http_receive(http_send("GET", path_of(""), NULL, "")),
                    bare = http_receive(http_send("GET", text("/%s", studio.token), NULL, ""));

    cr_assert_eq(page.code, 200);
    assert_contains(page.headers, "Content-Type: text/html");
    assert_contains(page.headers, "default-src 'self'");
    assert_contains(page.body, "<title>asynet studio</title>");
    cr_assert_eq(bare.code, 302);
    assert_contains(bare.headers, text("Location: %s\r\n", path_of("")));
}

StudioTest(studio_requests, the_browser_is_opened_at_that_address_unless_declined)
{
    expect(0, "mkdir bin; printf '#!/bin/sh\\necho \"$1\" >>opened' >bin/xdg-open; chmod +x bin/xdg-open");
    studio_start_with("PATH=$PWD/bin:$PATH exec asynet studio --no-browser");
    studio_stop();
    studio_start_with("PATH=$PWD/bin:$PATH exec asynet studio");
    cr_assert_str_eq(expect(0, "await test -s opened; cat opened").out,
                     text("http://127.0.0.1:%d%s\n", studio.port, path_of("")));
}

StudioTest(studio_requests, the_catalogue_tells_what_the_commands_tell)
{
    studio_start("");

    json_t *catalogue = receive(http_send("POST", path_of("catalogue"), NULL, "")).answer, *option;
    const json_t *paxos = named(at(catalogue, "algorithms"), "paxos");
    json_t *explained = expect(0, "asynet explain paxos --json").json;
    const char *help = expect(0, "asynet run --help; asynet explore --help").out;
    size_t i;

    cr_assert_eq(json_array_size(at(catalogue, "algorithms")),
                 json_array_size(in_shell(catalogue, "--json")));
    for (const char *const *member = (const char *[]){"summary", "idea", "model", "sample", "cost", "source",
                                                      "theorems", "experiments.0.command", NULL};
         *member; member++)
        assert_same(at(paxos, "%s", *member), at(explained, "%s", *member), *member);
    assert_same(at(ask(0, "explain", request("paxos", "")), "algorithm"), paxos, "explain");
    assert_text(named(at(paxos, "settings"), "backoff"), "type", "bool");

    json_array_foreach (at(catalogue, "options"), i, option)
        assert_contains(help, text("--%s", text_at(option, "name")));
    assert_text(named(at(catalogue, "options"), "crashes"), "for", "choose");
    assert_text(named(at(catalogue, "options"), "channel"), "choices.1", "raw");
    assert_integer(named(at(catalogue, "options"), "at"), "repeatable", true);
    assert_text(named(at(catalogue, "link_options"), "loss"), "quantity", "PERCENT");
    assert_text(named(at(catalogue, "generators"), "grid"), "parameters.1", "C");
    assert_text(named(at(catalogue, "faults"), "restart"), "usage", "NODE");
    assert_integer(catalogue, "limits.run_ms", 10000);
    assert_integer(catalogue, "limits.long_ms", 60000);
    assert_integer(catalogue, "offers.real", true);
    assert_integer(catalogue, "offers.namespaces", true);
    assert_same(at(catalogue, "start"), request(OPENING, ""), "start");
}

StudioTest(studio_requests, the_command_line_says_what_to_open_with)
{
    studio_start("paxos -t complete:3 --at '1s crash 0' --timeout 20s");
    assert_same(at(ask(0, "catalogue", request("", "")), "start"),
                request("paxos -t complete:3 --at '1s crash 0'", ""), "start");
    assert_refused("asynet studio --no-browser paxo", "did you mean paxos");
    assert_refused("asynet studio --no-browser -t ring:0", "ring:0");
    assert_refused("asynet studio --no-browser ./absent.c", "cannot read ./absent.c");
    assert_refused("asynet studio --no-browser -t -", "in place of -");
    assert_contains(expect(3, "asynet studio --no-browser --port %d", studio.port).err,
                    "choose another --port");
}

StudioTest(studio_requests, every_algorithm_and_experiment_runs_as_in_a_shell)
{
    size_t i, j, count = 0;
    json_t *algorithm, *experiment;

    studio_start("--timeout 100s");

    json_t *catalogue = ask(0, "catalogue", request("", ""));

    json_array_foreach (at(catalogue, "algorithms"), i, algorithm) {
        json_t *run = request(text_at(algorithm, "name"), "'layout': false");

        assert_shell_agrees(ask(0, "run", run));
        json_array_foreach (at(algorithm, "experiments"), j, experiment) {
            json_object_set(run, "options", at(experiment, "options"));

            json_t *answer = receive(post("run", run)).answer;

            assert_shell_agrees(answer);
            assert_text(answer, "report", shell("%s --net sim", text_at(experiment, "command")).out);
            count++;
        }
    }
    cr_assert_geq(count, 100);
}

StudioTest(studio_requests, a_run_has_the_data_of_its_page)
{
    studio_start("");

    json_t *run = ask(0, "run", request(OPENING " --net netns --crashes 1 --find height=1", ""));
    json_t *page = ask(0, "page", request(OPENING, ""));

    assert_text(run, "command", "asynet run " OPENING " --net sim");
    assert_text(run, "outcome.nodes.5.parent", "4");
    cr_assert_eq(json_array_size(at(run, "data.layout.points")), 6);
    in_shell(page, "");
    assert_text(page, "html", expect(0, "cat run.html").out);

    const char *data = strstr(text_at(page, "html"), "{\"header\":");
    json_t *embedded = json_loads(data ? data : "", JSON_DISABLE_EOF_CHECK, NULL);

    assert_same(at(run, "data"), embedded, "data");
    json_decref(embedded);
    cr_assert(json_is_null(at(ask(0, "run", request(OPENING, "'layout': false")), "data.layout")));
}

StudioTest(studio_requests, bad_input_has_the_error_of_the_command_and_what_can_be_drawn)
{
    static const char *const cases[] = {
        "--link 0-9:delay=1ms", "--at '1s explode'", "--set nothing=1", "--root 77", "--seed x", "-t ring:0"};

    studio_start("");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *answer = ask(2, "run", request(text("spanning-tree -t ring:5 %s", cases[i]), ""));

        assert_refused(text_at(answer, "command"), text_at(answer, "error"));
        cr_assert_eq(json_array_size(at(answer, "network.header.nodes")), i < 4 ? 5 : 0, "%s", cases[i]);
    }
}

StudioTest(studio_requests, a_network_needs_no_algorithm)
{
    studio_start("");

    json_t *answer = ask(0, "network", request("-t random:9,0.4 --seed 5 --at '1s heal'", ""));

    assert_same(at(answer, "network.header.links"),
                at(ask(0, "run", request("spanning-tree -t random:9,0.4 --seed 5", "")), "data.header.links"),
                "links");
    assert_integer(in_shell(answer, "--json"), "links",
                   (int64_t)json_array_size(at(answer, "network.header.links")));
    cr_assert_eq(json_array_size(at(answer, "network.layout.points")), 9);
    assert_text(ask(0, "network", request("paxos", "")), "command", "asynet topology -t complete:5");
}

StudioTest(studio_requests, a_dropped_file_is_the_topology)
{
    studio_start("");

    json_t *as_text =
        ask(0, "run", request("spanning-tree", "'file': {'name': 'my map.txt', 'text': 'a b 3\\nb c 4\\n'}"));
    json_t *encoded = ask(0, "run",
                          request("spanning-tree -t 'my map.txt'",
                                  "'file': {'name': 'my map.txt', 'base64': 'YSBiIDMKYiBjIDQK'}"));

    assert_text(as_text, "outcome.nodes.c.parent", "b");
    assert_same(as_text, encoded, "base64");
    cr_assert_str_eq(expect(0, "ls").out, "studio.err\n");
    expect(0, "printf 'a b 3\\nb c 4\\n' >'my map.txt'");
    assert_shell_agrees(as_text);
    assert_integer(ask(0, "run", request(OPENING, "'file': {'name': 'x.txt', 'text': 'a b'}")),
                   "outcome.messages", 7);
    assert_contains(text_at(ask(2, "run", request("paxos", "'file': {'name': 'x', 'base64': '*'}")), "error"),
                    "base64");
    assert_contains(text_at(ask(2, "run", request("paxos", "'file': {'text': 'a b'}")), "error"), "`name`");
}

StudioTest(studio_requests, outcomes_show_where_the_tree_changes)
{
    studio_start("");

    json_t *answer =
        ask(0, "outcomes",
            request(OPENING, "'link': '0-5', 'setting': 'delay', 'values': ['29ms', '31ms', 'soon']"));

    for (int i = 0; i < 2; i++) {
        json_t *entry = at(answer, "outcomes.%d", i);

        assert_integer(entry, "facts.breadth_first", i == 0);
        assert_same_outcome(entry, in_shell(entry, "--json"));
    }
    assert_text(answer, "outcomes.2.value", "soon");
    assert_integer(answer, "outcomes.2.status", 2);
    assert_refused(text_of(at(answer, "outcomes.2.command")), text_of(at(answer, "outcomes.2.error")));

    json_t *entry = at(ask(0, "outcomes",
                           request(OPENING " --channel raw",
                                   "'link': '0-1', 'setting': 'loss', 'values': ['100%'], 'oneway': true")),
                       "outcomes.0");

    assert_contains(text_at(entry, "command"), "0-1:loss=100%,oneway");
    assert_same_outcome(entry, in_shell(entry, "--json"));
    assert_contains(text_at(ask(2, "outcomes", request(OPENING, "'link': '0-5', 'values': [1]")), "error"),
                    "`setting`");
}

StudioTest(studio_requests, a_real_run_comes_as_it_goes)
{
    studio_start("");

    int connection =
        post("real", request("spanning-tree -t ring:4 --delay 10ms --link 0-3:delay=2s --net netns", ""));

    http_await(connection, "\"event\":\"deliver\"");
    cr_assert(!http_has_ended(connection));

    struct response response = receive(connection);
    json_t *answer = response.answer, *line, *event;
    int64_t deliveries = 0;
    size_t i, j;

    assert_text(response.lines, "0.data.header.net", "netns");
    cr_assert_eq(json_array_size(at(response.lines, "0.data.events")), 0);
    json_array_foreach (response.lines, i, line)
        json_array_foreach (at(line, "events"), j, event)
            deliveries += text_is(event, "event", "deliver");
    assert_integer(answer, "outcome.messages", deliveries);
    assert_text(answer, "outcome.nodes.3.parent", "2");
    assert_text(answer, "end.event", "end");
    assert_contains(text_at(answer, "report"), "4 namespaces");
    cr_assert_geq(integer(answer, "links.3.measured_ms"), 1999);
    assert_same_outcome(at(answer, "outcome"), in_shell(answer, "--json"));
}

StudioTest(studio_requests, a_real_run_tells_of_a_fallback)
{
    studio_start_with(
        "exec unshare -r bash -c 'echo 0 >/proc/sys/user/max_net_namespaces && exec asynet studio --no-browser'");
    assert_integer(ask(0, "catalogue", request("", "")), "offers.namespaces", false);

    json_t *first = at(receive(post("real", request("spanning-tree", ""))).lines, "0");

    assert_text(first, "data.header.net", "udp");
    assert_contains(text_at(first, "remarks"), "udp");
}

StudioTest(studio_requests, choices_lead_to_rest_as_in_a_shell)
{
    studio_start("");

    json_t *chosen = request("spanning-tree -t complete:3", "'choices': []"), *answer;

    do {
        answer = ask(0, "choose", chosen);
        assert_shell_agrees(answer);
        assert_same(at(answer, "next"), at(in_shell(answer, "--json"), "next"), "next");
    } while (json_array_append(at(chosen, "choices"), at(answer, "next.0.choice")) == 0);
    assert_integer(answer, "at_rest", true);
    assert_text(answer, "outcome.verdicts.spanning-tree", "holds");
    assert_integer(answer, "taken.0.implied", true);
    cr_assert_eq(json_array_size(at(answer, "taken")), 3 + 4);

    json_t *page = ask(0, "page", chosen);

    in_shell(page, "");
    assert_text(page, "html", expect(0, "cat run.html").out);
    answer = ask(2, "choose", request("spanning-tree -t complete:3", "'choices': ['deliver 1-2']"));
    assert_refused(text_at(answer, "command"), text_at(answer, "error"));
}

StudioTest(studio_requests, crashes_timers_losses_and_draws_can_be_chosen)
{
    static const char *const cases[][2] = {{"paxos -t complete:3 --crashes 1", "crash"},
                                           {"paxos -t complete:3 --restarts 1", "restart"},
                                           {"paxos -t complete:3", "timer"},
                                           {"spanning-tree --channel raw --loss 10%", "lose"},
                                           {"spanning-tree --at '5ms crash 2'", "fault"}};

    studio_start("");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *chosen = request(cases[i][0], "'choices': []"), *next = at(ask(0, "choose", chosen), "next"),
               *entry;
        size_t j;

        json_array_foreach (next, j, entry)
            if (text_is(entry, "kind", cases[i][1]))
                break;
        cr_assert_eq(json_array_append(at(chosen, "choices"), at(next, "%zu.choice", j)), 0, "no %s",
                     cases[i][1]);
        assert_shell_agrees(receive(post("choose", chosen)).answer);
    }

    json_t *fork = request("gossip -t complete:4", "'choices': []"),
           *taken = at(ask(0, "choose", fork), "taken");
    json_t *other = at(taken, "0.draws.0.others.0");

    cr_assert_eq(json_array_append(at(fork, "choices"), at(other, "choice")), 0,
                 "the first start drew nothing");
    assert_integer(ask(0, "choose", fork), "taken.0.draws.0.value", integer(other, "value"));
}

StudioTest(studio_requests, what_a_search_finds_can_be_chosen_again)
{
    static const struct {
        const char *words;
        int status;
    } cases[] = {{OPENING " --find breadth_first=false", 0},
                 {"spanning-tree -t line:3 --channel raw --loss 10%", 1}};

    studio_start("");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *search = request(cases[i].words, ""), *found = ask(cases[i].status, "search", search);

        assert_integer(found, "result.found", true);
        assert_same(at(found, "result.story"), at(in_shell(found, "--json"), "story"), "story");
        json_object_set(search, "choices", at(found, "choices"));

        json_t *chosen = ask(cases[i].status, "choose", search);

        assert_text(chosen, "command", text_at(found, "schedule_command"));
        assert_same(at(chosen, "outcome"), at(found, "outcome"), "outcome");
        assert_same(at(chosen, "data.events"), at(found, "data.events"), "events");
        assert_shell_agrees(chosen);
    }
}

StudioTest(studio_requests, a_search_proves_or_tells_its_progress)
{
    studio_start("");

    json_t *proof = ask(0, "search", request("spanning-tree -t complete:4", ""));

    assert_integer(proof, "result.exhaustive", true);
    assert_integer(proof, "result.outcomes", 16);
    assert_text(proof, "report", expect(0, "%s", text_at(proof, "command")).out);
    cr_assert_null(at(proof, "data"));

    struct response spent = receive(post("search", request("paxos --timeout 2s", "")));
    size_t last = json_array_size(spent.lines) - 2;

    assert_integer(spent.answer, "result.exhaustive", false);
    cr_assert_gt(integer(spent.lines, "%zu.progress.schedules", last),
                 integer(spent.lines, "0.progress.schedules"));
}

StudioTest(studio_requests, a_saved_file_is_compiled_once_and_told_of)
{
    expect(
        0,
        "asynet new mine; printf '#!/bin/sh\\necho >>compiled; exec cc \"$@\"' >counting; chmod +x counting");
    studio_start_with("CC=./counting exec asynet studio --no-browser ./mine.c");
    assert_text(ask(0, "catalogue", request("", "")), "files.0", "./mine.c");
    assert_text(ask(0, "explain", request("./mine.c", "")), "algorithm.name", "mine");
    assert_shell_agrees(ask(0, "run", request("./mine.c", "")));
    assert_integer(ask(0, "search", request("./mine.c -t complete:4", "")), "result.outcomes", 16);
    ask(0, "real", request("./mine.c", ""));
    cr_assert_str_eq(expect(0, "wc -l <compiled").out, "1\n");

    int64_t version = integer(ask(0, "changes", request("", "")), "version");
    int waiting = post("changes", request("", text("'version': %lld", (long long)version)));

    ask(0, "run", request("./mine.c", ""));
    cr_assert(!http_has_ended(waiting));
    expect(0, "sed -i 's/state->parent = from/state->parnet = from/' mine.c");
    cr_assert_neq(integer(receive(waiting).answer, "version"), version);

    json_t *broken = ask(2, "run", request("./mine.c -t ring:4", ""));

    assert_text(broken, "error", "./mine.c does not compile");
    assert_contains(text_at(broken, "remarks"), "parnet");
    cr_assert_eq(json_array_size(at(broken, "network.header.nodes")), 4);
    expect(0, "mv mine.c gone.c");
    assert_contains(text_at(ask(2, "run", request("./mine.c", "")), "error"), "cannot read ./mine.c");
    expect(0, "sed s/parnet/parent/ gone.c >new.c; mv new.c mine.c");
    assert_shell_agrees(ask(0, "run", request("./mine.c", "")));
}

StudioTest(studio_requests, a_topology_on_the_command_line_is_read_again)
{
    expect(0, "echo a b >map.txt");
    studio_start("-t map.txt");
    assert_integer(ask(0, "run", request("spanning-tree -t map.txt", "")), "outcome.messages", 1);
    expect(0, "echo b c >>map.txt");
    assert_integer(ask(0, "run", request("spanning-tree -t map.txt", "")), "outcome.messages", 2);
}
