/* Algorithms and checks in Python. The user's own interpreter runs their code, in other processes, and the
 * engine keeps the state. docs/step-protocol.md describes what the two say to each other. */
#ifndef DRIVERS_PYTHON_PYTHON_H
#define DRIVERS_PYTHON_PYTHON_H

#include "engine/node/program.h"

struct python_request {
    const char *package; /* the folder of the package asynet */
    const char *path;    /* absolute */
    const char *name;    /* of the file, as it was typed */
    /* Those that an algorithm can name, up to one without a name. NULL for a file that holds only checks. */
    const struct problem *problems;
};

struct python_file {
    struct asynet_algorithm algorithm; /* it must come first; a file of checks has only `checks` */
    const char
        *impurity; /* what it does that asynet cannot vouch for, as in "imports os, which ..."; or NULL */
    bool reads_weights;
};

/* NULL after a failure. It stays loaded. The guard must be installed before it runs. */
const struct python_file *python_load(struct python_request request, struct failure *failure);
const char *python_interpreter(void); /* the command */

/* For the setup of such an algorithm. */
extern const struct node_program python_program;

/* Whether what print() writes is dropped, from now on. */
void python_mute(bool is_muted);
/* This process takes every step of this run, and of no other. Then breakpoint() works, and lifts the run's
 * --timeout. */
void python_run_alone(struct asynet_run *run);

#endif
