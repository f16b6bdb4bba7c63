/* Without the watchdog, each of these would take minutes, or for ever. */
#include "tests/support.h"

/* The bound needs the exact diameter, and a ring that is not known to be one needs a search from every node.
 */
#define ENDLESS_CHECK "spanning-tree -t small-world:60000,2,0 --max-messages 'n*D' --net sim"

Test(time_limit, covers_reading_the_network)
{
    expect(0, "mkfifo never");
    for (const char *const *command = (const char *[]){"run spanning-tree -t", "sweep spanning-tree -t",
                                                       "explore spanning-tree -t", "topology", NULL};
         *command; command++)
        assert_contains(expect(3, "asynet %s - --timeout 50ms <>never", *command).err,
                        "timed out after 50 ms, while preparing the network");
    assert_contains(expect(3, "asynet lab -t ./never --timeout 50ms -- true").err, "timed out after 50 ms");
}

Test(time_limit, covers_reading_a_history)
{
    assert_contains(expect(3, "mkfifo never; asynet check - --timeout 50ms <>never").err,
                    "timed out after 50 ms");
}

Test(time_limit, covers_the_checks)
{
    struct shell run = expect(3, "asynet run " ENDLESS_CHECK " --timeout 500ms --json");

    assert_contains(run.err, "timed out after 500 ms");
    cr_assert_str_empty(run.out);
}

Test(time_limit, covers_writing_the_files_and_leaves_the_old_ones)
{
    struct shell run = expect(
        3,
        "echo old >a.svg; asynet run spanning-tree -t regular:1000,20 --net sim --until 0ms --timeout 400ms --svg a.svg");

    assert_contains(run.err, "timed out after 400 ms");
    cr_assert_str_eq(expect(0, "ls; cat a.svg").out, "a.svg\nold\n");
}

Test(time_limit, a_sweep_goes_on_after_a_run_that_had_to_be_ended)
{
    json_t *results = json_lines(
        expect(
            3,
            "asynet sweep spanning-tree --vary 'topology=ring:3 small-world:60000,2,0 ring:4' --max-messages 'n*D*9' --jobs 1 --timeout 500ms --summary")
            .out);

    assert_contains(text_at(at(results, "1"), "error"), "timed out after 500 ms");
    assert_ok(at(results, "2"));
}

Test(time_limit, a_signal_ends_a_long_computation)
{
    assert_contains(
        expect(3, "asynet run " ENDLESS_CHECK " & await catches_signals $!; sleep 0.3; kill $!; wait $!").err,
        "interrupted by SIGTERM");
}

Test(time_limit, a_signal_ends_the_compiler)
{
    assert_contains(
        expect(3, "asynet new mine; printf '#!/bin/sh\\ntouch begun; exec sleep 600' >slow; chmod +x slow\n"
                  "CC=./slow asynet run ./mine.c & await test -e begun; kill $!; wait $!")
            .err,
        "interrupted by SIGTERM");
}
