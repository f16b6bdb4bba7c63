/* What nodes know of a run, and which of it a worker has been told. */
#ifndef DRIVERS_PYTHON_KNOWLEDGE_H
#define DRIVERS_PYTHON_KNOWLEDGE_H

#include "drivers/python/interpreter.h"

/* It starts as zeros. */
struct knowledge {
    int64_t setup;  /* the number of the latest that was looked at */
    uint64_t hash;  /* of all that its nodes know; runs that differ only in their delays share it */
    char *settings; /* as JSON */

    int64_t worker;
    uint64_t told_hash;
    struct told {
        bool knowledge;
        uint64_t state; /* a hash of what the checks were last shown */
    } * told;           /* for each node */
};

uint64_t knowledge_hash(struct knowledge *knowledge, const struct setup *setup);
/* What the present worker has been told of each node. */
struct told *knowledge_told(struct knowledge *knowledge, const struct interpreter *interpreter,
                            const struct setup *setup);
/* Writes the member "node" of a request, and "knows" unless the worker has it. */
void knowledge_write(struct knowledge *knowledge, struct interpreter *interpreter,
                     const struct asynet_node *node);

#endif
