/* Files as other programs and people write them. */
#include "tests/support.h"

/* `links` is how the file reads: each link as a-b or a>b, with whatever else the file says of it. */
struct sample {
    const char *name, *content, *links, *remark, *options;
};

static const char *tell_links(const json_t *graph)
{
    const char *told = text("%zu:", json_array_size(json_object_get(graph, "nodes")));
    size_t i;
    json_t *link;

    json_array_foreach (json_object_get(graph, "links"), i, link) {
        double delay = number_at(link, "delay");

        told = text("%s %s%c%s", told, text_at(link, "source"), flag_at(graph, "directed") ? '>' : '-',
                    text_at(link, "target"));
        /* Seed 1 draws no whole milliseconds. */
        if (delay == floor(2 * delay) / 2)
            told = text("%s=%g", told, delay);
        if (json_object_get(link, "back_delay"))
            told = text("%s/%g", told, number_at(link, "back_delay"));
        if (json_object_get(link, "weight"))
            told = text("%s(%g)", told, number_at(link, "weight"));
        if (json_object_get(link, "loss"))
            told = text("%s,%s", told, text_at(link, "loss"));
    }
    return told;
}

static const char *command_for(const struct sample *sample)
{
    return text("cat >%1$s <<'END'\n%2$s\nEND\nasynet topology %1$s --format json %3$s", sample->name,
                sample->content, sample->options ? sample->options : "");
}

/* A remark of "" means that nothing is said, and no links that the file is refused. */
static void check_samples(const struct sample *samples, size_t count)
{
    for (const struct sample *sample = samples; sample < samples + count; sample++) {
        struct shell run = shell("%s", command_for(sample));

        cr_expect_eq(run.status, sample->links ? 0 : 2, "%s\n%s", sample->content, run.err);
        if (sample->links && run.json)
            cr_expect_str_eq(tell_links(run.json), sample->links, "%s\nreads as %s\n%s", sample->content,
                             tell_links(run.json), run.err);
        if (sample->remark)
            cr_expect(*sample->remark ? strstr(run.err, sample->remark) != NULL : !*run.err, "%s\nsays %s",
                      sample->content, run.err);
        cr_expect(!strchr(run.err, '\n') || !strchr(run.err, '\n')[1] || strstr(run.err, "self-loop"),
                  "more than a line: %s", run.err);
    }
}

#define CHECK_SAMPLES(...)                                    \
    do {                                                      \
        static const struct sample samples[] = {__VA_ARGS__}; \
        check_samples(samples, COUNT_OF(samples));            \
    } while (0)

#define NUMBERED "3: 0-1=20 0-2=90 1-2=70"
#define NAMED "3: a-b=20 a-c=90 b-c=70"

Test(formats, matrices_without_labels)
{
    CHECK_SAMPLES(
        {"f.csv", "0,20,90\n20,0,70\n90,70,0", NUMBERED, "read as a matrix"},
        {"f.txt", "0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0", "4: 0-1 0-2 1-2 2-3", "--read-as edges"},
        {"f.txt", "0 1 0\n0 0 1\n1 0 0", "3: 0>1 1>2 2>0"}, {"f.txt", "1 1 0\n1 1 1\n0 1 1", "3: 0-1 1-2"},
        {"f.txt", "0 1 1\n0 0 1\n0 0 0", "3: 0-1 0-2 1-2", "only a triangle"},
        {"f.txt", "0 1 1\n0 0 1\n0 0 0", "3: 0>1 0>2 1>2", NULL, "--directed"},
        {"f.txt", "3\n0 20 90\n20 0 70\n90 70 0", NUMBERED},
        {"f.txt", "[[ 0. 20. 90.]\n [20.  0. 70.]\n [90. 70.  0.]]", NUMBERED},
        {"f.txt", "[\n  [0, 20, 90],\n  [20, 0, 70],\n  [90, 70, 0]\n]", NUMBERED},
        {"f.txt", "0.0e+00 2.0e+01 9.0e+01\n2.0e+01 0.0e+00 7.0e+01\n9.0e+01 7.0e+01 0.0e+00", NUMBERED},
        {"f.txt", "0 20 inf\n20 0 70\n-1 70 0", "3: 0-1=20 1-2=70"}, {"f.txt", "0 20 90\n0 70\n0", NUMBERED},
        {"f.txt", "0\n20 0\n90 70 0", "3: 1-0=20 2-0=90 2-1=70"},
        {"f.csv", ",20,90\n20,,70\n90,70,", NUMBERED},
        {"f.csv", "1,20,90\n21,2,70\n90,70,1", "3: 0-1=20/21 0-2=90 1-2=70"},
        {"f.csv", "0,20,90\n20,0,70\n90,70,0", "3: 0-1=20(20) 0-2=90(90) 1-2=70(70)", NULL, "--delay weight"},
        {"f.txt", "0 1 1 0\n1 0 1 0\n1 1 0 1", NULL, "3 rows and 4 columns"},
        {"f.txt", "0 1 1 0\n1 0 1 0\n1 1 0\n0 0 1 0", NULL, "f.txt:3: as a matrix: this row has 3 cells"},
        {"f.txt", "0 5 5 5\n5 0 5 5\n5 5 0 5O\n5 5 5 0", NULL, "\"5O\" is no number"});
}

