#include "tests/support.h"

#define SINS "\"$DATA/python/sins.py\""
#define HIDING "\"$DATA/python/hiding.py\""

/* One sweep makes them all, which also shows that a mistake costs only its own run. */
Test(python, a_mistake_is_told_with_its_node_its_step_and_the_students_own_lines)
{
    static const char *const cases[][2] = {
        {"exception", "step 3: node 1, on ping from 0: ZeroDivisionError: division by zero\n"
                      "  File \"sins.py\", line 28, in on_ping\n    divide(hops)\n"
                      "  File \"sins.py\", line 11, in divide\n    return number / 0"},
        {"handler", "add `def on_pong(self, sender, hops):`"},
        {"field", "it sent ping with hopps, which does not fit on_ping(self, sender, hops)"},
        {"stranger", "'7' is no neighbour of node 1; it has 0"},
        {"state", "self.later cannot be state, as it holds a value of the type function"},
        {"parent",
         "self.parent is 0, but for the problem spanning-tree it must be None or the name of a neighbour"},
        {"random", "random.choice() gives other numbers in every run"},
        {"time", "time.time() reads the computer's clock"},
        {"global", "it changed pings, which is global"},
        {"shared", "it changed Sins.seen, which is global"},
        {"typo", "no attribute 'neighbors'"},
        {"verdict", "it returned a list; a check uses `assert`"},
        {"but-list", "`but` is the name of one neighbour, and not ['0']"},
        {"but-int", "a neighbour is given by its name, which is a str, and not by 0"},
        {"unnamed", "as in send_all('ping', value=2)"},
        {"size", "self.size is given by asynet"},
        {"crashed", "self.crashed cannot be state"},
        {"huge", "more than 16 MiB"},
        {"check", "the check \"looks_at_nodes\": AttributeError"},
    };
    const char *sins = "";

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        sins = text("%s%s,", sins, cases[i][0]);

    json_t *results = json_lines(
        expect(3, "asynet sweep " SINS " --problem spanning-tree --vary sin=%snone --jobs 1 --json", sins)
            .out);

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *error = text_at(json_array_get(results, i), "error");

        assert_contains(error, cases[i][1]);
        cr_assert_null(strstr(error, "node.py"), "%s", error);
    }
    assert_ok(json_array_get(results, COUNT_OF(cases)));
}

Test(python, a_mistake_is_named_on_a_real_network_and_in_a_search)
{
    for (const char *const *command = (const char *[]){"run --net udp --delay 1ms", "explore", NULL};
         *command; command++)
        assert_contains(expect(3, "asynet %s " SINS " --set sin=exception", *command).err,
                        "node 1, on ping from 0: ZeroDivisionError");
}

Test(python, a_loop_is_stopped_where_it_is)
{
    const char *err = expect(3, "asynet run " SINS " --set sin=loop --net sim").err;

    assert_contains(err, "node 1, on ping from 0: it loops for ever");
    assert_contains(err, ", in on_ping");
}

/* Hundreds of its steps would outlast the guard's patience, but none of them is stuck. */
Test(python, a_timer_that_is_always_set_again_is_named_at_the_timeout)
{
    const char *err =
        expect(3, "sed 's/self.beats += 1/&; sum(range(200000))/' \"$DATA/python/features.py\" >slow.py\n"
                  "asynet run ./slow.py --net sim --set beats-wanted=1000000 --timeout 2s")
            .err;

    assert_contains(err, "timed out after");
    assert_contains(err, "on its timer \"beat\"");
}

Test(python, no_python_process_outlives_a_killed_asynet)
{
    expect(
        0,
        "sed 's/^        while self.sin == \"loop\":/        __import__(\"signal\").pause()\\n&/' " SINS
        " >stuck.py\n"
        "asynet run ./stuck.py --net sim & await has_processes python 2 && kill -KILL $! && await has_processes python 0");
    assert_contains(expect(3, "asynet run ./stuck.py --net sim --timeout 100ms").err,
                    "when --timeout ran out");
}

Test(python, a_print_comes_once_with_the_nodes_name)
{
    struct shell real = expect(0, "asynet run " SINS " --set sin=print --net udp --delay 1ms --json");

    cr_assert_str_eq(real.err, "node 1: got 1 ?[2J\n");
    assert_ok(real.json);
    cr_assert_str_eq(expect(0, "asynet sweep " SINS " --set sin=print --seeds 2 --jobs 1").err,
                     "node 1: got 1 ?[2J\nnode 1: got 1 ?[2J\n");
    cr_assert_str_empty(expect(0, "asynet explore " SINS " --set sin=print").err);
}

Test(python, a_breakpoint_stops_the_simulator_and_a_replay)
{
    const char *typed = "printf 'p hops + 41\\nc\\n'";

    assert_contains(
        expect(0, "%s | asynet run " SINS " --set sin=breakpoint --net sim --trace t.jsonl", typed).err,
        "(node 1) 42");
    assert_contains(expect(0, "%s | asynet replay t.jsonl", typed).err, "(node 1) 42");
}

