#include "history/transactions/anomalies.h"
#include "tests/support.h"

/* The transactions are parted by |. One that begins with ! fails, and those before a ; end before the next
 * begins. */
static void write_history(const char *script)
{
    const char *lines = "", *ends = "";

    for (int process = 0; *script; process++) {
        int length = (int)strcspn(script, "|;"), fails = *script == '!';
        const char *event =
            text("{:process %d :f :txn :value [%.*s] :type", process, length - fails, script + fails);

        lines = text("%s%s :invoke}\n", lines, event);
        ends = text("%s%s :%s}\n", ends, event, fails ? "fail" : "ok");
        if (script[length] != '|') {
            lines = text("%s%s", lines, ends);
            ends = "";
        }
        script += length + !!script[length];
    }
    expect(0, "echo '%s' >h.edn", lines);
}

Test(transactions, each_anomaly_is_found_from_its_level_up)
{
    static const struct {
        const char *name;
        enum isolation weakest;
        size_t witnesses;
        const char *script;
    } cases[] = {
        {"garbage-read", READ_UNCOMMITTED, 1, "[:w 1 1]|[:r 1 7]"},
        {"duplicate-element", READ_UNCOMMITTED, 2, "[:append 1 1]|[:r 1 [1 1]]"},
        {"incompatible-order", READ_UNCOMMITTED, 2, "[:append 1 1]|[:append 1 2]|[:r 1 [1]]|[:r 1 [2]]"},
        {"internal", READ_UNCOMMITTED, 1, "[:w 1 1] [:r 1 nil]"},
        {"G0", READ_UNCOMMITTED, 2,
         "[:append 1 1] [:append 2 1]|[:append 1 2] [:append 2 2]|[:r 1 [1 2]] [:r 2 [2 1]]"},
        {"G1a", READ_COMMITTED, 2, "![:w 1 1]|[:r 1 1]"},
        {"G1b", READ_COMMITTED, 2, "[:append 1 1] [:append 1 2]|[:r 1 [1]]"},
        {"G1c", READ_COMMITTED, 2, "[:w 1 1] [:r 2 1]|[:w 2 1] [:r 1 1]"},
        {"internal", SNAPSHOT_ISOLATION, 1, "[:w 1 1]|[:r 1 nil] [:r 1 1]"},
        {"lost-update", SNAPSHOT_ISOLATION, 2, "[:w 1 1]|[:r 1 1] [:w 1 2]|[:r 1 1] [:w 1 3]"},
        {"G-single", SNAPSHOT_ISOLATION, 2, "[:append 1 1] [:append 2 1]|[:r 1 nil] [:r 2 [1]]"},
        {"G-nonadjacent", SNAPSHOT_ISOLATION, 4, "[:w 1 1]|[:w 2 1]|[:r 1 1] [:r 2 nil]|[:r 1 nil] [:r 2 1]"},
        {"G2", SERIALIZABLE, 2, "[:r 1 nil] [:w 2 1]|[:r 2 nil] [:w 1 1]"},
        {"G-single-realtime", STRICT_SERIALIZABLE, 2, "[:w 1 1];[:w 1 2];[:r 1 1]"},
        /* The first transactions are on a cycle of four, and the last on one of three. */
        {"G1c", READ_COMMITTED, 3,
         "[:w 1 1] [:r 4 1]|[:w 2 1] [:r 1 1]|[:w 3 1] [:r 2 1]|[:w 4 1] [:r 3 1]|[:w 5 1] [:r 7 1]|[:w 6 1] [:r 5 1]|[:w 7 1] [:r 6 1]"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_history(cases[i].script);

        json_t *result =
            expect(1, "asynet check h.edn --json --model %s", isolation_names[cases[i].weakest]).json;

        assert_text(result, "anomaly", cases[i].name);
        cr_assert_eq(json_array_size(at(result, "witness")), cases[i].witnesses, "%s", cases[i].script);
        if (cases[i].weakest != READ_UNCOMMITTED)
            expect(0, "asynet check h.edn --model %s", isolation_names[cases[i].weakest + 1]);
    }
}

Test(transactions, a_cycle_is_told_edge_by_edge)
{
    write_history("[:append 1 1] [:append 2 1]|[:r 1 nil] [:r 2 [1]]");

    const char *out = expect(1, "asynet check h.edn --model serializable --html page.html").out;

    assert_contains(out, "T2, by process 1: r 1 [], r 2 [1]\n");
    assert_contains(out, "before T2, which read its 1 in key 2\n");
    assert_contains(out, "before T1, whose 1 in key 1 it did not yet see\n");
}

Test(transactions, a_history_may_lack_invocations_and_have_any_case)
{
    expect(0, "echo '{:process 0 :type :OK :f :TXN :value [[:APPEND :x 1] [:R :y [1]]]}\n"
              "{:process 1 :type :info :value [[:append :z 1]]}\n"
              "{:process 0 :type :ok :value [[:append :y 1] [:r :x [1]]]}' >h.edn");
    assert_text(expect(1, "asynet check h.edn --model serializable --json").json, "anomaly", "G1c");
    expect(0, "asynet check h.edn --model read-uncommitted");
    assert_refused("asynet check h.edn --model strict-serializable", "no order of real time");
    expect(0, "echo '{:process 2 :type :invoke :value []}' >>h.edn");
    assert_refused("asynet check h.edn --model serializable", "line 1 ended one that had not begun");
}

Test(transactions, a_history_that_cannot_be_judged_is_refused)
{
    static const char *const cases[][2] = {
        {"[:w 1 1]|[:w 1 1]", "h.edn:2: 1 is written to key 1 a second time"},
        {"[:w 1 1]|[:append 2 1]", "the keys hold registers"},
        {"[:cas 1 1]", "\"cas\" is no step"},
        {"[:r 1]", "[function key value]"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_history(cases[i][0]);
        assert_refused("asynet check h.edn --model serializable", cases[i][1]);
    }
    assert_refused("asynet check h.edn", "such as --model serializable");
    write_history("![:w 1 1]");
    assert_contains(expect(3, "asynet check h.edn --model serializable").out, "no transaction is ok");
}