Test(formats, matrices_with_labels)
{
    CHECK_SAMPLES(
        {"f.csv", ",a,b,c\na,0,20,90\nb,20,0,70\nc,90,70,0", NAMED, "one-way delays in ms"},
        {"f.csv", "From\\To,a,b,c\na,2.5,20,90\nb,20,3,70\nc,90,70,1", NAMED},
        {"f.csv", "Source,c,a,b\na,90,,20\nb,70,20,\nc,,90,70", "3: a-c=90 a-b=20 b-c=70"},
        {"f.txt", "   a  b  c\na  0 20 90\nb 20  0 70\nc 90 70  0", NAMED},
        {"f.csv", "a,b,c\n0,20,90\n20,0,70\n90,70,0", NAMED},
        {"f.csv", "a,0,20,90\nb,20,0,70\nc,90,70,0", NAMED},
        {"f.csv", ",0,1,2\n0,0,20,90\n1,20,0,70\n2,90,70,0", NUMBERED},
        {"f.csv", "0,1,2\n0,20,90\n20,0,70\n90,70,0", NUMBERED},
        {"f.csv", ",a,b,c\na,-,20 ms,90ms\nb,,-,0.07s\nc,N/A,,-", NAMED},
        {"f.csv", "Pings, in seconds\n\n;;A;B;C\n;a;0;0,02;0,09\n;b;0,02;0;0,07\n;c;0,09;0,07;0\n;Source: us",
         NAMED, "in s"},
        {"f.tsv", "\ta\tb\tc\na\t\t\t\nb\t20\t\t\nc\t90\t70\t", "3: b-a=20 c-a=90 c-b=70"},
        {"f.md",
         "| | a | b | c |\n|---|--:|--:|--:|\n| a | 0 | 20 | 90 |\n| b | 20 | 0 | 70 |\n| c | 90 | 70 | 0 |",
         NAMED},
        {"f.csv", "Source,a,b,d\na,,20,5\nb,21,,6\nc,90,70,7",
         "4: a-b=20/21 a-d=5 b-d=6 c-a=90 c-b=70 c-d=7"},
        {"f.csv", ",x,y,z\na,1,2,3\nb,4,5,6", "5: a-x=1 a-y=2 a-z=3 b-x=4 b-y=5 b-z=6"},
        {"f.csv", ",a,b\na,0,5\nb,6,0\nTotal,6,5", NULL, "\"Total\" is no node"},
        {"f.csv", ",a,b\na,0,5\nb,6,0", "2: a-b=5/6"},
        {"f.csv", ",a,b,c\na,0,20,90\nb,20,0,slow\nc,90,70,0", NULL,
         "f.csv:3: as a matrix: \"slow\" is no number"});
}

Test(formats, a_matrix_may_be_wider_than_an_edge_list)
{
    json_t *json =
        expect(0,
               "awk 'BEGIN {for (i = 0; i < 300; i++) for (j = 0; j < 300; j++)"
               " printf \"%%d%%s\", (i - j) ^ 2 == 1, j < 299 ? \",\" : \"\\n\"}' | asynet topology - --json")
            .json;

    assert_integer(json, "nodes", 300);
    assert_integer(json, "diameter", 299);
}

Test(formats, a_file_with_two_readings_is_told_of_and_an_option_decides)
{
    CHECK_SAMPLES(
        {"f.txt", "0 1 5\n1 2 7\n2 0 3", "3: 0-1(5) 1-2(7) 2-0(3)", "not as a matrix (--read-as matrix)"},
        {"f.txt", "0 1 5\n1 2 7\n2 0 3", "3: 0>1=1 0>2=5 1>0=1 1>2=7 2>0=2", NULL, "--read-as matrix"},
        {"f.csv", "0,20,90\n20,0,70\n90,70,0", "4: 0-20(90) 90-70(0)", NULL, "--read-as edges --delay 1.1ms"},
        {"f.txt", "4 3\n0 1\n1 2\n2 3", "5: 4-3 0-1 1-2 2-3", "", "--read-as edges"},
        {"f.txt", "1 10 5\n2 20 5\n3 30 7\n1 2 3\n2 3 4", "6: 1-10(5) 2-20(5) 3-30(7) 1-2(3) 2-3(4)",
         "--read-as nodes-first"},
        {"f.txt", "1 10 5\n2 20 5\n3 30 7\n1 2 3\n2 3 4", "3: 1-2(3) 2-3(4)", NULL, "--read-as nodes-first"},
        {"f.txt", "0 1\n1 2\n2 3\n3 0", "4: 0-1 1-2 2-3 3-0", ""},
        {"f.txt", "a b\nb c", NULL, "a row and a column", "--read-as matrix"});
}

