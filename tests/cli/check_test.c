#include <string.h>

#include "tests/support.h"

Test(check, reads_each_format_without_being_told)
{
    json_t *stale = expect(1, "asynet check \"$DATA/samples/stale.edn\" --json").json;

    assert_text(stale, "verdict", "violated");
    assert_integer(stale, "witness.2.line", 7);
    expect(0, "asynet check \"$DATA/samples/stale.edn\" --model sequential");
    expect(0, "asynet check \"$DATA\"/samples/{late.log,appends.jsonl}");
    expect(0, "sed 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' \"$DATA/samples/late.log\" | asynet check -");
    expect(1, "sed 's/:info/:fail/' \"$DATA/samples/late.log\" | asynet check -");
    expect(1, "sed 's/\"ba\"/\"b\"/' \"$DATA/samples/appends.jsonl\" | asynet check -");
    expect(3, "asynet check \"$DATA/samples/appends.jsonl\" --model causal");
}

Test(check, takes_jepsens_independent_keys_apart)
{
    const char *history =
        "printf '{:process 0 :type :%%s :f :%%s :value [%%s]}\\n' invoke write '1 5' ok write '1 5' invoke read '%1$d nil' ok read '%1$d nil' | asynet check -";

    expect(0, "%s", text(history, 2));
    expect(1, "%s", text(history, 1));
}

Test(check, a_violation_among_pairs_hints_at_independent_keys)
{
    const char *history =
        "printf '{:process 0 :type :%%s :f :%%s :value %%s}\\n' invoke write '[1 5]' ok write '[1 5]' invoke write '%1$s' ok write '%1$s' invoke read nil ok read '[1 5]' | asynet check -";

    assert_contains(expect(1, "%s", text(history, "[2 6]")).out, "invoke each read with [key nil]");
    cr_assert_null(strstr(expect(1, "%s", text(history, "6")).out, "[key nil]"));
}

Test(check, agrees_with_the_run_that_stored_the_history)
{
    for (int seed = 1; seed <= 6; seed++) {
        json_t *result =
            expect(0, "asynet run kv-store --set consistency=%s --net sim --seed %d --history h.jsonl --json",
                   seed % 2 ? "eventual" : "linearizable", seed)
                .json;

        expect(!integer(result, "facts.linearizable"), "asynet check h.jsonl");
    }
}

Test(check, a_broken_history_names_its_line)
{
    static const char *const cases[][2] = {
        {"sed 1d late.log", ":1: "},
        {"sed s/:cas/:swap/ late.log", ":5: \"swap\" is an unknown operation"},
        {"sed '3s/.*/oops/' late.log", ":3: this is no event"},
        {"sed '4s/,.*//' appends.jsonl", ":4: this is not JSON"},
        {"sed 's/\"format\":1/\"format\":2/' appends.jsonl", "newer version"},
        {"head -n 4 stale.edn", "not closed"},
        {"{ cat late.log; printf 'INFO  jepsen.ut'; }", ":7: "},
        {"printf '{:process %s :type :%s :f :read :value nil :time %s000}\\n' 0 invoke 50 0 ok 60 1 invoke 1 1 ok 2",
         ":4: by its time"},
        {"head -n 1 appends.jsonl", "no operation"},
        {"true", "no operation"},
        {"printf '{:a %.0s' {1..100}", "more than 64 deep"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(text("cd \"$DATA/samples\"; %s | asynet check -", cases[i][0]), cases[i][1]);
}

Test(check, reads_jepsens_files_whole)
{
    assert_text(expect(0, "asynet check \"$DATA/samples/whole.log\" --json").json, "detail",
                "linearizable (2 operations)");
    expect(1, "sed '/:ok\t/s/7 1/7 2/' \"$DATA/samples/whole.log\" | asynet check -");
    expect(0, "asynet check \"$DATA/samples/spellings.edn\"");
    expect(1, "sed 's/+1}/\"1\"}/' \"$DATA/samples/spellings.edn\" | asynet check -");
}

Test(check, suggests_an_initial_value_and_takes_it_in_each_model)
{
    static const char *const models[] = {"linearizable", "sequential", "causal"};

    for (size_t i = 0; i < COUNT_OF(models); i++) {
        const char *check = text("asynet check \"$DATA/samples/from-zero.txt\" --model %s", models[i]);

        assert_contains(expect(1, "%s", check).out, "add --initial 0");
        assert_text(expect(0, "%s --initial 0 --json --html page.html", check).json, "initial", "0");
        expect(0, "grep -q 'the register starts at 0' page.html");
        expect(1, "%s --initial 5", check);
    }
    cr_assert_null(strstr(expect(1, "asynet check \"$DATA/samples/stale.edn\"").out, "--initial"));
}

Test(check, names_the_members_that_it_ignored)
{
    const char *check =
        "sed 's/\"key\"/\"k\"/; s/append/write/' \"$DATA/samples/appends.jsonl\" | asynet check -";

    assert_contains(expect(1, "%s", check).out, "Ignored members: \"k\".");
    assert_text(expect(1, "%s --json", check).json, "ignored.0", "k");
}

Test(check, a_tick_says_what_it_does_not_cover)
{
    static const char *const cases[][2] = {
        {"sed s/:ok/:fail/ late.log", "but none succeeded"},
        {"head -n 2 stale.edn | tr -d [", "but no read or cas succeeded"},
        {"head -n 5 late.log", "1 operation still open"},
        {"head -n 17 whole.log", "stops before the end of its run"},
        {"head -n 4 late.log | sed '4s/nil/1/' | head -c -1", "Line 4 has no end"},
        {"{ cat late.log; echo 'WARN  my.client - lost 2 :ok :read 9'; }", "Line 7 quotes an operation"},
        {"sed 's/\"a\"/1/; s/\"b\"/2/; s/\"ba\"/\"21\"/' appends.jsonl", "compared as text"},
        {"sed 's/\"a\"/true/; s/\"ba\"/\"btrue\"/' appends.jsonl", "the same as true"},
        {"printf '{\"process\":0,\"type\":\"%s\",\"f\":\"%s\",\"value\":%s}\\n' invoke write [] ok write [] invoke write 1 ok write 1 invoke read null ok read '\"1\"'",
         "the same as 1"},
        {"printf '{:process %s :type :%s :f :read :value nil :time %s000}\\n' 0 invoke 1 1 invoke 3 0 ok 2 1 ok 4",
         "line 3 came before line 2"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(expect(0, "cd \"$DATA/samples\"; %s | asynet check -", cases[i][0]).out, cases[i][1]);
    cr_assert_str_eq(expect(0, "asynet check - <\"$DATA/samples/whole.log\"").out,
                     "✓ -  linearizable (2 operations)\n");
}

Test(check, the_page_shows_a_file_that_could_not_be_read)
{
    expect(2, "echo oops >broken.log; asynet check \"$DATA/samples/late.log\" broken.log --html page.html");
    expect(0, "grep -q 'late.log.*unreadable.*broken.log:1: this is no event' page.html");
}

Test(check, the_page_is_written_though_no_file_could_be_read)
{
    cr_assert_str_empty(expect(2, "echo oops >a.log; asynet check a.log b.log --json --html page.html").out);
    expect(0, "grep -q 'a.log\",\"verdict\":\"unreadable.*b.log\",\"verdict\":\"unreadable' page.html");
}
