/* The lab as a test bench: services, faults, and how it all ends. */
#include "tests/netns/labs.h"

Test(bench, the_command_waits_until_the_services_are_ready)
{
    expect(
        0, LAB
        "-t line:3 --logs logs --pcap traffic --service '0,n2=sleep 0.3; echo up; touch $ASYNET_FOLDER/up; exec sleep 99'"
        " --service '2=echo $ASYNET_ADDRESS >&2; exec sleep 99' --ready 'test -e $ASYNET_FOLDER/up'" SCRIPT(
            "asynet exec 0,2 -- sh -c 'test -e $ASYNET_FOLDER/up'; await reaches n2"));
    cr_assert_str_eq(expect(0, "cd logs; grep . *.log").out, "n0.log:up\nn2.2.log:10.0.0.3\nn2.log:up\n");
    assert_contains(expect(0, "tcpdump -nr - <traffic/n1.pcap").out, "10.0.0.3 > 10.0.0.1: ICMP echo reply");
}

Test(bench, fails_if_a_service_dies_or_time_runs_out)
{
    const char *death = expect(3, LAB "-t a-b --service 'b=seq 20; exit 5' -- sleep 99").err;

    assert_contains(death, "`seq 20; exit 5` of node b exited with status 5");
    assert_contains(death, "| 19\n  | 20\n");
    assert_contains(expect(3, LAB "-t a-b --service all=true -- sleep 99").err, "in the foreground");
    assert_contains(expect(3, LAB "-t a-b --timeout 200ms -- sleep 99").err, "--timeout 200 ms ran out");
    assert_contains(expect(3, LAB "-t a-b --timeout 200ms --ready false -- touch ran").err,
                    "had not succeeded in node a");
    expect(1, "test -e ran");
}

Test(bench, shows_what_a_service_last_wrote)
{
    assert_contains(
        expect(3, LAB "-t a-b --service 'a=seq 99999; printf \"x\\0y\\nlast\"; false' -- sleep 99").err,
        "| 99999\n  | x?y\n  | last\n");
    assert_contains(
        expect(3, LAB "-t a-b --service 'b=echo cannot bind; sleep 99' --ready false --timeout 2s -- true")
            .err,
        "| cannot bind\n");
}

Test(bench, a_log_holds_all_that_a_service_wrote)
{
    expect(0, LAB "-t a-b --logs logs --ready 'test -e up' --service 'a=echo first; echo second >/dev/stderr;"
                  " trap \"seq 99999; exit\" TERM; touch up; sleep 99 & wait' -- true &&"
                  " (echo first; echo second; seq 99999) | cmp - logs/a.log");
    assert_contains(
        expect(3, "ln -sf /dev/full logs/a.log; asynet lab -t a-b --logs logs --service a=yes -- sleep 99")
            .err,
        "cannot write logs/a.log: No space left");
}

Test(bench, without_logs_a_flood_of_output_takes_no_room)
{
    expect(0,
           LAB "-t a-b --service 'a=head -c 9M /dev/zero; touch up; sleep 99' --ready 'test -e up'" SCRIPT(
               "keeper=${ASYNET_LAB%%/*}; [[ -d $keeper && -z $(find -L $keeper -maxdepth 1 -size 9M) ]]"));
}

Test(bench, faults_reach_all_that_a_service_started_and_spare_its_folder)
{
    expect(
        0, LAB
        "-t line:2 --service 'all=echo life >>$ASYNET_FOLDER/lives; (setsid sleep 9$ASYNET_NUMBER &); exec sleep 99'" SCRIPT(
            "is() { [[ $(pgrep -c -r $1 -fx \"sleep $2\") == $3 ]]; }; await is S 90 1; await is S 91 1\n"
            "asynet fault pause 0; await is T 90 1; await is T 99 1; is S 91 1\n"
            "asynet fault resume 0; await is S 90 1\n"
            "asynet fault crash 0; is R,S,T 90 0; is R,S,T 99 1; await reaches n1\n"
            "asynet fault restart 0; await is S 90 1; [[ $(wc -l <$ASYNET_FOLDER/lives) == 2 ]]"));
}

