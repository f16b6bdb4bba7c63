#include "tests/support.h"

#define LAB "as_ordinary_user; asynet lab --shaper builtin "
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
