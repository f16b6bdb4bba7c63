/* Runs the tests of this folder, which drive real browsers, where there is no network but loopback. */
#include "tests/support.h"

static void run_in_node(const char *name)
{
    expect(
        0,
        "cd \"$SOURCE\"; BUILD=$BUILD unshare -rn sh -c 'ip link set lo up && node tests/page/%s.test.mjs' >&2",
        name);
}

Test(browser, pictures_are_legible)
{
    run_in_node("legible");
}

Test(browser, the_page_tells_the_story)
{
    run_in_node("story");
}

Test(browser, the_studio_follows_the_hand)
{
    run_in_node("studio");
}

Test(browser, violations_are_marked)
{
    run_in_node("violations");
}