Test(python, a_file_that_is_no_algorithm_is_refused)
{
    static const char *const cases[][2] = {
        {"class A(Node)", "SyntaxError"},
        {"from asynet import at_end\nclass A(Node): pass\nat_end(lambda nodes: 1), at_end(lambda nodes: 2)",
         "two checks are called <lambda>"},
        {"x = 1", "it has no subclass of asynet.Node"},
        {"class A(Node): problem = 'election'", "never sets self.status"},
        {"class A(Node): timing = 'soon'", "timing: \"soon\" is none of asynchronous"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(
            text("printf 'from asynet import Node\\n%%s\\n' \"%s\" >a.py; asynet run ./a.py", cases[i][0]),
            cases[i][1]);
}

Test(python, a_file_that_may_not_be_pure_gets_no_proof)
{
    json_t *result =
        expect(
            0,
            "asynet new a.py; sed -i 's/^from asynet/import os\\n&/' a.py; asynet explore ./a.py -t line:2 --timeout 1s --jobs 1 --json")
            .json;

    assert_integer(result, "exhaustive", false);
    assert_contains(text_at(result, "shortfall"), "the file imports os");
}

Test(python, nodes_can_share_nothing_unseen)
{
    static const char *const cases[][2] = {
        {"cache", "the cached result of board()"},
        {"method", "push"},
        {"order", "turns"},
        {"equal", "flag"},
        {"bytes", "octets"},
        {"enum", "Colour"},
        {"factory", "a default argument of Ticket"},
        {"slot", "slotted"},
        {"node", "Node.count"},
        {"module", "math.count"},
        {"library", "collections.Counter.count"},
        {"folder", "helpers.early.seen"},
        {"late", "helpers.late.seen"},
    };
    const char *places = "";

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        places = text("%s%s,", places, cases[i][0]);

    json_t *results =
        json_lines(expect(3, "asynet sweep " HIDING " --vary place=%snone --jobs 1 --json", places).out);

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(text_at(json_array_get(results, i), "error"), text("it changed %s", cases[i][1]));
        assert_contains(text_at(json_array_get(results, i), "error"), ", in start\n");
    }
    assert_contains(expect(3, "asynet explore " HIDING " --set place=cache").err, "board()");
    assert_contains(expect(3, "asynet run " HIDING " --set place=cache --net udp").err,
                    "\"hiding.py\", line");
    assert_integer(expect(0, "asynet explore " HIDING " --jobs 1 --timeout 5min --json").json, "exhaustive",
                   true);
}

Test(python, an_object_that_cannot_be_seen_into_costs_the_proof)
{
    json_t *result = expect(0, "printf 'from asynet import Node\\nimport itertools\\n"
                               "class A(Node): ids = [itertools.count().__next__]\\n' >a.py\n"
                               "asynet explore ./a.py -t line:2 --timeout 200ms --jobs 1 --json")
                         .json;

    assert_integer(result, "exhaustive", false);
    assert_contains(text_at(result, "shortfall"), "keeps a count in A.ids");
}

Test(python, whoever_may_rely_on_the_order_of_a_dict_is_warned_once)
{
    const char *command = "sed 's/# MORE/%s/' \"$DATA/python/offers.py\" >a.py; asynet %s";
    const char *err =
        expect(0, command, "self.first = next(iter(self.offers))", "explore ./a.py --jobs 2").err;

    assert_contains(err, "a dict in self.offers comes back sorted");
    assert_contains(err, "\"a.py\", line 17");
    cr_assert_null(strstr(strstr(err, "comes back") + 1, "comes back"));
    assert_contains(expect(0, command, "bids.popitem()", "run ./a.py --net sim").err, "a dict in bids");
    cr_assert_str_empty(expect(0, command, "", "run ./a.py --net sim").err);
}

Test(python, a_misspelt_declaration_gets_a_hint_and_advice_is_in_python)
{
    struct shell ran = expect(0, "printf 'from asynet import Node\\nclass A(Node):\\n problme = 1\\n"
                                 " def start(self): pass\\n' >a.py; asynet run ./a.py -t line:2 --net sim");

    cr_assert_str_eq(ran.err, "asynet: nothing uses A.problme; did you mean problem?\n");
    assert_contains(ran.out, "Give it a `problem`");
    assert_contains(expect(0, "asynet explore ./a.py -t line:2").out, "give it a `problem`");
}

Test(python, a_step_that_cannot_be_repeated_is_told_in_pythons_words)
{
    const char *err = expect(3, "printf 'import os, asynet\\nclass A(asynet.Node):\\n"
                                " def start(self): self.pid = os.getpid()\\n' >a.py\n"
                                "asynet run ./a.py -t line:2 --net udp")
                          .err;

    assert_contains(err, "on its start, did something else");
    assert_contains(err, "in the attributes of self");
}

Test(python, the_rest_works_without_python)
{
    assert_contains(expect(3, "ASYNET_PYTHON=absent asynet run " SINS).err, "there is no Python `absent`");
    expect(0, "ASYNET_PYTHON=absent asynet run spanning-tree --net sim");
}
