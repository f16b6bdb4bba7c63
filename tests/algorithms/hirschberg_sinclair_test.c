#include "tests/support_explore.h"

struct probe {
    int64_t uid;
    int phase;
    int64_t hops;
};

static void on_probe(struct asynet_node *node, asynet_port from, const void *body)
{
    hirschberg_sinclair.messages[message_type(&hirschberg_sinclair, "probe")].receive(node, from, body);
}

Test(hirschberg_sinclair, elects_on_every_size_of_ring_and_in_every_order)
{
    for (int n = 1; n <= 40; n++)
        assert_ok(simulated(&hirschberg_sinclair, "-t %s:%d --uids random --seed %d", n < 3 ? "line" : "ring",
                            n, n));
    explore_walk(&hirschberg_sinclair, "-t ring:3", true, true);
    assert_refused("asynet run hirschberg-sinclair --directed", "both ways");
}

Test(hirschberg_sinclair, grows_as_n_log_n_where_ring_election_grows_as_n_squared)
{
    for (int64_t phases = 5, n = 16; n <= 256; n *= 2, phases++) {
        const char *options = text("-t ring:%d --uids descending", (int)n);

        assert_integer(simulated(&ring_election, "%s", options), "messages", n * (n + 1) / 2 + n);
        cr_assert_leq(integer(simulated(&hirschberg_sinclair, "%s", options), "messages"),
                      8 * n * phases + n);
        assert_integer(simulated(&hirschberg_sinclair, "%s", options), "facts.phases", phases);
    }
}

static void turn_back_early(struct asynet_node *node, asynet_port from, const void *body)
{
    struct probe probe = *(const struct probe *)body;

    probe.hops -= probe.phase == 1;
    on_probe(node, from, &probe);
}

static void lead_on_any_probe(struct asynet_node *node, asynet_port from, const void *body)
{
    on_probe(node, from, &(struct probe){asynet_uid(node)});
}

static void keep_quiet(struct asynet_node *node, asynet_port from, const void *body)
{
}

static void probe_often(struct asynet_node *node)
{
    for (int i = 0; i < 20; i++)
        hirschberg_sinclair.start(node);
}

Test(hirschberg_sinclair, each_property_fails_on_a_broken_variant)
{
    struct asynet_algorithm algorithm = with_handler(&hirschberg_sinclair, "probe", turn_back_early);

    assert_violates(simulated(&algorithm, "-t ring:4 --uids 3,0,2,1"), "survivors");
    algorithm = with_handler(&hirschberg_sinclair, "probe", lead_on_any_probe);
    assert_violates(simulated(&algorithm, "-t ring:3 --delay 10ms"), "one-leader");
    algorithm = with_handler(&hirschberg_sinclair, "elected", keep_quiet);
    assert_violates(simulated(&algorithm, "-t ring:3"), "leader-known");
    assert_violates(simulated(&algorithm, "-t ring:3"), "largest-uid-leads");
    algorithm = hirschberg_sinclair;
    algorithm.start = probe_often;
    assert_violates(simulated(&algorithm, "-t line:2"), "message-count");
}
