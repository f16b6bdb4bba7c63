/* Where weights come from, and where they go: results, traces, pictures and users' files. */
#include "tests/support.h"

#define TRIANGLE "-t a-b,b-c,a-c --link a-b:weight=1 --link b-c:weight=2.5 --link a-c:weight=7"

static double weight_of(const json_t *result, int link)
{
    return json_number_value(at(result, "links.%d.weight", link));
}

Test(weights, are_drawn_from_the_seed_and_apart_from_the_delays)
{
    json_t *drawn = simulated(&ghs, "-t complete:12"), *other = simulated(&ghs, "-t complete:12 --seed 2"),
           *spelt = simulated(&ghs, "-t complete:12 --weight 1..100 --delay 7ms"),
           *narrow = simulated(&ghs, "-t complete:12 --weight -1..1 --link 0-1:weight=9");
    int differing = 0, negative = 0;

    for (int link = 0; link < 66; link++) {
        cr_assert(weight_of(drawn, link) >= 1 && weight_of(drawn, link) <= 100);
        cr_assert_eq(weight_of(drawn, link), weight_of(spelt, link));
        cr_assert(link ? llabs(integer(narrow, "links.%d.weight", link)) <= 1 : weight_of(narrow, 0) == 9);
        differing += weight_of(drawn, link) != weight_of(other, link);
        negative += weight_of(narrow, link) < 0;
    }
    cr_assert(differing > 50 && negative > 5);
    assert_ok(narrow);
    cr_assert_null(at(simulated(&spanning_tree, "--seed 1"), "links.0.weight"));
}

Test(weights, come_from_a_file_unless_an_option_gives_them)
{
    struct shell run =
        expect(0, "printf 'a,b,weight\\nx,y,0.5\\ny,z,\\nz,x,300\\n' | sed 1s/a,b/source,target/ >g.csv\n"
                  "asynet run ghs -t g.csv --net sim --json");

    cr_assert(weight_of(run.json, 0) == 0.5 && weight_of(run.json, 1) <= 100 &&
              weight_of(run.json, 2) == 300);
    assert_contains(run.err, "1 of 3 links got a weight drawn from 1..100");
    cr_assert_null(strstr(run.err, "not used"));
    assert_integer(expect(0, "asynet run ghs -t g.csv --weight 4 --net sim --json").json, "facts.weight", 8);
    assert_contains(expect(0, "asynet topology ring:3 --weight 6 --format json").out, "\"weight\"");
    assert_contains(expect(0, "asynet run spanning-tree --weight 4 --net sim").err, "reads no weights");
    assert_contains(expect(0, "asynet sweep ghs " TRIANGLE " --vary link.a-b.weight=1,30 --csv").out, "9.5");
}

static struct shell run_on(int status, const char *command, const char *file)
{
    return expect(status, "printf '%s' | asynet run %s -t - --net sim --json", file, command);
}

Test(weights, are_read_from_files_as_textbooks_write_them)
{
    const char *triangles[][2] = {
        {"0 2 30\\n2 0 1\\n30 1 0\\n", "its numbers are taken for weights"},
        {",A,B,C\\r\\nA,-1,2,-1\\r\\nB,2,-1,1\\r\\nC,-1,1,-1\\r\\n", "its numbers are taken for weights"},
        {"from,to,label,Cost,value\\na,b,7,1,7\\nb,c,8,2,8\\na,c,9,3,9\\n", "took \"Cost\" for the weight"},
        {"from,to,Weight (km)\\na,b,1\\nb,c,2\\na,c,3\\n", "took \"Weight (km)\" for the weight"},
        {"graph { a--b [label=5]; b--c [label=2]; a--c [label=1] }", "took \"label\" for the weight"},
        {"from,to,cost,weight\\na,c,0,\\na,b,9,1\\nb,c,9,2\\n", "ignored \"cost\""},
        {"a b 9\\nb c 2\\na c 3\\na b 1\\n", "the lightest weight counts"},
        {"a b 9\\nb c 2\\na c 3\\nb a 1\\n", "the lightest weight counts"},
    };

    for (size_t i = 0; i < COUNT_OF(triangles); i++) {
        struct shell run = run_on(0, "ghs", triangles[i][0]);

        cr_assert_eq(integer(run.json, "facts.weight"), 3, "%s", triangles[i][0]);
        assert_contains(run.err, triangles[i][1]);
    }
    assert_integer(run_on(0, "bellman-ford --root 1", "0 2 3 4\\n9 0 1 9\\n3 1 0 9\\n4 9 9 0\\n").json,
                   "nodes.0.dist", 4);
    assert_integer(run_on(0, "bellman-ford --directed", "a b 9\\nb a 1\\na b 5\\n").json, "nodes.b.dist", 5);
}

