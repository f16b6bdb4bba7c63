#include <stdlib.h>

#include "tests/support.h"

#define OPENING "asynet run spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms --net sim"
#define CLOCKS "asynet run logical-clocks -t complete:3 --delay 200ms --net sim"
#define SPLIT "asynet run bully -t complete:5 --at '200ms partition 0,2/1,3,4' --net sim"
#define OVERTAKING "causal-multicast -t complete:3 --set senders=0,1 --set hold-back=no"
#define OVERTAKEN "asynet run " OVERTAKING " --delay 60ms --link 0-2:delay=400ms --net sim"
#define RED "#dc2626"

/* Into d.svg. The run may violate a property. */
static void draw(const char *command)
{
    struct shell run = shell("%s --diagram d.svg", command);

    cr_assert_leq(run.status, 1, "%s: %s", command, run.err);
}

/* The texts whose start tags match, from the first drawn to the last, each followed by a bar. */
static const char *texts(const char *tag)
{
    return expect(0, "sed -n 's/^<text [^>]*%s[^>]*>\\(.*\\)<.*/\\1/p' d.svg | tr '\\n' '|'", tag).out;
}

static long count(const char *kind)
{
    return strtol(shell("grep -v '^<text' d.svg | grep -c 'class=\"%s\"'", kind).out, NULL, 10);
}

/* A line "x y x y" for each path of a class, into a file of that name. */
static void list_paths(const char *kind)
{
    expect(
        0,
        "sed -n 's/^<path class=\"%1$s\" d=\"M\\([^Q]*\\)Q[^ ]* [^ ]* \\([^\"]*\\)\".*/\\1 \\2/p' d.svg >%1$s; test -s %1$s",
        kind);
}

Test(diagram, each_node_has_a_line_and_each_message_an_arrow_forwards_in_time)
{
    draw(OPENING);
    cr_assert_str_eq(texts("\"name\""), "0|1|2|3|4|5|");
    cr_assert_str_eq(texts("\"note\""), "parent 0|parent 1|parent 2|parent 3|parent 4|");
    assert_contains(texts("\"headline\""), "Not breadth-first");
    cr_assert_eq(count("life"), 6);
    cr_assert_eq(count("message"), 7);
    list_paths("message");
    expect(0, "awk '$3 <= $1 { exit 1 }' message");
    cr_assert_str_eq(texts(RED), "");
}

Test(diagram, a_run_its_replay_and_its_trace_give_the_same)
{
    draw(SPLIT " --at '400ms heal' --trace t");
    shell(
        "asynet view t --diagram 1.svg; asynet replay t --diagram 2.svg; asynet view t --diagram 3.svg --html p.html");
    expect(0, "cmp d.svg 1.svg && cmp d.svg 2.svg && cmp d.svg 3.svg");
}

Test(diagram, a_real_run_is_drawn_too)
{
    draw("asynet run spanning-tree -t ring:6 --net udp");
    cr_assert_eq(count("message"), 7);
}

Test(diagram, a_trace_that_is_cut_off_is_drawn_up_to_there)
{
    expect(0, OPENING " --trace t && sed -i '/\"deliver\"/,$d' t");
    assert_contains(expect(0, "asynet view t --diagram d.svg").err, "cut off");
    cr_assert_eq(count("event waiting"), 2);
}

Test(diagram, events_and_messages_show_their_values)
{
    draw(CLOCKS);
    assert_contains(texts("\"note\""), "|receive(5, [0,5,2])|");
    assert_contains(texts("\"key\""), "receive(lamport, vector)|");
    draw("asynet run kv-store --net sim");
    assert_contains(texts("\"note\""), "invoke(write, k0, 1)|");
    draw(OVERTAKEN);
    assert_contains(texts("\"message\""), "data((0, 2), [2,1,0], true)|");
    assert_contains(texts("\"key\""), "data((sender, number), stamp, is_answer)|");
}