Test(formats, counts_and_nodes_before_the_links)
{
    CHECK_SAMPLES(
        {"f.txt", "4 3\n0 1\n1 2\n2 3", "4: 0-1 1-2 2-3", "begins with its counts"},
        {"f.txt", "5 3\n1 2 7\n2 3 8\n3 4 9", "5: 1-2(7) 2-3(8) 3-4(9)"},
        {"f.txt", "4\n3\n0 1\n1 2\n2 3", "4: 0-1 1-2 2-3"}, {"f.txt", "4\n0 1\n1 2\n2 3", "4: 0-1 1-2 2-3"},
        {"f.txt", "3\n0 1\n1 2\n2 3", "4: 0-1 1-2 2-3"}, {"f.txt", "4 4 3\n2 1\n3 2\n4 3", "4: 2-1 3-2 4-3"},
        {"f.txt", "3 2\na b\nb c", "3: a-b b-c"},
        {"f.txt", "4 4\n1 2 7\n2 3 8\n3 4 9", NULL,
         "f.txt:1: as a list that begins with its counts: this row counts 4 links, but 3 follow"},
        {"f.txt", "4 5\n0 1\n1 2\n2 3", "6: 4-5 0-1 1-2 2-3", "--read-as counted"},
        {"f.txt", "3 2\n0\t120\t45\n1\t300\t80\n2\t10\t900\n0\t1\t183\n1\t2\t870", "3: 0-1(183) 1-2(870)",
         "coordinates"},
        {"f.txt", "3\n0 1.5 2.5\n1 3.5 4.5\n2 0.5 9\n2\n0 1\n1 2", "3: 0-1 1-2"},
        {"f.txt", "0 0 0\n1 1 0\n2 1 1\n0 1\n1 2", "3: 0-1 1-2", "nodes and then of links"},
        {"f.txt", "a 10 20\nb 30 40\nc 5 5\na b 7\nb c 8", "3: a-b(7) b-c(8)"},
        {"f.txt", "1 10.5 20\n2 30.25 40\n3 5.5 5\n1 2 7\n2 3 8", "3: 1-2(7) 2-3(8)"},
        {"f.tgf", "1 New York\n2 Boston\n3 Albany\n#\n1 2\n1 3", "3: New York-Boston New York-Albany"},
        {"f.txt", "NODES\na 1 2\nb 3 4\nc 5 6\nEDGES\na b\nb c", "3: a-b b-c"},
        {"f.txt", "Nodes:\na\nb\nLinks:\na z", NULL, "does not declare"},
        {"f.csv", "id,lat,lon\na,0,10\nb,0,10\n\nsource,target\na,b", "2: a-b=0", NULL, "--delay distance"});
}

Test(formats, adjacency_lists_and_arrows)
{
    CHECK_SAMPLES(
        {"f.txt", "0 1 2 3\n1 2\n2\n3", "4: 0-1 0-2 0-3 1-2", "an adjacency list"},
        {"f.txt", "0 1 3\n1 0 2\n2 1 3\n3 0 2", "4: 0-1 0-3 1-2 2-3"},
        {"f.txt", "a: b, c\nb: a\nc: a", "3: a-b a-c"},
        {"f.adjlist", "1 2 3\n2 4 5", "5: 1-2 1-3 2-4 2-5", ""},
        {"f.txt", "1 -> 2\n3 <- 2 5", "3: 1>2 2>3(5)"}, {"f.txt", "1 - 2\n2 -- 3", "3: 1-2 2-3", ""},
        {"f.txt", "(0, 1)\n(1, 2)\n(2, 3)", "4: 0-1 1-2 2-3"}, {"f.txt", "[('a', 'b'), ('b', 'c')]", NULL});
}

