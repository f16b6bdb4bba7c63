#include "tests/support.h"

#define OPENING "asynet run spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms --net sim"

Test(watch, the_watch_refuses_a_trace_with_a_step_missing)
{
    assert_refused(OPENING " --trace t >&2; grep -v '\"step\":3}' t >holed; asynet view holed --watch >&2",
                   "step 3 should be here");
}

Test(watch, the_live_view_prints_plain_lines_into_a_pipe)
{
    const char *out = expect(0, OPENING " --watch | cat").out;

    assert_contains(out, "50 ms  5 receives search from 4\n");
    cr_assert_null(strchr(out, '\033'));
    assert_ok(expect(0, OPENING " --watch --json").json);
}

Test(watch, the_live_view_draws_in_place_and_leaves_the_terminal_alone)
{
    const char *screen =
        expect(
            0,
            "tmux() { command tmux -u -S socket \"$@\"; }; shows() { tmux capture-pane -p -e >screen; grep -q \"$1\" screen; }\n"
            "tmux new-session -d -x 80 -y 60 \"trap : INT; stty -g >before; NO_COLOR=1 " OPENING
            " --watch --speed 0.01; stty -g >after; echo over; sleep 60\"\n"
            "await shows '1 has parent = 0' && tmux send-keys C-c && await shows over; tmux display -p '#{cursor_flag}#{alternate_on}'; tmux kill-server\n"
            "cmp before after && grep -c 'spanning-tree on' screen && cat screen")
            .out;

    cr_assert_eq(strncmp(screen, "10\n1\n", 5), 0, "%s", screen);
    assert_contains(screen, "in flight");
    assert_contains(screen, "●");
    assert_contains(screen, "interrupted by Ctrl-C");
    cr_assert_null(strchr(screen, '\033'));
}

Test(watch, an_ordinary_user_watches_namespaces_on_a_terminal)
{
    const char *screen =
        expect(
            0,
            "as_ordinary_user; export -f asynet unprivileged; TERM=xterm SHELL=$BASH script -qec 'asynet run spanning-tree "
            "-t random:8,0.4 --net netns --watch --svg tree.svg' /dev/null")
            .out;

    assert_contains(screen, "in flight");
    assert_contains(screen, "8 namespaces");
}

/* The messages pass the delays, and begin and end at the names, all in one row. */
Test(watch, no_message_covers_a_label)
{
    expect(0,
           "asynet run floodmax -t line:3 --delay 250ms --net sim --trace t &&"
           "NO_COLOR=1 TERM=xterm script -qec 'asynet view t --watch --speed 0.5' /dev/null | grep ● >rows");
    cr_assert_str_eq(shell("grep -v '^ *0.*250 ms.*1.*250 ms.*2' rows").out, "");
}
