/* No output overwrites an input, or another output. */
#include "tests/support.h"

#define RUN "asynet run spanning-tree --net sim"

Test(paths, an_input_is_never_overwritten)
{
    static const char *const commands[] = {
        "asynet run ./m.c --net sim --html m.c",
        "asynet run \"$PWD/m.c\" --net sim --trace sub/../m.c",
        "asynet run ./m.c --net sim --svg symbolic",
        "asynet run ./m.c --net sim --dot hard",
        "asynet explore ./m.c --trace m.c",
        "asynet replay t --html hard",
        "asynet replay t --trace t",
        "asynet view t --html t",
        "asynet view t",
        "asynet view - --svg t <t",
        "asynet check h.jsonl --html h.jsonl",
        "asynet run spanning-tree --net sim -t my.csv --trace my.csv",
        "asynet topology my.csv -o ./my.csv",
        "asynet topology -t my.csv --svg my.csv",
        "asynet run kv-store --net sim --set script=@my.csv --history my.csv",
        "asynet node spanning-tree --rank 0/1 --coordinator 7000 --key-file key --trace key",
        "asynet run --exec 'python3 \"my node.py\"' --workload echo --trace 'my node.py'",
        "asynet run --exec \"cd . && sh -c 'cat key'\" --workload echo --trace key",
        "PATH=$PWD/sub:$PATH asynet run --exec n0.log --workload echo --logs sub",
        "asynet sweep spanning-tree -t my.csv --csv my.csv",
        "asynet sweep spanning-tree --vary 'topology=ring:4 my.csv' --svg my.csv",
        "asynet sweep --vary algorithm=spanning-tree,./m.c --csv m.c",
    };

    expect(
        0,
        "asynet new m && asynet run ./m.c --net sim --trace t && asynet topology ring:4 -o my.csv &&\n"
        "asynet run shared-memory --net sim --history h.jsonl && head -c 32 /dev/urandom | base64 >key &&\n"
        "mkdir sub && echo program | tee 'my node.py' >sub/n0.log && ln -s m.c symbolic && ln m.c hard && ln -s t t.html");

    const char *fingerprint = "find . -type f | sort | xargs -d '\\n' cksum",
               *before = expect(0, "%s", fingerprint).out;

    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_refused(commands[i], "which this command reads");
    cr_assert_str_eq(expect(0, "%s", fingerprint).out, before);
}

Test(paths, other_work_is_never_overwritten)
{
    static const char *const commands[][2] = {
        {RUN " --html k.h", "source code"},
        {RUN " --svg link", "source code"},
        {RUN " --history M.C", "source code"},
        {"asynet view t --html k.h", "source code"},
        {"asynet run --exec 'python3 -m b' --workload echo --trace b.py", "source code"},
        {"asynet check --html *.edn", "a history"},
        {"asynet check --html *.txt", "a text"},
        {"asynet sweep spanning-tree --csv g.gml", "a topology"},
        {"asynet topology ring:4 --format csv -o b.py", "source code"},
    };
    const char *files = "k.h M.C b.py 1.edn 2.edn 1.txt 2.txt g.gml";

    expect(0, RUN " --trace t && echo work | tee %s && ln -s k.h link", files);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_refused(commands[i][0], text("would overwrite what seems to be %s", commands[i][1]));
    cr_assert_str_eq(expect(0, "sort -u %s", files).out, "work\n");
}

Test(paths, a_command_may_run_again_onto_its_output_whatever_the_name)
{
    expect(
        0,
        "touch t.c && for round in 1 2; do\n"
        "asynet run kv-store --net sim --trace t.c --history h.edn --html p.txt --svg s.xml --dot d.txt &&\n"
        "asynet sweep spanning-tree --vary delay=1ms,2ms --csv c.log --svg c.png || exit; done");
    expect(0, "for format in {edges,csv,dot,gml,graphml,json}; do for graph in ring:3 ring:4; do\n"
              "asynet topology $graph --format $format -o $format.log || exit; done; done");
    expect(0, "echo old | tee old.html old.jsonl old && " RUN " --html old.html --trace old.jsonl --svg old");
    expect(0, "{ echo title; " RUN " --svg -; } >both.txt");
}

Test(paths, two_outputs_never_share_a_file)
{
    assert_refused(RUN " --trace a --html ./a", "--trace and --html both name");
    assert_refused("ln -s . here; " RUN " --svg a --dot here/a", "both name");
    assert_refused(RUN " --svg - --dot -", "both name");
    assert_refused("asynet sweep spanning-tree --csv a --svg ./a", "both name");
    assert_refused("asynet topology ring:4 -o a.dot --dot a.dot", "both name");
    assert_refused("mkdir logs; asynet run --exec cat --workload echo --logs logs --trace logs/n1.log",
                   "both name");
    assert_refused(RUN " --trace a --json >a", "standard output");
}

Test(paths, harmless_names_stay_allowed)
{
    expect(0, RUN " --trace /dev/null --svg /dev/null");
    expect(0, RUN " --trace spanning-tree && " RUN " --trace spanning-tree");
    expect(0, "asynet view spanning-tree --svg /dev/stdout >picture && grep -q '<svg' picture");
    expect(0, "asynet view - --dot - <spanning-tree");
}

Test(paths, an_option_is_no_value)
{
    assert_refused(RUN " --trace --json", "--trace needs a value, but --json follows it");
    assert_refused(RUN " --html -t ring:4", "--html needs a value");
    assert_refused(RUN " --svg --jsno", "--svg needs a value");
    cr_assert_str_empty(expect(0, "ls").out);
    expect(0, RUN " --trace=--json && test -s ./--json");
    assert_integer(expect(0, "asynet run aggregate -t line:2 --net sim --inputs -1,-2 --json").json,
                   "nodes.1.input", -2);
}
