/* One guest serves all of these, as starting it takes longest. It may be emulated and slow, so delays are
 * long. */
#include "tests/support.h"

enum { PINGS = 40 };

static void assert_cuts_do_not_leak(const json_t *results)
{
    assert_ok(at(results, "9"));
    cr_assert_geq(integer(results, "9.elapsed_ms"), 3000);
    for (int node = 1; node < 16; node++)
        cr_assert(json_is_null(at(results, "10.nodes.%d.parent", node)));
    cr_assert_eq(json_array_size(at(results, "12")), 0);
}

/* Each ping is doubled, and both copies are lost about half of the time. */
static void assert_draws_follow_the_seed(const json_t *results)
{
    const json_t *first = at(results, "13"), *again = at(results, "14"), *other = at(results, "15");

    cr_assert(json_array_size(first) > 0 && json_array_size(first) < PINGS);
    cr_assert_not(json_equal(first, other));
    cr_assert_eq(json_equal(first, again), integer(results, "7.netem_seeded"));
}

static void assert_long_jitter_avoids_netem(const json_t *results, const char *remarks)
{
    assert_text(at(results, "11"), "shaper", "builtin");
    assert_contains(remarks, "using --shaper builtin, as netem takes a jitter of at most 2.147s");
    /* A lab refuses it in a change and in a run, and keeps its link as it was. */
    assert_integer(results, "16.0", 2);
    assert_integer(results, "16.1", 2);
    assert_integer(results, "17.0.delay_ms", 5);
}

Test(netem, delays_damages_and_cuts_links_in_the_kernel)
{
    struct shell guest = expect(0, "under_netem \"$(cat \"$DATA/netem.sh\")\"");
    json_t *results = json_lines(guest.out), *result;

    cr_assert_eq(json_array_size(results), 20, "%s%s", guest.out, guest.err);
    for (int i = 0; i < 7; i++)
        assert_text(at(results, "%d", i), "shaper", "netem");

    result = at(results, "0");
    assert_ok(result);
    assert_text(result, "nodes.5.parent", "4");
    assert_integer(result, "messages", 7);
    cr_assert_geq(integer(result, "links.5.measured_ms"), 3000);

    assert_text(at(results, "1"), "nodes.5.parent", "0");

    assert_ok(at(results, "2"));
    cr_assert_gt(integer(results, "2.wire.retransmissions"), 0);
    assert_violates(at(results, "3"), "fifo-channels");

    /* A crash, and a partition that never heals. */
    assert_integer(at(results, "4"), "nodes.1.crashed", true);
    cr_assert(json_is_null(at(results, "4.nodes.2.parent")));
    assert_text(at(results, "4"), "nodes.3.parent", "0");

    /* A link that is changed while the run goes, and a partition that heals. */
    assert_ok(at(results, "5"));
    cr_assert_geq(integer(results, "5.elapsed_ms"), 2500);

    assert_text(at(results, "6"), "nodes.1.parent", "2");
    assert_text(at(results, "7"), "shaper", "netem");
    /* A lab's limit lets through only the first of 40 pings, and a link that was down comes up. */
    cr_assert(json_array_size(at(results, "18")) >= 9 && json_array_size(at(results, "18")) < 30, "%s",
              guest.out);
    cr_assert(integer(results, "19.0") == 1 && integer(results, "19.1") == 0, "%s", guest.out);
    /* An ordinary user's first ping across a lab, and one after a change. */
    cr_assert(integer(results, "8.0") >= 1000 && integer(results, "8.0") < 1900, "%s", guest.out);
    cr_assert_geq(integer(results, "8.1"), 2500);

    assert_cuts_do_not_leak(results);
    assert_draws_follow_the_seed(results);
    assert_long_jitter_avoids_netem(results, guest.err);
}

Test(netem, refuses_more_jitter_than_the_kernel_takes)
{
    assert_refused("asynet run spanning-tree --shaper netem --jitter 2148ms", "jitter of at most 2.147s");
    assert_refused("asynet run spanning-tree --shaper netem -t line:2 --at '1s link 0-1:jitter=5s'",
                   "use --shaper builtin");
    assert_refused("asynet lab -t line:3 --shaper netem --link 1-2:jitter=3s -- true", "at most 2.147s");
}
