/* What may be called a proof, and what must be said beside it. */
#include "tests/support.h"

static json_t *explore_forgetful(const char *flags)
{
    return expect(0, "CFLAGS='%s' asynet explore \"$DATA/forgetful.c\" --jobs 1 --timeout 100s --json", flags)
        .json;
}

Test(proof, a_member_without_a_field_counts_like_one_with)
{
    for (const char *const *place =
             (const char *[]){"STATE", "NESTED", "PER_PORT", "LIST", "NOTE", "MEMORY", "MESSAGE", NULL};
         *place; place++) {
        json_t *declared = explore_forgetful(text("-DPLACE=%s -DDECLARED", *place)),
               *forgotten = explore_forgetful(text("-DPLACE=%s", *place));

        assert_integer(forgotten, "exhaustive", true);
        assert_integer(forgotten, "states", integer(declared, "states"));
        assert_integer(forgotten, "outcomes", integer(declared, "outcomes"));
    }
    assert_integer(explore_forgetful("-DPLACE=HIDDEN_MEMORY"), "states",
                   integer(explore_forgetful("-DPLACE=MEMORY -DDECLARED"), "states"));
}

Test(proof, a_member_without_a_field_travels_and_is_copied)
{
    for (const char *const *net = (const char *[]){"sim", "sim --loss 10%", "udp", NULL}; *net; net++)
        assert_integer(
            expect(0, "CFLAGS=-DPLACE=MESSAGE asynet run \"$DATA/forgetful.c\" -t star:2 --net %s --json",
                   *net)
                .json,
            "nodes.1.recalled", 1);
    assert_integer(
        expect(0, "CFLAGS=-DPLACE=LIST asynet run \"$DATA/forgetful.c\" -t star:2 --net sim --json").json,
        "nodes.0.recalled", 6);
}

Test(proof, a_restart_clears_a_member_without_a_field)
{
    assert_integer(
        expect(0, "CFLAGS=-DPLACE=STATE asynet run \"$DATA/forgetful.c\" -t star:2 --net sim --delay 10ms "
                  "--at '20ms restart 0' --at '30ms restart 1' --json")
            .json,
        "nodes.0.recalled", 1);
}

Test(proof, says_what_it_held_fixed)
{
    const char *command = "asynet explore byzantine-agreement -t complete:3 --byzantine 2:always=0 --seed 4";
    json_t *result = expect(0, "%s --uids 7,5,9 --json", command).json,
           *run = expect(0, "asynet run byzantine-agreement -t complete:3 --seed 4 --net sim --json || true")
                      .json;
    const char *out = expect(0, "%s", command).out;

    for (int node = 0; node < 3; node++)
        assert_integer(result, text("fixed.inputs.%d", node), integer(run, "nodes.%d.input", node));
    assert_integer(result, "fixed.uids.1", 5);
    assert_text(result, "fixed.byzantine.0", "2:always=0");
    assert_contains(out, text("inputs %d,%d,%d; UIDs 0,1,2; root 0", (int)integer(run, "nodes.0.input"),
                              (int)integer(run, "nodes.1.input"), (int)integer(run, "nodes.2.input")));
    assert_contains(out, "the lies of 2:always=0");
}

static struct shell explore_subtle(const char *flaw, const char *options)
{
    return expect(0, "CFLAGS=-DCASE=%s asynet explore \"$DATA/subtle.c\" --jobs 1 %s", flaw, options);
}

Test(proof, says_when_nothing_or_not_all_was_checked)
{
    const char *out = expect(0, "CFLAGS=-DPLACE=STATE asynet explore \"$DATA/forgetful.c\"").out;

    assert_contains(out, "Nothing was checked");
    cr_assert_null(strstr(out, "holds"));
    cr_assert_eq(json_array_size(at(explore_forgetful("-DPLACE=STATE"), "checked")), 0);
    assert_contains(explore_subtle("NEVER_APPLIES", "").out, "Nothing was checked");
    assert_text(explore_subtle("NONE", "--json").json, "checked.0", "greeted");
    assert_text(explore_subtle("RARELY_APPLIES", "--json").json, "checked_in_some_runs.0", "greeted");
    assert_refused("CFLAGS=-DCASE=NEVER_APPLIES asynet explore \"$DATA/subtle.c\" --property greeted",
                   "has no property \"greeted\" here");
}

