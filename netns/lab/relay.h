/* A lab's links on a kernel without netem. Each link is cut in two, and this passes frames between the
 * halves, through a packet socket in the hub and the built-in shaper. */
#ifndef NETNS_LAB_RELAY_H
#define NETNS_LAB_RELAY_H

#include "net/alarm.h"
#include "net/shaper.h"
#include "netns/lab/lab.h"

struct relay {
    struct lab *lab;
    int socket;
    uv_poll_t poll;
    struct alarm alarm;
    struct shaper *shapers; /* per arc */
    struct delay_line line;
    size_t held_bytes;
};

/* It runs as long as the process. */
bool relay_start(struct relay *relay, uv_loop_t *loop, struct lab *lab, struct failure *failure);

#endif
