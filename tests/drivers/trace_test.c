#include "tests/support.h"

#define OPENING "asynet run spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms --net sim"

Test(trace, the_simulator_gives_the_same_bytes_twice)
{
    expect(
        0,
        "for i in 1 2; do asynet run paxos --net sim --loss 20%% --jitter 3ms --seed 4 --json --trace $i.jsonl >$i.json; done; cmp 1.json 2.json && cmp 1.jsonl 2.jsonl");
}

Test(trace, holds_every_kind_of_event)
{
    const char *out =
        expect(
            0,
            "asynet run ben-or --net sim --inputs 0,1,0,1 -t complete:4 --loss 10%% --at '30ms crash 1' --trace - 2>/dev/null\n"
            "asynet run clock-sync --net sim --trace - 2>/dev/null")
            .out;

    assert_integer(at(json_lines(out), "0"), "format", 1);
    for (const char *const *kind =
             (const char *[]){"start", "send", "deliver", "timer", "state", "draw", "clock", "note", "fault",
                              "crash", "lose", "datagram", "arrival", "end", NULL};
         *kind; kind++)
        assert_contains(out, text("\"event\":\"%s\"", *kind));
}

Test(trace, every_experiment_replays_to_the_same_result_and_the_same_trace)
{
    const struct asynet_algorithm *algorithm;

    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++)
        for (const struct asynet_experiment *experiment = algorithm->experiments; experiment->story;
             experiment++)
            expect(
                0,
                "asynet run %s %s --net sim --json --trace 1.jsonl >1.json; asynet replay 1.jsonl --json --trace 2.jsonl >2.json; cmp 1.json 2.json && cmp 1.jsonl 2.jsonl",
                algorithm->name, experiment->options);
}

Test(trace, lossy_and_crashing_real_runs_replay)
{
    expect(
        0,
        "asynet run async-bfs -t grid:5x5 --loss 20%% --net netns --json --trace t.jsonl >real && asynet replay t.jsonl --json | cmp - real");
    expect(
        0,
        "asynet run bully --set timeout=600ms --at '300ms crash 4' --json --trace t.jsonl >real; grep -q '\"crashed\":true' real && cmp <(asynet replay t.jsonl --json) real");
}

Test(trace, a_changed_algorithm_is_caught_at_its_first_difference)
{
    struct shell run = expect(
        3,
        "asynet new mine && asynet run ./mine.c --net sim --trace t.jsonl && sed -i 's/depth + 1/depth + 2/' mine.c && asynet replay t.jsonl");

    assert_contains(run.err, "differs from its trace, at step 7");
    assert_contains(run.err, "\"depth\":2");
}

Test(trace, one_that_is_cut_off_opens_up_to_there)
{
    expect(0, OPENING " --trace t.jsonl; head -n 24 t.jsonl | head -c -9 >cut.jsonl");
    assert_contains(expect(0, "asynet view cut.jsonl && test -s cut.html").err, "cut off at line 24");

    struct shell run = expect(0, "asynet replay cut.jsonl --json");

    assert_contains(run.err, "is cut off");
    assert_text(run.json, "nodes.2.parent", "1");
    cr_assert_str_eq(verdict(run.json, "spanning-tree"), "undecided");
}

Test(trace, a_file_that_is_none_or_newer_is_refused)
{
    expect(
        0, OPENING
        " --trace t.jsonl --json >result.json; sed '1s/\"format\":1/\"format\":2/' t.jsonl >new.jsonl; sed '5s/{/[/' t.jsonl >broken.jsonl");
    for (const char *const *command = (const char *[]){"view", "replay", NULL}; *command; command++) {
        assert_refused(text("asynet %s result.json", *command), "is no trace");
        assert_refused(text("asynet %s /dev/zero", *command), "is no trace");
        assert_refused(text("asynet %s new.jsonl", *command), "newer version");
        assert_refused(text("asynet %s broken.jsonl", *command), "broken.jsonl:5");
    }
    expect(0, "! ls *.html && sed 's/$/\\r/' t.jsonl | asynet replay -");
}

/* Every later release must open this file, as it is. */
Test(trace, the_first_format_still_opens)
{
    assert_text(
        expect(
            1,
            "asynet view \"$DATA/format-1.jsonl\" --html t.html && asynet replay \"$DATA/format-1.jsonl\" --json")
            .json,
        "nodes.1.parent", "0");
}

Test(trace, view_does_not_show_the_verdicts_of_a_trace_that_lost_steps)
{
    assert_refused(
        "asynet run spanning-tree --net sim --trace t >&2; grep -v '\"step\":3}' t >holed; asynet view holed",
        "step 3 should be here");
}
