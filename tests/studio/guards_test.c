/* Whom the studio lets in, and what a request can reach. */
#include "tests/studio/client.h"

#include <sys/socket.h>

#define RUN "{\"algorithm\": \"spanning-tree\"}"

static void assert_turned_away(int connection, int code, const char *cause)
{
    struct response response = http_receive(connection);

    cr_assert_eq(response.code, code, "%s%.300s", response.headers, response.body);
    assert_contains(text_at(response.answer, "error"), cause);
    cr_assert_null(at(response.answer, "command"));
    cr_assert_null(strstr(response.body, studio.token));
    cr_assert_null(strcasestr(response.headers, "Access-Control"));
}

static int run_with(const char *headers)
{
    return http_send("POST", path_of("run"), headers, RUN);
}

static void assert_bad(const char *name, const json_t *json, const char *cause)
{
    assert_contains(text_at(ask(2, name, json), "error"), cause);
}

StudioTest(studio_guards, every_request_needs_the_token_of_this_start)
{
    studio_start("");

    const char *earlier = text("%s", studio.token);

    studio_stop();
    studio_start("");

    const char *const paths[] = {"", text("/%s", earlier), text("/%.31s", studio.token),
                                 text("/%s0", studio.token), text("/x/%s", studio.token)};

    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_turned_away(http_send("GET", text("%s/", paths[i]), NULL, ""), 403, "token");
        assert_turned_away(http_send("POST", text("%s/run", paths[i]), NULL, RUN), 403, "token");
    }
}

StudioTest(studio_guards, a_foreign_host_or_origin_is_refused)
{
    studio_start("");

    const char *own = text("Host: 127.0.0.1:%d\r\n", studio.port);
    const char *const hosts[] = {"foreign.example",
                                 "127.0.0.1.example",
                                 "localhost.example:80",
                                 "192.0.2.1",
                                 "localhost:1@foreign.example",
                                 "[::1",
                                 ""};
    const char *const origins[] = {"http://foreign.example",
                                   "null",
                                   "http://127.0.0.1",
                                   "",
                                   text("http://127.0.0.1:%d", studio.port - 1),
                                   text("https://127.0.0.1:%d", studio.port)};

    assert_turned_away(run_with(""), 403, "Host");
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        assert_turned_away(run_with(text("Host: %s\r\nOrigin: http://%s\r\n", hosts[i], hosts[i])), 403,
                           "Host");
    for (size_t i = 0; i < COUNT_OF(origins); i++)
        assert_turned_away(run_with(text("%sOrigin: %s\r\n", own, origins[i])), 403, "Origin");
    receive(run_with(text("%sOrigin: http://127.0.0.1:%d\r\n", own, studio.port)));
    receive(run_with("Host: localhost:8080\r\nOrigin: http://localhost:8080\r\n"));
    receive(run_with("Host: [::1]:8080\r\n"));
}

StudioTest(studio_guards, what_is_no_request_is_refused)
{
    static const char *const bodies[] = {
        "", "[]", "{", "{} {}", "{\"algorithm\": \"a\\u0000\"}", "{\"\xff\": 1}"};
    static const char *const members[][2] = {
        {"'options': {}", "must be a list"},           {"'options': ['seed']", "pair of texts"},
        {"'options': [['seed', 1]]", "pair of texts"}, {"'options': [['directed', 'yes']]", "takes no value"},
        {"'choices': [1]", "list of texts"},           {"'algorithm': 7", "name an `algorithm`"}};

    studio_start("");
    assert_turned_away(http_send("POST", path_of("sweep"), NULL, RUN), 404, "no such request");
    assert_turned_away(http_send("GET", path_of("studio.err"), NULL, ""), 404, "no such request");
    assert_turned_away(http_send("GET", path_of("run"), NULL, ""), 405, "POST");
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        assert_turned_away(http_send("POST", path_of("run"), NULL, bodies[i]), 400, "one JSON object");
    for (size_t i = 0; i < COUNT_OF(members); i++)
        assert_bad("choose", request("paxos", members[i][0]), members[i][1]);
}

StudioTest(studio_guards, a_request_names_no_program_and_no_output)
{
    static const char *const names[] = {"exec",     "html",   "trace",  "svg",      "dot",    "history",
                                        "logs",     "output", "csv",    "key-file", "jobs",   "memory",
                                        "schedule", "--exec", "exec=x", "checks",   "diagram"};

    studio_start("");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (const char *const *kind = (const char *[]){"run", "real", "search", "page", NULL}; *kind; kind++)
            assert_bad(*kind, request("paxos", text("'options': [['%s', 'touch made']]", names[i])),
                       "takes no option");
    assert_text(ask(2, "run", request("", "'algorithm': '--exec=touch made'")), "command", "");

    /* Nor does its command, when that is pasted. */
    for (const char *const *value =
             (const char *[]){"--exec=touch made", "$(touch made)", "\\u0027; touch made #", NULL};
         *value; value++) {
        json_t *answer = ask(2, "run", request("paxos", text("'options': [['root', '%s']]", *value)));

        assert_refused(text_at(answer, "command"), text_at(answer, "error"));
    }
    assert_text(ask(2, "run", request("paxos", "'options': [['root', '\\u001b[2J']]")), "command", "");
    cr_assert_str_eq(expect(0, "ls").out, "studio.err\n");
}

