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
