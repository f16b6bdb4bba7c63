/* What a process in a lab asks of the keeper: a line of text, answered with a failure or none. They go
 * through an abstract socket in the first node's network, which nothing outside the lab can reach. */
#ifndef NETNS_LAB_REQUESTS_H
#define NETNS_LAB_REQUESTS_H

#include <uv.h>

#include "netns/lab/lab.h"

/* Fill in the first part. */
struct requests {
    bool (*serve)(void *context, const char *text, struct failure *failure);
    void *context;

    int socket;
    uv_poll_t poll;
};

/* For the keeper. It runs as long as the process. */
bool requests_listen(struct requests *requests, uv_loop_t *loop, const struct lab *lab,
                     struct failure *failure);
/* Returns when the keeper has done it. Leaves the process in the first node's namespace. */
bool requests_ask(const struct lab *lab, const char *text, struct failure *failure);

#endif