Test(formats, counts_as_contests_write_them)
{
    CHECK_SAMPLES({"f.txt", "5 3 1\n1 2\n2 3\n3 4", "5: 1-2 2-3 3-4", "ignored the number after the counts"},
                  {"f.txt", "5 4 1\n1 2 5\n2 3 6\n3 4 7\n3 5 2", "5: 5-4(1) 1-2(5) 2-3(6) 3-4(7) 3-5(2)",
                   "--read-as counted"},
                  {"f.txt", "5 4 1\n1 2 5\n2 3 6\n3 4 7\n3 5 2", "5: 1-2(5) 2-3(6) 3-4(7) 3-5(2)", NULL,
                   "--read-as counted"},
                  {"f.txt", "3 3 1\n1 2\n2 3\n3 1", "3: 1-2 2-3 3-1"},
                  {"f.txt", "4 2 9\n1 2\n2 3\n3 4", "4: 4-2(9) 1-2 2-3 3-4"},
                  {"f.txt", "4 3\n1 2\n2 3\n1 4\n0 0", "4: 1-2 2-3 1-4"},
                  {"f.txt", "3 2\n1 2 5\n2 3 6\n0 0 0\n", "3: 1-2(5) 2-3(6)"},
                  {"f.txt", "5 3\n1 2\n2 1\n2 3\n3 2\n3 4\n4 3", "5: 1-2 2-3 3-4"},
                  {"f.txt", "3 3\n1 2\n2 1\n2 3\n3 2\n3 1\n1 3", "3: 1-2 2-3 3-1"},
                  {"f.txt", "6 3\n1 2\n2 3\n4 5", "6: 1-2 2-3 4-5"},
                  {"f.graph", "4 4\n2 4\n1 3\n2 4\n1 3", NULL, "METIS"});
}

Test(formats, an_edge_list_that_fits_another_shape_by_chance_stays_one)
{
    CHECK_SAMPLES({"f.txt", "0 1 10 100 0.1\n1 2 12 100 0.1\n2 3 11 10 0.2\n3 4 9 100 0\n4 0 15 10 0.1",
                   "5: 0-1(10) 1-2(12) 2-3(11) 3-4(9) 4-0(15)"},
                  {"f.txt", "1 2 3\n2 3 1\n3 1 2", "3: 1-2(3) 2-3(1) 3-1(2)"},
                  {"f.txt", "0 1 5\n1 0 5\n1 2 0", "3: 0-1(5) 1-2(0)", "--read-as matrix"},
                  {"f.txt", "2 1\n1 0", "3: 2-1 1-0"}, {"f.txt", "3 1\n1 2", "3: 3-1 1-2"},
                  {"f.txt", "5 3\n1 2\n2 3\n3 4", "5: 5-3 1-2 2-3 3-4", "--read-as counted"},
                  {"f.edges", "4 3\n0 1\n1 2\n2 3", "5: 4-3 0-1 1-2 2-3", "--read-as counted"},
                  {"f.ncol", "0 2 9\n2 0 7\n9 7 0", "4: 0-2(9) 9-7(0)", "--read-as matrix"},
                  {"f.edges", "3 2\n0 1 5\n1 2 7", "3: 0-1(5) 1-2(7)", "begins with its counts"},
                  {"f.txt", "1 2\n2 3", "3: 1-2 2-3", ""}, {"f.txt", "0 1\n1 2\n2 3", "4: 0-1 1-2 2-3", ""},
                  {"f.txt", "0 5\n5 0", "2: 0-5", "--read-as matrix"},
                  {"f.txt", "0 5\n7 0", "2: 0-1=5/7", NULL, "--read-as matrix"});
}

#define BELOW_CORNER ",a,b\na,0,500\nb,500,0"

Test(formats, a_caption_tells_what_a_matrix_holds)
{
    CHECK_SAMPLES(
        {"f.csv", "Latency between us regions\n" BELOW_CORNER, "2: a-b=500", "in ms"},
        {"f.csv", "Latency in us regions" BELOW_CORNER, "2: a-b=500"},
        {"f.csv", "Ping over 60 seconds\n" BELOW_CORNER, "2: a-b=500"},
        {"f.csv", "Regions (US)" BELOW_CORNER, "2: a-b=500"},
        {"f.csv", "# latency in microseconds\n" BELOW_CORNER, "2: a-b=0.5", "in us"},
        {"f.csv", "Ping [us]" BELOW_CORNER, "2: a-b=0.5"}, {"f.csv", "delay_us" BELOW_CORNER, "2: a-b=0.5"},
        {"f.csv", "µs" BELOW_CORNER, "2: a-b=0.5"},
        {"f.csv", "Bandwidth (Mbps)" BELOW_CORNER, "2: a-b(500)", "for weights, as it speaks of bandwidth"},
        {"f.csv", "Distance (km)\n" BELOW_CORNER, "2: a-b=500(500)", NULL, "--delay weight"},
        {"f.csv", "Distance (ms)" BELOW_CORNER, "2: a-b=500"},
        {"f.csv", "cost,a,b\na,0,5\nb,6,0", "2: a-b(5)", "directions between"},
        {"f.csv", "ms,a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0", "3: a-b=1 a-c=1 b-c=1"},
        {"f.md", "| | **a** | b |\n|---|---|---|\n| **a** | 0 | 5 |\n| **b** | 5 | 0 |", "2: a-b=5"},
        {"f.txt", "{{0, 20, 90},\n {20, 0, 70},\n {90, 70, 0}};", NUMBERED},
        {"f.txt", "{\n {0, 20, 90},\n {20, 0, 70},\n {90, 70, 0}\n};", NUMBERED});
}

