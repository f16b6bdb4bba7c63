#include <stdlib.h>

#include "tests/channel/testbed.h"
#include "tests/support.h"

enum { BUFFER_BYTES = 1 << 17 };

static double sometimes(struct random *random, double most)
{
    return random_chance(random, 0.5) ? most * random_fraction(random) : 0;
}

static struct weather some_weather(struct random *random)
{
    int64_t delay_us = (int64_t)(2e6 * pow(sometimes(random, 1), 3)),
            blackout_us = random_below(random, 3 * SECOND), stall_us = random_below(random, SECOND);

    return (struct weather){
        {delay_us, (int64_t)sometimes(random, (double)delay_us),
         random_chance(random, 0.1) ? 0.9 : sometimes(random, 0.6), sometimes(random, 0.3),
         sometimes(random, 0.3), sometimes(random, 0.2),
         random_chance(random, 0.3) ? 1000000 << random_below(random, 8) : 0},
        sometimes(random, 0.02),
        {blackout_us, blackout_us + (random_chance(random, 0.3) ? 60 * SECOND : 0)},
        {stall_us, stall_us + (random_chance(random, 0.3) ? 90 * SECOND : 0)},
    };
}

Test(channel, does_the_same_when_it_is_packed_between_uses)
{
    struct channel *model = channel_create(&(struct channel_options){.incarnation = 1});
    int64_t packings = 0;

    for (uint64_t seed = 1; seed <= 60; seed++) {
        struct random random = {seed};
        struct testbed plain = {seed, some_weather(&random), (size_t)1 << random_below(&random, 13)};

        for (int side = 0; side < 2; side++)
            plain.ends[side] = (struct end){.to_send = random_below(&random, 100), .pause_us = 30000};

        struct testbed packed = plain;

        packed.model = model;
        for (struct testbed **bed = (struct testbed *[]){&plain, &packed, NULL}; *bed; bed++) {
            testbed_init(*bed, (struct channel_options){.wary = seed % 4 == 0, .narrows = seed % 3 == 0});
            testbed_run(*bed);
        }
        cr_assert_eq(packed.now_us, plain.now_us, "seed %d", (int)seed);
        for (int side = 0; side < 2; side++)
            cr_assert_arr_eq(channel_counts(packed.ends[side].channel),
                             channel_counts(plain.ends[side].channel), sizeof(struct channel_counts),
                             "seed %d", (int)seed);
        packings += packed.packings;
        testbed_free(&plain);
        testbed_free(&packed);
    }
    cr_assert_gt(packings, 5000);
    channel_free(model);
}

/* SOAK_MESSAGES=100000000 makes this the long form. */
Test(channel, keeps_its_axioms_and_its_memory_in_any_weather)
{
    const char *asked = getenv("SOAK_MESSAGES");
    int64_t wanted = asked ? strtoll(asked, NULL, 10) : 300000, delivered = 0;

    for (uint64_t seed = 1; delivered < wanted; seed++) {
        struct random random = {seed};
        struct testbed bed = {seed, some_weather(&random), (size_t)1 << random_below(&random, 17)};

        for (int side = 0; side < 2; side++)
            bed.ends[side] = (struct end){.to_send = random_below(&random, 4 << random_below(&random, 15)),
                                          .pause_us = (int64_t)sometimes(&random, 3000)};
        testbed_init(&bed, (struct channel_options){.queue_bytes = BUFFER_BYTES,
                                                    .window_bytes = BUFFER_BYTES,
                                                    .wary = seed % 4 == 0,
                                                    .narrows = seed % 3 == 0});
        testbed_run(&bed);
        cr_assert_leq(bed.peak_memory, 16 * BUFFER_BYTES, "seed %d: %zu bytes", (int)seed, bed.peak_memory);
        delivered += bed.ends[0].received + bed.ends[1].received;
        testbed_free(&bed);
    }
}

Test(channel, never_resends_on_a_clean_link_of_any_delay)
{
    for (int64_t delay_us = 0; delay_us <= 2 * SECOND; delay_us = 3 * delay_us + 1)
        for (int pause_us = 0; pause_us <= 7000; pause_us += 7000) {
            struct testbed bed = {
                1,
                {{delay_us}},
                20000,
                {{.to_send = 3000, .pause_us = pause_us}, {.to_send = 50, .pause_us = 90000}}};

            testbed_init(&bed, (struct channel_options){.rtt_hint_us = 2 * delay_us + 1});
            testbed_run(&bed);
            for (int side = 0; side < 2; side++)
                cr_assert_eq(channel_counts(bed.ends[side].channel)->retransmissions, 0, "at %d us",
                             (int)delay_us);
            testbed_free(&bed);
        }
}

