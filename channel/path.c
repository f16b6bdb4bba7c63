#include "channel/path.h"

#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"

enum {
    FIRST_RTT_US = 40000,
    FIRST_WINDOW_DATAGRAMS = 32,
    QUEUED_DATAGRAMS = 32, /* what a flow keeps waiting at the bottleneck */
    ROUNDS_PER_DRAIN = 32,
    BURST_DATAGRAMS = 16,
    HOST_NOISE_US = 1000, /* delay that says nothing of a queue, and the grain of a caller's timer */
    BASE_PERIOD_US = 10000000,
};

void path_init(struct path *path, int64_t rtt_hint_us, int64_t slack_us, int64_t datagram_bytes)
{
    *path = (struct path){
        .slack_us = slack_us,
        .datagram_bytes = datagram_bytes,
        .window_bytes = FIRST_WINDOW_DATAGRAMS * datagram_bytes,
        .credit_bytes = (double)(BURST_DATAGRAMS * datagram_bytes),
        .starting = true,
    };
    path_hint(path, rtt_hint_us ? rtt_hint_us : FIRST_RTT_US);
}

void path_hint(struct path *path, int64_t rtt_us)
{
    path->smoothed_us = path->latest_us = most(rtt_us, 1);
    path->variation_us = rtt_us / 32;
    path->measured = false;
    path->base_us = path->next_base_us = path->round.least_rtt_us = NEVER;
}

static void adjust_window(struct path *path, int64_t now_us)
{
    const struct path_round *round = &path->round;
    int64_t queued_bytes = QUEUED_DATAGRAMS * path->datagram_bytes, window = path->window_bytes;
    double rate = (double)round->acked_bytes / (double)most(now_us - round->began_us, 1);

    path->delivery_rate = fmax(rate, 0.9 * path->delivery_rate);
    if (path->draining || path->drained) {
        path->drained = path->draining;
        path->draining = false;
    } else if (round->least_rtt_us - path->base_us > most(path->base_us / 32, HOST_NOISE_US)) {
        double unqueued = (double)round->flight_bytes * (double)path->base_us / (double)round->least_rtt_us;

        if (round->limited)
            window = (window + (int64_t)unqueued + queued_bytes) / 2;
        path->starting = false;
        path->draining = round->limited && ++path->rounds % ROUNDS_PER_DRAIN == 4;
    } else if (round->limited) {
        window += path->starting ? window : window / 4;
    }
    if (round->lost_bytes > round->acked_bytes / 50)
        window =
            least(window, (int64_t)(1.5 * path->delivery_rate * (double)path->smoothed_us) + queued_bytes);
    path->window_bytes = least(most(window, 4 * path->datagram_bytes), INT32_MAX);
    path->round = (struct path_round){.began_us = now_us, .least_rtt_us = NEVER};
}

void path_sample(struct path *path, int64_t now_us, int64_t sent_us, int64_t delay_us, int64_t flight_bytes)
{
    int64_t rtt_us = most(now_us - sent_us - delay_us, 1);

    if (!path->measured) {
        path->variation_us = most(path->variation_us, llabs(path->smoothed_us - rtt_us) / 2);
        path->variation_us = least(path->variation_us, most(rtt_us / 2, path->smoothed_us / 8));
        path->smoothed_us = rtt_us;
        path->round.began_us = sent_us;
        path->measured = true;
    }
    path->variation_us += (llabs(path->smoothed_us - rtt_us) - path->variation_us) / 4;
    path->smoothed_us += (rtt_us - path->smoothed_us) / 8;
    path->latest_us = rtt_us;

    path->next_base_us = least(path->next_base_us, rtt_us);
    path->base_us = least(path->base_us, rtt_us);
    if (now_us >= path->base_expires_us) {
        path->base_us = path->next_base_us;
        path->next_base_us = rtt_us;
        path->base_expires_us = now_us + most(BASE_PERIOD_US, 50 * rtt_us);
    }
    if (rtt_us < path->round.least_rtt_us) {
        path->round.least_rtt_us = rtt_us;
        path->round.flight_bytes = flight_bytes;
    }
    if (sent_us >= path->round.began_us)
        adjust_window(path, now_us);
}

int64_t path_probe_timeout(const struct path *path)
{
    return most(path->smoothed_us, path->latest_us) + most(4 * path->variation_us, path->slack_us);
}

/* Bytes a microsecond. */
static double pace(const struct path *path)
{
    return (path->starting ? 2 : 1.25) * (double)path->window_bytes / (double)path->smoothed_us;
}

int64_t path_next_send(const struct path *path)
{
    if (path->flight_bytes >= (path->draining ? path->window_bytes / 2 : path->window_bytes))
        return NEVER;
    return path->credit_bytes > 0 ? 0 : path->credited_us + 1 + (int64_t)(-path->credit_bytes / pace(path));
}

void path_on_sent(struct path *path, int64_t now_us, int64_t bytes)
{
    if (now_us != path->credited_us) {
        double rate = pace(path);
        double burst = fmax((double)(BURST_DATAGRAMS * path->datagram_bytes), 2 * HOST_NOISE_US * rate);

        path->credit_bytes = fmin(burst, path->credit_bytes + (double)(now_us - path->credited_us) * rate);
        path->credited_us = now_us;
    }
    path->credit_bytes -= (double)bytes;
    path->flight_bytes += bytes;
    path->round.limited |= path->flight_bytes >= path->window_bytes || path->credit_bytes <= 0;
}

void path_on_acked(struct path *path, int64_t bytes)
{
    path->flight_bytes -= bytes;
    path->round.acked_bytes += bytes;
}

void path_on_lost(struct path *path, int64_t bytes)
{
    path->flight_bytes -= bytes;
    path->round.lost_bytes += bytes;
}