StudioTest(studio_guards, a_request_reads_no_file_but_those_on_the_command_line)
{
    const char *folder =
        expect(
            0,
            "echo hidden words | tee secret >secret.txt; echo a b >map.txt; asynet new mine >&2; cp mine.c other.c; printf %%s \"$PWD\"")
            .out;
    const char *const paths[] = {
        "secret.txt", "./secret", text("%s/secret", folder), "map.txt/../secret", "mine.c",
        "absent.txt", "-"};

    studio_start("./mine.c -t map.txt");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        for (const char *const *kind =
                 (const char *[]){"network", "run", "real", "choose", "search", "page", NULL};
             *kind; kind++)
            assert_bad(*kind, request(text("spanning-tree -t %s", paths[i]), ""), "is none of them");
        assert_bad("run", request(text("kv-store --set script=@%s", paths[i]), ""), "is none of them");
    }
    cr_assert_null(strstr(receive(post("run", request("spanning-tree -t secret", ""))).body, "hidden"));
    assert_bad("run", request("./other.c", ""), "is none of them");
    assert_bad("explain", request("map.txt", ""), "is none of them");
    assert_bad("network", request(text("%s/other.c", folder), ""), "is none of them");

    /* A dropped file's name is only a name. */
    ask(0, "run", request("spanning-tree", "'file': {'name': 'secret.txt', 'text': 'x y'}"));
    cr_assert_str_eq(expect(0, "cat secret.txt").out, "hidden words\n");
}

StudioTest(studio_guards, an_oversized_request_is_refused)
{
    enum { LIMIT = 2 << 20 };

    studio_start("");
    receive(http_send("POST", path_of("run"), NULL, text("%*s", LIMIT, RUN)));
    assert_turned_away(http_send("POST", path_of("run"), NULL, text("%*s", LIMIT + 1, RUN)), 413, "2 MiB");

    /* One that announces far more is not waited for, and one that announces nothing is counted. */
    const char *const endings[] = {
        "Content-Length: 99999999999\r\n\r\n",
        text("Transfer-Encoding: chunked\r\n\r\n%x\r\n%*s\r\n0\r\n\r\n", LIMIT + 1, LIMIT + 1, RUN)};

    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *bytes = text("POST %s HTTP/1.1\r\nHost: localhost\r\n%s", path_of("run"), endings[i]);
        int connection = http_connect();

        send(connection, bytes, strlen(bytes), MSG_NOSIGNAL);
        assert_turned_away(connection, 413, "2 MiB");
    }
}

StudioTest(studio_guards, a_name_that_holds_html_stays_text)
{
    json_t *dropped =
        request("spanning-tree",
                "'file': {'name': '<marquee>.csv', 'text': 'source,target\\na,</script><marquee>\\n'}");

    studio_start("");

    struct response run = receive(post("run", dropped));
    const char *page = text_at(ask(0, "page", dropped), "html");

    assert_text(run.answer, "data.header.nodes.1.name", "</script><marquee>");
    assert_contains(run.headers, "Content-Type: application/jsonl");
    assert_contains(run.headers, "X-Content-Type-Options: nosniff");
    assert_contains(page, "marquee");
    cr_assert_null(strstr(page, "<marquee"));
    cr_assert_null(strstr(http_receive(http_send("GET", path_of("<marquee>"), NULL, "")).body, "marquee"));
}

StudioTest(studio_guards, it_listens_only_on_loopback_unless_told)
{
    studio_start("");
    cr_assert_str_eq(expect(0, "ss -Hltn 'sport = :%d' | awk '{print $4}'", studio.port).out,
                     text("127.0.0.1:%d\n", studio.port));
    assert_refused("asynet studio --no-browser --listen 127.0.0.1:8000", "and --port the port");
}

StudioTest(studio_guards, a_shared_studio_offers_only_the_simulator_and_the_search)
{
    expect(0, "asynet new mine");
    studio_start("./mine.c --listen 127.0.0.1");

    json_t *catalogue = ask(0, "catalogue", request("", ""));

    assert_integer(catalogue, "offers.real", false);
    assert_integer(catalogue, "offers.namespaces", false);
    assert_turned_away(post("real", request("spanning-tree", "")), 403, "only the simulator");
    assert_text(ask(0, "run", request("./mine.c --net netns", "")), "data.header.net", "sim");
    assert_integer(ask(0, "search", request("./mine.c -t ring:3 --net udp", "")), "result.exhaustive", true);
    receive(run_with("Host: 192.0.2.1:80\r\nOrigin: http://192.0.2.1:80\r\n"));
    receive(run_with(expect(0, "printf 'Host: %%s\\r\\n' \"$HOSTNAME\"").out));
    assert_turned_away(run_with("Host: foreign.example\r\n"), 403, "Host");
    assert_turned_away(run_with("Host: 192.0.2.1\r\nOrigin: http://192.0.2.2\r\n"), 403, "Origin");
    assert_turned_away(http_send("POST", "/run", NULL, RUN), 403, "token");
}

StudioTest(studio_guards, a_laptop_in_another_namespace_reaches_a_shared_studio)
{
    cr_assert_str_eq(expect(0, "unshare -rn \"$DATA/classroom.sh\"").out, "catalogue 200\nrun 200\nreal 403\n"
                                                                          "without --listen: refused\n");
}
