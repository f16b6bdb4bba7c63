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
    return fates;
}

Test(shaper, does_each_damage_as_often_as_it_is_told)
{
    cr_assert_float_eq(shape((struct link_model){1000, .loss = 0.2}).arrived, 0.8 * TRIALS, 300);
    cr_assert_float_eq(shape((struct link_model){1000, .duplicate = 0.1}).arrived, 1.1 * TRIALS, 300);
    cr_assert_float_eq(shape((struct link_model){1000, .reorder = 0.25}).at_once, 0.25 * TRIALS, 300);
    cr_assert_float_eq(shape((struct link_model){1000, .corrupt = 0.5}).damaged, 0.5 * TRIALS, 300);
}

Test(shaper, keeps_to_its_jitter_and_its_rate)
{
    struct fates jittered = shape((struct link_model){1000, 100});

    cr_assert(jittered.first_us == 900 && jittered.last_us == 1100);
    /* With its 42 bytes of headers, each takes a millisecond. */
    cr_assert_eq(shape((struct link_model){5000, .rate_bps = 1000000}).last_us, 5000 + TRIALS * MILLISECOND);
}
