#include "history/formats/files.h"

#include <string.h>

#include "tests/history/support.h"

#define WRITE_1 "INFO  jepsen.util - 0\t:invoke\t:write\t1\nINFO  jepsen.util - 0\t:ok\t:write\t1\n"

/* "holds" or "violated", or why the file is refused. */
static const char *judge(const char *bytes, const char *initial)
{
    struct history history = {0};
    struct history_doubts doubts;
    struct failure failure;
    const char *answer;

    if (history_read(&history, &(struct history_file){"h", bytes, strlen(bytes), initial}, &doubts,
                     &failure)) {
        struct history_result result =
            history_check(&history, HISTORY_LINEARIZABLE, (struct history_budget){0});

        answer = history_verdict_names[result.verdict];
        history_result_free(&result);
    } else {
        answer = text("%s", failure.text);
    }
    history_free(&history);
    return answer;
}

static const char *edn_operation(const char *function, const char *asked, const char *told)
{
    return text(
        "{:process 0 :type :invoke :f :%1$s :value %2$s}\n{:process 0 :type :ok :f :%1$s :value %3$s}\n",
        function, asked, told);
}

static const char *json_operation(const char *function, const char *value)
{
    const char *start = text("{\"process\":0,\"f\":\"%s\",\"value\":%s,\"type\":", function, value);

    return text("%1$s\"invoke\"}\n%1$s\"ok\"}\n", start);
}

static void assert_edn_pair(const char *const pair[2], const char *expected)
{
    const char *answer = judge(
        text("%s%s", edn_operation("write", pair[0], pair[0]), edn_operation("read", "nil", pair[1])), NULL);

    cr_assert_str_eq(answer, expected, "%s and %s: %s", pair[0], pair[1], answer);
}

Test(history_files, equal_values_of_edn_may_be_written_in_any_way)
{
    static const char *const pairs[][2] = {
        {"{:a 1 :b 2}", "{:b 2, :a 1}"},
        {"#{1 #{2 3}}", "#{#{3 2} 1}"},
        {"(1 2)", "[1 #_3 2]"},
        {"1N", "+1"},
        {"-0", "0"},
        {"0x10", "16"},
        {"-0XfFN", "-255"},
        {"2r101", "36r5"},
        {"1.50", "15e-1"},
        {"100M", "1.0E+2M"},
        {"0.50M", "5e-1M"},
        {"-2/4", "-1/2"},
        {"4/2", "2"},
        {"##Inf", "##Inf"},
        {"\\u0041", "\\A"},
        {"\\u000a", "\\newline"},
        {"[\\] \\\" \\;]", "[\\u005d \\u0022 \\u003b]"},
        {"\"\\u00e9\\ud83d\\ude00\"", "\"é😀\""},
        {"\"a\\tb\"", "\"a\tb\""},
        {"#:a{:b 1 :_/c 2 :d/e 3}", "{:a/b 1 :c 2 :d/e 3}"},
        {"#my.Record{:a 1 :b 2}", "#my.Record {:b 2 :a 1}"},
        {"#uuid \"AB-01\"", "#uuid \"ab-01\""},
        {"#inst \"2026-01-01T01:00:00.50+01:00\"", "#inst \"2026-01-01T00:00:00.5Z\""},
        {"#_ #_ 1 2 3", "3"},
    };

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_edn_pair(pairs[i], "holds");
}

Test(history_files, different_values_of_edn_stay_different)
{
    static const char *const pairs[][2] = {
        {"1", "\"1\""},
        {"1", "1.0"},
        {"0x10", "10"},
        {"0x1g", "1"},
        {"2r12", "1"},
        {"0x10000000000000000", "0x10000000000000001"},
        {"1.5", "1.5M"},
        {":a", "\":a\""},
        {"a", "\"a\""},
        {"\\a", "\"a\""},
        {"nil", "\"nil\""},
        {"nil", "\"\""},
        {"true", "\"true\""},
        {"[1 2]", "[2 1]"},
        {"[1 2]", "#{1 2}"},
        {"[1 2]", "{1 2}"},
        {"{1 2 3 4}", "{1 4 3 2}"},
        {"[\"a b\"]", "[\"a\" \"b\"]"},
        {"[\"a\\\" \\\"b\"]", "[\"a\" \"b\"]"},
        {"##Inf", "##-Inf"},
        {"\"\\r\"", "\"r\""},
        {"\"a\\u0000b\"", "\"a\\u0000c\""},
        {"#a/x 1", "#a/y 1"},
        {"#:a{:b 1}", "{:b 1}"},
        {"9007199254740993", "9007199254740992"},
        {"0.1", "0.10000000000000002"},
        {"1.00000000000000000001M", "1M"},
    };

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_edn_pair(pairs[i], "violated");
}

