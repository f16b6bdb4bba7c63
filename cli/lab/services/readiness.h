/* Tries the command of --ready in each node that has a service, or in all if none has, until it succeeds. */
#ifndef CLI_LAB_SERVICES_READINESS_H
#define CLI_LAB_SERVICES_READINESS_H

#include "cli/lab/services/services.h"

struct readiness {
    struct plan *plan;
    int32_t waiting; /* how many nodes */
    struct probe {
        bool is_waiting;
        pid_t process; /* or 0 between tries */
        int64_t next_try_us;
        int log;
    } probes[LAB_NODE_LIMIT];
};

bool readiness_open(struct readiness *readiness, struct plan *plan, struct failure *failure);
/* Starts the tries that are due, and lowers `next_us` to when the next one is. */
bool readiness_try(struct readiness *readiness, int64_t *next_us, struct failure *failure);
/* For each child that has ended. */
void readiness_note_end(struct readiness *readiness, pid_t child, int wait_status);
/* Is false, and says which node still waits and what its services and its tries printed. */
bool readiness_give_up(struct readiness *readiness, const struct services *services, int64_t waited_us,
                       struct failure *failure);

#endif