Test(formats, a_comment_or_a_blank_line_may_part_nodes_from_links)
{
    CHECK_SAMPLES({"f.txt", "# nodes\n1 10 20\n2 30 40\n3 50 60\n# edges\n1 2 5\n2 3 7", "3: 1-2(5) 2-3(7)"},
                  {"f.txt", "1 10 20\n2 30 40\n3 50 60\n\n1 2 5\n2 3 7", "3: 1-2(5) 2-3(7)"},
                  {"f.txt", "1 10\n2 20\n3 30\n#\n1 2\n2 3", "3: 1-2 2-3"},
                  {"f.txt", "1 10\n2 20\n\n1 2", "4: 1-10 2-20 1-2", ""},
                  {"f.txt", "0 1 5\n1 2 7\n2 3 4\n\n0 2 9", "4: 0-1(5) 1-2(7) 2-3(4) 0-2(9)"},
                  {"f.txt", "# nodes 3\n# edges 2\n1 2\n2 3", "3: 1-2 2-3", ""});
}

Test(formats, neighbours_may_have_weights)
{
    CHECK_SAMPLES({"f.txt", "a: b:5, c:7\nb: c:9", "3: a-b(5) a-c(7) b-c(9)"},
                  {"f.txt", "a: b 5, c 7\nb: c 9", "3: a-b(5) a-c(7) b-c(9)"},
                  {"f.txt", "a: b(5), c(7ms)\nb: a(5)", "3: a-b(5) a-c=7"},
                  {"f.txt", "1: 2 5, 3 7\n2: 3 9", "3: 1-2(5) 1-3(7) 2-3(9)"},
                  {"f.txt", "1: [(2, 5)]\n2: [(1, 5)]", "2: 1-2(5)"},
                  {"f.txt", "1: 2, 3\n2: (3, 4)", "4: 1-2 1-3 2-3 2-4"},
                  {"f.txt", "a: b 5, c\nb: c 9", NULL, "\"c\" has no weight"},
                  {"f.txt", "0 1\n1 {}\n1 1\n2 {}\n2 0", NULL, "multiline adjacency list"},
                  {"f.adjlist", "0 1\n1 {'weight': 3}\n1 0", NULL, "multiline adjacency list"});
}

Test(formats, a_separator_is_no_part_of_a_name)
{
    CHECK_SAMPLES({"f.txt", "1 2,\n2 3,\n3 1", "3: 1-2 2-3 3-1", ""},
                  {"f.txt", "*Vertices 3 {'delay': 2}", "2: *Vertices-3=2", ""},
                  {"f.txt", "graph \"{\" {'delay': 2}", "2: graph-{=2", ""},
                  {"f.txt", "# asynet node a,", "1:", ""}, {"f.txt", "a b;\nb c;", "3: a-b b-c", ""},
                  {"f.txt", "1,2 5\n2,3 7", NULL, "f.txt:1: \"2 5\" seems to hold a separator"},
                  {"f.txt", "a-b,b-c", NULL, "seems to hold"},
                  {"f.txt", "a-b 5\nb-c 7", NULL, "seems to hold"},
                  {"f.txt", "a b: 5\nb c: 7", NULL, "seems to hold"},
                  {"f.txt", "a->b->c", NULL, "seems to hold"}, {"f.txt", "\"a-b\",b-c", "2: a-b-b-c", ""},
                  {"f.txt", "eu eu-west", "2: eu-eu-west", ""}, {"f.txt", "a->b\nc<-b 5", "3: a>b b>c(5)"},
                  {"f.txt", "a b 5 ms\nb c 500 us", "3: a-b=5 b-c=0.5", ""});
}

Test(formats, a_heading_in_other_words_is_no_link)
{
    CHECK_SAMPLES({"f.csv", "sender,receiver\na,b\nb,c", "3: a-b b-c", "for a heading"},
                  {"f.csv", "node,neighbor\n1,2\n2,3", "3: 1-2 2-3"},
                  {"f.csv", "Router A,Router B\na,b\nb,c", "3: a-b b-c"},
                  {"f.txt", "u v w\n1 2 5\n2 3 7", "3: 1-2(5) 2-3(7)"},
                  {"f.csv", "City A,City B,Distance\nx,y,5\ny,z,7", "3: x-y(5) y-z(7)"},
                  {"f.csv", "parent,child\nchild,toy", "3: parent-child child-toy", ""},
                  {"f.csv", "sw1,sw2\nsw3,sw4", "4: sw1-sw2 sw3-sw4"},
                  {"f.txt", "a b slow\nb c 5", NULL, "\"slow\" is no weight"});
}

