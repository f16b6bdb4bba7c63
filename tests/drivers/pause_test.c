/* The faults pause, resume, down and up, under each driver. */
#include "tests/support.h"

#define LINE "-t a-b,b-c --delay 10ms"
#define PAUSED LINE " --at '0ms pause c' --at '5ms pause b' --at '300ms resume b' --at '500ms resume c'"
#define DETOUR "-t a-b,b-c,a-c --delay 10ms --at '0ms down a-c' --at '600ms up c-a'"
#define STOPPED \
    "stopped() { ps -eo stat=,sid=,args= | awk -v s=$1 '$1 ~ /^T/ && $2 == s' | grep -q \"$2\"; }\n"

static double first_ms(const json_t *trace, const char *event, const char *node)
{
    size_t i;
    json_t *line;

    json_array_foreach (trace, i, line)
        if (text_is(line, "event", event) && text_is(line, "node", node))
            return number_at(line, "t");
    return -1;
}

static void assert_waited(const char *command)
{
    json_t *result = expect(0, "%s --json --trace t.jsonl | tee real", command).json;
    json_t *trace = json_lines(expect(0, "cat t.jsonl").out);

    assert_ok(result);
    cr_assert_geq(first_ms(trace, "deliver", "b"), 300, "%s", command);
    cr_assert_geq(first_ms(trace, "start", "c"), 500, "%s", command);
    expect(0, "asynet replay t.jsonl --json | cmp - real");
}

Test(pause, a_node_takes_its_steps_after_it_on_every_network)
{
    assert_waited("asynet run spanning-tree --net sim " PAUSED);
    assert_waited("asynet run spanning-tree --net udp " PAUSED);
    assert_waited("asynet run spanning-tree --net netns " PAUSED);
    assert_waited("port=$(free_port); asynet node spanning-tree " PAUSED " --coordinator $port --rank 1/2 &\n"
                  "asynet node spanning-tree " PAUSED " --coordinator $port --rank 0/2");
}

Test(pause, keeps_the_order_of_a_raw_channel)
{
    for (int resume_ms = 10; resume_ms <= 60; resume_ms += 10)
        cr_assert_str_eq(
            verdict(
                simulated(
                    &ring_election,
                    "-t ring:5 --directed --uids descending --delay 10ms --channel raw --at '1ms pause 4' --at '%dms resume 4'",
                    resume_ms),
                "fifo-channels"),
            "holds");
}

Test(pause, holds_timers_back_and_so_fools_a_timeout)
{
    json_t *result = simulated(&bully, "-t complete:3 --delay 10ms --at '100ms pause 2' --at '2s resume 2'");

    assert_violates(result, "one-leader");
    assert_contains(text_of(at(result, "broken_assumptions.0")), "took 2 for dead");
}

Test(pause, that_never_ends_lets_the_run_end_and_is_named)
{
    static const char *const nets[] = {"sim", "udp", "sim --channel raw", "udp --channel raw"};

    for (size_t i = 0; i < COUNT_OF(nets); i++) {
        json_t *result =
            expect(1, "asynet run spanning-tree " LINE " --at '0ms pause b' --json --net %s", nets[i]).json;

        assert_integer(result, "nodes.b.paused", true);
        assert_contains(text_of(at(result, "broken_assumptions.0")), "node b stayed paused");
    }
}

Test(pause, is_ended_by_a_restart)
{
    static const char *const nets[] = {"sim", "udp"};

    for (size_t i = 0; i < COUNT_OF(nets); i++) {
        json_t *result =
            expect(
                0,
                "asynet run bully -t complete:3 --delay 5ms --set timeout=1s --at '50ms pause 0' --at '300ms restart 0' --json --net %s",
                nets[i])
                .json;

        assert_integer(result, "nodes.0.leader_uid", 2);
        cr_assert_null(at(result, "nodes.0.paused"));
    }
}

Test(pause, stops_the_real_process_and_leaves_none_behind)
{
    expect(0, STOPPED
           "setsid asynet run spanning-tree " LINE
           " --net udp --at '0ms pause b' --at '50s resume b' & run=$!\n"
           "await stopped $run 'asynet node b' && ! stopped $run 'asynet node a'; seen=$?; kill -9 $run\n"
           "gone() { ! stopped $run .; }; await gone && exit $seen");
}

