#include <stdlib.h>

#include "tests/support.h"

Test(usage, bad_input_exits_with_2_and_names_the_cause)
{
    static const char *const cases[][2] = {
        {"run spaning-tree", "did you mean spanning-tree?"},
        {"run spanning-tree --delay 10", "has no unit"},
        {"run spanning-tree --loss 150%", "outside 0% to 100%"},
        {"run spanning-tree --link 0-3:delay=1ms", "no link 0-3"},
        {"run spanning-tree -t a-b,c-d", "disconnected"},
        {"run spanning-tree -t grid:100x100", "--net sim"},
        {"run spanning-tree --directed", "needs an undirected graph"},
        {"run floodmax -t a-b,b-c --directed", "strongly connected"},
        {"run ring-election -t star:5", "needs a ring"},
        {"run paxos -t ring:5", "needs a complete graph"},
        {"run spanning-tree --at '1ms crash 9'", "no node \"9\""},
        {"run spanning-tree --at 'round 2 crash 1'", "has no rounds"},
        {"run spanning-tree --dealy 1ms", "the nearest is --delay"},
        {"run spanning-tree --net sim --trace nowhere/t.jsonl", "cannot write"},
        {"run spanning-tree --net sim --history h", "has no clients"},
        {"run spanning-tree --net sim -t grid:60x60 --svg s.svg", "a picture takes at most"},
        {"rnu", "did you mean run?"},
        {"exec 0 -- true", "inside a lab"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(text("asynet %s", cases[i][0]), cases[i][1]);
    cr_assert_str_empty(expect(0, "ls").out);
}

Test(usage, a_run_too_large_for_memory_is_told_before_it_starts)
{
    assert_contains(expect(3, "asynet run logical-clocks -t ring:1000000 --net sim").err, "GB of memory");
}

Test(usage, the_opening_example_answers_first_and_then_says_why)
{
    const char *out =
        expect(0, "asynet run spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms --net sim").out;

    assert_contains(out, "Not breadth-first: 0-1-2-3-4-5 (50 ms) beat the link 0-5 (200 ms).");
    assert_contains(out, "7 = 2m - (n - 1)");
    cr_assert_leq(
        strtol(expect(0, "asynet run spanning-tree -t grid:100x100 --net sim | wc -l").out, NULL, 10), 30);
}

Test(usage, help_and_the_list_name_everything)
{
    assert_contains(expect(0, "asynet --help").out, "explore ALGORITHM");
    assert_contains(expect(0, "asynet sweep --help").out, "--vary");
    assert_contains(expect(0, "asynet --version").out, "asynet " ASYNET_VERSION);
    assert_text(at(expect(0, "asynet list --json").json, "0"), "name", catalogue_at(0, NULL)->name);
}

Test(usage, names_stay_text_in_the_terminal)
{
    const char *out = expect(0, "asynet run spanning-tree -t $'a-\\e[2Jb' --net sim --watch").out;

    assert_contains(out, "[2Jb");
    cr_assert_null(strchr(out, '\033'));
}