Test(channel, fills_a_lossy_link_without_flooding_it)
{
    struct testbed bed = {
        1, {{20 * MILLISECOND, .loss = 0.05, .rate_bps = 100000000}}, 1 << 17, {{.to_send = 40000}}};

    testbed_init(&bed, (struct channel_options){0});
    testbed_run(&bed);

    const struct channel_counts *counts = channel_counts(bed.ends[0].channel);

    cr_assert_lt((double)counts->bytes / counts->acknowledged_bytes, 1.2);
    cr_assert_gt((double)counts->acknowledged_bytes / bed.now_us, 9, "%f MB/s",
                 (double)counts->acknowledged_bytes / bed.now_us);
    testbed_free(&bed);
}

Test(channel, crosses_a_path_that_drops_large_datagrams)
{
    /* An MTU of 576, less the headers of IPv4 and UDP, and the seal. */
    struct testbed bed = {
        1, {{5 * MILLISECOND}, .largest_datagram = 508}, 1 << 17, {{.to_send = 3000}, {.to_send = 3000}}};

    testbed_init(&bed, (struct channel_options){.narrows = true});
    testbed_run(&bed);
    cr_assert_lt(bed.now_us, 10 * SECOND);
    testbed_free(&bed);
}

Test(channel, goes_back_to_large_datagrams_after_an_outage)
{
    struct testbed bed = {1,
                          {{5 * MILLISECOND, .rate_bps = 1000000}, .blackout_us = {SECOND, 4 * SECOND}},
                          1 << 17,
                          {{.to_send = 20000}}};

    testbed_init(&bed, (struct channel_options){.narrows = true});
    testbed_run(&bed);

    const struct channel_counts *counts = channel_counts(bed.ends[0].channel);

    cr_assert_gt(counts->bytes / counts->datagrams, 900);
    testbed_free(&bed);
}

static struct channel *end_of(uint64_t incarnation, bool wary)
{
    return channel_create(&(struct channel_options){.incarnation = incarnation, .wary = wary});
}

/* Returns the status of the last. */
static enum channel_status pass(struct channel *from, struct channel *to, int64_t now_us)
{
    uint8_t datagram[CHANNEL_DATAGRAM_BYTES];
    enum channel_status status = CHANNEL_EMPTY;

    for (size_t size; (size = channel_output(from, now_us, datagram));)
        status = channel_input(to, now_us, datagram, size);
    return status;
}

static const char *next_text(struct channel *channel)
{
    const void *message;
    size_t size;

    return channel_receive(channel, &message, &size) == CHANNEL_OK
               ? text("%.*s", (int)size, (const char *)message)
               : "";
}

Test(channel, carries_the_largest_message_and_refuses_a_larger)
{
    struct channel *a = end_of(1, false), *b = end_of(2, false);
    uint32_t *words = allocate(CHANNEL_MESSAGE_LIMIT + 1, 1);
    const void *message;
    size_t size;

    for (size_t i = 0; i < CHANNEL_MESSAGE_LIMIT / sizeof *words; i++)
        words[i] = i;
    cr_assert_eq(channel_send(a, words, CHANNEL_MESSAGE_LIMIT + 1), CHANNEL_TOO_LARGE);
    cr_assert_eq(channel_send(a, words, CHANNEL_MESSAGE_LIMIT), CHANNEL_OK);
    cr_assert_eq(channel_send(a, words, 1), CHANNEL_FULL);
    for (int64_t now_us = 0; channel_receive(b, &message, &size) != CHANNEL_OK; now_us += 100) {
        pass(a, b, now_us);
        pass(b, a, now_us + 50);
    }
    cr_assert(size == CHANNEL_MESSAGE_LIMIT && memcmp(message, words, size) == 0);
    channel_free(a);
    channel_free(b);
    free(words);
}

