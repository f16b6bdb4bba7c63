#include "tests/support.h"

#define PREPARE \
    "port=$(free_port); head -c 3M /dev/urandom >a; head -c 1M /dev/urandom >b; head -c 32 /dev/urandom | base64 >key\n"

Test(pipe, carries_both_ways_over_a_damaged_link)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"", "--loss 20% --duplicate 5% --reorder 5% --corrupt 5% --delay 2ms"},
        {"[::1]:", "--key-file key --loss 10%"}};

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect(
            0,
            PREPARE
            "unshare -rn bash -c 'ip link set lo up; asynet pipe --listen %1$s7000 %2$s <b >a2 & asynet pipe %1$s7000 %2$s <a >b2 && wait $!' && cmp a a2 && cmp b b2",
            cases[i][0], cases[i][1]);
}

Test(pipe, either_end_may_start_first_and_one_direction_may_end_early)
{
    cr_assert_str_eq(
        expect(
            0, PREPARE
            "mkfifo back; asynet pipe $port <a >answer & sleep 0.5\n"
            "asynet pipe --listen $port <back | { wc -c >count; cat count; } >back && wait $! && cat answer")
            .out,
        "3145728\n");
}

Test(pipe, the_survivor_says_that_its_peer_is_gone)
{
    for (int victim = 0; victim < 2; victim++)
        assert_contains(
            expect(
                3,
                PREPARE
                "rm -f heard; mkfifo open; exec 3<>open; echo hello >&3\n"
                "asynet pipe --listen $port --timeout 3s <open >heard & ends=($!); asynet pipe $port --timeout 3s <open >>heard & ends+=($!)\n"
                "await test -s heard; kill -9 ${ends[%d]}; rm open; wait ${ends[%d]}",
                victim, !victim)
                .err,
            "has been silent for 3000 ms");
}

Test(pipe, an_end_that_gives_up_says_so)
{
    assert_contains(
        expect(3, PREPARE "asynet pipe --listen $port | head -c 1 >first & asynet pipe $port </dev/zero").err,
        "the peer gave up");
}

Test(pipe, strangers_and_wrong_keys_are_counted_and_change_nothing)
{
    struct shell run = expect(
        0, PREPARE
        "asynet pipe --listen $port --key-file key --stats >a2 & echo another key of enough length >other\n"
        "await grep -qi \":$(printf %%04x $port) \" /proc/net/udp; echo junk >/dev/udp/127.0.0.1/$port\n"
        "asynet pipe $port --key-file other --timeout 1s <b; (($? == 3)) && asynet pipe $port --key-file key <a && wait $! && cmp a a2");

    assert_contains(run.err, "do both ends have the same key?");
    cr_assert_null(strstr(run.err, " 0 wrongly keyed"));
    assert_contains(run.err, "wrongly keyed");
}

Test(pipe, a_key_hides_the_data_and_a_recording_cannot_be_played_again)
{
    cr_assert_str_eq(expect(0, PREPARE "python3 \"$DATA/eavesdrop.py\" $port").out,
                     "b'attack at dawn' False\nb'' 3\n");
}

Test(pipe, refuses_to_listen_beyond_loopback_without_a_key)
{
    assert_refused("unshare -rn asynet pipe --listen 0.0.0.0:7000", "--insecure");
    assert_contains(expect(3, "unshare -rn asynet pipe --listen 0.0.0.0:7000 --insecure --timeout 200ms").err,
                    "no peer came");
    assert_refused("echo short >key; asynet pipe --listen 7000 --key-file key", "at least 16 bytes");
    assert_refused("asynet pipe 99999", "is no address");
}

#define TWO_ENDS PREPARE "rm -f heard open; mkfifo open; exec 3<>open; echo hello >&3\n"

Test(pipe, both_ends_hear_that_the_client_restarted)
{
    for (int keyed = 0; keyed < 2; keyed++) {
        struct shell run = expect(
            3,
            TWO_ENDS
            "asynet pipe --listen $port %1$s </dev/null >heard & listener=$!; asynet pipe $port %1$s <open & client=$!\n"
            "await test -s heard; kill -9 $client; wait $client\n"
            "asynet pipe $port %1$s <a; (($? == 3)) && wait $listener",
            keyed ? "--key-file key" : "");

        assert_contains(run.err, "the peer restarted");
        assert_contains(run.err, "the peer gave up");
    }
}