Test(weights, leave_a_matrix_of_delays_alone)
{
    const char *cases[][2] = {{"spanning-tree", "0 2 30\\n2 0 1\\n30 1 0\\n"},
                              {"ghs --weight 5", "0 2 30\\n2 0 1\\n30 1 0\\n"},
                              {"ghs", "ms,A,B\\nA,0,2\\nB,2,0\\n"},
                              {"ghs", ",A,B\\nA,0,2ms\\nB,2ms,0\\n"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_integer(run_on(0, cases[i][0], cases[i][1]).json, "links.0.delay_ms", 2);
}

Test(weights, that_a_file_garbles_are_refused_where_they_matter)
{
    const char *half = "source,target,weight\\na,b,1\\nb,c,1/2\\n";

    assert_contains(run_on(2, "ghs", half).err, ":3: weight: \"1/2\" is no plain number");
    run_on(0, "ghs --weight 1..9", half);
    run_on(0, "spanning-tree", half);
    assert_contains(run_on(0, "ghs", "source,target,weight\\na,b,1\\nb,c,N/A\\n").err,
                    "1 of 2 links got a weight");
    assert_contains(run_on(2, "ghs", ",A,B,C\\nA,0,-2,3\\nB,-2,0,-1\\nC,3,-1,0\\n").err, "-1 means no link");
}

Test(weights, that_make_no_sense_are_refused)
{
    assert_refused("asynet run ghs --weight 9..1", "the range runs backwards");
    assert_refused("asynet run ghs --weight 0.5..2", "a range is of whole numbers");
    assert_refused("asynet run ghs --weight heavy", "--weight heavy");
    assert_refused("asynet run ghs --link 0-1:weight=1e13", "between -1e12 and 1e12");
    assert_refused("echo 'a b 1e300' | asynet run ghs -t -", "the link a-b weighs 1e+300");
    assert_refused("asynet run ghs --link 0-1:weight=3,oneway", "the same both ways");
    assert_refused("asynet run ghs --at '5ms link 0-1:weight=3'", "a weight never changes");
    assert_refused("asynet run bellman-ford -t ring:4 --link 1-2:weight=-1", "1-2 (weight -1) is negative");
    assert_refused("asynet run spanning-tree --problem mst", "declare it with ASYNET_BRANCHES");
    assert_refused("asynet run spanning-tree --problem shortest-paths", "declare it with ASYNET_DIST");
}

Test(weights, stay_in_a_trace_so_that_it_replays_without_the_file)
{
    json_t *header =
        expect(0, "printf 'a b 0.1234567890123456789\\nb c 2\\nc a 3\\nb a 9\\n' >g.edges\n"
                  "asynet run bellman-ford -t g.edges --directed --net udp --trace t >&2 && rm g.edges &&\n"
                  "asynet replay t >&2 && head -1 t")
            .json;

    cr_assert(integer(header, "looks.weighted"));
    assert_integer(header, "links.3.weight", 9);
}

Test(weights, label_the_pictures_and_no_node_is_too_deep)
{
    const char *svg =
        expect(0, "asynet run bellman-ford " TRIANGLE " --net sim --svg p.svg >&2; cat p.svg").out;

    assert_contains(svg, ">2.5<");
    assert_contains(svg, "dist 3.5");
    cr_assert(!strstr(svg, "depth") && !strstr(svg, " ms<"));

    const char *dot = expect(0, "asynet run ghs " TRIANGLE " --net sim --trace t --dot run.dot >&2\n"
                                "asynet view t --dot p.dot >&2; cmp run.dot p.dot && cat p.dot")
                          .out;

    assert_contains(dot, "label=\"2.5\", color=");
    assert_contains(dot, "label=\"7\"]");
    cr_assert_null(strstr(dot, "dir="));
    assert_contains(expect(0, "script -qec 'asynet view t --watch --speed 100' /dev/null").out, "w=2.5");
}

Test(weights, belong_to_what_a_search_holds_fixed_and_to_its_command)
{
    const char *out = shell("asynet explore bellman-ford " TRIANGLE " --find corrections=1").out;

    assert_contains(out, "--link a-c:weight=7");
    assert_contains(expect(0, "asynet explore ghs " TRIANGLE).out, "weights 1,2.5,7");
}

Test(weights, reach_a_file_in_c_that_names_no_problem)
{
    json_t *result =
        expect(0,
               "cat >w.c <<'END'\n"
               "#include <asynet/asynet.h>\n"
               "struct state { double first, unset; };\n"
               "static const struct asynet_record record = ASYNET_RECORD(struct state,\n"
               "  ASYNET_FIELD(struct state, first, ASYNET_WEIGHT),\n"
               "  ASYNET_FIELD(struct state, unset, ASYNET_WEIGHT));\n"
               "static void start(struct asynet_node *node) {\n"
               "  ((struct state *)asynet_state(node))->first = asynet_weight(node, 0); }\n"
               "const struct asynet_algorithm asynet_algorithm = {\"w\", .state = &record, .start = start};\n"
               "END\n"
               "asynet run ./w.c --net sim --json")
            .json;

    assert_integer(result, "nodes.0.first", integer(result, "links.0.weight"));
    cr_assert(json_is_null(at(result, "nodes.0.unset")));
}

Test(weights, a_dist_that_is_no_double_does_not_compile)
{
    assert_contains(
        expect(
            2,
            "cat >d.c <<'END'\n"
            "#include <asynet/asynet.h>\n"
            "struct state { int64_t dist; };\n"
            "static const struct asynet_record record = ASYNET_RECORD(struct state, ASYNET_DIST(struct state));\n"
            "const struct asynet_algorithm asynet_algorithm = {\"d\", .state = &record};\n"
            "END\n"
            "asynet run ./d.c --net sim")
            .err,
        "dist must be a double");
}

Test(weights, reach_python_and_its_problems)
{
    json_t *paths = expect(0, "asynet run $SOURCE/examples/shortest_paths.py " TRIANGLE
                              " --net udp --trace t --json && asynet replay t >&2")
                        .json;

    assert_ok(paths);
    cr_assert_eq(json_number_value(at(paths, "nodes.c.dist")), 3.5);
    expect(0, "asynet sweep $SOURCE/examples/shortest_paths.py --seeds 8 -j 1");
    assert_ok(expect(0, "asynet run $DATA/python/lightest.py " TRIANGLE " --net sim --json").json);
    assert_contains(
        expect(1, "asynet explore $DATA/python/lightest.py -t line:4 --weight 1 --link 1-2:weight=2").out,
        "no branches join node 2 to node 0");
    assert_contains(expect(3, "sed 's/{lightest}/{self.name}/' $DATA/python/lightest.py >own.py\n"
                              "asynet run ./own.py --net sim")
                        .err,
                    "the names of neighbours");
}

Test(weights, ghs_and_bellman_ford_agree_with_networkx, .timeout = 600)
{
    assert_contains(expect(0, "python3 $DATA/python/against_networkx.py 200").out, "200 graphs agree");
}