Test(bench, healing_restores_each_links_own_settings)
{
    json_t *lists = json_lines(
        expect(0,
               LAB "-t ring:3 --delay 1ms --link 0-2:loss=5%% --at '0ms partition 0/1,2' --logs logs" SCRIPT(
                   "if reaches n1; then exit 1; fi; asynet link 0-1:delay=3ms --json; asynet fault heal\n"
                   "await reaches n1; asynet link --json"))
            .out);

    assert_integer(lists, "0.0.cut", true);
    cr_assert_null(at(lists, "0.1.cut"));
    cr_assert_null(at(lists, "1.0.cut"));
    assert_integer(lists, "1.0.delay_ms", 3);
    cr_assert_float_eq(json_number_value(at(lists, "1.2.loss")), 0.05, 1e-9);
    cr_assert_str_eq(expect(0, "sed -E 's/^[-0-9T:.]+Z\t[0-9]+ms //' logs/faults.txt").out,
                     "partition 0/1,2\nlink 0-1:delay=3ms\nheal\n");
}

Test(bench, a_fault_takes_names_or_host_names)
{
    const char *links =
        expect(
            0,
            LAB "-t '\"New York\"-b,b-c'" SCRIPT(
                "asynet fault partition new-york; asynet link\n"
                "asynet fault 'partition \"New York\",b'; asynet link") " | sed 's/.*  cut$/cut/; t; s/.*/up/'")
            .out;

    cr_assert_str_eq(links, "cut\nup\nup\ncut\n");
}

Test(bench, a_name_may_hold_a_space_or_be_all)
{
    expect(0, LAB "-t '\"New York\"-all' --logs logs --service 'all=sleep 99' --service '\"all\"=sleep 99'"
                  " -- asynet fault crash 'New York'");
    cr_assert_str_eq(expect(0, "LC_ALL=C ls logs").out, "all.2.log\nall.log\nfaults.txt\nnew-york.log\n");
}

Test(bench, says_if_it_ends_before_a_planned_fault)
{
    assert_contains(
        expect(0, LAB "-t a-b --at '0ms down a-b' --at '900s heal' --at '800s up a-b' -- true").err,
        "ended before 2 faults of --at, beginning with '800s up a-b'");
    cr_assert_str_empty(expect(0, LAB "-t a-b --at '0ms down a-b' -- true").err);
}

Test(bench, a_refusal_leaves_the_folders_as_they_were)
{
    expect(0, "mkdir -p old/b.log; echo kept >old/a.log");
    assert_refused("asynet lab -t a-b --service all=cat --logs old -- true", "Is a directory");
    assert_refused("asynet lab -t a-b --service a=cat --logs old --pcap no/such -- true", "cannot write");
    assert_refused("asynet lab -t a-b --logs new --pcap no/such -- true", "cannot write");
    cr_assert_str_eq(expect(0, "test ! -e new && ls old && cat old/a.log").out, "a.log\nb.log\nkept\n");
    expect(0, "asynet lab -t a-b --service 'a=sleep 99' --logs old -- true && test ! -s old/a.log");
}

Test(bench, the_nemesis_follows_the_seed_and_strikes_only_services)
{
    const char *plans[3];

    for (int i = 0; i < 3; i++)
        plans[i] =
            expect(
                0,
                LAB
                "-t complete:5 --service '1,2,3=exec sleep 99' --nemesis crash,pause,partition --seed %d"
                " --nemesis-interval 10ms --logs logs" SCRIPT(
                    "await grep -qzP '(.*\\n){30}' logs/faults.txt") " && head -30 logs/faults.txt | cut -d' ' -f2-",
                i / 2)
                .out;
    cr_assert_str_eq(plans[0], plans[1]);
    cr_assert_str_neq(plans[0], plans[2]);
    assert_contains(plans[0], "restart ");
    cr_assert_null(strpbrk(plans[0], "04"), "%s", plans[0]);
}

Test(bench, prints_what_the_nemesis_did_as_options_that_do_it_again)
{
    expect(0, LAB "-t ring:4 --nemesis partition --nemesis-interval 20ms --logs drawn 2>report" SCRIPT(
                  "await grep -q heal drawn/faults.txt"));
    expect(
        0,
        "mapfile -t options < <(sed -n 's/^Nemesis://p' report | xargs -n 1);" LAB
        "-t ring:4 --logs again \"${options[@]}\"" SCRIPT(
            "same() { cmp -s <(cut -d' ' -f2- drawn/faults.txt) <(cut -d' ' -f2- again/faults.txt); }; await same"));
}

