/* One guest serves all of these, as starting it takes longest. It may be emulated and slow, so delays are
 * long. */
#include "tests/support.h"

Test(netem, delays_damages_and_cuts_links_in_the_kernel)
{
    struct shell guest = expect(0, "under_netem \"$(cat \"$DATA/netem.sh\")\"");
    json_t *results = json_lines(guest.out), *result;

    cr_assert_eq(json_array_size(results), 9, "%s%s", guest.out, guest.err);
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
    /* An ordinary user's first ping across a lab, and one after a change. */
    cr_assert(integer(results, "8.0") >= 1000 && integer(results, "8.0") < 1900, "%s", guest.out);
    cr_assert_geq(integer(results, "8.1"), 2500);
}
