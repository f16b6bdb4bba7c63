#include "tests/support_explore.h"

#define REPAIR "--set repair=yes"

static void assert_repaired(const json_t *result)
{
    assert_ok(result);
    cr_assert_eq(json_array_size(at(result, "broken_assumptions")), 0, "%s", text_at(result, "report"));
}

/* The gap grows from one end, so that the live nodes stay connected. */
Test(ring_repair, the_largest_live_uid_leads_whenever_nodes_crash)
{
    for (int seed = 0; seed < 300; seed++) {
        int n = 3 + seed % 6, first = seed / 6 % n;
        const char *crashes = "";

        for (int i = 0; i <= seed % 5 && i < n - 1; i++)
            crashes = text("%s --at '%dms crash %d'", crashes, seed * 7 % 500 + i * (seed * 13 % 450),
                           (first + i) % n);
        assert_repaired(
            simulated(&ring_election, "-t ring:%d --uids random --seed %d " REPAIR "%s", n, seed, crashes));
    }
    assert_repaired(simulated(&ring_election, "-t line:2 --at '1s crash 1' " REPAIR));
    assert_repaired(simulated(&ring_election, "-t line:1 " REPAIR));
}

Test(ring_repair, runs_on_real_networks_and_replays)
{
    for (int udp = 0; udp < 2; udp++) {
        json_t *result = expect(0,
                                "asynet run ring-election -t ring:4 --delay 2ms " REPAIR
                                " --set timeout=800ms --at '100ms crash 3' "
                                "--net %s --trace t --json && asynet replay t >&2",
                                udp ? "udp" : "netns")
                             .json;

        assert_ok(result);
        assert_text(result, "facts.leader", "2");
    }
}

Test(ring_repair, a_search_finds_the_crash_that_only_repair_survives)
{
    expect(1, "asynet explore ring-election -t ring:3 --crashes 1");
    expect(0, "asynet explore ring-election -t ring:3 --crashes 1 --timeout 1s -j 1 " REPAIR);
}

Test(ring_repair, names_what_it_relies_on)
{
    assert_contains(text_at(simulated(&ring_election, "--delay 50ms --set timeout=20ms " REPAIR), "report"),
                    "was taken for dead");
    assert_refused("asynet run ring-election --directed " REPAIR, "both ways");
    cr_assert_not(integer(simulated(&ring_election, "--at '9s crash 5'"), "faults.0.happened"));
}