Test(history_files, json_has_one_kind_of_number_and_asynet_writes_it_as_a_string)
{
    static const char *const cases[][3] = {
        {"1", "\"1\"", "holds"},
        {"1", "1.0", "holds"},
        {"{\"a\":1,\"b\":2}", "{\"b\":2,\"a\":1}", "holds"},
        {"[\"a b\"]", "[\"a\",\"b\"]", "violated"},
        {"\"[1]\"", "[1]", "violated"},
        {"true", "\"true\"", "violated"},
        {"{}", "\"{}\"", "violated"},
        {"\"true\"", "\"true\"", "holds"},
        {"[null]", "[\"nil\"]", "violated"},
        {"\"1.0\"", "\"1\"", "violated"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_str_eq(
            judge(text("%s%s", json_operation("write", cases[i][0]), json_operation("read", cases[i][1])),
                  NULL),
            cases[i][2], "%s", cases[i][0]);
}

Test(history_files, an_initial_value_is_read_as_the_history_would_write_it)
{
    static const char *const cases[][3] = {
        {"0", "0N", "holds"},
        {"\"0\"", "0", "violated"},
        {"\"0\"", "\"0\"", "holds"},
        {"\"two words\"", "two words", "holds"},
        {"symbol", "symbol", "holds"},
        {"\"\"", "", "holds"},
        {"{:a 1 :b 2}", "{:b 2 :a 1}", "holds"},
        {"nil", "nil", "holds"},
        {"nil", "0", "violated"},
        {"0", "[0", "--initial [0: a [ is not closed"},
        {"0", "[0] 1", "more than one value"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(judge(edn_operation("read", "nil", cases[i][0]), cases[i][1]), cases[i][2]);
    cr_assert_str_eq(judge(json_operation("read", "\"1.50\""), "1.50"), "holds");
    cr_assert_str_eq(judge(json_operation("read", "{\"a\":1}"), "{\"a\": 1}"), "holds");
    cr_assert_str_eq(judge(json_operation("read", "null"), "null"), "holds");
}

Test(history_files, keys_are_found_without_a_read)
{
    const char *write = edn_operation("write", "[1 5]", "[1 5]");

    cr_assert_str_eq(judge(text("%s%s", write, edn_operation("cas", "[1 [5 6]]", "[1 [5 6]]")), NULL),
                     "holds");
    cr_assert_str_eq(judge(text("%s%s", write, edn_operation("cas", "[2 [5 6]]", "[2 [5 6]]")), NULL),
                     "violated");
}

Test(history_files, every_layout_of_a_log_tells_its_operations)
{
    static const char *const starts[] = {
        "",
        "INFO  jepsen.util - ",
        "INFO [2019-04-01 11:25:23,760] jepsen worker 3 - jepsen.util ",
        "2026-07-30 10:00:00,001{GMT}\tINFO\t[jepsen worker 0] jepsen.print: ",
        "[main] INFO my.own.logger - ",
        "control_1  | INFO  jepsen.util - ",
    };

    for (size_t i = 0; i < COUNT_OF(starts); i++)
        for (int read = 1; read <= 2; read++)
            cr_assert_str_eq(judge(text("%1$s0 :invoke :write 1\r\n%1$s0\t:ok\t:write\t1\r\n\r\n"
                                        "%1$s1 :invoke :read nil\r\n%1$s1 :ok :read %2$d",
                                        starts[i], read),
                                   NULL),
                             read == 1 ? "holds" : "violated", "%s", starts[i]);
}

Test(history_files, no_word_of_a_value_in_a_log_is_dropped)
{
    static const char *const cases[][3] = {
        {"\thello world", "\thello world ", "holds"},
        {"\thello world", "\thello there", "violated"},
        {"\thello world", "\thello", "violated"},
        {"\ta;b", "\ta;c", "violated"},
        {"\ta,b", "\ta,c", "violated"},
        {"\thello world", "\thello world\tan error", "holds"},
        {"\thello world", "\thello world\nagain", "h:5: this is no event"},
        {" 1", " 1\tan error", "holds"},
        {" 1", " 1 ; a comment", "holds"},
        {" 1", " 1 2", "h:4: 1 2 is more than one value"},
        {"\t1", "\t1,5", "h:4: 1,5 is more than one value"},
        {" hello world", " hello there", "h:1: hello world is more than one value"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            judge(text("0 :invoke :write%1$s\n0 :ok :write%1$s\n1 :invoke :read nil\n1 :ok :read%2$s\n"
                       "2 :invoke :read nil\n2 :fail :read nil timed out\n",
                       cases[i][0], cases[i][1]),
                  NULL),
            cases[i][2]);
}

Test(history_files, a_log_may_hold_other_messages)
{
    static const char *const messages[] = {
        "INFO  jepsen.util - 3 nodes are up\n",
        "INFO  jepsen.util - :nemesis\t:info\t:read\tnil\n",
        "INFO  jepsen.core - {:count 3 :fail 0 :last\n {:process 0 :f :read :type :ok :value 9}}\n",
        "WARN  jepsen.db - gave up on 1 :invoke :read nil\n",
        "INFO  jepsen.core - Run complete, writing\nThe prefix was:\n1\t:invoke\t:read\tnil\n1\t:ok\t:read\t9\n",
    };

    for (size_t i = 0; i < COUNT_OF(messages); i++)
        cr_assert_str_eq(judge(text("Picked up JAVA_OPTIONS\n" WRITE_1 "%s", messages[i]), NULL), "holds",
                         "%s", messages[i]);
}

Test(history_files, what_may_be_an_operation_is_never_passed_over)
{
    static const char *const lines[] = {
        "INFO  jepsen.util - 1\t:invke\t:read\tnil",
        "INFO  jepsen.util - 1 :invoke :read",
        "INFO  jepsen.util - 1",
        "INFO  jepsen.util - ",
        "INFO  jepsen.util - :invoke :read nil",
        "INFO  jepsen.util - x :invoke :add 1",
        "INFO  jepsen.util - 1 :invoke :write [1",
        "INFO  jepsen.util - 1 :invoke :write 1\033[0m",
        "INFO  jepsen.util:1 :invoke :read nil",
        "INFO  jepsen.utl - 1 :invoke :read nil",
        "INFO  jepsen.util - 1 :invoke :read nil INFO  jepsen.util - 1 :ok :read 9",
        "INFO  jepsen.util - {:process 1 :type :invoke :f :read} {:process 1 :type :ok :f :read :value 9}",
        "1\t:invoke\t:read\tnil",
        "til - 1 :invoke :read nil",
        ":invoke :read nil",
        "oke\t:read\tnil",
    };

    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const char *answer = judge(text(WRITE_1 "INFO  jepsen.db - a message\n%s\n", lines[i]), NULL);

        cr_assert(strstr(answer, "h:4: "), "%s: %s", lines[i], answer);
    }
}

Test(history_files, refuses_what_it_would_misread)
{
    const char *begin = "INFO  jepsen.core - Relative time begins now\n";
    const char *const cases[][2] = {
        {text("%1$s" WRITE_1 "%1$s" WRITE_1, begin), "h:5: this operation belongs to a second run"},
        {text("%s{\"asynet\":\"history\",\"format\":1}", json_operation("write", "1")),
         "h:3: a second history"},
        {"process,type,f,value\n0,invoke,read,nil\n", "h:1: this is no event"},
        {"{:process 0 :type :invoke :f :write :value 1 :value 2}", "has its value twice"},
        {"{:process 0 :type :invoke :op :write :value 1}", "(ignored members: \"op\")"},
        {"{:process 0 :type :invoke :f :append :key 1 :value [1]}", "appends join texts"},
        {edn_operation("cas", "[nil 1]", "[nil 2]"), "acknowledges 2, but line 1 asked for 1"},
        {edn_operation("cas", "[nil 1]", "false"), "ends with the type fail"},
        {text("%s%s", edn_operation("write", "1", "1"), edn_operation("read", "[1 nil]", "[1 1]")),
         "h:1: other operations name a key"},
        {text("%s#_", edn_operation("write", "1", "1")), "h:3: a value is missing"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(judge(cases[i][0], NULL), cases[i][1]);
}