Test(proof, is_withheld_where_the_states_do_not_tell_all)
{
    static const char *const cases[][2] = {{"SLOW", "a check reads the time"},
                                           {"IDLE", "some runs never come to rest"},
                                           {"UNDECIDED", "a property was undecided"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *result = explore_subtle(cases[i][0], "--timeout 2s --json").json;

        assert_integer(result, "exhaustive", false);
        assert_contains(text_at(result, "shortfall"), cases[i][1]);
    }
}

Test(proof, is_withheld_where_a_pointer_hides_memory)
{
    static const char *const cases[][2] = {{"STATE", "a node's state"},   {"LIST", "a node's state"},
                                           {"INTEGER", "a node's state"}, {"MESSAGE", "the message parcel"},
                                           {"NOTE", "the note remark"},   {"MEMORY", "a check's memory"},
                                           {"SETTINGS", "the settings"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct shell search =
            expect(0, "CFLAGS=-DPLACE=%s asynet explore \"$DATA/pointing.c\" --jobs 1 --timeout 200ms --json",
                   cases[i][0]);

        assert_integer(search.json, "exhaustive", false);
        assert_contains(search.err, text("there is a pointer in %s", cases[i][1]));
    }
    for (const char *const *target = (const char *[]){"__func__", "asynet_settings(node)", NULL}; *target;
         target++)
        assert_integer(
            expect(0,
                   "CFLAGS='-DPLACE=STATE -DTARGET=%s' asynet explore \"$DATA/pointing.c\" --jobs 1 --json",
                   *target)
                .json,
            "exhaustive", true);
}

Test(proof, a_real_run_compares_states_and_notes_but_not_what_lacks_a_field)
{
    const char *run = "asynet run \"$DATA/pointing.c\" --net udp";
    const char *own_to_the_process = "-include unistd.h -DTARGET=(char*)0+getpid()";

    expect(0, "CFLAGS='-DPLACE=STATE %s' %s", own_to_the_process, run);
    expect(0, "CFLAGS='-DPLACE=NOTE %s' %s", own_to_the_process, run);
    for (const char *const *place = (const char *[]){"INTEGER", "NOTED_INTEGER", NULL}; *place; place++)
        assert_contains(expect(3, "CFLAGS='-DPLACE=%s %s' %s", *place, own_to_the_process, run).err,
                        "did something else when the step was run again");
}

Test(proof, a_handler_that_writes_to_a_message_spoils_no_other_schedule)
{
    assert_contains(explore_subtle("SCRIBBLES", "").out, "holds in all");
}

Test(proof, an_invariant_sees_every_step)
{
    assert_text(expect(1, "asynet explore \"$DATA/last_word.c\" --jobs 1 --timeout 100s --json").json,
                "violated", "in-turn");
}

Test(proof, a_bound_from_the_command_holds_for_every_path)
{
    const char *search = "asynet explore async-bfs -t complete:4 --jobs 1 --timeout 100s --json";
    json_t *result = expect(1, "%s --max-messages 14 --uids random", search).json;
    char *command = json_dumps(at(result, "command"), JSON_COMPACT);

    assert_contains(command, "\"--max-messages\",\"14\",\"--uids\",\"random\"");
    free(command);
    assert_integer(expect(0, "%s --max-messages 15", search).json, "exhaustive", true);
}

Test(proof, a_replay_vouches_only_for_a_whole_trace)
{
    expect(0, "asynet run ring-election -t ring:4 --net sim --trace t.jsonl; head -n 12 t.jsonl >cut.jsonl");
    assert_text(expect(0, "asynet replay t.jsonl --json").json, "properties.0.verdict", "holds");
    assert_text(expect(0, "asynet replay cut.jsonl --json").json, "properties.0.verdict", "undecided");
    assert_contains(
        expect(3, "last=$(grep -n '\"deliver\"' t.jsonl | tail -n 1 | cut -d: -f1)\n"
                  "{ head -n $((last - 1)) t.jsonl; tail -n 1 t.jsonl; } >gap.jsonl; asynet replay gap.jsonl")
            .err,
        "has not come to rest");
    assert_contains(
        expect(0, "sed '$s/\"holds\"/\"violated\"/' t.jsonl >old.jsonl; asynet replay old.jsonl").err,
        "was \"violated\" in old.jsonl, and is now \"holds\"");
}

Test(proof, is_none_if_a_message_can_come_between_two_moments)
{
    const char *search = "asynet explore \"$DATA/window.py\" -t line:2 --timeout 100s --json";

    expect(1, "asynet run \"$DATA/window.py\" -t line:2 --delay 5ms --net sim");
    assert_contains(text_at(expect(0, "%s --delay 10ms", search).json, "shortfall"), "not every time");
    assert_integer(expect(0, "%s --delay 0ms", search).json, "exhaustive", true);
    assert_integer(expect(0, "asynet explore bully -t complete:4 --timeout 100s --json").json, "exhaustive",
                   true);
}
