#include "net/shaper.h"

#include <stdlib.h>

#include "tests/support.h"

enum { TRIALS = 20000, SIZE = 83 };

struct fates {
    int arrived, at_once, damaged;
    int64_t first_us, last_us;
};

static struct fates shape(struct link_model model)
{
    static const uint8_t zeros[SIZE];
    struct shaper shaper = {{1}};
    struct fates fates = {.first_us = NEVER};
    struct datagram *copies[2];

    for (int trial = 0; trial < TRIALS; trial++)
        for (int i = shaper_pass(&shaper, &model, &(struct datagram){.size = SIZE}, zeros, copies); i--;
             free(copies[i])) {
            fates.arrived++;
            fates.at_once += !copies[i]->due_us;
            fates.damaged += memcmp(copies[i]->bytes, zeros, SIZE) != 0;
            fates.first_us = least(fates.first_us, copies[i]->due_us);
            fates.last_us = most(fates.last_us, copies[i]->due_us);
        }
    shaper_free(&shaper);
    return fates;
}

Test(shaper, does_each_damage_as_often_as_it_is_told)
{
    cr_assert_float_eq(shape((struct link_model){1000, .loss = 0.2}).arrived, 0.8 * TRIALS, 300);
    cr_assert_float_eq(shape((struct link_model){1000, .duplicate = 0.1}).arrived, 1.1 * TRIALS, 300);
    cr_assert_float_eq(shape((struct link_model){1000, .reorder = 0.25}).at_once, 0.25 * TRIALS, 300);
    cr_assert_float_eq(shape((struct link_model){1000, .corrupt = 0.5}).damaged, 0.5 * TRIALS, 300);
}

Test(shaper, a_limit_drops_what_the_rate_cannot_carry_and_bounds_the_wait)
{
    static const uint8_t zeros[SIZE];
    const struct link_model model = {5000, .rate_bps = 1000000, .limit = 50};
    struct shaper shaper = {{1}};
    struct datagram *copies[2];
    int64_t arrived = 0, longest_us = 0;

    /* Each takes a millisecond, and two come in that time. */
    for (int64_t sent_us = 0; sent_us < SECOND; sent_us += MILLISECOND / 2)
        if (shaper_pass(&shaper, &model, &(struct datagram){sent_us, .size = SIZE}, zeros, copies)) {
            arrived++;
            longest_us = most(longest_us, copies[0]->due_us - sent_us);
            free(copies[0]);
        }
    shaper_free(&shaper);
    cr_assert_eq(arrived, 994 + 50); /* those that have arrived by then, and a full queue */
    cr_assert_eq(longest_us, 50 * MILLISECOND);
    cr_assert_eq(shape((struct link_model){1000, .duplicate = 1, .limit = 7}).arrived, 7);
}

Test(shaper, a_limit_holds_in_runs)
{
    const char *run = "asynet run floodmax -t ring:4 --delay 10ms --limit 1 --json";

    assert_ok(expect(0, "%s --net sim", run).json);
    assert_integer(expect(0, "%s --net udp", run).json, "links.0.limit", 1);
    assert_refused("asynet explore spanning-tree -t line:2 --channel raw --limit 1", "does not model");
    assert_refused("asynet run floodmax --limit -1", "--limit");
}

Test(shaper, keeps_to_its_jitter_and_its_rate)
{
    struct fates jittered = shape((struct link_model){1000, 100});

    cr_assert(jittered.first_us == 900 && jittered.last_us == 1100);
    /* With its 42 bytes of headers, each takes a millisecond. */
    cr_assert_eq(shape((struct link_model){5000, .rate_bps = 1000000}).last_us, 5000 + TRIALS * MILLISECOND);
}
