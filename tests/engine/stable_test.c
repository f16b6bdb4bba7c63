#include "tests/support.h"

#define COPY "cp \"$DATA/diary.c\" \"$DATA/python/diary.py\" .\n"

/* Node 0 dies within its first step. Node 1 has a life that ends before it starts. */
#define FAULTS                                                                        \
    "--at '0ms crash 0 after 2 sends' --at '300ms restart 0' --at '300ms restart 1' " \
    "--at '300ms restart 1' --at '600ms restart 1'"

static void assert_kept(const json_t *result)
{
    assert_integer(result, "nodes.0.lives", 2);
    assert_integer(result, "nodes.0.before", 2);
    assert_integer(result, "nodes.0.after", 1);
    cr_assert_eq(json_array_size(at(result, "nodes.0.told")), 2);
    assert_integer(result, "nodes.1.restarts", 3);
    assert_integer(result, "nodes.1.lives", 3);
    assert_integer(result, "nodes.1.after", 3);
    assert_integer(result, "nodes.1.heard", 0);
    assert_integer(result, "nodes.2.heard", 3);
    cr_assert_eq(json_array_size(at(result, "nodes.1.log")), 3);
    assert_text(json_array_get(at(result, "nodes.1.log"), 0), "word", "born");
}

/* In a real run the launcher takes each step again, and fails if the process read anything else from its
 * disk. */
Test(stable, every_network_and_both_languages_keep_what_was_assigned_before_the_last_send)
{
    expect(0, COPY);
    for (const char *const *file = (const char *[]){"./diary.c", "./diary.py", NULL}; *file; file++)
        for (const char *const *net = (const char *[]){"sim", "udp", "netns", NULL}; *net; net++) {
            assert_kept(
                expect(0, "asynet run %s --net %s " FAULTS " --trace t --json | tee r", *file, *net).json);
            expect(0, "asynet replay t --json | cmp - r");
        }
}

Test(stable, ranks_keep_the_same)
{
    assert_kept(expect(0, COPY "port=$(free_port); rank() { asynet node ./diary.c " FAULTS
                               " --json --coordinator $port --rank $1; }\n"
                               "rank 1/2 & rank 0/2 && wait $!")
                    .json);
}

Test(stable, a_process_that_is_killed_while_stopped_leaves_its_fields_too)
{
    json_t *result =
        expect(0, COPY "asynet run ./diary.c --net udp --at '300ms pause 1' --at '400ms restart 1' --json")
            .json;

    assert_integer(result, "nodes.1.lives", 2);
    assert_integer(result, "nodes.1.after", 3);
}

Test(stable, a_setting_decides_for_the_fields_that_ask_it)
{
    const char *run = COPY "asynet run ./diary.c --net udp --at '200ms restart 1' --json";
    json_t *without = expect(0, "%s --set stable=no", run).json;

    assert_integer(expect(0, "%s", run).json, "nodes.1.optional", 2);
    assert_integer(without, "nodes.1.optional", 1);
    assert_integer(without, "nodes.1.lives", 2);
}

Test(stable, the_trace_tells_what_a_restart_kept_and_lost)
{
    for (const char *const *file = (const char *[]){"./diary.c --set stable=no", "./diary.py", NULL}; *file;
         file++) {
        json_t *lines = json_lines(
            expect(0, COPY "asynet run %s --net sim --at '300ms restart 1' --trace t >/dev/null; cat t",
                   *file)
                .out);
        size_t line = 1;

        cr_assert_eq(json_array_size(at(json_array_get(lines, 0), "looks.stable")), 5);
        while (line < json_array_size(lines) && !flag_at(json_array_get(lines, line), "recovered"))
            line++;

        const json_t *recovered = json_array_get(lines, line), *heard = at(recovered, "state.heard");

        assert_text(json_array_get(lines, line - 1), "event", "start");
        assert_integer(recovered, "state.lives", 1);
        cr_assert(json_is_null(heard) || integer(recovered, "state.heard") == 0);
        assert_integer(json_array_get(lines, line + 1), "state.lives", 2);
    }
}

Test(stable, refuses_what_cannot_be_stable)
{
    assert_refused("sed 's/life, ASYNET_INT/&, .stable = true/' \"$DATA/diary.c\" >a.c; asynet run ./a.c",
                   "\"life\" is stable, which only a field at the top");
    assert_refused("sed '/\\.settings =/d' \"$DATA/diary.c\" >b.c; asynet run ./b.c",
                   "no bool setting is called stable");
    assert_refused("sed 's/(\"lives\"/(\"life\"/' \"$DATA/python/diary.py\" >c.py; asynet run ./c.py",
                   "stable names 'life', which is no attribute");
}

Test(stable, an_attribute_without_a_first_value_is_not_sent_to_start)
{
    assert_contains(expect(3, "cat >voter.py <<'END'\n"
                              "from asynet import Node\n"
                              "class Voter(Node):\n"
                              "    stable = ('term',)\n"
                              "    def start(self):\n"
                              "        self.term += 1\n"
                              "END\n"
                              "asynet run ./voter.py --net sim")
                        .err,
                    "give it a first value in the class's body");
}