#define GRAPHML(keys, direction, edges)                                                                    \
    "<graphml>" keys "<graph edgedefault='" direction "'><node id='a'/><node id='b'/><node id='c'/>" edges \
    "</graph></graphml>"

Test(formats, what_a_reading_leaves_out_is_told)
{
    CHECK_SAMPLES({"f.txt", "# Directed graph: x.txt\n0 1\n1 2", "3: 0-1 1-2", "without --directed"},
                  {"f.txt", "% asym unweighted\n0 1\n1 2", "3: 0-1 1-2", "without --directed"},
                  {"f.txt", "% asym unweighted\n0 1\n1 2", "3: 0>1 1>2", "", "--directed"},
                  {"f.txt", "# Undirected graph\n0 1\n1 2", "3: 0-1 1-2", ""},
                  {"f.csv", "from,to,latency\na,b,5\nb,a,50", "2: a-b=5", "between \"a\" and \"b\" differ"},
                  {"f.csv", "from,to,latency\na,b,5\nb,a,50", "2: a>b=5 b>a=50", "", "--directed"},
                  {"f.dot", "graph { a -- b } graph { c -- d }", "2: a-b", "all after the first graph"},
                  {"f.dot", "graph { \"}\" -- b /* } */ { b -- c } } // {", "3: }-b b-c", ""},
                  {"f.graphml",
                   GRAPHML("", "undirected", "<edge source='a' target='b'/></graph><graph><node id='x'/>"),
                   "3: a-b", "all after the first graph"});
}

Test(formats, a_comma_may_be_part_of_a_name_or_a_number)
{
    CHECK_SAMPLES(
        {"f.edges", "Alton,+North11 Bexley,+South22 7\nBexley,+South22 Corby,+East33 2",
         "3: Alton,+North11-Bexley,+South22(7) Bexley,+South22-Corby,+East33(2)"},
        {"f.intra", "A,+x B 7\nB C 2\nC D,+y 1\nD,+y A,+x 4", "4: A,+x-B(7) B-C(2) C-D,+y(1) D,+y-A,+x(4)"},
        {"f.txt", "a b 2,5\nb c 3,5", "3: a-b(2.5) b-c(3.5)"},
        {"f.csv", "Router 1,Router 2\nRouter 2,Router 3", "3: Router 1-Router 2 Router 2-Router 3"},
        {"f.csv",
         "a,b\n\xef\xbb\xbf"
         "b,c",
         "3: a-b b-c"},
        {"f.csv", "source,target\na|x,b\nb,c|y", "3: a|x-b b-c|y"},
        {"f.csv", "a, b, 5\nb, c, 6", "3: a-b(5) b-c(6)"},
        {"f.csv", "a,b,slow link\nb,c,fast link", NULL, "\"slow link\" is no weight"});
}

Test(formats, pajek_matrix_market_and_dimacs)
{
    CHECK_SAMPLES(
        {"f.net",
         "% A net\n*Network x\n*Vertices 4\n1 \"New York\" 0.1 0.2 0.5\n2 b\n3 \"c\" ic Red\n*Arcs\n*Edges\n1 2 2.5 c Blue\n2 3",
         "4: New York-b(2.5) b-c"},
        {"f.net", "*vertices 3\r\n*arcs :1 \"knows\"\r\n1 2\r\n*edges\r\n2 3 1 delay 5ms",
         "3: 1>2 2>3=5(1) 3>2=5(1)"},
        {"f.net", "*Vertices 3\n*Edgeslist\n1 2 3", "3: 1-2 1-3", ""},
        {"f.net", "*Vertices 3\n*Matrix\n0 2 0\n0 0 3\n0 0 0", "3: 1>2(2) 2>3(3)"},
        {"f.net", "*Vertices 3 1\n*Matrix\n1 1", "3: 1-2(1) 1-3(1)"},
        {"f.paj", "*Network a\n*Vertices 2\n*Edges\n1 2\n*Partition p\n*Vertices 2\n1\n2", "2: 1-2",
         "all from *Partition"},
        {"f.net", "*Vertices 2\n*Edges\n1 3", NULL, "f.net:3: \"3\" is no node"},
        {"f.net", "*Vertices 2\n*Matrix\n0 1\n1", NULL, "should have 4 numbers"},
        {"f.net", "*Vertices 19000000", NULL, "far more than"},
        {"f.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n% x\n4 4 2\n2 1\n3 2", "4: 2-1 3-2",
         ""},
        {"f.txt", "%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 .5\n2 3 2e1",
         "3: 1>2(0.5) 2>3(20)"},
        {"f.mtx", "%%MatrixMarket matrix array real symmetric\n3 3\n0\n4\n0\n0\n6\n0", "3: 2-1(4) 3-2(6)"},
        {"f.mtx", "%%MatrixMarket matrix array integer general\n2 2\n0\n0\n7\n0", "2: 1>2(7)"},
        {"f.mtx", "%%MatrixMarket matrix coordinate real general\n2 3 1\n1 3 1", NULL,
         "2 rows and 3 columns"},
        {"f.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2", NULL,
         "f.mtx:2: these sizes call for 2 lines"},
        {"f.col", "c a graph\nc\np edge 3 2\ne 1 2\ne 2 3", "3: 1-2 2-3", ""},
        {"f.gr", "p sp 2 2\na 1 2 5\na 2 1 6", "2: 1>2(5) 2>1(6)"},
        {"f.col", "p edge 4 3\ne 1 2", NULL, "ends after 1"});
}

