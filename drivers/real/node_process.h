/* The event loop of a process that hosts nodes: one node in one of its lives, or a rank's share across hosts.
 * It runs their handlers as messages and timers fall due, applies the planned faults by the clock, and writes
 * each step to the journal. */
#ifndef DRIVERS_REAL_NODE_PROCESS_H
#define DRIVERS_REAL_NODE_PROCESS_H

#include "drivers/real/journal.h"
#include "drivers/real/transport.h"
#include "engine/node/stepper.h"
#include "net/alarm.h"

enum { EVERY_LIFE = -1 };

struct station_owner {
    /* The life that it hosts has crashed, or with a failure, a handler broke the rules. It does no more. May
     * be NULL. */
    void (*end)(void *context, const struct failure *failure);
    void (*settle)(void *context); /* the journal may have grown; may be NULL */
    void *context;
};

/* Fill in the first part. */
struct station {
    struct host *host; /* fresh */
    struct journal *journal;
    struct station_owner owner;
    int32_t number;
    int life; /* how many restarts come before it */

    uv_loop_t *loop;
    struct wires wires;
    struct alarm alarm;
    VECTOR(struct message *) inbox, outbox;
    uint64_t digest;
    struct failure failure;
    bool starts_due, ended;
    int64_t roll_call, answer_us; /* the one that is owed an answer, and when */
};

/* Call station_free() even after a failure, once the loop has closed. */
bool station_init(struct station *station, uv_loop_t *loop, struct wiring wiring, struct failure *failure);
void station_free(struct station *station);
void station_begin(struct station *station, int64_t origin_us);
/* It answers when all that it sent has left, and if `thorough`, when all that has come is delivered too. */
void station_call(struct station *station, int64_t roll_call, bool thorough);

#endif
