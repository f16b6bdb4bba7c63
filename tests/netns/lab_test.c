#include "tests/netns/labs.h"

#define TIMES " | sed -n 's/.*time=\\([0-9]*\\).*/\\1/p' | paste -sd, | sed 's/.*/[&]/'"

Test(lab, delays_hold_from_the_first_ping_and_change_live)
{
    json_t *times =
        expect(
            0, LAB
            "-t line:3 --delay 150ms -- sh -c 'asynet exec 0 -- ping -n -c 1 n2; asynet link 0-1:delay=600ms; asynet exec n2 -- ping -n -c 1 n0'" TIMES)
            .json;

    cr_assert(integer(times, "0") >= 600 && integer(times, "0") < 1200);
    cr_assert_geq(integer(times, "1"), 1500);
}

Test(lab, carries_tcp_across_hops_by_host_name)
{
    expect(
        0,
        "head -c 2M /dev/urandom >file; " LAB
        "-t '\"São Paulo\"-b-c,b-\"New York\"' --delay 2ms --loss 1%% -- bash -c '"
        "asynet exec \"New York\" -- /usr/bin/python3 -m http.server 8000 & fetch() { /usr/bin/python3 -c \"import urllib.request as u; u.install_opener(u.build_opener(u.ProxyHandler({})));"
        " u.urlretrieve(\\\"http://new-york:8000/file\\\", \\\"copy\\\")\"; }; for i in {1..100}; do fetch && exit; sleep 0.2; done; exit 1' && cmp file copy");
}

Test(lab, a_run_uses_its_network_and_a_capture_shows_the_datagrams)
{
    json_t *lines = json_lines(
        expect(
            0, LAB
            "-t ring:4 --delay 10ms -- bash -c '"
            "asynet exec 1 -- tcpdump -n -c 1 -i eth0 udp >capture 2>log & until grep -q listening log; do sleep 0.05; done\n"
            "asynet link 0-3:delay=900ms; asynet run spanning-tree --json; wait $!\n"
            "asynet run spanning-tree --at \"0ms partition 2\" --json; asynet link --json'")
            .out);

    assert_ok(at(lines, "0"));
    assert_text(at(lines, "0"), "nodes.3.parent", "2");
    assert_contains(expect(0, "cat capture").out, "IP 10.0.0.1.");
    assert_violates(at(lines, "1"), "spanning-tree");
    assert_integer(at(lines, "2"), "3.delay_ms", 900);
    cr_assert_null(at(lines, "2.1.loss"));
}

Test(lab, returns_its_commands_status_and_refuses_bad_changes)
{
    expect(7, "asynet lab -t line:2 -- sh -c 'exit 7'");
    expect(127, "asynet lab -t line:2 -- no-such-program");
    assert_refused("asynet lab -t line:3 -- asynet link 0-2:delay=1ms", "no link 0-2");
    assert_refused("asynet lab -t line:3 -- asynet exec 9 -- true", "no node \"9\"");
    assert_contains(expect(0, "echo 'cat /etc/hosts' | SHELL=/bin/sh asynet lab -t line:2").out,
                    "10.0.0.2 n1");
}

Test(lab, sigkill_leaves_nothing_not_even_a_daemon)
{
    expect(
        0,
        "asynet lab -t line:3 -- sh -c 'setsid asynet exec 1 -- tail -f /dev/null & exec asynet exec 2 -- tail -f /dev/null' &\n"
        "await has_processes tail 2 && kill -9 $! && await has_processes 'tail|asynet' 0");
}

Test(lab, a_device_that_is_switched_off_and_on_gets_its_routes_back)
{
    expect(0,
           LAB "-t line:3 --delay 0ms" SCRIPT(
               "for node in 0 1; do asynet exec $node -- sh -c 'ip link set eth0 down; ip link set eth0 up'\n"
               "await reaches n2; done; ip neigh | grep PERMANENT"));
}

Test(lab, carries_pings_over_many_hops_and_in_large_frames)
{
    expect(0, LAB "-t line:70 --delay 0ms -- ping -n -c 1 n69");
    expect(0, LAB "-t line:2 --delay 0ms" SCRIPT(
                  "asynet exec all -- ip link set eth0 mtu 9000; ping -n -c 1 -M do -s 8900 n1"));
}

