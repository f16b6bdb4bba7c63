/* All that is decided before a lab opens. Whatever is wrong with the options is refused here. */
#ifndef CLI_LAB_PLAN_H
#define CLI_LAB_PLAN_H

#include "cli/options/options.h"
#include "engine/scenario/setup.h"
#include "netns/lab/gate.h"
#include "netns/lab/lab.h"

enum { SERVICE_LIMIT = 4096 };

struct output_file {
    const char *path; /* or NULL */
    int file;
};

struct service {
    int32_t node;
    const char *command;
    struct output_file log;
    pid_t process; /* while it should be running, else 0; also its process group */
};

/* It starts as zeros. Call plan_free() even after a failure. */
struct plan {
    struct lab lab;
    struct setup setup; /* of no algorithm: the links as they begin, the faults, and the timeout */
    VECTOR(struct service) services;
    bool has_service[LAB_NODE_LIMIT];
    const char *ready, *name; /* or NULL */
    char **command;
    struct gate gate;
    struct output_file fault_log, captures[LAB_NODE_LIMIT];
};

bool plan_read(struct plan *plan, const struct arguments *arguments, struct failure *failure);
/* Adds '500ms crash 2' to the setup's faults, if this lab can do that. */
bool plan_add_fault(struct plan *plan, const char *text, struct failure *failure);
void plan_free(struct plan *plan);

#endif