Test(formats, a_link_may_have_a_direction_of_its_own)
{
    CHECK_SAMPLES(
        {"f.graphml",
         GRAPHML("", "undirected",
                 "<edge source='a' target='b' directed='true'/><edge source='b' target='c'/>"),
         "3: a>b b>c c>b"},
        {"f.graphml",
         GRAPHML("", "directed", "<edge source='a' target='b' directed='0'/><edge source='b' target='c'/>"),
         "3: a>b b>a b>c"},
        {"f.dot", "digraph { a -> b [dir=both]; b -> c [dir=none]; c -> d [dir=back] }",
         "4: a>b b>a b>c c>b d>c", ""},
        {"f.dot", "digraph { a -> b [dir=both]; b -> c }", "3: a-b b-c", "", "--undirected"},
        {"f.dot", "digraph { edge [dir=none]; a -> b -> c }", "3: a-b b-c"},
        {"f.dot", "graph { a -- b [dir=forward]; b -- c [delay=3] }", "3: a>b b>c=3 c>b=3"},
        {"f.csv", "Source,Target,Type\na,b,Directed\nb,c,Undirected", "3: a>b b>c c>b"},
        {"f.gexf",
         "<gexf><graph defaultedgetype='directed'><attributes class='edge'><attribute id='0' title='delay'/></attributes>"
         "<attributes class='node'><attribute id='0' title='size'/></attributes><nodes><node id='0' label='a'/><node id='1' label='b'/></nodes>"
         "<edges><edge source='0' target='1' weight='2'><attvalues><attvalue for='0' value='9'/></attvalues></edge></edges></graph></gexf>",
         "2: a>b=9(2)", ""});
}

Test(formats, attributes_go_to_what_they_belong_to)
{
    CHECK_SAMPLES(
        {"f.graphml",
         GRAPHML("<key id='d' for='graph' attr.name='delay'><default>77</default></key>", "undirected",
                 "<edge source='a' target='b'/>"),
         "3: a-b", "ignored the graph's \"delay\""},
        {"f.graphml",
         GRAPHML("<key id='d' attr.name='delay'><default>77</default></key>", "undirected",
                 "<edge source='a' target='b'/>"),
         "3: a-b=77", ""},
        {"f.graphml",
         GRAPHML(
             "<key id='p' for='edge' attr.name='packetloss'/><key id='l' for='edge' attr.name='latency'/>",
             "undirected",
             "<edge source='a' target='b'><data key='l'>50.0</data><data key='p'>0.05</data></edge>"),
         "3: a-b=50,5%", ""},
        {"f.json", "{\"links\": [{\"source\": 1, \"target\": 2, \"packetLoss\": 0.1, \"delayUs\": 500}]}",
         "2: 1-2=0.5,10%"},
        {"f.json",
         "{\"links\": [{\"Source\": \"survey\", \"delay\": 3, \"source\": \"a\", \"target\": \"b\"}]}",
         "2: a-b=3"},
        {"f.json",
         "{\"nodes\": [{\"id\": \"NaN\", \"x\": NaN}, {\"id\": \"\\\"\", \"y\": -Infinity}], \"links\": [{\"source\": \"NaN\", \"target\": \"\\\"\"}]}",
         "2: NaN-\""},
        {"f.json", "{\"links\": [{\"source\": 1, \"target\": 2, \"delay\": Infinity}]}", NULL,
         "\"Infinity\" is no duration"},
        {"f.json",
         "{\"nodes\": [{\"name\": \"a\"}, {\"name\": \"b\"}], \"links\": [{\"source\": 1, \"target\": 0}]}",
         "2: b-a"},
        {"f.gml",
         "graph [ node [ id 0 label \"Z&uuml;rich\" ] node [ id 1 label \"&Aring;&#x3b1;&amp;lt;&x;\" ] edge [ source 0 target 1 ] ]",
         "2: Zürich-Åα&lt;&x;"},
        {"f.dot", "graph { z [label=\"Z&uuml;rich\"]; z -- b }", "2: Zürich-b"});
}

