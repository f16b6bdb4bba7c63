/* The event loop of a process that runs nodes: one node in one of its lives, or a rank's share across hosts.
 * It runs their handlers as messages and timers fall due, applies the planned faults by the clock, and writes
 * each step to the journal. */
#ifndef DRIVERS_REAL_NODE_PROCESS_H
#define DRIVERS_REAL_NODE_PROCESS_H

#include "drivers/real/disk.h"
#include "drivers/real/journal.h"
#include "drivers/real/transport.h"
#include "engine/node/stepper.h"
#include "engine/run/backlog.h"
#include "net/alarm.h"

enum { EVERY_LIFE = -1 };

struct node_process_owner {
    /* The life that it runs has crashed, or with a failure, a handler broke the rules. It does no more. May
     * be NULL. */
    void (*end)(void *context, const struct failure *failure);
    void (*settle)(void *context); /* the journal may have grown; may be NULL */
    void *context;
    /* Stops the whole process until that time of the run, or NEVER; it may return early. If NULL, a paused
     * node is only kept from its steps. */
    void (*stop)(void *context, int64_t until_us);
};

struct arrival {
    struct message *message;
    uint32_t epoch;
};

/* Fill in the first part. */
struct node_process {
    struct stepper *stepper; /* fresh */
    struct journal *journal;
    struct node_process_owner owner;
    int32_t number;
    int life;          /* how many restarts come before it */
    struct disk *disk; /* NULL unless the node has stable fields, and other lives in other processes */

    uv_loop_t *loop;
    struct transport transport;
    struct alarm alarm;
    VECTOR(struct arrival) inbox; /* a message stays here while its node is paused */
    VECTOR(struct message *) outbox;
    struct backlog backlog;
    uint64_t digest;
    struct failure failure;
    bool starts_due, ended;
    int64_t roll_call, answer_us; /* the one that is owed an answer, and when */
    int64_t awaited_task; /* once that time has come, the last in the backlog that the answer waits for; else
                             -1 */
};

/* Call process_free() even after a failure, once the loop has closed. */
bool node_process_init(struct node_process *process, uv_loop_t *loop, struct addressing addressing,
                       struct failure *failure);
void node_process_free(struct node_process *process);
void node_process_begin(struct node_process *process, int64_t origin_us);
/* It answers when all that it sent has left, and if `thorough`, when all that has come is delivered too. */
void node_process_call(struct node_process *process, int64_t roll_call, bool thorough);

#endif
