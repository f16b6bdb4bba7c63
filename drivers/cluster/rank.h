/* What every rank has, and what ranks say to one another. A notice is a row of big-endian 64-bit numbers, the
 * first of them its kind. */
#ifndef DRIVERS_CLUSTER_RANK_H
#define DRIVERS_CLUSTER_RANK_H

#include "drivers/cluster/cluster.h"
#include "drivers/real/node_process.h"
#include "net/connection.h"

enum notice_kind {
    NOTICE_HELLO,   /* rank, size, a hash of the setup, the port of its process */
    NOTICE_PLAN,    /* the occasion, and the address of each rank's process */
    NOTICE_RECORDS, /* of its journal */
    NOTICE_CALL,    /* roll call, thorough */
    NOTICE_END,     /* the text of a failure, a byte in each number; or nothing */
};

enum {
    ADDRESS_NUMBERS = 4,
    RECORD_NUMBERS = 11,
    OCCASION_NUMBERS = 2,
    RANK_TICK_US = 5000,
    RANK_SILENCE_US = 10000000
};

typedef VECTOR(uint64_t) notice;

struct rank {
    const struct cluster *cluster;
    struct asynet_run *run;
    uv_loop_t loop;
    struct endpoint control;
    int control_socket, process_socket;
    union address process_address;
    struct alarm alarm;

    bool begun;
    struct stepper stepper;
    struct node_process process;
    struct seal seal;
    union address *addresses; /* per node */
    int64_t tick_us;
};

/* The owner settles for the alarm too, and whenever the journal may have grown. Call rank_close() in any
 * case. */
bool rank_open(struct rank *rank, struct endpoint_owner owner);
void rank_close(struct rank *rank);
/* Starts the process, from the numbers of a plan. */
bool rank_begin(struct rank *rank, const uint64_t *plan, struct endpoint_owner owner);
/* Lets the others know how far this rank's time has come, if it has not lately. */
void rank_tick(struct rank *rank, int64_t now_us);
uint64_t rank_setup_hash(const struct setup *setup);

/* Sends the notice, and frees it. */
void notice_send(struct connection *connection, notice *numbers);
/* Replaces the notice with the next that has come. */
bool notice_receive(struct connection *connection, notice *numbers);
notice notice_of_end(const struct failure *failure);
void notice_read_end(const notice *numbers, struct failure *failure);
void notice_add_address(notice *numbers, const union address *address);
void notice_add_record(notice *numbers, const struct record *record);
/* False if it names what the setup lacks. */
bool notice_read_record(const uint64_t *numbers, const struct setup *setup, struct record *record);

bool coordinator_run(struct rank *rank);
bool member_run(struct rank *rank);

#endif
