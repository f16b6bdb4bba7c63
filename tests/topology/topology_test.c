#include "tests/support.h"

Test(topology, generators_have_their_sizes_and_diameters)
{
    static const struct {
        const char *spec;
        int nodes, links, diameter;
    } shapes[] = {{"ring:7", 7, 7, 3},       {"ring:2", 2, 1, 1},      {"line:1", 1, 0, 0},
                  {"star:5", 5, 4, 2},       {"complete:5", 5, 10, 1}, {"tree:13,3", 13, 12, 4},
                  {"grid:3x4", 12, 17, 5},   {"torus:4x5", 20, 40, 4}, {"hypercube:4", 16, 32, 4},
                  {"a-b-c,c-a,c-d", 4, 4, 2}};

    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        /* Through a file, the diameter is searched for and not taken from a formula. */
        for (int through_file = 0; through_file < 2; through_file++) {
            json_t *json = expect(0, "asynet topology %s %s --json", shapes[i].spec,
                                  through_file ? "--format gml | asynet topology -" : "")
                               .json;

            assert_integer(json, "nodes", shapes[i].nodes);
            assert_integer(json, "links", shapes[i].links);
            assert_integer(json, "diameter", shapes[i].diameter);
        }
}

Test(topology, random_graphs_are_connected_and_follow_the_seed)
{
    static const char *const specs[] = {"random:40,0.01", "regular:40,3", "scale-free:40,2",
                                        "small-world:40,4,0.5"};

    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        for (int seed = 0; seed < 30; seed++)
            assert_ok(simulated(&spanning_tree, "-t %s --seed %d", specs[i], seed));
        expect(
            0,
            "draw() { asynet topology %s --format csv --seed $1; }; cmp <(draw 1) <(draw 1) && ! cmp -s <(draw 1) <(draw 2)",
            specs[i]);
    }
    assert_integer(expect(0, "asynet topology regular:40,3 --json").json, "degree.most", 3);
}

#define TOWNS \
    "source,target,delay,loss\nBonn,Köln,5,\nKöln,Baden-Baden,12.5,1%\nBaden-Baden,\"Frankfurt, Main\",20,\n\"Frankfurt, Main\",Bonn,7,\n"

Test(topology, every_format_tells_the_same_towns)
{
    for (const char *const *ending = (const char *[]){"csv", "edges", "gml", "graphml", "json", NULL};
         *ending; ending++) {
        cr_assert_str_eq(expect(0, "asynet topology \"$DATA/samples/towns.%s\" --format csv", *ending).out,
                         TOWNS);
        cr_assert_str_eq(expect(0, "asynet topology - --format csv <\"$DATA/samples/towns.%s\"", *ending).out,
                         TOWNS);
    }
    assert_contains(expect(0, "asynet topology - --format csv <\"$DATA/samples/towns.dot\"").out,
                    "Bonn,\"Frankfurt, Main\",7,\nKöln,Baden-Baden,12.5,1%\n");
}

Test(topology, files_as_people_save_them_give_the_same_graph)
{
    static const char *const changes[] = {
        "sed 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/'",
        "tr '\\n' '\\r'",
        "sed '1s/.*/\\U&/'",
        "sed '1i Our network, 2026\\n,,,' | sed '$a ,,,\\n'",
        "sed 's/, /@/; s/,/;/g; s/@/, /; s/12.5/12,5/; 1i sep=;'",
        "sed 's/, /@/; s/,/\\t/g; s/@/, /; s/\"//g'",
        "sed '1s/.*/From,To,Latency (ms),Loss %/'",
    };

    for (size_t i = 0; i < COUNT_OF(changes); i++)
        cr_assert_str_eq(expect(0,
                                "<\"$DATA/samples/towns.csv\" %s >f.csv; asynet topology f.csv --format csv",
                                changes[i])
                             .out,
                         TOWNS, "%s", changes[i]);
}

Test(topology, what_may_have_been_misread_gets_a_warning)
{
    assert_contains(expect(0, "printf 'Von;Nach\\na;b\\nb;c' | asynet topology -").err, "if it is a heading");
    assert_contains(expect(0, "printf 'from,to,dealy\\na,b,5' | asynet topology -").err, "ignored \"dealy\"");
    cr_assert_str_eq(
        expect(
            0,
            "printf 'Source,Target,Type,Delay in seconds\\n#1,b\\xc2\\xa0,Directed,2' | asynet topology - --format edges")
            .out,
        "# asynet directed\n\"#1\" b {'delay': 2000}\n");
}