Test(bench, every_ending_lets_traps_run)
{
    const char *lab =
        "rm -f *.*; asynet lab -t line:2 --ready 'test -e $ASYNET_HOST.up'"
        " --service 'all=trap \"sleep 0.1; touch $ASYNET_HOST.end; exit\" TERM; touch $ASYNET_HOST.up; sleep 99 & wait'";

    expect(0, "%s --at '0ms pause 1' -- true && ls n0.end n1.end", lab);
    expect(0,
           "%s -- sh -c 'trap \"touch script.end; exit\" TERM; touch script.up; sleep 99 & wait' &\n"
           "await test -e script.up; kill $!; wait $!; [[ $? == 143 ]] && ls n0.end n1.end script.end",
           lab);
}

Test(bench, no_ending_leaves_a_service_behind)
{
    const char *lab =
        "rm -f n?; asynet lab -t line:2 --name test-$$ --ready 'test -e $ASYNET_HOST' --at '0ms pause 1'"
        " --service 'all=trap \"\" TERM; touch $ASYNET_HOST; exec tail -f /dev/null'";

    expect(0, "%s -- true && has_processes 'tail|asynet' 0", lab);
    expect(0,
           "%s -- tail -f /dev/null & await has_processes tail 3\n"
           "kill -9 $! && await has_processes 'tail|asynet' 0 && ! grep /test-$$ /proc/net/unix",
           lab);
}

/* strace holds the keeper back just before it asks to die with its parent. */
Test(bench, a_kill_at_the_first_moment_leaves_nothing)
{
    expect(
        0,
        "strace -f -o calls -e inject=prctl:delay_enter=500ms asynet lab -t line:2 -- tail -f /dev/null &\n"
        "await grep -qs CLONE_NEWPID calls && await has_processes asynet 2 &&\n"
        "kill -9 $(pgrep -P $!) && await has_processes 'tail|asynet' 0");
}

Test(bench, refuses_what_it_cannot_do)
{
    static const char *const cases[][2] = {
        {"--service sleep", "NODES=COMMAND"},
        {"--service 7=sleep", "no node \"7\""},
        {"--service '0=sleep 9' --at '1s crash 1'", "no --service names node 1"},
        {"--at 'round 2 heal'", "no rounds"},
        {"--at '1s drop 0-1 search'", "for runs only"},
        {"--nemesis crash", "no --service"},
        {"--duration 1s", "--timeout bounds"},
        {"--routing best", "hops"},
        {"--logs /dev/null/logs", "cannot write"},
        {"--logs . --service '0=sh n0.log'", "would overwrite"},
        {"-- asynet fault partition 0,1", "two sides"},
    };

    expect(0, "echo true >n0.log");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(text("asynet lab -t line:2 %s", cases[i][0]), cases[i][1]);
    assert_refused("asynet fault heal", "inside a lab");
}

Test(bench, a_limit_drops_half_of_twice_the_rate)
{
    json_t *report =
        expect(0, LAB "-t line:2 --rate 2mbit --limit 10 --service '1=iperf3 --server'"
                      " --ready 'ss -ltn | grep :5201' -- iperf3 --client n1 --udp -b 4M -t 1 --json")
            .json;

    cr_assert_float_eq(json_number_value(at(report, "end.sum.lost_percent")), 55, 30);
}

Test(bench, etcd_fails_over_for_an_ordinary_user)
{
    const char *example = "cp \"$SOURCE\"/examples/etcd-* .; as_ordinary_user; unprivileged ./etcd-failover";

    assert_contains(expect(0, "%s", example).out, "all three nodes read");
}

/* A member that is cut off answers from its own copy, which the others leave behind. */
Test(bench, etcd_is_linearizable_unless_its_reads_are_serializable)
{
    struct shell both = expect(
        0,
        "history() { \"$SOURCE/examples/etcd-history\" $1 4 --nemesis-interval 3s --at '0ms partition 0' >$1; echo $1 $?; }\n"
        "history linearizable & history serializable; wait; cat linearizable serializable");

    assert_contains(both.out, "linearizable 0\n");
    assert_contains(both.out, "serializable 1\n");
}
