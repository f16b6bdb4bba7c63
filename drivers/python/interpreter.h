/* The processes that run one Python file. A server loads it, and forks a worker for each process of asynet
 * that asks. All of them end with asynet, however that ends. */
#ifndef DRIVERS_PYTHON_INTERPRETER_H
#define DRIVERS_PYTHON_INTERPRETER_H

#include <jansson.h>
#include <stdio.h>
#include <sys/types.h>

#include "base/os/lines.h"
#include "drivers/python/python.h"

/* It starts as zeros, and is never freed. */
struct interpreter {
    pid_t server, loader; /* the latter is the process that started it */
    int control;          /* a socket to the server, above the first few descriptors */

    /* The worker. */
    pid_t client;  /* the process that it serves; a child needs its own */
    int64_t count; /* of the workers so far */
    pid_t worker;
    int64_t exchanges;
    int link, lifeline;
    bool is_spoilt; /* it was left in the middle of a request, or its code failed */
    struct lines lines;

    FILE *request; /* what is written here goes with the next exchange */
    char *request_text;
    size_t request_size;
    json_t *reply;
};

/* Gives the file's description, as a new reference, or NULL. */
json_t *interpreter_start(struct interpreter *interpreter, struct python_request request,
                          struct failure *failure);

/* Begins a request, with a new worker if need be. */
bool interpreter_begin(struct interpreter *interpreter, struct failure *failure);
/* Sends what was written as a line, and gives the reply, which lasts until the next one. NULL after a
 * failure, which may be of the user's code. It must be called under the guard, which may abandon it. */
const json_t *interpreter_exchange(struct interpreter *interpreter, struct failure *failure);

/* For a request's "output". */
const char *interpreter_output(void);
bool interpreter_is_muted(void);

#endif