Test(topology, a_broken_or_ambiguous_file_names_its_line)
{
    static const char *const cases[][3] = {
        {"f.csv", "source,target,delay\\na,b,5\\nb,c,10 parsecs",
         "f.csv:3: delay: \"10 parsecs\" is no duration"},
        {"f.csv", "source;target;delay\\na;b;1,234", "f.csv:2: delay: the comma"},
        {"f.csv", "source,target,loss\\na,b,5", "write 5% for a percentage"},
        {"f.txt", "My network\\n1 2\\n2 3", "f.txt:1: is this row a heading or a link?"},
        {"f.txt", "1 2\\n3\\n", "f.txt:2: a link needs two ends"},
        {"f.txt", "a\\0b", "not UTF-8"},
        {"f.txt", "", "no node"},
        {"f.gml", "graph [\\nnode [ id 1 ]\\nedge [ source 1 target 2 ] ]",
         "f.gml:3: a link names the node \"2\""},
        {"f.gml", "graph [\\nnode [ id 1 label \"x ]\\n]", "f.gml:2: the string after label is not closed"},
        {"f.graphml", "<graphml>\\n<graph>\\n</graphml>", "f.graphml:3: this is not well-formed"},
        {"f.json", "{\"nodes\": [\\n{,}]}", "f.json:2: this is not JSON"},
        {"f.dot", "graph {\\na -- ;\\n}", "f.dot:2:"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(text("printf '%s' >%s; asynet topology %s", cases[i][1], cases[i][0], cases[i][0]),
                       cases[i][2]);
    assert_refused("printf 'a [ %.0s' {1..100} >f.gml; asynet topology f.gml", "more than 64 deep");
    assert_refused("printf '<graphml>%.0s' {1..100} >f.xml; asynet topology f.xml", "more than 64 deep");
    assert_refused("truncate -s 1G huge.csv; asynet topology huge.csv", "larger than the limit");
    assert_refused("asynet topology missing.gml", "cannot read missing.gml");
}

Test(topology, what_is_written_reads_back_the_same)
{
    static const char *const networks[] = {
        "random:12,0.3 --jitter 1ms --link 0-$(asynet topology random:12,0.3 --format edges | awk '$1 == 0 {print $2; exit}'):delay=1us,loss=2.5%,rate=1mbit,oneway",
        "b-a,a-b,b-c,c-a,lone --directed --link a-b:delay=3ms,oneway",
        "'\"</script><b>\"\"=1+1\"-\"=SUM(1)\"-\"a\\\"-\"#x; y\"-\"é&amp;\"-%p'",
    };

    for (size_t i = 0; i < COUNT_OF(networks); i++)
        for (const char *const *ending =
                 (const char *[]){"edges", "csv", "dot", "gml", "graphml", "json", NULL};
             *ending; ending++)
            expect(
                0,
                "asynet topology %1$s -o f.%2$s && diff <(asynet topology %1$s --format json | sed 's/,$//' | sort) <(asynet topology f.%2$s --format json | sed 's/,$//' | sort)",
                networks[i], *ending);
}

Test(topology, networkx_and_graphviz_read_what_is_written)
{
    const char *out =
        expect(
            0,
            "for f in edges gml graphml json dot; do asynet topology \"$DATA/samples/towns.gml\" -o f.$f >/dev/null; done\n"
            "gvpr 'BEG_G {printf(\"%%d %%d\\n\", nNodes($G), nEdges($G))}' f.dot; /usr/bin/python3 \"$DATA/read_with_networkx.py\"")
            .out;

    cr_assert_str_eq(out, "4 4\n4 4 44.5\n4 4 44.5\n4 4 44.5\n4 4 44.5\n");
}

Test(topology, untidy_files_are_tidied_with_a_word)
{
    struct shell run = expect(
        0,
        "echo 'graph [ node [id 1 label \"A\"] node [id 2 label \"A\"] node [id 3 label \"A_2\"] node [id 4] edge [source 1 target 2 delay 3]"
        " edge [source 2 target 1 delay 9] edge [source 2 target 2] edge [source 2 target 3 weight 8] ]' >f.gml\n"
        "asynet run spanning-tree -t f.gml --net sim --largest-component --json");

    assert_contains(run.err, "dropped 1 self-loop and merged 1 parallel link");
    assert_text(run.json, "nodes.A_2.parent", "A_3");
    assert_integer(run.json, "links.0.delay_ms", 3);
    assert_refused("asynet run spanning-tree -t f.gml --net sim", "--largest-component");
    assert_contains(expect(0, "asynet topology f.gml --delay weight --format csv").out, "A_3,A_2,8,8\n");
}

Test(topology, delays_follow_distance_and_names_work_in_options)
{
    json_t *result = simulated(
        &spanning_tree,
        "-t '" SOURCE_DIR "/tests/data/samples/towns.gml' --delay distance --root Köln "
        "--link '\"Baden-Baden\"-\"Frankfurt, Main\":delay=9ms' --at '1s crash \"Frankfurt, Main\"'");

    /* Bonn and Köln are 25.3 km apart. */
    cr_assert_float_eq(json_number_value(at(result, "links.0.delay_ms")), 0.127, 0.002);
    assert_integer(result, "links.2.delay_ms", 9);
    assert_text(result, "nodes.Bonn.parent", "Köln");
    assert_refused("asynet topology ring:3 --delay distance", "no node has coordinates");
}

Test(topology, a_diameter_that_is_slow_to_find_is_bounded_instead)
{
    json_t *result = expect(0, "asynet run opt-floodmax -t regular:12000,4 --net sim --summary").json;
    int64_t diameter =
        integer(expect(0, "asynet topology regular:12000,4 --timeout 9min --json").json, "diameter");

    assert_ok(result);
    cr_assert_gt(integer(result, "rounds"), diameter);
    cr_assert_leq(integer(result, "rounds"), 2 * diameter);
}
