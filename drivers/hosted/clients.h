/* The clients of hosted programs. Each sits at one node, and has at most one request open. They ask at a
 * steady rate; then, if the workload should converge, they read every node until all agree or patience ends.
 */
#ifndef DRIVERS_HOSTED_CLIENTS_H
#define DRIVERS_HOSTED_CLIENTS_H

#include "drivers/hosted/workloads.h"

enum { CLIENT_TIMEOUT_US = 5000000, CONVERGENCE_US = 10000000 };

struct clients_owner {
    bool (*is_ready)(void *context, int32_t node);
    void (*send)(void *context, int32_t client, int32_t node, const json_t *body);
    void *context;
};

struct deadline {
    int32_t client;
    int64_t number;
};

/* Fill in the first part. */
struct clients {
    const struct workload *workload;
    struct clients_owner owner;
    double per_second;
    int64_t duration_us;
    int64_t calm_us; /* when the last planned fault is over */
    struct evidence evidence;

    VECTOR(struct request) requests; /* that of client c1 first; c0 is the one that sets nodes up */
    struct client_pool {
        VECTOR(int32_t) idle;
        int busy;
        bool reading;
    } * pools;                         /* per node */
    VECTOR(struct deadline) deadlines; /* of the requests, in order */
    size_t expired;
    int64_t turns, asked, open, next_read_us;
    int64_t outcomes[HISTORY_UNKNOWN + 1];
    VECTOR(int64_t) latencies_us;
    bool done;
};

void clients_init(struct clients *clients, int32_t nodes, uint64_t seed);
void clients_free(struct clients *clients);
/* Does what is due, and returns when to call again. */
int64_t clients_advance(struct clients *clients, int64_t now_us);
/* False if there is no such client. */
bool clients_take_reply(struct clients *clients, int64_t client, const json_t *body, int64_t now_us);

#endif
