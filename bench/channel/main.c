/* bench-channel TRANSPORT WORK MESSAGE_BYTES SECONDS PORT
 *
 * Forks a receiver, sends to it, and prints figures, one a line. In a lab the two are in its first and last
 * nodes. flood   messages a second, after the first fifth of the time echo    microseconds a round trip
 *   stream  one message every 20 ms: the milliseconds that each took, or has taken so far
 *   first   the milliseconds from opening to the arrival of a lone message */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/os/processes.h"
#include "base/text.h"
#include "bench/channel/transport.h"
#include "netns/lab/lab.h"

enum work { FLOOD, ECHO, STREAM, FIRST };
enum { PERIOD_US = 20000, MOST_SAMPLES = 100000, SETTLING_US = 1000000, STRAGGLING_US = 3000000 };

static const struct transport *transport;
static enum work work;
static bool listens;
static int64_t message[8192], echoes;

static struct {
    atomic_bool listening;
    _Atomic int64_t received;
    int64_t arrivals_us[MOST_SAMPLES];
} * shared;

void on_message(const void *bytes, size_t size)
{
    int64_t count = atomic_load_explicit(&shared->received, memory_order_relaxed);

    if (work >= STREAM && count < MOST_SAMPLES)
        shared->arrivals_us[count] = monotonic_us();
    if (listens)
        atomic_store_explicit(&shared->received, count + 1, memory_order_release);
    if (work == ECHO)
        transport->send(message, size);
    echoes++;
}

static void flood(size_t size, int64_t duration_us)
{
    int64_t began_us = monotonic_us(), counted_us = 0, before = 0, now_us;

    while ((now_us = monotonic_us()) < began_us + duration_us) {
        int sent = 0;

        while (sent < 20000 && transport->send(message, size))
            sent++;
        transport->serve(sent < 20000 ? now_us + PERIOD_US : 0);
        if (!counted_us && now_us > began_us + duration_us / 5) {
            counted_us = now_us;
            before = shared->received;
        }
    }
    printf("%f\n%lld\n", (double)(shared->received - before) * SECOND / (double)(now_us - counted_us),
           (long long)shared->received);
}

static void echo(size_t size, int64_t duration_us)
{
    while (!transport->send(message, size))
        transport->serve(monotonic_us() + MILLISECOND);

    int64_t began_us = monotonic_us();

    while (monotonic_us() < began_us + duration_us)
        transport->serve(began_us + duration_us);
    printf("%f\n", (double)duration_us / (double)most(echoes, 1));
}

/* The first `warming` messages open the connection, and do not count. */
static void stream(size_t size, int64_t began_us, int64_t count, int64_t warming, int64_t patience_us)
{
    int64_t now_us, sent = 0;

    while ((now_us = monotonic_us()) < began_us + count * PERIOD_US + patience_us &&
           shared->received < count) {
        while (sent < count && began_us + sent * PERIOD_US <= now_us && transport->send(message, size))
            sent++;
        transport->serve(sent < count ? most(began_us + sent * PERIOD_US, now_us + 200) : now_us + PERIOD_US);
    }
    for (int64_t i = warming; i < count; i++)
        printf("%f\n",
               (double)((i < shared->received ? shared->arrivals_us[i] : now_us) - began_us - i * PERIOD_US) /
                   MILLISECOND);
}

static void open_end(struct lab *lab, uint16_t port, size_t size)
{
    int32_t last = lab->topology.node_count - 1;
    union address address = address_v4(lab->board ? fabric_address(last) : INADDR_LOOPBACK, port);

    if (lab->board && !fabric_enter(&lab->fabric, listens ? last : 0, &(struct failure){0}))
        exit(STATUS_FAILED);
    transport->open(&address, listens, size);
}

int main(int argc, char **argv)
{
    static struct lab lab;
    static const struct transport *const transports[] = {&our_transport, &enet_transport, &tcp_transport};
    struct failure failure = {0};

    for (size_t i = 0; argc == 6 && i < COUNT_OF(transports); i++)
        transport = strcmp(argv[1], transports[i]->name) == 0 ? transports[i] : transport;
    if (!transport || (getenv(LAB_VARIABLE) && !lab_join(&lab, &failure)))
        return STATUS_BAD_INPUT;

    size_t size = (size_t)least(strtol(argv[3], NULL, 10), sizeof message);
    int64_t duration_us = (int64_t)(strtod(argv[4], NULL) * SECOND);
    uint16_t port = (uint16_t)strtol(argv[5], NULL, 10);

    work = (enum work)text_find(argv[2], (const char *[]){"flood", "echo", "stream", "first", NULL});
    shared = shared_allocate(sizeof *shared);

    pid_t receiver = process_fork(&failure);

    if ((listens = !receiver))
        for (open_end(&lab, port, size), shared->listening = true;;)
            transport->serve(monotonic_us() + SECOND);
    for (int64_t end_us = monotonic_us() + 5 * SECOND; !shared->listening; usleep(200))
        if (monotonic_us() > end_us)
            return STATUS_FAILED;

    int64_t began_us = monotonic_us();

    open_end(&lab, port, size);
    if (work == FLOOD || work == ECHO)
        (work == FLOOD ? flood : echo)(size, duration_us);
    else if (work == STREAM)
        stream(size, began_us, least(duration_us / PERIOD_US, MOST_SAMPLES), SETTLING_US / PERIOD_US,
               STRAGGLING_US);
    else
        stream(size, began_us, 1, 0, duration_us);
    processes_end(&receiver, 1);
    return STATUS_OK;
}