Test(diagram, a_blank_one_has_the_same_events_and_no_answers)
{
    const char *places = "grep -o ' cx=\"[^\"]*\" cy=\"[^\"]*\"' d.svg";

    draw(CLOCKS);

    const char *events = expect(0, "%s", places).out;

    draw(CLOCKS " --blank");
    cr_assert_str_eq(expect(0, "%s", places).out, events);
    cr_assert_eq(count("message"), 4);
    expect(1, "grep -E '\\[|concurrent|class=\"(note|leader)\"' d.svg");
    draw(OVERTAKEN " --blank");
    expect(1, "grep -E '" RED "|violat|witness|[01]#[12]<' d.svg");
    draw("asynet run snapshot --net sim");
    cr_assert_eq(count("snapshot"), 4);
    draw("asynet run snapshot --net sim --blank");
    cr_assert_eq(count("snapshot"), 0);
}

Test(diagram, the_witnesses_are_red_and_named_as_in_the_headline)
{
    draw(OVERTAKEN);
    assert_contains(
        texts(RED),
        "2|step 8|deliver(1, 2)|0#1|1#2|causal-order is violated: node 2 delivered 1#2 before 0#1");
    cr_assert_str_eq(expect(0, "grep 'message witness.*" RED "' d.svg | grep -o '.→. data((., .)'").out,
                     "0→2 data((0, 1)\n1→2 data((1, 2)\n");
    draw("asynet run reliable-multicast --at '0ms crash 0 after 1 sends' --set relay=no --net sim");
    assert_contains(texts(RED), "|node 0 crashed|");
    expect(0, "grep 'cross crash.*" RED "' d.svg");
}

Test(diagram, what_a_search_finds_is_drawn_by_steps)
{
    draw("asynet explore " OVERTAKING);
    cr_assert_eq(count("message witness"), 2);
    assert_contains(texts("\"tick\""), "step 1|step 2|");
    assert_contains(
        expect(0, "asynet explore spanning-tree -t line:2 --diagram none.svg; test ! -e none.svg").err,
        "no file was written");
}

Test(diagram, rounds_are_bands_and_their_own_messages_are_left_out)
{
    json_t *result = expect(0, "asynet run sync-bfs -t grid:4x4 --net sim --json --diagram d.svg").json;

    cr_assert_eq(count("message"), integer(result, "messages"));
    assert_contains(texts("\"round\""), "round 1|round 2|round 3|");
    assert_contains(texts("\"key\""), "only end rounds are left out");
}

static void assert_none_crosses_the_cut(void)
{
    cr_assert_gt(count("event waiting") + count("cross lost"), 0);
    list_paths("cut");
    list_paths("message");
    expect(0,
           "read -r left y right _ <cut; awk -v left=$left -v y=$y -v right=$right '($2 - y) * ($4 - y) < 0 {"
           " x = $1 + ($3 - $1) * (y - $2) / ($4 - $2); if (x > left && x < right) exit 1 }' message");
}

Test(diagram, no_message_crosses_a_cut_while_it_is_in_force)
{
    const char *const afterwards[] = {"", "--at '400ms heal'", "--at '400ms heal' --channel raw"};

    for (size_t i = 0; i < COUNT_OF(afterwards); i++) {
        draw(text(SPLIT " %s", afterwards[i]));
        cr_assert_str_eq(texts("\"name\""), "0|2|1|3|4|");
        assert_none_crosses_the_cut();
    }
}

Test(diagram, nor_does_one_that_was_lost_just_before)
{
    draw(
        "asynet run gossip -t complete:5 --seed 15 --until 1500ms --at '4ms partition 1/0,2,3,4' --channel raw --loss 10% --net sim");
    assert_none_crosses_the_cut();
}

Test(diagram, a_lost_message_ends_in_a_cross_and_a_retransmitted_one_is_dashed)
{
    draw("asynet run floodmax -t complete:4 --loss 30% --channel raw --round-time 100ms --net sim --trace t");
    cr_assert_gt(count("cross lost"), 0);
    expect(0, "test $(grep -c '\"lose\"' t) = %ld", count("cross lost"));
    draw(OPENING " --loss 20%");
    cr_assert_eq(count("cross lost"), 0);
    cr_assert_str_eq(expect(0, "grep '\"message\".*dasharray' d.svg | grep -o '.→.'").out, "4→5\n");
}