Test(channel, counts_and_drops_damaged_and_old_datagrams)
{
    struct channel *ghost = end_of(3, false), *a = end_of(5, false), *b = end_of(9, false);
    uint8_t datagram[CHANNEL_DATAGRAM_BYTES];

    channel_send(a, "new", 3);
    channel_send(ghost, "old", 3);

    size_t size = channel_output(a, 0, datagram);

    for (size_t bit = 0; bit < 8 * size; bit++) {
        datagram[bit / 8] ^= 1 << bit % 8;
        channel_input(b, 0, datagram, size);
        datagram[bit / 8] ^= 1 << bit % 8;
    }
    for (size_t shorter = 0; shorter < size; shorter++)
        channel_input(b, 0, datagram, shorter);
    cr_assert_eq(channel_counts(b)->damaged, 9 * size);
    cr_assert(!channel_knows_peer(b) && channel_deadline(b) == NEVER);
    cr_assert_eq(channel_input(b, 0, datagram, size), CHANNEL_OK);
    cr_assert_eq(pass(ghost, b, 0), CHANNEL_STALE);
    cr_assert_str_eq(next_text(b), "new");
    cr_assert_str_empty(next_text(b));
    channel_free(ghost);
    channel_free(a);
    channel_free(b);
}

Test(channel, reports_a_restart_and_delivers_nothing_across_it)
{
    struct channel *a = end_of(1, false), *b = end_of(2, false), *reborn = end_of(3, false);

    channel_send(a, "first", 5);
    pass(a, b, 0);
    pass(b, a, 1);
    channel_send(a, "second", 6);
    cr_assert_eq(pass(a, reborn, 2), CHANNEL_STALE);
    cr_assert_str_empty(next_text(reborn));
    cr_assert_eq(pass(reborn, a, 3), CHANNEL_RESTARTED);
    cr_assert_eq(channel_send(a, "third", 5), CHANNEL_RESTARTED);
    channel_free(a);
    channel_free(b);
    channel_free(reborn);
}

Test(channel, a_recording_means_nothing_to_a_fresh_wary_end)
{
    struct channel *a = end_of(1, true), *b = end_of(2, true), *fresh = end_of(3, true);
    uint8_t datagram[CHANNEL_DATAGRAM_BYTES];

    channel_send(a, "secret", 6);
    for (int64_t now_us = 0; now_us < 5; now_us++) {
        for (size_t size; (size = channel_output(a, now_us, datagram));) {
            channel_input(b, now_us, datagram, size);
            cr_assert_eq(channel_input(fresh, now_us, datagram, size), CHANNEL_STALE);
        }
        pass(b, a, now_us);
    }
    cr_assert_str_eq(next_text(b), "secret");
    cr_assert_str_empty(next_text(fresh));
    channel_free(a);
    channel_free(b);
    channel_free(fresh);
}

static const char *read_all(struct channel *channel)
{
    const char *all = "";
    const void *bytes;

    for (size_t size; channel_read(channel, &bytes, &size) == CHANNEL_OK;)
        all = text("%s%.*s", all, (int)size, (const char *)bytes);
    return all;
}

Test(channel, what_was_acknowledged_can_be_read_after_a_restart_even_of_half_a_message)
{
    struct channel *a = end_of(1, false), *b = end_of(5, false);
    const char *message = text("%05000d", 0);
    uint8_t datagram[CHANNEL_DATAGRAM_BYTES];

    channel_send(a, message, strlen(message));
    channel_input(b, 0, datagram, channel_output(a, 0, datagram));
    pass(b, a, 1);
    channel_abandon(a);
    cr_assert_eq(pass(a, b, 2), CHANNEL_RESTARTED);
    cr_assert_eq(strlen(read_all(b)), channel_counts(a)->acknowledged_bytes - strlen("\xc5\x13\x88"));
    channel_free(a);
    channel_free(b);
}

Test(channel, is_finished_once_the_end_has_arrived_and_not_by_a_byte_that_looks_like_it)
{
    struct channel *a = end_of(1, false), *b = end_of(2, false);

    channel_close(b);
    channel_send(a, "", 0);
    channel_send(a, "x\xc0", 2);
    pass(b, a, 0);
    pass(a, b, 1);
    cr_assert(channel_is_flushed(b) && !channel_is_finished(b));
    channel_close(a);
    pass(a, b, 100000);
    cr_assert(channel_is_finished(b) && !channel_is_finished(a));
    cr_assert_str_eq(read_all(b), "x\xc0");
    cr_assert(channel_is_finished(b));
    channel_free(a);
    channel_free(b);
}