Test(pipe, the_client_hears_that_the_listener_restarted)
{
    for (int keyed = 0; keyed < 2; keyed++)
        assert_contains(
            expect(
                0,
                TWO_ENDS
                "asynet pipe --listen $port %1$s <open >heard & listener=$!; asynet pipe $port %1$s </dev/null >heard & client=$!\n"
                "await test -s heard; kill -9 $listener; wait $listener\n"
                "asynet pipe --listen $port %1$s </dev/null >a2 & wait $client\n"
                "(($? == 3)) && asynet pipe $port %1$s <a && wait $! && cmp a a2",
                keyed ? "--key-file key" : "")
                .err,
            "restarted");
}

Test(pipe, a_second_client_is_no_restart_even_of_a_stopped_one)
{
    expect(
        0, TWO_ENDS
        "asynet pipe --listen $port </dev/null >heard 3>&- & listener=$!; asynet pipe $port <open 3>&- & client=$!\n"
        "await test -s heard; kill -STOP $client; asynet pipe $port --timeout 500ms <a; kill -CONT $client\n"
        "exec 3>&-; wait $client && wait $listener && [[ $(<heard) == hello ]]");
}

Test(pipe, crosses_a_path_whose_mtu_is_small_or_shrinks)
{
    static const char *const inputs[] = {"ip link set lo mtu 1200; cat a b",
                                         "cat a; ip link set lo mtu 576; cat b"};

    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        expect(
            0,
            PREPARE
            "unshare -rn bash -c 'ip link set lo up; asynet pipe --listen 7000 </dev/null >copy & { %s; } | timeout 60 asynet pipe 7000 && wait $!' && cat a b | cmp - copy",
            inputs[i]);
}

/* The listener writes to a FIFO, of which nothing is read before `drain`. */
#define SLOW_READER                                               \
    PREPARE "rm -f slow; mkfifo slow; drain() { cat <&4 >a2; }\n" \
            "asynet pipe --listen $port --timeout %s <%s >slow 2>said & listener=$!; exec 4<slow\n"

Test(pipe, a_slow_reader_is_no_silence_of_the_peer)
{
    expect(0, SLOW_READER "asynet pipe $port <a && sleep 2.5 && drain && wait $listener && cmp a a2", "2s",
           "/dev/null");
}

Test(pipe, an_end_that_fails_writes_out_what_it_acknowledged)
{
    /* The listener's input never ends, so the transfer cannot. */
    static const char *const endings[][3] = {
        {"60s", "kill $client", "the peer gave up"},
        {"2s", "kill -9 $client; sleep 2.5", "has been silent"},
        {"60s", "kill $listener; await grep -q waiting said", "interrupted by SIGTERM"},
    };

    expect(0, "mkfifo open");
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        assert_contains(
            expect(3,
                   "exec 3<>open\n" SLOW_READER
                   "head -c 200000 a >sent; asynet pipe $port <sent & client=$!\n"
                   "await read -t 0 -u 4; sleep 1; %s; wait $client\n"
                   "drain; cmp sent a2 || exit 1; wait $listener; status=$?; cat said; exit $status",
                   endings[i][0], "open", endings[i][1])
                .out,
            endings[i][2]);
}

Test(pipe, a_signal_ends_the_wait_for_a_reader_that_never_reads)
{
    assert_contains(expect(3,
                           SLOW_READER "asynet pipe $port <a && kill $listener; wait $listener; status=$?\n"
                                       "cat said; exit $status",
                           "2s", "/dev/null")
                        .out,
                    "the end of what arrived is lost");
}

Test(pipe, a_closed_standard_stream_is_not_mistaken_for_another_file)
{
    expect(0, PREPARE
           "asynet pipe --listen $port <&- 2>&- >a2 & asynet pipe $port <a >&- && wait $! && cmp a a2");
    assert_contains(expect(3, PREPARE "asynet pipe --listen $port >&- & asynet pipe $port <a; wait $!").err,
                    "cannot write standard output: Bad file descriptor");
    assert_contains(expect(3, "asynet run spanning-tree --net sim --trace t >&-").err,
                    "cannot write the output");
    expect(0, "asynet replay t <&- 2>&-");
}
