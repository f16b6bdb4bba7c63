/* The programs that a lab's keeper runs in its nodes.
 *
 * A node's services share a UTS namespace, which all their descendants inherit. By that the keeper knows
 * them, even one that has left its process group, so a crash or a pause misses none. */
#ifndef CLI_LAB_SERVICES_SERVICES_H
#define CLI_LAB_SERVICES_SERVICES_H

#include "base/os/piped_log.h"
#include "cli/lab/plan.h"

struct services {
    struct plan *plan;
    int uts[LAB_NODE_LIMIT]; /* for each node that has a service */
    struct piped_log *logs;  /* for each service */
};

/* Starts them all. */
bool services_open(struct services *services, struct plan *plan, uv_loop_t *loop, struct failure *failure);
/* Of a node whose services are not running. */
bool services_start(struct services *services, int32_t node, struct failure *failure);
/* Returns when they are gone. */
void services_kill(struct services *services, int32_t node);
void services_pause(const struct services *services, int32_t node);
void services_resume(const struct services *services, int32_t node);
/* For each child that has ended. False if that was a service. */
bool services_check_end(struct services *services, pid_t child, int wait_status, struct failure *failure);
/* Prints the last lines of each of a node's services. */
void services_show(const struct services *services, int32_t node);
/* Takes what they have written until now. */
void services_drain(const struct services *services);

/* Runs a shell command in a node, in a session of its own, with no input and all its output to `log`. */
pid_t services_spawn(const struct lab *lab, int32_t node, int uts, const char *command, int log,
                     struct failure *failure);

#endif
