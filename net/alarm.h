/* A timer on a libuv loop that is exact to microseconds, where libuv's own tick in milliseconds. */
#ifndef NET_ALARM_H
#define NET_ALARM_H

#include <uv.h>

#include "base/failure.h"

struct alarm {
    uv_poll_t poll;
    int timer;
    int64_t set_us;
    void (*ring)(void *context);
    void *context;
};

bool alarm_open(struct alarm *alarm, uv_loop_t *loop, void (*ring)(void *context), void *context,
                struct failure *failure);
/* It rings by this time of monotonic_us(), or earlier if it was set so before: putting it off would cost a
 * system call for each message. */
void alarm_set(struct alarm *alarm, int64_t time_us);
/* After the loop has closed. */
void alarm_close(struct alarm *alarm);

/* Closes every handle, and then the loop. */
void loop_close(uv_loop_t *loop);

#endif
