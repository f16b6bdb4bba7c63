/* Does SIN in the place that PLACE names. A test defines both, and includes this file. */
#include <assert.h>
#include <asynet/asynet.h>
#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum place { HANDLER, CONFIGURE, OBSERVE, INVARIANT, AT_END, MEASURE, REPORT };

#ifndef SIN
#define SIN (void)recurse
#define PLACE HANDLER
#endif

struct state {
    ASYNET_LIST(int64_t) hoard;
};

struct settings {
    int shared;
};

static inline int recurse(int depth)
{
    volatile int frame[64] = {depth};

    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

static void sin_if(enum place place, struct asynet_node *node, struct asynet_run *run)
{
    if (place == PLACE) {
        SIN;
    }
}

static void start(struct asynet_node *node)
{
    if (asynet_is_root(node))
        asynet_send_all(node, 0, NULL);
}

static void on_ping(struct asynet_node *node, asynet_port from, const void *body)
{
    sin_if(HANDLER, node, NULL);
}

static void configure(struct asynet_run *run, void *settings)
{
    sin_if(CONFIGURE, NULL, run);
}

#define CHECK(name, place)                   \
    static void name(struct asynet_run *run) \
    {                                        \
        sin_if(place, NULL, run);            \
    }

CHECK(observe, OBSERVE)
CHECK(invariant, INVARIANT)
CHECK(at_end, AT_END)
CHECK(measure, MEASURE)
CHECK(report, REPORT)

const struct asynet_algorithm asynet_algorithm = {
    .name = "unruly",
    .sample = "line:2",
    .state = &(const struct asynet_record)ASYNET_RECORD(struct state,
                                                        ASYNET_LIST_OF(struct state, hoard, ASYNET_INT)),
    .settings = &(const struct asynet_record)ASYNET_RECORD(
        struct settings, ASYNET_FIELD(struct settings, shared, ASYNET_INT, .initial = "0")),
    .messages = (const struct asynet_message_type[]){{"ping", on_ping}, {0}},
    .configure = configure,
    .start = start,
#ifdef AS_PROBLEM
    .problem =
        &(const struct asynet_checks){
            NULL, (const struct asynet_property[]){{"idle", "", observe}, {"shared", "", NULL, at_end}, {0}}},
#endif
    .checks = {observe, (const struct asynet_property[]){{"calm", "all is calm", invariant, at_end}, {0}},
               measure, report},
};