Test(formats, one_line_tells_what_was_not_used_and_what_was_drawn)
{
    CHECK_SAMPLES(
        {"f.edges", "a b 7\nb c 2", "3: a-b(7) b-c(2)",
         "drawn from 5ms..50ms; the weights are not used (--delay weight"},
        {"f.edges", "a b 7\nb c 2", "3: a-b=7(7) b-c=2(2)", "", "--delay weight"},
        {"f.edges", "a b 7\nb c", "3: a-b=7(7) b-c", "1 of 2 links got a delay drawn", "--delay weight"},
        {"f.edges", "a b 7ms\nb c", "3: a-b=7 b-c", "1 of 2 links got a delay drawn"},
        {"f.edges", "a b 7 9\nb c 2 9", "3: a-b=1(7) b-c=1(2)", "ignored column 4", "--delay 1ms"},
        {"f.edges", "a b 1\nc d 2\nd e 3", "3: c-d(2) d-e(3)", NULL, "--largest-component 2>&-"},
        {"f.gml", "graph [ node [id 1 bandwidth 5] node [id 2] edge [source 1 target 2 rtt 5] ]", "2: 1-2",
         "ignored the nodes' \"bandwidth\", \"rtt\""},
        {"f.dot", "graph { a -- b [label=\"10ms\", color=red] }", "2: a-b",
         "ignored \"label\"; the delays are drawn"},
        {"f.graphml",
         GRAPHML("", "undirected", "<hyperedge><endpoint node='a'/><endpoint node='b'/></hyperedge>"),
         "3:", "ignored hyperedges"});
}

Test(formats, weights_are_kept_in_every_format)
{
    for (const char *const *ending = (const char *[]){"edges", "csv", "dot", "gml", "graphml", "json", NULL};
         *ending; ending++)
        cr_expect_str_eq(
            tell_links(
                expect(
                    0,
                    "printf 'a b 7\\nb c 0.00001\\nc d -2e20\\nd e' | asynet topology - -o f.%1$s >&2 && asynet topology f.%1$s --format json",
                    *ending)
                    .json),
            "5: a-b(7) b-c(1e-05) c-d(-2e+20) d-e");
}

Test(formats, an_edge_list_keeps_the_order_of_the_nodes)
{
    assert_contains(
        expect(0,
               "printf '# asynet node a\\nb a\\nb c' | asynet topology - --format edges | asynet topology -")
            .out,
        "a, b, c");
}

Test(formats, pixels_are_no_degrees)
{
    CHECK_SAMPLES(
        {"f.gml",
         "graph [ node [id 0 lon 40 lat 60] node [id 1 label \"B\" lon 300 lat 420] edge [source 0 target 1] ]",
         NULL, "the node \"B\" has the longitude 300 and the latitude 420, which are no degrees",
         "--delay distance"},
        {"f.gml", "graph [ node [id 0 lon 510 lat 60] node [id 1 lon 4 lat 4] edge [source 0 target 1] ]",
         "2: 0-1", ""},
        {"f.gml", "graph [ node [id 0 lon 300 lat 60] node [id 1 lon -60 lat 60] edge [source 0 target 1] ]",
         "2: 0-1=0", "above 180", "--delay distance"},
        {"f.json",
         "{\"nodes\": [{\"id\": 0, \"pos\": [0.1, 0.9]}, {\"id\": 1, \"pos\": [0.8, 0]}], \"links\": [{\"source\": 0, \"target\": 1}]}",
         "2: 0-1", "a drawing's", "--delay distance"});
}

Test(formats, other_formats_are_refused_by_name)
{
    CHECK_SAMPLES({"f.txt", "Topology: ( 2 Nodes, 1 Edges )\nNodes: (2)\n0 1 1 1 1 -1 RT_NODE", NULL,
                   "a BRITE topology"},
                  {"f.txt", "?SNDlib native format; type: network\nNODES (\n a ( 1 2 )\n)", NULL, "SNDlib"},
                  {"f.txt", "NAME: x\nDIMENSION: 2\nNODE_COORD_SECTION\n1 5 5\n2 7 7", NULL, "TSPLIB"},
                  {"f.txt", "DL n=2\nformat = edgelist1\ndata:\n1 2", NULL, "UCINET"},
                  {"f.txt", "graph TD\n a --> b", NULL, "Mermaid"},
                  {"f.graph", "4 5\n2 3 4\n1 3\n1 2 4\n1 3", NULL, "METIS"}, {"f.sif", "1 pp 2", NULL, "SIF"},
                  {"lab.yml", "name: lab\ntopology:\n  nodes:", NULL, "YAML"},
                  {"f.xml", "<platform><link id='1'/></platform>", NULL, "SimGrid"});
}