Test(pause, stops_a_hosted_program_and_lets_it_go_on)
{
    json_t *result =
        expect(
            0, STOPPED
            "setsid asynet run --exec \"python3 $SOURCE/examples/broadcast.py\" --workload broadcast -t complete:3 --duration 1s --net udp "
            "--at '100ms pause n1' --at '1500ms resume n1' --at '0ms down n0-n2' --at '700ms up n0-n2' --json & run=$!\n"
            "await stopped $run broadcast.py; seen=$?; wait $run && exit $seen")
            .json;

    assert_ok(result);
    cr_assert_geq(number_at(at(result, "facts"), "latency_max_ms"), 300);
}

Test(pause, is_explored_and_replayed)
{
    expect(0, "asynet explore spanning-tree " PAUSED);
    assert_contains(expect(1, "asynet explore spanning-tree " LINE " --at '1ms pause b' --trace t.jsonl").out,
                    "pause b");
    expect(1, "asynet replay t.jsonl");
    expect(
        1,
        "asynet explore bully -t complete:2 --delay 10ms --at '50ms pause 1' --at '2s resume 1' --property one-leader");
}

Test(down, a_link_holds_messages_until_it_is_up_on_every_network)
{
    static const char *const nets[] = {"sim", "udp", "netns"};

    for (size_t i = 0; i < COUNT_OF(nets); i++) {
        json_t *result =
            expect(0, "asynet run spanning-tree " DETOUR " --net %s --json --trace t.jsonl | tee real",
                   nets[i])
                .json;

        assert_ok(result);
        assert_text(result, "nodes.c.parent", "b");
        cr_assert_geq(number_at(result, "elapsed_ms"), 600);
        expect(0, "asynet replay t.jsonl --json | cmp - real");
    }
    assert_contains(expect(0, "cat t.jsonl").out,
                    "\"kind\":\"up\",\"text\":\"600ms up c-a\",\"from\":\"c\",\"to\":\"a\"");
}

Test(down, is_seen_by_a_check_in_python_and_by_no_handler)
{
    const char *run = "asynet run spanning-tree -t a-b,b-c,a-c --delay 10ms --net sim --checks whole.py";

    expect(0,
           "cat >whole.py <<'END'\n"
           "from asynet import invariant\n"
           "@invariant\n"
           "def whole(nodes):\n"
           "    assert not nodes['c'].link_is_cut('a')\n"
           "END\n"
           "%s --at '5ms down a-b'",
           run);
    assert_violates(expect(1, "%s --at '5ms down a-c' --json", run).json, "whole");
    assert_contains(expect(3, "cat >peek.py <<'END'\n"
                              "from asynet import Node\n"
                              "class Peek(Node):\n"
                              "    def start(self):\n"
                              "        self.link_is_cut(self.neighbours[0])\n"
                              "END\n"
                              "asynet run ./peek.py --net sim")
                        .err,
                    "only a check can ask");
}

Test(down, is_apart_from_the_settings_and_from_a_partition)
{
    json_t *result = simulated(
        &spanning_tree,
        "-t a-b --delay 10ms --at '0ms down a-b' --at '1ms link a-b:delay=2s,loss=0%%' --at '2ms heal' --at '5s up a-b'");

    cr_assert_geq(number_at(result, "elapsed_ms"), 7000);
    assert_contains(
        text_of(at(simulated(&spanning_tree, "-t a-b --at '0ms down a-b'"), "broken_assumptions.0")),
        "stayed cut");
    assert_refused("asynet run spanning-tree -t line:3 --at '0ms down 0-2'", "no link 0-2");
}

Test(down, is_undone_when_a_search_goes_back)
{
    expect(0, "asynet explore spanning-tree -t complete:3 --at '1ms down 0-1' --at '2ms up 0-1'");
    expect(1, "asynet explore spanning-tree -t line:3 --at '1ms down 1-2'");
}

Test(down, shows_in_pictures_as_a_pause_does)
{
    expect(
        1,
        "asynet run spanning-tree " LINE
        " --net sim --at '0ms down b-c' --at '15ms pause b' --trace t.jsonl --svg run.svg --diagram d.svg");
    expect(
        0,
        "asynet view t.jsonl --svg view.svg && cmp run.svg view.svg && grep -q '>down<' run.svg && grep -q '>paused<' run.svg");
    expect(0, "grep -q 'class=\"paused\"' d.svg");
}
