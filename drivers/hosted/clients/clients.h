/* The clients of hosted programs. Each sits at one node, and has at most one request open. They ask at a
 * given rate; then, if the workload should converge or has something left to show, they read every node. */
#ifndef DRIVERS_HOSTED_CLIENTS_CLIENTS_H
#define DRIVERS_HOSTED_CLIENTS_CLIENTS_H

#include <stdio.h>

#include "drivers/hosted/workloads/workloads.h"

enum { CLIENT_TIMEOUT_US = 5000000, CONVERGENCE_US = 10000000, REQUEST_TYPES = 4 };

struct clients_owner {
    bool (*is_ready)(void *context, int32_t node);
    bool (*has_delivered_all)(void *context); /* between nodes, of which none has ever been stopped */
    void (*send)(void *context, int32_t client, int32_t node, const json_t *body);
    void *context;
};

struct deadline {
    int32_t client;
    int64_t number;
};

/* One right answer proves nothing, as a node may be right by luck. So the verdict rests on a round of reads,
 * which must all be right. A round that fails early is given one more try, when all the time for converging
 * has passed. */
enum phase { WORKING, SETTLING, EARLY_ROUND, WAITING, LAST_ROUND };

struct request_type {
    char name[32];
    int64_t asked, ok;
    int64_t served; /* it was ok, or a store's answer that a key is missing or differs */
};

/* How one node has dealt with its requests. One is calm if no fault can have been in its way. */
struct attendance {
    int64_t asked, calm, answered;
    struct silence {
        int64_t count, first_us, last_us;
    } silence; /* its latest requests, as far back as they were calm and timed out */
};

/* Fill in the first part, and that of the evidence but for its random numbers and nodes. */
struct clients {
    const struct workload *workload;
    struct clients_owner owner;
    double per_second;
    bool staggered;      /* the requests come at random times, and wait for a free client */
    int64_t concurrency; /* of all nodes together; or 0 for what the workload likes */
    double availability; /* the share of the requests that must be ok, or 0 */
    int64_t duration_us;
    int64_t calm_us; /* when the last planned fault is over */
    FILE *history;   /* for a line at each request and outcome, or NULL */
    struct evidence evidence;

    VECTOR(struct request) requests; /* that of client c1 first; c0 is the one that sets nodes up */
    struct client_pool {
        VECTOR(int32_t) idle;
        int busy;
        bool reading;
        struct attendance attendance;
    } * pools;                         /* per node */
    VECTOR(struct deadline) deadlines; /* of the requests, in order */
    size_t expired;
    double turns; /* the next request is due after so many mean intervals */
    int64_t asked, open;
    enum phase phase;
    int64_t next_read_us, round_end_us;
    bool done;

    int64_t calm_spell; /* numbers the present time without faults, or is 0 */
    int64_t outcomes[HISTORY_UNKNOWN + 1];
    struct request_type types[REQUEST_TYPES];
    VECTOR(int64_t) latencies_us;      /* one for each answer */
    VECTOR(struct history_span) spans; /* one for each request */
};

void clients_init(struct clients *clients, int32_t nodes, uint64_t seed);
void clients_free(struct clients *clients);
/* Does what is due, and returns when to call again. */
int64_t clients_advance(struct clients *clients, int64_t now_us);
/* The number in the name of a client that has asked something, or 0. */
int32_t clients_find(const struct clients *clients, const char *name);
void clients_take_reply(struct clients *clients, int32_t client, const json_t *body, int64_t now_us);

/* verdicts.c */
void clients_check_workload(const struct clients *clients, struct asynet_run *run);
void clients_check_answers(const struct clients *clients, struct asynet_run *run);
void clients_check_availability(const struct clients *clients, struct asynet_run *run);
/* Says the counts and the latencies, and makes them facts. */
void clients_measure(struct clients *clients, int64_t service_messages, struct asynet_run *run);

#endif