Test(diagram, faults_are_named_and_a_node_is_dotted_while_it_is_down)
{
    draw("asynet run bully --at '200ms crash 4' --at '200ms crash 1' --at '900ms restart 4' --net sim");
    cr_assert_str_eq(texts("\"fault\""), "900ms restart 4|200ms crash 1|200ms crash 4|");
    cr_assert_eq(count("cross crash"), 2);
    cr_assert_eq(count("down"), 2);
    cr_assert_eq(count("life"), 6);
    draw("asynet run byzantine-agreement --byzantine 2:two-faced --net sim");
    assert_contains(texts("\"name\""), "|2 (Byzantine)|");
}

Test(diagram, idle_time_leaves_room_for_the_messages)
{
    draw("asynet run floodmax -t line:2 --delay 10ms --round-time 1s --net sim");
    assert_contains(texts("\"key\""), "Time is not to scale.");
    list_paths("message");
    expect(0, "awk '$3 - $1 < 100 { exit 1 }' message");
    draw(OPENING);
    cr_assert_str_eq(texts("\"key\""), "search|");
}

Test(diagram, a_long_run_stops_at_the_limit_and_says_so)
{
    assert_contains(expect(0, "asynet run floodmax -t grid:8x8 --net sim --diagram d.svg").err,
                    "at its limit of 1,000 messages");
    assert_contains(texts("\"key\""), "The run goes on");
}

Test(diagram, names_stay_text)
{
    expect(0, "printf 'source,target\\n<b>&,</svg>\\n' >links.csv");
    draw("asynet run spanning-tree -t links.csv --net sim");
    expect(0, "python3 -c 'import xml.dom.minidom as dom; dom.parse(\"d.svg\")'");
    assert_contains(texts("\"name\""), "&lt;/svg&gt;|");
}

Test(diagram, what_cannot_be_drawn_is_refused_and_leaves_no_file)
{
    assert_refused(OPENING " --blank", "--diagram");
    assert_refused(OPENING " --diagram d.svg --svg d.svg", "d.svg");
    assert_refused("asynet run spanning-tree -t ring:101 --net sim --diagram d.svg", "at most 100");
    cr_assert_str_eq(expect(0, "ls -A | grep '^\\.\\?d\\.' || true").out, "");
}

Test(diagram, each_delivery_of_a_duplicate_has_an_arrow_and_a_dot)
{
    draw(
        "asynet run spanning-tree -t line:3 --delay 20ms --jitter 15ms --channel raw --duplicate 90% --net sim");
    cr_assert_eq(count("message"), 2);
    cr_assert_eq(count("message witness"), 2);
    cr_assert_eq(count("event"), 4);
    cr_assert_str_eq(expect(0, "grep 'event witness' d.svg | grep -o 'step [0-9]*'").out, "step 5\n");
}

Test(diagram, no_round_follows_the_last)
{
    draw("asynet run sync-consensus --set rounds=1 --net sim");
    cr_assert_str_eq(texts("\"round\""), "round 1|");
}

Test(diagram, types_have_the_colours_of_the_page_and_those_of_layers_come_last)
{
    const char *colours =
        "sed -n 's/^<path class=\"message\".* stroke=\"\\([^\"]*\\)\".*<title>[^ ]* \\([a-z]*\\).*/\\2 \\1/p' d.svg | sort -u";
    const char *page = "sed -n 's/.*--type-[0-7]: \\(.*\\);/\\1/p' \"$SOURCE/views/page/base.css\" | head -8";

    draw("asynet run bcast-ack -t line:3 --snapshot 0ms --net sim --trace t");
    cr_assert_str_eq(
        expect(0, "%s", colours).out,
        expect(
            0,
            "{ grep '\"send\"' t | grep -o '\"type\":\"[a-z]*' | cut -c9- | awk '$0 != \"marker\" && !seen[$0]++'; echo marker; }"
            " | paste -d' ' - <(%s) | grep -v '^ ' | sort",
            page)
            .out);
    cr_assert_str_eq(
        expect(0, "grep -A2 'colours\\[\\] =' \"$SOURCE/views/diagram/chart.c\" | grep -o '#[0-9a-f]*'").out,
        expect(0, "%s", page).out);
}
