#include "net/alarm.h"

#include <errno.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/numbers.h"

static void on_expiry(uv_poll_t *poll, int status, int events)
{
    struct alarm *alarm = poll->data;
    uint64_t expiries;

    if (read(alarm->timer, &expiries, sizeof expiries) < 0)
        return;
    alarm->set_us = NEVER;
    alarm->ring(alarm->context);
}

bool alarm_open(struct alarm *alarm, uv_loop_t *loop, void (*ring)(void *context), void *context,
                struct failure *failure)
{
    *alarm = (struct alarm){.timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC),
                            .set_us = NEVER,
                            .ring = ring,
                            .context = context};
    if (alarm->timer < 0 || uv_poll_init(loop, &alarm->poll, alarm->timer) < 0)
        return FAIL(failure, "cannot make a timer: %s", strerror(errno));
    alarm->poll.data = alarm;
    uv_poll_start(&alarm->poll, UV_READABLE, on_expiry);
    return true;
}

void alarm_set(struct alarm *alarm, int64_t time_us)
{
    if (time_us >= alarm->set_us)
        return;
    alarm->set_us = time_us = most(time_us, 1);
    timerfd_settime(alarm->timer, TFD_TIMER_ABSTIME,
                    &(struct itimerspec){.it_value = {time_us / SECOND, time_us % SECOND * 1000}}, NULL);
}

void alarm_close(struct alarm *alarm)
{
    if (alarm->ring && alarm->timer >= 0)
        close(alarm->timer);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void loop_close(uv_loop_t *loop)
{
    uv_walk(loop, close_handle, NULL);
    while (uv_run(loop, UV_RUN_DEFAULT))
        continue;
    uv_loop_close(loop);
}