Test(lab, routes_go_round_a_link_that_is_down_only_if_asked_to)
{
    const char *script =
        SCRIPT("way() { ip route get 10.0.0.2 | grep -o 'eth.'; }; way\n"
               "asynet link 0-1:delay=20ms; way; asynet fault down 0-1; way; reaches n1 || echo lost\n"
               "asynet fault up 0-1; asynet link 0-1:delay=1ms; way");

    cr_assert_str_eq(expect(0, LAB "-t ring:4 --delay 1ms%s", script).out, "eth0\neth0\neth0\nlost\neth0\n");
    cr_assert_str_eq(expect(0, LAB "-t ring:4 --delay 1ms --routing hops%s", script).out,
                     "eth0\neth0\neth1\neth0\n");
    cr_assert_str_eq(expect(0, LAB "-t ring:4 --delay 1ms --routing delay%s", script).out,
                     "eth0\neth1\neth1\neth0\n");
    expect(0, LAB "-t ring:4 --delay 1ms --routing hops" SCRIPT("ip link set eth0 down; await reaches n1"));
}

Test(lab, exec_reaches_several_nodes_which_know_who_they_are)
{
    struct shell all = expect(
        4, LAB
        "-t 'a-b,b-\"São Paulo\"' -- asynet exec all -- sh -c 'echo $ASYNET_NUMBER $ASYNET_NODE $(hostname) $ASYNET_ADDRESS"
        " peers $ASYNET_PEERS next $ASYNET_NEIGHBOURS $(ls /sys/class/net | grep eth); printf oops >&2; exit $((4 * ASYNET_NUMBER))'");

    assert_contains(all.out, "a: 0 a a 10.0.0.1 peers b sao-paulo next b eth0\n");
    assert_contains(all.out, "b: 1 b b 10.0.0.2 peers a sao-paulo next a sao-paulo eth0 eth1\n");
    assert_contains(all.err, "São Paulo: oops\n");
    cr_assert_str_eq(expect(0, LAB "-t line:3 -- asynet exec 0,n2 -- hostname | sort").out, "0: n0\n2: n2\n");
    assert_refused("asynet lab -t line:2 -- asynet exec all", "a shell is in one node");
}

Test(lab, a_name_lets_in_the_same_user_only_while_it_is_open)
{
    struct shell visits = expect(
        0,
        "name=test-$$-$RANDOM; " LAB
        "-t line:2 --name $name -- sh -c 'touch open; until [ -e done ]; do sleep 0.05; done' &\n"
        "await test -e open; asynet exec --lab $name 1 -- sh -c 'hostname; ping -nq -c 1 n0 >/dev/null; exit 7'; echo $?\n"
        "asynet fault --lab $name down 0-1; asynet link --lab $name | grep -o cut\n"
        "asynet lab -t line:2 --name $name -- true; echo $?\n"
        "if ((EUID == 0)); then setpriv --reuid=65533 --regid=65533 --clear-groups bin/asynet exec --lab $name 0 -- true && exit 1; fi\n"
        "touch done; wait; asynet exec --lab $name 0 -- true; echo $?; ! grep $name /proc/net/unix");

    cr_assert_str_eq(visits.out, "n1\n7\ncut\n2\n2\n", "%s%s", visits.out, visits.err);
    assert_contains(visits.err, "is open already");
    assert_contains(visits.err, "you have no open lab named");
}

Test(lab, a_hosted_program_uses_its_network)
{
    const char *run =
        "asynet run --exec \"python3 $SOURCE/examples/broadcast.py\" --workload broadcast --duration 300ms --json";
    json_t *result = expect(0, "asynet lab -t line:3 --delay 7ms -- %s", run).json;

    assert_ok(result);
    cr_assert_eq(json_array_size(at(result, "links")), 3);
    assert_integer(result, "links.1.delay_ms", 14);
    assert_refused(text("asynet lab -t line:3 -- %s --loss 5%%", run), "follow the lab's routes");
}
