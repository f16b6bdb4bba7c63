/* What a sender knows of its path: the round trip, how much may be in flight, and how fast to send it.
 *
 * Congestion is read from delay, as in FAST TCP: the window settles where a few packets wait at the
 * bottleneck. Random loss therefore does not shrink it. Where a short queue overflows before it shows any
 * delay, the window is held near what gets through. Now and then the window is halved for a round trip, or a
 * flow that came late would take the others' queue for the length of the path, and claim too much. */
#ifndef CHANNEL_PATH_H
#define CHANNEL_PATH_H

#include <stdbool.h>
#include <stdint.h>

struct path {
    int64_t smoothed_us, variation_us, latest_us, slack_us;
    bool measured;
    int64_t base_us, next_base_us, base_expires_us; /* the least round trip, now and in the coming period */

    int64_t window_bytes, flight_bytes, datagram_bytes;
    bool starting;
    int rounds;             /* with a queue; now and then one is spent on letting it drain */
    bool draining, drained; /* in this round, and in the one before, whose samples come now */

    /* One round trip's worth of evidence. */
    struct path_round {
        int64_t began_us, least_rtt_us, flight_bytes, acked_bytes, lost_bytes;
        bool limited; /* there was more to send than the window or the pace allowed */
    } round;
    double delivery_rate; /* bytes a microsecond: a peak that fades */

    double credit_bytes;
    int64_t credited_us;
};

void path_init(struct path *path, int64_t rtt_hint_us, int64_t slack_us, int64_t datagram_bytes);
void path_hint(struct path *path, int64_t rtt_us);
/* An ack for a packet that left at `sent_us`, with `flight_bytes` in flight, after waiting `delay_us` at the
 * peer. */
void path_sample(struct path *path, int64_t now_us, int64_t sent_us, int64_t delay_us, int64_t flight_bytes);
int64_t path_probe_timeout(const struct path *path);

int64_t path_next_send(const struct path *path); /* NEVER while the window is full */
void path_on_sent(struct path *path, int64_t now_us, int64_t bytes);
void path_on_acked(struct path *path, int64_t bytes);
void path_on_lost(struct path *path, int64_t bytes);

#endif
