/* Two ends of a channel on a simulated link, in virtual time. */
#ifndef TESTS_CHANNEL_TESTBED_H
#define TESTS_CHANNEL_TESTBED_H

#include "channel/channel.h"
#include "net/shaper.h"

struct weather {
    struct link_model model;
    double burst;            /* the chance that a datagram begins a run of losses */
    int64_t blackout_us[2];  /* all is lost between these times */
    int64_t stall_us[2];     /* the receivers take nothing between these times */
    size_t largest_datagram; /* any larger one is lost; 0 for no limit */
};

struct end {
    struct channel *channel;
    struct shaper shaper;
    int64_t to_send, sent, received;
    int64_t pause_us, next_send_us;
    int losses_left;
    bool closed;
};

struct testbed {
    uint64_t seed;
    struct weather weather;
    size_t largest_message;
    struct end ends[2];
    struct delay_line line;
    int64_t now_us;
    size_t peak_memory;
    const struct channel *model; /* if set, the channels are packed and unpacked whenever they allow it */
    int64_t packings;
};

void testbed_init(struct testbed *bed, struct channel_options options);
/* Until both directions are closed and acknowledged. The test fails if an axiom is broken, or nothing moves.
 */
void testbed_run(struct testbed *bed);
void testbed_free(struct testbed *bed);

#endif
